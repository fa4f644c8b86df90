"""Remake the README's screenshots from examples/. It needs `chromium` on the PATH.

python docs/screenshots/remake.py
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

HERE = Path(__file__).parent
PROGRAM = [sys.executable, "-m", "analogon"]
SHOTS = {
    "clusters": ("clusters", "light"),
    "search": ("?q=железные дороги", "light"),
    "document": ("document?id=uyghur-01", "dark"),
}


def photograph(url: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, (address, scheme) in SHOTS.items():
            page = browser.new_page(viewport={"width": 1280, "height": 760}, color_scheme=scheme, locale="en")
            page.goto(url + address)
            page.wait_for_selector("html[data-enhanced]")
            page.screenshot(path=HERE / f"{name}.png")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        # In a folder of its own and with no outside settings, so that it cannot touch a real collection.
        settings = {name: value for name, value in os.environ.items() if not name.startswith("ANALOGON_")}
        options = {"env": settings | {"ANALOGON_DATA": folder, "ANALOGON_COLLECTION": "examples"}, "cwd": folder}
        subprocess.run([*PROGRAM, "index", HERE.resolve().parents[1] / "examples"], check=True, **options)
        with subprocess.Popen(
            [*PROGRAM, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True, **options
        ) as server:
            try:
                photograph(f"{server.stdout.readline().strip()}c/examples/")
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
