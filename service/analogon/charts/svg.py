"""Writing SVG, and fitting text into it."""

import unicodedata
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, tostring

ELLIPSIS = "…"
_NARROW_LETTERS = frozenset(" .,:;'!|()-fijlrtI")


@dataclass(frozen=True, slots=True)
class Item:
    """Something that a chart shows as a link, with an area that follows its size."""

    label: str
    size: int
    url: str
    css_class: str = ""
    child_sizes: tuple[int, ...] = ()


def new_svg(height: int) -> Element:
    return Element("svg", xmlns="http://www.w3.org/2000/svg", width="100%", height=str(height))


def add(parent: Element, tag: str, text: str | None = None, **attributes: str | float) -> Element:
    """An underscore in an attribute's name stands for a hyphen, and `class_` for `class`."""
    written = {
        name.rstrip("_").replace("_", "-"): value if isinstance(value, str) else f"{round(value, 1):g}"
        for name, value in attributes.items()
    }
    element = SubElement(parent, tag, written)
    element.text = text
    return element


def add_link(parent: Element, item: Item, name: str) -> Element:
    """`name` is for screen readers. The tooltip has the whole label, which the chart may have to shorten."""
    link = add(parent, "a", href=item.url, class_=item.css_class, aria_label=name)
    add(link, "title", item.label)
    return link


def serialise(svg: Element) -> str:
    return tostring(svg, encoding="unicode")


def percent(length: float, whole: float) -> str:
    return f"{round(100 * length / whole, 2):g}%"


def text_direction(text: str) -> str:
    """That of the first letter, as with HTML's `dir="auto"`, which SVG lacks."""
    first = next((kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL")), "L")
    return "ltr" if first == "L" else "rtl"


def text_width(text: str, font_size: float) -> float:
    """A generous estimate, because the reader's font is not known here."""
    return font_size * sum(map(_letter_width, text))


def wrap_text(text: str, width: float, font_size: float, max_lines: int) -> list[str]:
    """Lines break at spaces and hyphens, or else within a word. An ellipsis marks what is left out."""
    lines: list[str] = []
    while text and len(lines) < max_lines:
        end = _count_fitting(text, width / font_size)
        if end < len(text) and len(lines) == max_lines - 1:
            return [*lines, text[: _count_fitting(text, width / font_size - 1)].rstrip() + ELLIPSIS]
        if end < len(text):
            end = max(text.rfind(" ", 0, end + 1), text.rfind("-", 0, end)) + 1 or end
        lines.append(text[:end].rstrip())
        text = text[end:].lstrip()
    return lines


def _count_fitting(text: str, room: float) -> int:
    """At least one letter, so that wrapping always moves on."""
    for count, letter in enumerate(text):
        room -= _letter_width(letter)
        if room < 0:
            return max(count, 1)
    return len(text)


def _letter_width(letter: str) -> float:
    """As a share of the font size."""
    if letter in _NARROW_LETTERS:
        return 0.38
    if letter in "mwжмшщыю" or unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    return 0.76 if letter.isupper() else 0.66
