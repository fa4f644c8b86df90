import re

import pytest

from analogon.operations.opening import open_library
from analogon.settings import Settings
from analogon.web.server import create_app
from tests.web.client import Client

OPEN_TO_ALL = {"/healthz", "/readyz", "/sign-in", "/static/<path:filename>", "/packaged/arabic.ttf", "/appearance"}
READS_BY_POST = re.compile(r".*/(similar|similar-to-file|keyphrases|map/documents|sign-out)")
ADMINS_READ = re.compile(r".*/(users|tokens|backup)")


@pytest.fixture
def app(tmp_path):
    return create_app(open_library(Settings(data=str(tmp_path))))


@pytest.fixture
def routes(app):
    """Every method of every route, the pages' too, each with an address that matches it."""
    found = [
        (method, rule.rule, re.sub(r"<[^>]+>", "1", re.sub(r"<(name|collection)>", "default", rule.rule)))
        for rule in app.url_map.iter_rules()
        for method in sorted(rule.methods - {"OPTIONS", "HEAD"})
        if rule.rule not in OPEN_TO_ALL
    ]
    assert sum(rule.startswith("/api/") for _, rule, _ in found) > 60
    assert sum(not rule.startswith("/api/") for _, rule, _ in found) > 20
    return found


@pytest.mark.parametrize("token", [None, "analogon_not-a-token"])
def test_every_route_refuses_the_signed_out(closed_site, routes, token):
    stranger = Client(closed_site.url, token=token)
    stranger.headers["X-CSRFToken"] = stranger.form_token("/sign-in")
    for method, _, path in routes:
        response = stranger.request(method, path)
        if path.startswith(("/api/", "/metrics")) or method != "GET":
            assert response.status_code == 401, (method, path)
            assert response.headers["WWW-Authenticate"].startswith("Bearer")
        else:
            assert (response.status_code, response.headers["Location"].split("?")[0]) == (302, "/sign-in"), path


@pytest.mark.parametrize("by", ["token", "cookie"])
def test_every_route_that_writes_refuses_readers(closed_site, routes, by):
    reader = Client(closed_site.url, token=closed_site.reader_token if by == "token" else None)
    if by == "cookie":
        closed_site.command("users", "add", "walker", input="walker's password\n")
        reader.sign_in("walker", "walker's password")
    reader.headers["X-CSRFToken"] = reader.form_token("/c/default/similar")
    for method, rule, path in routes:
        if ADMINS_READ.fullmatch(rule) or not (method == "GET" or READS_BY_POST.fullmatch(rule)):
            assert "Only an admin" in reader.request(method, path, status=403).text, (method, path)
    assert len(reader.found()) == 60
    reader.post("similar", json={"ids": ["baking-1"]}, status=200)


def test_every_form_needs_its_token_even_with_sign_in_off(api, routes):
    for method, _, path in routes:
        if method != "GET" and not path.startswith("/api/"):
            assert "CSRF" in api.request(method, path, status=403).text, path


def test_a_route_that_declares_nothing_is_refused(app):
    app.add_url_rule("/api/forgotten", view_func=lambda: "open")
    assert app.test_client().get("/api/forgotten").status_code == 403


def test_with_no_password_other_machines_are_refused_under_any_server(app):
    assert app.test_client().get("/healthz").status_code == 200
    assert app.test_client().get("/healthz", environ_base={"REMOTE_ADDR": "192.0.2.1"}).status_code == 403


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("LOCALHOST", 200),
        ("[::1]:8000", 200),
        ("other.example", 403),
        ("localhost.other.example", 403),
        ("127.0.0.1.other.example:8000", 403),
        ("other.example@localhost", 403),
        ("[::1", 403),
    ],
)
def test_with_no_password_only_local_host_names_are_served(api, host, status):
    api.get("search", headers={"Host": host, "X-Forwarded-Host": "localhost"}, status=status)
    api.get("/c/default/clusters", headers={"Host": host}, status=status)


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_sites_cannot_write(own, headers):
    assert "other sites" in own.refusal("POST", "files", 403, files={"file": ("a.txt", "Text.")}, headers=headers)
    own.refusal("GET", "", 404)
    own.put("", headers={"Origin": own.url}, status=200)
    own.get("search", headers=headers, status=200)


@pytest.mark.parametrize("path", ["/c/default/clusters", "/nothing", "/api/v1/collections"])
def test_every_answer_has_a_strict_policy(api, path):
    headers = api.get(path).headers
    assert headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert "Access-Control-Allow-Origin" not in headers


def test_the_cookies_of_other_programs_on_this_host_do_no_harm(api):
    cookies = {"remember_token": "1|abc", "session": "x.y.z", "analogon_session": "from.another.store"}
    api.get("search", cookies=cookies, status=200)
    api.get("/c/default/", cookies=cookies, status=200)


def test_the_refusal_of_a_foreign_host_shows_nothing_of_the_library(app):
    app.test_client().put("/api/v1/collections/confidential")
    refusal = app.test_client().get("/collections", headers={"Host": "other.example"})
    assert refusal.status_code == 403
    assert "confidential" not in refusal.text and "csrf_token" not in refusal.text
