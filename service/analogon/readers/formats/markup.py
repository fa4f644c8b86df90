"""The text of an HTML or XML tree, with its paragraphs, lines and cells kept apart."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from lxml import etree

Element = etree._Element

_SPACES = re.compile("  +")
# Breaks are marked by control characters, which XML cannot hold, so that they survive the collapsing of whitespace.
_PARAGRAPH, _LINE, _CELL = "\x01", "\x02", "\x03"
_WRITTEN = (_PARAGRAPH, "\n\n"), (_LINE, "\n"), (_CELL, "\t")


@dataclass(frozen=True, slots=True)
class Layout:
    """Tags, without their namespaces, by what they do to the text."""

    paragraphs: Collection[str]
    lines: Collection[str]
    cells: Collection[str]
    preformatted: Collection[str] = ()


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
