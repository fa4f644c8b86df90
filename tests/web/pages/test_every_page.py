"""What holds for all pages: no console error, no serious fault of accessibility, and nothing wider than a phone."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.web.client import Client
from tests.web.pages.browsing import open_page
from tests.web.server import serving

PAGES = [
    "/?q=frost&language=en&min.date=2020-01-01",
    "/?grouped=1",
    "/document?id=english-01&q=frost",
    "/document?id=uyghur-01",
    "/compare?id=russian-01&id=russian-02",
    "/similar?id=chinese-01&not=chinese-02",
    "/phrase?text=apple",
    "/clusters",
    "/clusters/{cluster}",
    "/map",
    "/links",
    "/trends",
    "/changes",
    "/duplicates",
    "/categories",
    "/categories/new?cluster={cluster}",
    "/categories/review",
    "/dashboard",
    "/jobs",
    "/jobs/{job}",
    "/runs",
    "/edits",
    "/settings",
    "/upload",
    "/../../collections",
    "/../../users",
]
TARGETS = """[...document.querySelectorAll("a, form, [name=back]")].map(
    (one) => new URL(one.getAttribute("href") ?? one.getAttribute("action") ?? one.value ?? "", location).href)"""
SCREENS = {
    "desktop": {"color_scheme": "light", "locale": "en", "viewport": {"width": 1280, "height": 800}},
    "phone": {"color_scheme": "dark", "locale": "ru", "viewport": {"width": 360, "height": 740}},
}


@pytest.fixture(scope="module")
def addresses(open_site, examples):
    client = Client(open_site.url, "examples")
    named = {"cluster": client.read("documents/english-01")["cluster"], "job": client.read("jobs")["jobs"][0]["id"]}
    return [examples + page.format(**named) for page in PAGES]


def faults_of(page):
    violations = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    faults = [(one["id"], one["nodes"][0]["html"]) for one in violations if one["impact"] in ("serious", "critical")]
    return faults + ["too wide"] * page.evaluate("document.documentElement.scrollWidth > innerWidth")


@pytest.mark.parametrize("screen", SCREENS)
def test_every_page_is_accessible_and_fits_the_screen(visit, open_site, closed_site, addresses, screen):
    page = visit(open_site.url, **SCREENS[screen])
    faults = {address: faults_of(open_page(page, address)) for address in addresses}
    faults["sign-in"] = faults_of(open_page(visit(closed_site.url, **SCREENS[screen]), "/sign-in"))
    assert page.goto("/nowhere").status == 404
    assert "404" in page.errors.pop()
    faults["failure"] = faults_of(page)
    assert {address: found for address, found in faults.items() if found} == {}


def test_pages_work_under_a_path_prefix(visit, open_site, examples):
    with serving(open_site.settings | {"ANALOGON_URL_PREFIX": "/tools/texts"}) as url:
        page = visit(url)
        for address in ("/?q=frost&grouped=1", "/document?id=uyghur-01", "/map", "/clusters", "/runs"):
            open_page(page, f"{url}{examples}{address}").evaluate("document.fonts.ready")
            targets = page.evaluate(TARGETS)
            assert [target for target in targets if not target.startswith(f"{url}/")] == []


@pytest.mark.parametrize(("records", "reason"), [([], "This collection is empty"), (["!!! 123"], "too few documents")])
def test_a_collection_with_little_in_it_says_what_to_do(own, records, reason):
    own.post("/collections", data={"name": own.collection, "csrf_token": own.form_token("/collections")}, status=303)
    if records:
        own.add([{"text": text} for text in records])
    for address in PAGES:
        if "id=" not in address and "{" not in address:
            own.get(f"/c/{own.collection}{address}", status=200)
    assert reason in own.get(f"/c/{own.collection}/clusters").text


@pytest.mark.parametrize("odd", ["", "-1", "0", "9" * 30, "x", "-", "\0", '"', "ئ" * 300])
def test_an_odd_parameter_is_answered_and_never_a_failure_of_the_server(api, odd):
    asked = {
        "/": ["q", "page", "sort", "cluster", "category", "min.date", "metadata.", "grouped"],
        "/suggestions": ["q"],
        "/export": ["format", "cluster"],
        "/phrase": ["text"],
        "/document": ["id"],
        "/document?id=orchard-1": ["part", "q"],
        "/compare?id=orchard-1": ["id"],
        "/compare?id=orchard-1&id=orchard-1": ["left"],
        "/similar?id=orchard-1": ["not", "limit", "format", "text", "add"],
        "/clusters": ["within"],
        "/map/points": ["q"],
        "/map/point": ["key"],
        "/categories/new": ["cluster", "id"],
        "/categories/review": ["id", "skip", "last"],
    }
    statuses = {
        (path, name): api.get(f"/c/default{path}", params={name: odd}).status_code
        for path, names in asked.items()
        for name in names
    }
    assert {request: status for request, status in statuses.items() if status not in (200, 400, 404)} == {}
