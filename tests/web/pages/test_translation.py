import ast
import re
import tomllib
from importlib.resources import files
from pathlib import Path

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.frontend import parse_keywords
from babel.messages.pofile import read_po
from playwright.sync_api import expect

from analogon.jobs.plan import Stage
from analogon.messages import WORDINGS
from analogon.web.pages.translation import LANGUAGES, SOURCE_LANGUAGE
from tests.web.pages.browsing import button, drop, follow, menu, open_page

PACKAGE = files("analogon")
WEB = PACKAGE / "web"
PLACEHOLDER = re.compile(r"%\(\w+\)s")
MAPPINGS = tomllib.loads((WEB / "translations" / "babel.toml").read_text(encoding="utf-8"))["mappings"]
FLAG = re.compile(r"(?<![\w-])--[a-z]")
COMMANDS_ONLY = ("web/listening.py", "operations/evaluate/", "operations/ingest/from_index.py")
"""No page reaches these."""
FLAGS_ALLOWED = (
    "is the backup of",  # A page's backup is a download, which overwrites no file.
    "hf download",  # Another program's command.
)


@pytest.fixture(scope="module")
def extracted():
    """Each message, with its file. One that has no words of its own needs no translation."""
    methods = [(mapping["pattern"], mapping["method"]) for mapping in MAPPINGS]
    options = {one["pattern"]: one | {"keywords": parse_keywords(one.get("keywords", []))} for one in MAPPINGS}
    found = [(path, forms(text)[0]) for path, _, text, *_ in extract_from_dir(str(PACKAGE), methods, options)]
    return [(path, text) for path, text in found if re.search("[A-Za-z]", PLACEHOLDER.sub("", text))]


@pytest.fixture(scope="module")
def messages(extracted):
    return {text for _, text in extracted}


def forms(message):
    return [message] if isinstance(message, str) else list(message)


@pytest.mark.parametrize("language", sorted(LANGUAGES.keys() - {SOURCE_LANGUAGE}))
def test_every_message_is_translated_and_none_is_left_over(messages, language):
    with (WEB / "translations" / f"{language}.po").open("rb") as file:
        catalogue = read_po(file)
    entries = [entry for entry in catalogue if entry.id]
    assert {forms(entry.id)[0] for entry in entries} == messages
    for entry in entries:
        assert not entry.fuzzy
        assert len(forms(entry.string)) == (catalogue.num_plurals if entry.pluralizable else 1)
        for text in forms(entry.string):
            assert text not in ("", *forms(entry.id))
            assert sorted(PLACEHOLDER.findall(text)) == sorted(PLACEHOLDER.findall(forms(entry.id)[0])), entry.id


def test_every_template_of_an_error_or_a_message_is_a_literal_that_is_extracted(messages):
    paths = [path for path in Path(str(PACKAGE)).rglob("*.py") if path.parts[len(PACKAGE.parts)] != "cli"]
    nodes = [node for path in paths for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))]
    names = {"message"} | {
        node.name for node in nodes if isinstance(node, ast.ClassDef) and node.name.endswith("Error")
    }
    calls = [node for node in nodes if isinstance(node, ast.Call) and getattr(node.func, "id", None) in names]
    templates = [call.args[0] for call in calls if call.args]
    assert [ast.unparse(one) for one in templates if isinstance(one, ast.JoinedStr | ast.BinOp)] == []
    literals = {one.value for one in templates if isinstance(one, ast.Constant)}
    assert [text for text in literals - messages if re.search("[A-Za-z]", PLACEHOLDER.sub("", text))] == []


def test_no_message_that_a_page_can_show_names_a_flag(extracted):
    shown = [text for path, text in extracted if not path.startswith(COMMANDS_ONLY)]
    assert [text for text in shown if FLAG.search(text) and not any(words in text for words in FLAGS_ALLOWED)] == []


def test_remedies_quote_labels_that_the_pages_have(extracted):
    labels = [text for path, text in extracted if path.startswith("web/templates/")]
    quoted = {name for wording in WORDINGS.values() for name in re.findall("“(.+?)”", wording.page)}
    assert [name for name in quoted if not any(label.startswith(name) for label in labels)] == []


def test_every_stage_of_a_job_has_a_message(messages):
    assert set(Stage) <= messages
    template = (WEB / "templates" / "parts" / "jobs.html").read_text(encoding="utf-8")
    assert [stage for stage in Stage if f'"{stage}": _(' not in template] == []


def test_the_browser_chooses_the_language_until_the_visitor_does(visit, open_site):
    page = open_page(visit(open_site.url, locale="zh-TW"), "/c/default/?metadata.shelf=a")
    expect(page.locator("#found")).to_have_text("30 篇文档")
    follow(button(menu(page, "外观"), "Русский"))
    expect(page.locator("#found")).to_have_text("30 документов")
    follow(button(menu(page, "Вид"), "Тёмная"))
    expect(open_page(page, "/c/default/clusters").locator("h1")).to_have_text("4 кластера")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")


def test_a_rejected_upload_is_explained_in_russian(visit, open_site, copy):
    page = open_page(visit(open_site.url, locale="ru"), f"/c/{copy.collection}/upload")
    drop(page.locator("[data-drop]"), "notes.xyz", "\0\1\2")
    follow(button(page, "Импорт"))
    expect(page.locator("#job .rows li")).to_contain_text("Если формат поддерживается, добавьте к имени")
    assert "--format" not in page.content()

    drop(open_page(page, f"/c/{copy.collection}/upload").locator("[data-drop]"), "a.csv", "id,text\nx,A night train\n")
    follow(button(page, "Импорт"))
    expect(page.locator("#job .rows li").first).to_contain_text("a.csv: Текст взят из")

    assert page.goto(f"/c/{copy.collection}/clusters/999").status == 404
    assert "404" in page.errors.pop()
    expect(page.locator("#problem")).to_contain_text("Кластера 999 нет.")
