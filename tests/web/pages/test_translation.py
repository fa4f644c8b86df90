import re
import tomllib
from importlib.resources import files

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po
from playwright.sync_api import expect

from analogon.jobs.plan import Stage
from analogon.web.pages.translation import LANGUAGES, SOURCE_LANGUAGE
from tests.web.pages.browsing import button, follow, menu, open_page

WEB = files("analogon.web")
PLACEHOLDER = re.compile(r"%\(\w+\)s")


@pytest.fixture(scope="module")
def messages():
    mappings = tomllib.loads((WEB / "translations" / "babel.toml").read_text(encoding="utf-8"))["mappings"]
    methods = [(mapping["pattern"], mapping["method"]) for mapping in mappings]
    return {found[2] for found in extract_from_dir(str(WEB), methods, {one["pattern"]: one for one in mappings})}


def forms(message):
    return [message] if isinstance(message, str) else list(message)


@pytest.mark.parametrize("language", sorted(LANGUAGES.keys() - {SOURCE_LANGUAGE}))
def test_every_message_is_translated_and_none_is_left_over(messages, language):
    with (WEB / "translations" / f"{language}.po").open("rb") as file:
        catalogue = read_po(file)
    entries = [entry for entry in catalogue if entry.id]
    assert {forms(entry.id)[0] for entry in entries} == {forms(message)[0] for message in messages}
    for entry in entries:
        assert not entry.fuzzy
        assert len(forms(entry.string)) == (catalogue.num_plurals if entry.pluralizable else 1)
        for text in forms(entry.string):
            assert text not in ("", *forms(entry.id))
            assert sorted(PLACEHOLDER.findall(text)) == sorted(PLACEHOLDER.findall(forms(entry.id)[0])), entry.id


def test_every_stage_of_a_job_has_a_message():
    template = (WEB / "templates" / "parts" / "manage/jobs.html").read_text(encoding="utf-8")
    assert [stage for stage in Stage if f'"{stage}": _(' not in template] == []


def test_the_browser_chooses_the_language_until_the_visitor_does(visit, open_site):
    page = open_page(visit(open_site.url, locale="zh-TW"), "/c/default/?metadata.shelf=a")
    expect(page.locator("#found")).to_have_text("30 篇文档")
    follow(button(menu(page, "外观"), "Русский"))
    expect(page.locator("#found")).to_have_text("30 документов")
    follow(button(menu(page, "Вид"), "Тёмная"))
    expect(open_page(page, "/c/default/clusters").locator("h1")).to_have_text("4 кластера")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
