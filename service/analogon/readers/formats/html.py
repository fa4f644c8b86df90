"""Web pages: the main text, without menus, scripts and other boilerplate.

trafilatura 2.4 was measured in place of this. It took 22 ms a page against 2.4 ms, on 60 pages of software manuals.
On the short Russian page of our tests it kept the header, the menus and the advertisement, and split a word at a <b>;
when told to favour precision, it kept only a menu.
"""

import re
from pathlib import Path

from lxml import etree

from analogon.readers.building import Extract
from analogon.readers.formats.markup import Element, Layout, find_first_text, render_text
from analogon.readers.formats.text import decode
from analogon.readers.items import ReadOptions
from analogon.settings import Settings

_LAYOUT = Layout(
    paragraphs={
        *("p", "div", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "pre", "blockquote", "address", "center"),
        *("ul", "ol", "dl", "table", "caption", "figure", "figcaption", "details", "summary", "form", "fieldset"),
        *("main", "article", "section", "header", "footer", "aside", "nav"),
    },
    lines={"br", "li", "dt", "dd", "tr"},
    cells={"td", "th"},
    preformatted={"pre"},
)
_UNSEEN = ("head", "script", "style", "template", "noscript", "svg", "iframe", "object", "select", "button", "rt", "rp")
_ROLES = {"navigation", "banner", "contentinfo", "complementary", "search", "menu", "menubar", "dialog"}
_BOILERPLATE_NAME = re.compile(
    r"(?:^|[\s_-])(?:nav|navbar|navigation|menu|sidebar|footer|breadcrumbs?|cookies?|share|social|ads?|advert|banner"
    r"|related|pagination|popup)(?:$|[\s_-])"
)
_HIDDEN_STYLE = re.compile(r"display:\s*none")
_BOXES = ("div", "ul", "ol", "section", "table", "td", "form", "nav", "aside", "header", "footer", "menu", "dialog")


def extract(path: Path, options: ReadOptions, settings: Settings) -> Extract:
    page = parse_html(decode(path.read_bytes(), options.encoding))
    meta = {
        (tag.get("name") or tag.get("property") or tag.get("itemprop") or "").lower(): tag.get("content", "")
        for tag in page.iter("meta")
    }
    title = meta.get("og:title") or find_first_text(page, "head/title", ".//h1")
    dates = (meta.get(name) for name in ("article:published_time", "datepublished", "date", "dc.date", "created"))
    metadata = {"author": meta.get("author") or meta.get("dc.creator"), "date": next(filter(None, dates), None)}
    return Extract(render_text(_find_main_element(page), _LAYOUT), title, metadata)


def parse_html(source: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    page = etree.fromstring(source.encode(errors="replace"), parser)
    return etree.Element("html") if page is None else page


def render_html(page: Element) -> str:
    """All visible text. E-mails and book chapters have no boilerplate to remove."""
    etree.strip_elements(page, *_UNSEEN, with_tail=False)
    return render_text(page, _LAYOUT)


def _find_main_element(page: Element) -> Element:
    etree.strip_elements(page, *_UNSEEN, with_tail=False)
    total = whole = _text_length(page)
    boxes = etree.iterwalk(page, events=("start",), tag=_BOXES)
    boilerplate = []
    for _, box in boxes:
        if _is_boilerplate(box, whole):
            boilerplate.append(box)
            boxes.skip_subtree()
    for box in boilerplate:
        total -= _text_length(box)
        box.clear(keep_tail=True)
    for path in (".//main", ".//*[@role='main']", ".//article"):
        found = page.findall(path)
        if len(found) == 1 and 3 * _text_length(found[0]) > total:
            return found[0]
    return page


def _is_boilerplate(box: Element, page_length: int) -> bool:
    if box.tag in ("nav", "menu", "dialog") or box.get("role") in _ROLES:
        return True
    named = (
        box.tag == "aside"
        or (box.tag in ("header", "footer") and next(box.iterancestors("article", "main"), None) is None)
        or _BOILERPLATE_NAME.search(f"{box.get('class', '')} {box.get('id', '')}".lower())
        or box.get("hidden") is not None
        or _HIDDEN_STYLE.search(box.get("style", ""))
    )
    if named:
        # A wrapper such as <div class="has-sidebar"> holds the main text too.
        return 2 * (_text_length(box) - _link_length(box)) < page_length and box.find(".//article") is None
    if box.find(".//p") is not None or len(box.findall(".//a")) < 3:
        return False
    return _link_length(box) > 0.8 * _text_length(box)


def _text_length(element: Element) -> int:
    text = etree.tostring(element, method="text", encoding=str, with_tail=False)
    return len(text) - sum(map(text.count, " \t\n"))


def _link_length(element: Element) -> int:
    return sum(map(_text_length, element.iter("a")))
