"""PDF: each page's text in reading order, without running headers. Tesseract, if installed, reads scanned pages."""

import io
import os
import re
import shutil
import subprocess
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import pypdfium2 as pdfium

from analogon.errors import InvalidInputError
from analogon.messages import Message, message
from analogon.readers.building import Extract, check_length, join_pages
from analogon.readers.formats.package import LOCKED
from analogon.readers.formats.pdf_lines import reorder_lines, unwrap
from analogon.readers.items import ReadOptions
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

# Tesseract's installer for Windows does not add it to PATH.
_TESSERACT_FOLDER = r"C:\Program Files\Tesseract-OCR"
_DOTS_AN_INCH = 300
_MOST_PIXELS = 20_000_000
_LANGUAGES = ("eng", "rus", "chi_sim", "uig")
_BY_SCRIPT = {"Cyrillic": ("rus", "eng"), "Han": ("chi_sim", "eng"), "Arabic": ("uig",)}
_LEAST_CONFIDENCE = 2
_SPACE_IN_CHINESE = re.compile(r"(?<=[\u3000-\u9fff\uff00-\uffef]) +(?=[\u3000-\u9fff\uff00-\uffef])")


@dataclass(frozen=True, slots=True)
class _Page:
    lines: list[str]
    in_margin: list[int]
    """The lines that may be a header, a footer or a page number."""
    is_unread_scan: bool = False


def extract(path: Path, options: ReadOptions, settings: Settings) -> Extract:
    with _open_pdf(path) as pdf:
        pages, characters = [], 0
        for page in pdf:
            pages.append(_read_page(page))
            page.close()
            characters += sum(map(len, pages[-1].lines))
            check_length(characters, settings)
        about = {key: pdf.get_metadata_value(key).strip() for key in ("Title", "Author", "CreationDate")}
    text, starts = join_pages(unwrap(_drop_running_lines(pages)))
    unread = [str(number) for number, page in enumerate(pages, 1) if page.is_unread_scan]
    notes: tuple[Message, ...] = ()
    if unread:
        advice = message("OCR found none.") if find_tesseract() else message("Install Tesseract to read scanned pages.")
        if not text:
            raise InvalidInputError("The PDF has no text, only pictures of pages. %(advice)s", advice=advice)
        numbers = ", ".join(unread)
        notes = (message("These scanned pages have no text: %(pages)s. %(advice)s", pages=numbers, advice=advice),)
    title, author = ("" if _PLACEHOLDER.fullmatch(about[key]) else about[key] for key in ("Title", "Author"))
    date = _DATE.match(about["CreationDate"])
    return Extract(text, title, {"author": author, "date": date and "-".join(date.groups())}, starts, notes)


def _open_pdf(path: Path) -> Any:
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
        if lines := _recognise_page(page):
            return _Page(lines, [0, len(lines) - 1])
        return _Page(text.strip().splitlines(), [], is_unread_scan=True)
    if len(text) != characters.count_chars():
        # Positions are asked for by index, and PDFium leaves characters that it cannot map out of the text.
        codes = (pdfium.raw.FPDFText_GetUnicode(characters, index) for index in range(characters.count_chars()))
        text = "".join("\ufffe" if code == 2 else chr(code) if code < 0x110000 else "\0" for code in codes)
    spans = [match.span() for match in _LINE.finditer(text) if not match[0].isspace()]
    lines = reorder_lines(text, spans, characters)
    _, bottom, _, top = page.get_bbox()
    in_margin = [
        line
        for line in {*range(len(spans))[:_EDGE_LINES], *range(len(spans))[-_EDGE_LINES:]}
        if not _MARGIN < (characters.get_charbox(spans[line][0])[1] - bottom) / (top - bottom or 1) < 1 - _MARGIN
    ]
    return _Page(_clean_lines(lines), in_margin)


def _clean_lines(lines: list[str]) -> list[str]:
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


def _drop_running_lines(pages: list[_Page]) -> list[list[str]]:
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


def find_tesseract() -> str | None:
    return shutil.which("tesseract", path=os.pathsep.join([*os.get_exec_path(), _TESSERACT_FOLDER]))


def _recognise_page(page: Any) -> list[str]:
    """The lines that OCR finds on a PDFium page. There are none without Tesseract."""
    if find_tesseract() is None:
        return []
    width, height = page.get_size()
    scale = min(_DOTS_AN_INCH / 72, (_MOST_PIXELS / (width * height)) ** 0.5)
    picture = io.BytesIO()
    page.render(scale=scale, grayscale=True).to_pil().convert("L").save(picture, "PPM")
    image, source = picture.getvalue(), ("stdin", "stdout", "--dpi", str(round(72 * scale)))
    # All four languages at once are several times slower than the right one, and confuse letters that look alike.
    detection = _run_tesseract(*source, "--psm", "0", image=image).stdout.decode()
    found = dict(re.findall(r"^(.+): (.+?)\s*$", detection, re.M))
    wanted = _BY_SCRIPT.get(found.get("Script", ""), _LANGUAGES)
    if float(found.get("Script confidence", 0)) < _LEAST_CONFIDENCE:
        wanted = _LANGUAGES
    languages = [name for name in wanted if name in list_languages()] or ["eng"]
    turned = found.get("Rotate", "0") != "0"
    result = _run_tesseract(*source, "-l", "+".join(languages), "--psm", "1" if turned else "3", image=image)
    if result.returncode:
        raise InvalidInputError(
            "Tesseract failed: %(detail)s", detail=result.stderr.decode(errors="replace").strip()[-200:]
        )
    text = _SPACE_IN_CHINESE.sub("", result.stdout.decode())
    return [line for line in map(str.strip, text.splitlines()) if line]


@cache
def list_languages() -> list[str]:
    return _run_tesseract("--list-langs").stdout.decode(errors="replace").split()


def _run_tesseract(*arguments: str, image: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    return subprocess.run([find_tesseract() or "tesseract", *arguments], input=image, capture_output=True)
