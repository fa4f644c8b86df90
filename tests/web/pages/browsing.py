"""What tests do in a tab."""

import json
from pathlib import Path

from playwright.sync_api import expect


def ready(page):
    """Wait until the scripts have done their work, drawings included."""
    page.wait_for_selector("html[data-enhanced]", state="attached")
    return page


def open_page(page, address):
    assert page.goto(address).ok
    return ready(page)


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def link(scope, name):
    return scope.get_by_role("link", name=name, exact=True)


def follow(target):
    """Click something that leads to another page."""
    with target.page.expect_navigation():
        target.click()
    ready(target.page)


def press_on(page, key):
    """Press a key that leads to another page."""
    with page.expect_navigation():
        page.keyboard.press(key)
    ready(page)


def menu(scope, name):
    """Open a menu and return it."""
    found = scope.locator(f"details:has(> summary:text-is('{name}'), > summary > span:text-is('{name}'))").first
    found.locator("> summary").click()
    return found


def downloaded(target):
    with target.page.expect_download() as waiting:
        target.click()
    return Path(waiting.value.path())


def exported(page):
    path = downloaded(button(menu(page, "Export"), "JSON Lines"))
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def drop(zone, name, text):
    script = "([name, text]) => { const all = new DataTransfer(); all.items.add(new File([text], name)); return all }"
    zone.dispatch_event("drop", {"dataTransfer": zone.page.evaluate_handle(script, [name, text])})


def notified(page, words):
    expect(page.locator("main > .notice").first).to_contain_text(words)


def job_ends(page, state="Done"):
    expect(page.locator("h1 .badge")).to_have_text(state)
