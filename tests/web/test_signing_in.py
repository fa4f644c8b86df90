import itertools
from pathlib import Path

import pytest

from tests.web.client import PASSWORD, Client
from tests.web.server import serving

_numbers = itertools.count(1)
OWN_PASSWORD = "пароль для чтения"


@pytest.fixture
def admin(closed_site):
    return Client(closed_site.url, token=closed_site.admin_token)


@pytest.fixture
def browser(closed_site):
    """Makes a client that the proxy reports at an address of its own."""

    def make(url=closed_site.url):
        client = Client(url)
        client.headers["X-Forwarded-For"] = f"192.0.2.{next(_numbers)}"
        return client

    return make


@pytest.fixture
def name(admin):
    body = {"name": f"Вера{next(_numbers)}", "password": OWN_PASSWORD}
    return admin.post("/api/v1/users", json=body, status=201).json()["name"]


def test_signing_in_leads_back_to_the_page(browser):
    client = browser()
    form = client.get("/c/default/search?q=%D1%81%D0%B0%D0%B4+a%26b", status=302).headers["Location"]
    signed_in = client.sign_in(params=form.partition("?")[2])
    assert signed_in.headers["Location"] == "/c/default/search?q=%D1%81%D0%B0%D0%B4+a%26b"
    assert {"HttpOnly", "SameSite=Lax"} <= set(signed_in.headers["Set-Cookie"].split("; "))
    assert len(client.found()) == 60


@pytest.mark.parametrize(
    "address", ["//other.example", "/\\other.example", "http://other.example", "/\t/other.example"]
)
def test_signing_in_never_leads_to_another_site(admin, address):
    assert admin.get("/sign-in", params={"next": address}, status=303).headers["Location"] == "/"


def test_a_cookie_writes_only_with_the_token_of_its_own_session(browser):
    client = browser()
    earlier = client.form_token("/sign-in")
    client.sign_in()
    assert "CSRF" in client.refusal("PUT", "", 403)
    client.refusal("PUT", "", 403, headers={"X-CSRFToken": earlier})
    client.put("", headers={"X-CSRFToken": client.form_token("/users")}, status=200)
    client.post("similar", json={"ids": ["baking-1"]}, status=200)


def test_signing_out_ends_that_session_even_for_a_copy_of_its_cookie(browser):
    client, elsewhere, copied = browser(), browser(), browser()
    client.sign_in()
    elsewhere.sign_in()
    copied.cookies.update(client.cookies)
    copied.get("search", status=200)
    client.post("/sign-out", data={"csrf_token": client.form_token("/users")}, status=303)
    assert [one.get("search").status_code for one in (client, copied, elsewhere)] == [401, 401, 200]


def test_a_change_to_a_user_holds_from_the_next_request(admin, browser, name):
    client, path = browser(), f"/api/v1/users/{name}"
    client.sign_in(name.upper(), OWN_PASSWORD)
    client.get("/api/v1/users", status=403)
    admin.patch(path, json={"role": "admin"}, status=200)
    assert name in [user["name"] for user in client.read("/api/v1/users")["users"]]

    admin.patch(path, json={"disabled": True}, status=200)
    client.sign_in(name, OWN_PASSWORD, status=401)
    admin.patch(path, json={"disabled": False}, status=200)
    client.get("search", status=401)
    client.sign_in(name, OWN_PASSWORD)

    admin.patch(path, json={"password": "another password"}, status=200)
    client.get("search", status=401)
    client.sign_in(name, OWN_PASSWORD, status=401)
    client.sign_in(name, "another password")
    admin.delete(path, status=204)
    client.get("search", status=401)


def test_users_that_cannot_be_made(admin, name):
    for wanted, password, status in [
        ("Admin", PASSWORD, 409),
        (name, PASSWORD, 409),
        ("a/b", PASSWORD, 400),
        ("b", "short", 400),
    ]:
        admin.refusal("POST", "/api/v1/users", status, json={"name": wanted, "password": password})
    assert "built in" in admin.refusal("PATCH", "/api/v1/users/admin", 409, json={"disabled": True})


def test_a_token_works_until_it_is_revoked(admin, closed_site):
    token = admin.post("/api/v1/tokens", json={"name": "nightly job"}, status=201).json()
    holder = Client(closed_site.url, token=token["secret"])
    holder.get("/metrics", status=200)
    listed = admin.get("/api/v1/tokens", status=200)
    assert token["id"] in listed.text and token["secret"] not in listed.text
    closed_site.command("tokens", "revoke", token["id"])
    holder.refusal("GET", "search", 401)
    admin.refusal("DELETE", f"/api/v1/tokens/{token['id']}", 404)


def test_the_store_holds_no_password_or_token(browser, closed_site, name):
    browser().sign_in()
    browser().sign_in(OWN_PASSWORD, "typed in the wrong box", status=401)
    stored = b"".join(
        path.read_bytes() for path in Path(closed_site.settings["ANALOGON_DATA"]).rglob("*") if path.is_file()
    )
    assert name.encode() in stored
    for secret in (PASSWORD, OWN_PASSWORD, closed_site.admin_token):
        assert secret.encode() not in stored


def test_repeated_failures_are_slowed_but_lock_nobody_else_out(browser, name):
    guesser = browser()
    answers = [guesser.sign_in(name, "a guess", status=None) for _ in range(12)]
    assert [answer.status_code for answer in answers[:5]] == [401] * 5
    assert any(answer.status_code == 429 and int(answer.headers["Retry-After"]) > 0 for answer in answers)
    browser().sign_in(name, OWN_PASSWORD)


def test_another_process_serves_the_same_sessions_but_not_those_of_an_old_admin_password(browser, closed_site, name):
    user, built_in = browser(), browser()
    user.sign_in(name, OWN_PASSWORD)
    built_in.sign_in()
    with serving(closed_site.settings | {"ANALOGON_ADMIN_PASSWORD": "a newer password"}) as url:
        user.url = built_in.url = url
        user.get("search", status=200)
        built_in.get("search", status=401)
