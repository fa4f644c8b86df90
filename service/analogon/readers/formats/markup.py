"""The text of an HTML or XML tree, with its paragraphs, lines and cells kept apart, and a web page's main text."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from lxml import etree

from analogon.readers.building import Extract
from analogon.readers.formats.text import decode
from analogon.readers.items import ReadOptions
from analogon.settings import Settings

Element = etree._Element

_SPACES = re.compile("  +")
# Breaks are marked by control characters, which XML cannot hold, so that they survive the collapsing of whitespace.
_PARAGRAPH, _LINE, _CELL = "\x01", "\x02", "\x03"
_WRITTEN = (_PARAGRAPH, "\n\n"), (_LINE, "\n"), (_CELL, "\t")

_UNSEEN = ("head", "script", "style", "template", "noscript", "svg", "iframe", "object", "select", "button", "rt", "rp")
_ROLES = {"navigation", "banner", "contentinfo", "complementary", "search", "menu", "menubar", "dialog"}
_BOILERPLATE_NAME = re.compile(
    r"(?:^|[\s_-])(?:nav|navbar|navigation|menu|sidebar|footer|breadcrumbs?|cookies?|share|social|ads?|advert|banner"
    r"|related|pagination|popup)(?:$|[\s_-])"
)
_HIDDEN_STYLE = re.compile(r"display:\s*none")
_BOXES = ("div", "ul", "ol", "section", "table", "td", "form", "nav", "aside", "header", "footer", "menu", "dialog")


@dataclass(frozen=True, slots=True)
class Layout:
    """Tags, without their namespaces, by what they do to the text."""

    paragraphs: Collection[str]
    lines: Collection[str]
    cells: Collection[str]
    preformatted: Collection[str] = ()


_HTML_LAYOUT = Layout(
    paragraphs={
        *("p", "div", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "pre", "blockquote", "address", "center"),
        *("ul", "ol", "dl", "table", "caption", "figure", "figcaption", "details", "summary", "form", "fieldset"),
        *("main", "article", "section", "header", "footer", "aside", "nav"),
    },
    lines={"br", "li", "dt", "dd", "tr"},
    cells={"td", "th"},
    preformatted={"pre"},
)


def parse_xml(data: bytes) -> Element:
    """Entities are never resolved, so a file cannot pull in another."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True, remove_comments=True)
    return etree.fromstring(data.lstrip(), parser)


def render_text(root: Element, layout: Layout) -> str:
    breaks = (
        dict.fromkeys(layout.paragraphs, _PARAGRAPH)
        | dict.fromkeys(layout.lines, _LINE)
        | dict.fromkeys(layout.cells, _CELL)
    )
    pieces: list[str] = []
    preformatted = 0
    for event, element in etree.iterwalk(root, events=("start", "end")):
        tag = element.tag.rpartition("}")[2] if isinstance(element.tag, str) else None
        if tag in breaks:
            pieces.append(breaks[tag])
        if tag in layout.preformatted:
            preformatted += 1 if event == "start" else -1
        text = (element.text if tag else None) if event == "start" else (None if element is root else element.tail)
        if text:
            pieces.append(text.replace("\n", _LINE) if preformatted else text)
    text = "".join(pieces)
    for space in "\n\r\t\f\u00a0":
        text = text.replace(space, " ")
    present = tuple((mark, written) for mark, written in _WRITTEN if mark in text)
    return _write_breaks(_SPACES.sub(" ", text) if "  " in text else text, present)


def _write_breaks(text: str, breaks: tuple[tuple[str, str], ...]) -> str:
    """Replace the marks by whitespace. Of adjacent breaks, only the strongest is kept."""
    if not breaks or not text:
        return text.strip()
    (mark, written), narrower = breaks[0], breaks[1:]
    return written.join(filter(None, (_write_breaks(piece, narrower) for piece in text.split(mark))))


def find_texts(root: Element, path: str) -> list[str]:
    """The text of each element that an ElementPath expression finds."""
    texts = (" ".join("".join(map(str, element.itertext())).split()) for element in root.iterfind(path))
    return [text for text in texts if text]


def find_first_text(root: Element, *paths: str) -> str:
    return next((text for path in paths for text in find_texts(root, path)), "")


def extract_page(path: Path, options: ReadOptions, settings: Settings) -> Extract:
    page = parse_html(decode(path.read_bytes(), options.encoding))
    meta = {
        (tag.get("name") or tag.get("property") or tag.get("itemprop") or "").lower(): tag.get("content", "")
        for tag in page.iter("meta")
    }
    title = meta.get("og:title") or find_first_text(page, "head/title", ".//h1")
    dates = (meta.get(name) for name in ("article:published_time", "datepublished", "date", "dc.date", "created"))
    metadata = {"author": meta.get("author") or meta.get("dc.creator"), "date": next(filter(None, dates), None)}
    return Extract(render_text(_find_main_element(page), _HTML_LAYOUT), title, metadata)


def parse_html(source: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    page = etree.fromstring(source.encode(errors="replace"), parser)
    return etree.Element("html") if page is None else page


def render_html(page: Element) -> str:
    """All visible text. E-mails and book chapters have no boilerplate to remove."""
    etree.strip_elements(page, *_UNSEEN, with_tail=False)
    return render_text(page, _HTML_LAYOUT)


def _find_main_element(page: Element) -> Element:
    """Remove menus and other boilerplate, and return the element that holds the main text.

    trafilatura 2.4 took 22 ms a page against 2.4 ms, on 60 pages of software manuals. On the short Russian page of our
    tests it kept the header, the menus and the advertisement; when told to favour precision, it kept only a menu.
    """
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
