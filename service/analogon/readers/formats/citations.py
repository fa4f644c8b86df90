"""Exports of reference managers and catalogues: RIS and BibTeX. The abstract is the text."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import rispy
from bibtexparser.entrypoint import parse_string
from bibtexparser.model import DuplicateBlockKeyBlock, Entry
from pylatexenc.latex2text import LatexNodes2Text

from analogon.messages import message
from analogon.readers.formats.text import decode
from analogon.readers.items import ReadOptions
from analogon.readers.numbers_and_dates import parse_date
from analogon.readers.tables import Record, Table
from analogon.settings import Settings

_RIS_NAMES = {
    "type_of_reference": "type",
    "primary_title": "title",
    "notes_abstract": "abstract",
    "authors": "author",
    "first_authors": "author",
    "publication_year": "year",
    "journal_name": "journal",
    # Catalogues number each export from 1, so this does not tell one paper from another.
    "id": "reference_id",
}
_RIS_START = "\nTY  -"
_YEAR = re.compile(r"\d{4}")
_BARE_SIGN = re.compile(r"(?<!\\)[%&#]")
_VERBATIM = {"url", "doi", "file", "eprint"}
_TO_TEXT = LatexNodes2Text()


def open_ris(path: Path, options: ReadOptions, settings: Settings) -> Iterator[Table]:
    yield Table(partial(_read_ris, decode(path.read_bytes(), options.encoding)))


def open_bibtex(path: Path, options: ReadOptions, settings: Settings) -> Iterator[Table]:
    yield Table(partial(_read_bibtex, decode(path.read_bytes(), options.encoding)))


def _read_ris(source: str) -> Iterator[Record]:
    """One reference at a time, since rispy neither numbers them nor tells of one that is cut short."""
    parser = rispy.RisParser(skip_unknown_tags=True, enforce_list_tags=False)
    before, *references = f"\n{source}".split(_RIS_START)
    line = 1 + before.count("\n")
    for reference in references:
        entries = parser.parse_lines(filter(str.strip, (_RIS_START + reference).split("\n")))
        if entries:
            yield line, _build_record({_RIS_NAMES.get(name, name): value for name, value in entries[0].items()})
        else:
            yield line, message("The reference is cut short: it has no ER line.")
        line += 1 + reference.count("\n")


def _read_bibtex(source: str) -> Iterator[Record]:
    library = parse_string(source)
    failed = {id(block) for block in library.failed_blocks}
    for block in library.blocks:
        line = (block.start_line or 0) + 1
        if isinstance(block, Entry):
            fields: dict[str, Any] = {
                field.key.lower(): _strip_latex(field.key, str(field.value)) for field in block.fields
            }
            if "author" in fields:
                fields["author"] = fields["author"].split(" and ")
            yield line, _build_record(fields | {"id": block.key, "type": block.entry_type})
        elif isinstance(block, DuplicateBlockKeyBlock):
            yield line, message("An earlier entry has the key “%(key)s” too.", key=block.key)
        elif id(block) in failed:
            yield line, message("The entry is not valid BibTeX. Look for an unclosed brace or a repeated field.")


def _strip_latex(name: str, value: str) -> str:
    if name.lower() in _VERBATIM:
        return value
    if "\\" in value:
        # Exports leave % unescaped, and LaTeX would take the rest of the abstract for a comment.
        value = _TO_TEXT.latex_to_text(_BARE_SIGN.sub(r"\\\g<0>", value))
    else:  # With no command in it, the slow converter has little to do.
        value = value.replace("{", "").replace("}", "").replace("~", " ").replace("---", "—").replace("--", "–")
    return " ".join(value.split())


def _build_record(fields: dict[str, Any]) -> dict[str, Any]:
    title, abstract = (_join_paragraphs(fields.pop(name, "")) for name in ("title", "abstract"))
    if year := _YEAR.search(str(fields.get("year") or fields.get("date"))):
        fields["year"] = int(year[0])
    if isinstance(date := fields.get("date"), str) and _YEAR.match(date):
        fields["date"] = parse_date(date.rstrip("/"), "dmy") or date
    return {"title": title, "text": abstract} | {name: value for name, value in fields.items() if value}


def _join_paragraphs(value: str | list[str]) -> str:
    return value if isinstance(value, str) else "\n\n".join(value)
