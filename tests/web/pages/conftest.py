"""Real Chromium on a real server. Any console error fails the test that caused it."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.client import Client

EXAMPLES = Path(__file__).parents[3] / "examples"
PATIENCE_MS = 30_000


@pytest.fixture(scope="package")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("There is no chromium on the PATH.")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens a visitor's tab on a server. A test takes the errors that it expects out of the tab's `errors`."""
    tabs = []

    def opened(url, **options):
        page = browser.new_context(base_url=url, **{"locale": "en"} | options).new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.errors = []
        page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        page.on("request", lambda request: request.url.startswith(url) or page.errors.append(f"left for {request.url}"))
        tabs.append(page)
        return page

    yield opened
    for page in tabs:
        page.context.close()
    assert [error for page in tabs for error in page.errors] == []


@pytest.fixture
def page(visit, open_site):
    return visit(open_site.url)


@pytest.fixture(scope="package")
def examples(open_site):
    """The address of the example collection, in four languages, with one story twice and two categories."""
    client = Client(open_site.url, "examples")
    open_site.command("index", "--collection", client.collection, EXAMPLES)
    client.add([{"id": "twin", "text": client.read("documents/english-01")["text"], "title": "The frost again"}])
    taught = [{"id": "english-01", "categories": ["Orchards"]}, {"id": "uyghur-01", "categories": ["باغۋەنچىلىك"]}]
    client.post("examples", json={"examples": taught}, status=200)
    return "/c/examples"
