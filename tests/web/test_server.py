import json
import re
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.notes import note, notes, write_lines
from tests.waiting import eventually
from tests.web.client import PASSWORD, Client
from tests.web.server import running, serving


def test_a_busy_port_is_explained(command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in command("serve", "--port", port, status=1).stderr


def test_other_addresses_need_a_password(command):
    assert "ANALOGON_ADMIN_PASSWORD" in command("serve", "--host", "0.0.0.0", "--port", 0, status=1).stderr


def test_up_serves_sixteen_clients_while_it_imports(command, tmp_path):
    path = write_lines(tmp_path / "notes.jsonl", [*notes(400), {"text": ""}])
    done = threading.Event()

    def keep_asking(url, number):
        client, answers = Client(url), 0
        client.post("documents", json=note("baking", 1000 + number)).raise_for_status()
        while not done.wait(0.25):
            client.read("search", q="apple tree")
            client.post("similar", json={"text": "A comet in the telescope"}, status=200)
            client.read("clusters")
            answers += 1
        return answers

    with running(command.settings, "up", path, stderr=subprocess.PIPE) as server, ThreadPoolExecutor(16) as pool:
        clients = [pool.submit(keep_asking, server.url, number) for number in range(16)]
        try:
            report = next(line for line in server.stderr if line.startswith(("Documents:", "The import failed")))
            Client(server.url).settle()
        finally:
            done.set()
        assert all(client.result() for client in clients)
        assert report == "Documents: 1,600 added, 1 rejected.\n"
        assert Client(server.url).read("status")["documents"] == 1616


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM to handle")
def test_stopping_during_an_import_leaves_nothing_running_and_the_next_start_finishes_it(command, tmp_path):
    path = write_lines(tmp_path / "notes.jsonl", notes(300))
    with running(command.settings, "up", path, stderr=subprocess.PIPE) as server:
        client = Client(server.url)
        eventually(lambda: [job for job in client.read("jobs")["jobs"] if job["stage"] not in ("reading", "queued")])
        helpers = eventually(lambda: psutil.Process(server.pid).children())
        server.terminate()
        assert server.wait(30) == 0
        assert not re.search("Traceback|Warning", server.communicate(timeout=60)[1])
    eventually(lambda: not any(one.is_running() and one.status() != psutil.STATUS_ZOMBIE for one in helpers))
    with serving(command.settings) as url:
        client = Client(url)
        eventually(lambda: client.read("jobs")["jobs"][0]["state"] in ("done", "failed"))
        assert (client.read("jobs")["jobs"][0]["state"], client.read("status")["documents"]) == ("done", 1200)


def test_under_a_prefix_with_forwarded_headers_that_are_not_trusted(command):
    settings = command.settings | {"ANALOGON_ADMIN_PASSWORD": PASSWORD, "ANALOGON_URL_PREFIX": "/texts/"}
    token = command.json("tokens", "add", "test")["secret"]
    with running(settings | {"ANALOGON_LOG_LEVEL": "debug"}, "serve", stderr=subprocess.PIPE) as server:
        assert server.url.endswith("/texts")
        client = Client(server.url)
        client.headers.update({"X-Forwarded-For": "192.0.2.9", "X-Forwarded-Proto": "https"})
        assert client.get("/users", status=302).headers["Location"] == "/texts/sign-in?next=/texts/users"
        signed_in = client.sign_in()
        assert signed_in.headers["Location"] == "/texts/"
        assert "Path=/texts;" in signed_in.headers["Set-Cookie"] and "Secure" not in signed_in.headers["Set-Cookie"]
        assert client.read("/api/v1/openapi.json")["servers"] == [{"url": "/texts"}]
        assert 'href="/texts/static/' in client.get("/users", status=200).text
        assert client.found("confidential") == []
        # A proxy may also strip the prefix before it passes a request on.
        Client(server.url.removesuffix("/texts"), token=token).get("search", status=200)
        server.terminate()
        log = server.stderr.read()
    lines = [json.loads(line) for line in log.splitlines() if line.startswith("{")]
    searches = [line for line in lines if line.get("route", "").endswith("/search")]
    assert [(line["user"], line["address"], line["status"]) for line in searches] == [
        ("admin", "127.0.0.1", 200),
        ("test", "127.0.0.1", 200),
    ]
    assert not any(secret in log for secret in (PASSWORD, token, "confidential"))


def test_a_trusted_proxy_tells_the_scheme_and_the_host(closed_site):
    client = Client(closed_site.url, token=closed_site.admin_token)
    forwarded = {"X-Forwarded-Proto": "https", "X-Forwarded-Host": "texts.example", "Origin": "https://texts.example"}
    client.put("", headers=forwarded, status=200)
    assert "Secure" in Client(closed_site.url).get("/sign-in", headers=forwarded).headers["Set-Cookie"]


def test_health_checks_need_no_sign_in(closed_site):
    client = Client(closed_site.url)
    assert client.read("/healthz") == {"ok": True}
    assert client.read("/readyz") == {"store": True, "workers": True}


def test_metrics_count_requests_by_route(api):
    def sample(name, **labels):
        families = text_string_to_metric_families(api.get("/metrics", status=200).text)
        samples = (one for family in families for one in family.samples)
        return sum(one.value for one in samples if one.name == name and labels.items() <= one.labels.items())

    route = "/api/v1/collections/<name>/documents/<text:id>"
    before = sample("analogon_request_duration_seconds_count", route=route, status="404")
    api.get("documents/none", status=404)
    assert sample("analogon_request_duration_seconds_count", route=route, status="404") == before + 1
    assert sample("analogon_documents", collection="default") == 60
    assert sample("analogon_up", part="store") == 1


def test_with_the_engine_down_the_server_starts_and_says_why(command):
    # A port that is bound but not listening refuses connections, and no other program can take it.
    with socket.socket() as engine:
        engine.bind(("127.0.0.1", 0))
        url = f"http://elastic:hunter22@127.0.0.1:{engine.getsockname()[1]}"
        with running(command.settings | {"ANALOGON_ELASTICSEARCH_URL": url}, "serve", stderr=subprocess.PIPE) as server:
            client = Client(server.url)
            client.get("/healthz", status=200)
            with ThreadPoolExecutor() as pool:
                ready, search, page = pool.map(Client(server.url).get, ["/readyz", "search", "/c/default/search"])
            server.terminate()
            log = server.stderr.read()
    assert [answer.status_code for answer in (ready, search, page)] == [503] * 3
    assert "search engine" in search.json()["detail"] and search.headers["Retry-After"]
    assert "search engine" in page.text and page.headers["Content-Type"].startswith("text/html")
    assert "hunter22" not in search.text + page.text + log
