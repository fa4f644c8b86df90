"""Rich Text Format."""

import re
from pathlib import Path

from striprtf.striprtf import rtf_to_text

from analogon.errors import InvalidInputError
from analogon.readers.building import Extract, find_headline
from analogon.readers.items import ReadOptions
from analogon.settings import Settings

_HIGH_BYTE = re.compile(r"[\x80-\xff]")
_CODE_PAGE = re.compile(r"\\ansicpg\d+")
_FOOTNOTE = re.compile(r"\{(?:\\\*)?\\footnote\b")
_LINK_TARGET = re.compile(r"\bHYPERLINK\b")
_CREATED = re.compile(r"\\creatim\\yr(\d{4})\\mo(\d+)\\dy(\d+)")


def extract(path: Path, options: ReadOptions, settings: Settings) -> Extract:
    source = path.read_bytes().decode("latin-1")
    if not source.lstrip().startswith("{\\rtf") or not source.rstrip("\0\r\n\t ").endswith("}"):
        raise InvalidInputError("This is not a whole RTF file: it is cut short, or in another format.")
    # striprtf applies the code page only to escaped bytes, leaves footnotes out, and adds the addresses of links.
    source = _HIGH_BYTE.sub(lambda byte: f"\\'{ord(byte[0]):x}", source)
    source = _LINK_TARGET.sub(r"HYPERLINK{}", _FOOTNOTE.sub("{ ", source))
    text = re.sub(r"\n\s*", "\n\n", _convert_to_text(source).replace("|\n", "\n")).strip()
    created = _CREATED.search(source)
    date = created and "{}-{:0>2}-{:0>2}".format(*created.groups())
    metadata = {"author": _read_property(source, "author"), "date": date}
    return Extract(text, _read_property(source, "title") or find_headline(text), metadata)


def _convert_to_text(source: str) -> str:
    """RTF writes a character beyond U+FFFF as its two halves."""
    text: str = rtf_to_text(source, errors="replace")  # type: ignore[no-untyped-call]
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _read_property(source: str, name: str) -> str:
    # Where there are two, the second is the Unicode one.
    values = re.findall(rf"\{{\\{name}\b ?((?:[^{{}}\\]|\\.|\{{[^{{}}]*\}})*+)\}}", source)
    code_page = _CODE_PAGE.search(source)
    return _convert_to_text(f"{{{code_page[0] if code_page else ''} {values[-1]}}}").strip() if values else ""
