"""PDF: the text of each page as it is read, without running headers, with scanned pages through OCR."""

import os
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pypdfium2 as pdfium

from analogon.errors import InvalidInputError
from analogon.messages import message
from analogon.readers.extract import Extract, paged
from analogon.readers.formats import ocr
from analogon.readers.formats.package import LOCKED
from analogon.readers.formats.right_to_left import in_reading_order
from analogon.readers.formats.unwrapping import unwrap
from analogon.readers.items import ReadOptions
from analogon.readers.records import check_length
from analogon.settings import Settings

_END_WITHIN_BYTES = 4096
_MARGIN = 0.12
_EDGE_LINES = 3
_STAMP_CHARACTERS = 100
"""A scanned page may still hold this much text, such as the scanner's stamp."""

# PDFium joins a line that ends in a hyphen to the next, and writes U+FFFE for the hyphen.
_LINE = re.compile(r"[^\r\n\ufffe]+\ufffe?")
_PAGE_NUMBER = re.compile(
    r"[-–— ]*(?:(?:[Pp]age|[Сс]тр\.?|[Сс]траница|第) ?)?(?:\d{1,4}|[ivx]{1,6})"
    r"(?: ?(?:/|of|из) ?\d{1,4})?(?: ?页|-بەت)?[-–— ]*"
)
_PLACEHOLDER = re.compile(
    r"untitled|anonymous|unknown|about:blank|Microsoft \w+ - .*|.*\.(?:docx?|pdf|dvi|tex|indd|odt|rtf|html?)", re.I
)
_DATE = re.compile(r"(?:D:)?(\d{4})(0[1-9]|1[0-2])([0-3]\d)")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f]")


@dataclass(frozen=True, slots=True)
class _Page:
    lines: list[str]
    in_margin: list[int]
    """The lines that may be a header, a footer or a page number."""
    is_unread_scan: bool = False


def extract(path: Path, options: ReadOptions, settings: Settings) -> Extract:
    with _open(path) as pdf:
        pages, characters = [], 0
        for page in pdf:
            pages.append(_read_page(page))
            page.close()
            characters += sum(map(len, pages[-1].lines))
            check_length(characters, settings)
        about = {key: pdf.get_metadata_value(key).strip() for key in ("Title", "Author", "CreationDate")}
    text, starts = paged(unwrap(_without_running_lines(pages)))
    unread = [str(number) for number, page in enumerate(pages, 1) if page.is_unread_scan]
    advice = (
        message("OCR found none.") if unread and ocr.program() else message("Install Tesseract to read scanned pages.")
    )
    if unread and not text:
        raise InvalidInputError("The PDF has no text, only pictures of pages. %(advice)s", advice=advice)
    note = message("These scanned pages have no text: %(pages)s. %(advice)s", pages=", ".join(unread), advice=advice)
    notes = (note,) if unread else ()
    title, author = ("" if _PLACEHOLDER.fullmatch(about[key]) else about[key] for key in ("Title", "Author"))
    date = _DATE.match(about["CreationDate"])
    return Extract(text, title, {"author": author, "date": date and "-".join(date.groups())}, starts, notes)


def _open(path: Path) -> Any:
    with path.open("rb") as stream:
        stream.seek(max(0, stream.seek(0, os.SEEK_END) - _END_WITHIN_BYTES))
        # PDFium would read what is left of it, and the loss would go unnoticed.
        if b"%%EOF" not in stream.read():
            raise InvalidInputError("The PDF is cut short or damaged: its end is missing.")
    try:
        return pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise InvalidInputError(LOCKED) from error
        raise


def _read_page(page: Any) -> _Page:
    characters = page.get_textpage()
    text = characters.get_text_range()
    if len(text) < _STAMP_CHARACTERS and _is_scan(page, has_text=bool(text.strip())):
        if lines := ocr.read_page(page):
            return _Page(lines, [0, len(lines) - 1])
        return _Page(text.strip().splitlines(), [], is_unread_scan=True)
    if len(text) != characters.count_chars():
        # Positions are asked for by index, and PDFium leaves characters that it cannot map out of the text.
        codes = (pdfium.raw.FPDFText_GetUnicode(characters, index) for index in range(characters.count_chars()))
        text = "".join("\ufffe" if code == 2 else chr(code) if code < 0x110000 else "\0" for code in codes)
    spans = [match.span() for match in _LINE.finditer(text) if not match[0].isspace()]
    lines = in_reading_order(text, spans, characters)
    _, bottom, _, top = page.get_bbox()
    in_margin = [
        line
        for line in {*range(len(spans))[:_EDGE_LINES], *range(len(spans))[-_EDGE_LINES:]}
        if not _MARGIN < (characters.get_charbox(spans[line][0])[1] - bottom) / (top - bottom or 1) < 1 - _MARGIN
    ]
    return _Page(_tidied(lines), in_margin)


def _tidied(lines: list[str]) -> list[str]:
    text = _CONTROL.sub("", "\n".join(lines)).replace("\ufffe", "-")
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return [line.strip() for line in whole.split("\n")] if lines else []


def _is_scan(page: Any, has_text: bool) -> bool:
    """With no text at all, anything drawn may be writing; beside a little text, only a picture that fills the page."""
    if not has_text:
        return bool(pdfium.raw.FPDFPage_CountObjects(page))
    width, height = page.get_size()
    boxes = (picture.get_bounds() for picture in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
    return any(2 * (right - left) * (top - bottom) > width * height for left, bottom, right, top in boxes)


def _without_running_lines(pages: list[_Page]) -> list[list[str]]:
    """Drop page numbers, and lines that stand in the margin of several pages, beside other text."""
    keys = [{line: re.sub(r"[\d\s]+", "", page.lines[line]) for line in page.in_margin} for page in pages]
    counts = Counter(key for page_keys in keys for key in set(page_keys.values()))
    least = 2 if len(pages) <= 4 else 3
    repeated = [[key for key in page_keys.values() if counts[key] >= least] for page_keys in keys]
    running = {key for page, own in zip(pages, repeated, strict=True) if len(own) < len(page.lines) for key in own}
    return [
        [
            text
            for line, text in enumerate(page.lines)
            if text and not (line in page_keys and (page_keys[line] in running or _PAGE_NUMBER.fullmatch(text)))
        ]
        for page, page_keys in zip(pages, keys, strict=True)
    ]
