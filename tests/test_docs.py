import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

from analogon.settings import PREFIX, Settings
from tests.command_reference import PAGE, reference

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def read(path):
    return path.read_text(encoding="utf-8")


def test_every_setting_is_documented_and_no_other():
    documented = set(re.findall(r"ANALOGON_\w+", read(ROOT / "docs/settings.md")))
    assert documented == {PREFIX + setting.name.upper() for setting in fields(Settings)}


def test_the_list_of_commands_is_current():
    assert read(PAGE) == reference(), "run: python -m tests.command_reference"


def test_the_readme_lists_every_page():
    paths = [page.relative_to(ROOT).as_posix() for page in PAGES[1:]]
    assert [path for path in paths if f"({path})" not in read(PAGES[0])] == []


def test_every_screenshot_is_shown():
    manual = "".join(map(read, PAGES))
    pictures = (ROOT / "docs/screenshots").glob("*.png")
    assert [picture.name for picture in pictures if f"screenshots/{picture.name})" not in manual] == []


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", read(page)):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_python_example_runs_as_a_plain_script(tmp_path, monkeypatch):
    script = tmp_path / "example.py"
    script.write_text(re.search(r"```python\n(.*?)```", read(ROOT / "docs/python.md"), re.DOTALL)[1], "utf-8")
    monkeypatch.setenv("ANALOGON_DATA", str(tmp_path))
    output = subprocess.run([sys.executable, "-X", "utf8", script], cwd=ROOT, capture_output=True, check=True).stdout
    assert b"<mark>orchards</mark>" in output
    assert b"power grid" in output
