"""Remake the manual's screenshots. It needs `chromium` on the PATH.

    python docs/screenshots/remake.py [DATA_FILE]

The tutorial's come from following its steps on examples/. The README's come from DATA_FILE, any file of some thousands
of dated documents that `analogon index` reads, and are left as they are without it. They show only what Analogon
computes, and no title or text, because those belong to their publishers.
"""

import io
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parents[1] / "examples"
PROGRAM = [sys.executable, "-m", "analogon"]
WIDTH = 1200


@contextmanager
def open_site(collection: str, data_file: Path | None = None) -> Iterator[Page]:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        # In a folder of its own and with no outside settings, so that it cannot touch a real collection.
        settings = {name: value for name, value in os.environ.items() if not name.startswith("ANALOGON_")}
        settings |= {"ANALOGON_DATA": folder, "ANALOGON_COLLECTION": collection, "ANALOGON_LOG_LEVEL": "warning"}
        if data_file:
            subprocess.run([*PROGRAM, "index", data_file], check=True, env=settings, cwd=folder)
        command = [*PROGRAM, "serve", "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=settings, cwd=folder) as server:
            try:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(viewport={"width": WIDTH, "height": 760}, locale="en")
                page.set_default_timeout(120_000)
                page.goto(server.stdout.readline().strip())
                yield page
            finally:
                server.terminate()


def save_screenshot(page: Page, name: str, height: int = 680) -> None:
    page.wait_for_selector("html[data-enhanced]")
    page.set_viewport_size({"width": WIDTH, "height": height})
    page.mouse.move(0, 0)
    page.evaluate("scrollTo(0, 0)")
    page.wait_for_timeout(2000)  # The map is drawn after the page has loaded.
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    # A palette makes the file a third of the size.
    picture.quantize(256, Image.Quantize.FASTOCTREE).save(HERE / f"{name}.png", optimize=True)


def follow_link(page: Page, name: str) -> None:
    with page.expect_navigation():
        page.get_by_role("link", name=name, exact=True).first.click()
    page.wait_for_selector("html[data-enhanced]")


def press_button(page: Page, name: str) -> None:
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).first.click()
    page.wait_for_selector("html[data-enhanced]")


def search(page: Page, query: str) -> None:
    follow_link(page, "Search")
    page.get_by_label("Search the documents").fill(query)
    press_button(page, "Search")


def follow_tutorial(page: Page) -> None:
    follow_link(page, "Add documents")
    page.locator("input[type=file]").set_input_files(sorted(EXAMPLES.glob("*.jsonl")))
    page.wait_for_selector("[data-table] table")
    save_screenshot(page, "tutorial-add", 900)
    press_button(page, "Import")
    follow_link(page, "See the clusters")
    save_screenshot(page, "tutorial-clusters")
    page.get_by_role("link", name="apple orchards, growers, late frost").first.click()
    page.get_by_text("Rename", exact=True).click()
    page.get_by_label("New name").fill("Fruit growing")
    press_button(page, "Save")

    search(page, "orchard")
    save_screenshot(page, "tutorial-search")
    follow_link(page, "Late frost hits the apple orchards")
    save_screenshot(page, "tutorial-document")

    follow_link(page, "Similar")
    page.locator("textarea").fill("Our bread comes out flat, although the dough rises overnight.")
    press_button(page, "Find similar")
    save_screenshot(page, "tutorial-similar", 760)

    for query, category in (("telescope", "Astronomy"), ("solar", "Energy")):
        search(page, query)
        for box in page.locator(".hits input[type=checkbox]").all()[:3]:
            box.check()
        if category == "Astronomy":
            save_screenshot(page, "tutorial-examples")
        press_button(page, "Make a category")
        page.get_by_label("Name, new or existing").fill(category)
        press_button(page, "Learn")
    follow_link(page, "Categories")
    save_screenshot(page, "tutorial-categories", 360)

    follow_link(page, "Astronomy")
    page.get_by_text("Export", exact=True).click()
    with page.expect_download():
        page.get_by_role("button", name="Excel (XLSX)").click()


def show_collection(page: Page) -> None:
    follow_link(page, "Clusters")
    save_screenshot(page, "clusters", 690)
    follow_link(page, "Map")
    save_screenshot(page, "map", 880)
    follow_link(page, "Trends")
    save_screenshot(page, "trends", 640)


def main() -> None:
    with open_site("default") as page:
        follow_tutorial(page)
    if len(sys.argv) > 1:
        with open_site("papers", Path(sys.argv[1]).resolve()) as page:
            show_collection(page)


if __name__ == "__main__":
    main()
