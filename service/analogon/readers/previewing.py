"""Tables as rows rather than documents: for a look before importing, and for tables of labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from analogon.errors import InvalidInputError
from analogon.messages import Message, message
from analogon.readers.catalogue import FORMATS
from analogon.readers.columns import Columns, find_column, require_columns
from analogon.readers.items import InputFile, ReadOptions
from analogon.readers.listing import list_files
from analogon.readers.opening import Allowance, Opener, explain_failures, unpack
from analogon.readers.rows import NoTextError, choose_table_columns
from analogon.readers.tables import Table, column_names, readable_rows, take_sample
from analogon.readers.values import as_text
from analogon.settings import Settings

_LABEL = message("a table")
_SHOWN_ROWS = 5
_SHOWN_CHARACTERS = 300


@dataclass(frozen=True, slots=True)
class Preview:
    names: list[str]
    rows: list[list[str]]
    id_column: str | None
    title_column: str | None
    text_columns: tuple[str, ...]
    problem: str | None
    """Why the table cannot be imported with these options."""
    message: Message | None = None
    """The problem as data."""


def preview(file: InputFile, options: ReadOptions, settings: Settings) -> Preview | None:
    """The file's first table that has text, or else its first. None for a file that is no table."""
    first = None
    with Opener(options, settings) as opener, explain_failures(_LABEL):
        for table in _open_tables(file, opener, Allowance(settings)):
            rows = readable_rows(take_sample(table.records()))
            try:
                return _build_preview(rows, choose_table_columns(table, rows, options), None)
            except NoTextError as error:
                first = first or _build_preview(rows, Columns(()), error.message)
            except InvalidInputError as error:
                return _build_preview(rows, Columns(()), error.message)
    return first


def table_rows(
    file: Path | InputFile, settings: Settings, columns: Sequence[str] = ()
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each row of the first table that has all of `columns`, with its line.

    Those columns are found in any letter case, and come back as text under the names given here.
    """
    options = ReadOptions(text_columns=tuple(columns))
    listed = file if isinstance(file, InputFile) else next(list_files([file], options))
    if not isinstance(listed, InputFile):
        raise InvalidInputError("%(place)s: %(reason)s", place=listed.source, reason=listed.message)
    line = None
    try:
        with Opener(options, settings) as opener, explain_failures(_LABEL):
            table, names = _find_table(columns, _open_tables(listed, opener, Allowance(settings)))
            own_names = {wanted: find_column(wanted, names) or wanted for wanted in columns}
            for line, fields in table.records():
                if isinstance(fields, Message):
                    raise InvalidInputError(fields)
                yield line, fields | {wanted: as_text(fields.pop(own, "")).strip() for wanted, own in own_names.items()}
    except InvalidInputError as error:
        place = f"{listed.name}:{line}" if line else listed.name
        raise InvalidInputError("%(place)s: %(reason)s", place=place, reason=error.message) from error


def _find_table(columns: Sequence[str], tables: Iterator[Table]) -> tuple[Table, list[str]]:
    problem = InvalidInputError("This is not a table with rows. Give CSV, XLSX, JSON Lines or another table format.")
    for table in tables:
        names = column_names(readable_rows(take_sample(table.records())))
        try:
            require_columns(columns, names)
        except InvalidInputError as error:
            problem = error if names else problem
        else:
            return table, names
    raise problem


def _open_tables(file: InputFile, opener: Opener, allowance: Allowance, depth: int = 0) -> Iterator[Table]:
    format_ = opener.detect_format(file)
    if format_.kind == "table":
        yield from (table for table in opener.tables(file, format_) if not table.is_hidden)
    elif format_ in (FORMATS["gz"], FORMATS["xz"]):
        for member in unpack(file, format_, opener, allowance, depth):
            if isinstance(member, InputFile):
                yield from _open_tables(member, opener, allowance, depth + 1)


def _build_preview(rows: list[dict[str, Any]], columns: Columns, problem: Message | None) -> Preview:
    names = column_names(rows)
    shown = [[as_text(row.get(name))[:_SHOWN_CHARACTERS] for name in names] for row in rows[:_SHOWN_ROWS]]
    wording = problem.worded("program") if problem else None
    return Preview(names, shown, columns.id, columns.title, columns.text, wording, problem)
