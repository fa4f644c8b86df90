"""Credentials, TLS and failures, against a stand-in with no engine behind it."""

import base64
import logging
import ssl
import threading
import traceback
from contextlib import closing

import pytest
import trustme

from analogon.errors import InvalidInputError, UnavailableError
from analogon.settings import Settings
from analogon.store.elasticsearch import connection
from analogon.store.elasticsearch.connection import Connection
from tests.services import free_port
from tests.store.elasticsearch.stand_in import HANG_UP, error, standing_in

SECRET = "s3cr3t"
BASIC = base64.b64encode(f"ann:{SECRET}/é".encode()).decode()


@pytest.fixture
def server():
    with standing_in() as server:
        yield server


@pytest.fixture
def impatient(monkeypatch):
    for name in ("RETRY_SECONDS", "SILENCE_SECONDS", "PROBE_SECONDS"):
        monkeypatch.setattr(connection, name, 0.1)


def call(url, target="/", **given):
    settings = Settings(elasticsearch_url=url, **{f"elasticsearch_{name}": value for name, value in given.items()})
    with closing(Connection(settings)) as opened:
        return opened.call("GET", target)


@pytest.mark.parametrize(
    ("userinfo", "given", "header"),
    [
        ("", {"api_key": f"{SECRET}\n"}, f"ApiKey {SECRET}"),
        ("", {"username": "ann", "password": f"{SECRET}/é"}, f"Basic {BASIC}"),
        (f"ann:{SECRET}%2F%C3%A9@", {}, f"Basic {BASIC}"),
    ],
)
def test_credentials_are_sent_by_the_official_client_and_never_shown(server, caplog, userinfo, given, header):
    caplog.set_level(logging.DEBUG)
    url = server.url.replace("://", f"://{userinfo}")
    assert call(url, **given)["version"]["number"] == "9.0.0"
    assert {request.headers["authorization"] for request in server.seen} == {header}
    assert server.seen[-1].headers["user-agent"].startswith("elasticsearch-py/9")

    server.meddle = lambda *_: error(401, "security_exception")
    with pytest.raises(UnavailableError, match="did not accept the credentials") as refused:
        call(url, **given)
    shown = caplog.text + "".join(traceback.format_exception(refused.value))
    assert "GET /" in shown and SECRET not in shown and BASIC not in shown


@pytest.mark.parametrize(
    ("url", "given"),
    [
        ("ann:{secret}@127.0.0.1:{port}", {}),
        ("ftp://ann:{secret}@127.0.0.1:{port}", {}),
        ("http://127.0.0.1:{port}/{secret}@127.0.0.1:{port}", {}),
        ("http://ann:{secret}@127.0.0.1:port", {}),
        ("http://ann:{secret}@[", {}),
        ("http://127.0.0.1:{port}", {"api_key": f"{SECRET}\nmore"}),
        ("http://127.0.0.1:{port}", {"password": SECRET}),
        ("http://127.0.0.1:{port}", {"ca_file": __file__}),
        ("https://127.0.0.1:{port}", {"ca_file": __file__}),
    ],
)
def test_a_wrong_setting_is_named_but_not_repeated(server, url, given):
    with pytest.raises(InvalidInputError, match="ANALOGON_ELASTICSEARCH_") as refused:
        call(url.format(secret=SECRET, port=server.server_port), **given)
    assert SECRET not in "".join(traceback.format_exception(refused.value))
    assert not server.seen


def test_tls_trusts_the_ca_file_and_no_stranger(tmp_path):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with standing_in(tls=tls) as server:
        with pytest.raises(UnavailableError, match=r"certificate verify failed.*CA_FILE"):
            call(server.url)
        assert not server.seen
        assert call(server.url, ca_file=str(tmp_path / "ca.pem"))["version"]


def test_a_stopped_engine_is_named(impatient):
    port = free_port()
    with pytest.raises(UnavailableError, match=rf"at http://127.0.0.1:{port} cannot be reached: .*refused"):
        call(f"http://ann:{SECRET}@127.0.0.1:{port}")


def test_passing_failures_are_retried_and_lasting_ones_are_not(server):
    outcomes = [None, HANG_UP, error(429, "busy"), (502, "<h1>Bad Gateway</h1>"), None]
    server.meddle = lambda *_: outcomes.pop(0)
    assert call(server.url)["version"]
    outcomes += [None, error(400, "parsing_exception", "no such query"), None]
    with pytest.raises(UnavailableError, match="400: parsing_exception no such query"):
        call(server.url)
    assert outcomes == [None]


def test_a_busy_engine_is_waited_for_longer_than_a_failing_one(server, impatient):
    outcomes = [None, *[error(429, "circuit_breaking_exception")] * 4, None]
    server.meddle = lambda *_: outcomes.pop(0)
    assert call(server.url)["version"]
    for status, kind in ((503, "no_shard_available_action_exception"), (429, "cluster_block_exception")):
        outcomes[:] = [None, *[error(status, kind)] * 4, None]
        with pytest.raises(UnavailableError, match=kind):
            call(server.url)


def test_another_kind_of_server_is_told_apart(server):
    server.meddle = lambda *_: (200, "<h1>Welcome</h1>")
    with pytest.raises(UnavailableError, match="check ANALOGON_ELASTICSEARCH_URL"):
        call(server.url)


def test_a_frozen_engine_is_given_up_long_before_the_time_out(server, impatient):
    thawed = threading.Event()
    server.meddle = lambda *_: thawed.wait() and HANG_UP
    with pytest.raises(UnavailableError, match="does not answer"):
        call(server.url, timeout=3600)
    thawed.set()


def test_a_slow_request_is_waited_for_while_probes_are_answered(server, monkeypatch):
    monkeypatch.setattr(connection, "SILENCE_SECONDS", 0.01)
    probes = threading.Semaphore(0)

    def meddle(request, _):
        if request.target == "/":
            return probes.release()
        for _ in range(5):
            probes.acquire()
        return 200, {"done": True}

    server.meddle = meddle
    assert call(server.url, "/slow") == {"done": True}
    assert [request.target for request in server.seen].count("/slow") == 1


def test_the_time_out_ends_a_request_that_never_finishes(server):
    released = threading.Event()
    server.meddle = lambda request, _: None if request.target == "/" else released.wait() and HANG_UP
    with pytest.raises(UnavailableError, match="ANALOGON_ELASTICSEARCH_TIMEOUT"):
        call(server.url, "/slow", timeout=1)
    released.set()
