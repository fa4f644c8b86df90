"""Tables to documents, one a row."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from typing import Any

from analogon.documents import Rejection
from analogon.errors import InvalidInputError
from analogon.messages import Message, Remedy, message
from analogon.readers.building import build_document
from analogon.readers.cells import Conversion
from analogon.readers.columns import (
    Columns,
    choose_columns,
    find_prose_columns,
    has_text_name,
    quote_names,
    require_columns,
)
from analogon.readers.items import Found, InputFile, Item, Note, ReadOptions, Skipped
from analogon.readers.tables import Table, column_names, readable_rows, take_sample
from analogon.readers.values import as_text
from analogon.settings import Settings
from analogon.writers.layout import is_export

_LONG_PROSE = 200


class NoTextError(InvalidInputError):
    """No column of a table holds anything like a text."""


def read_table_items(
    tables: Iterable[Table], file: InputFile, options: ReadOptions, settings: Settings
) -> Iterator[Item]:
    """Hidden sheets are skipped. A sheet without text is skipped if another has text, and rejected otherwise."""
    without_text, hidden, others = [], [], 0
    for table in tables:
        place = f"{file.name}#{table.sheet}" if table.sheet else file.name
        if table.is_hidden:
            hidden.append(place)
            continue
        try:
            yield from _read_table(table, place, file.source, options, settings)
        except NoTextError as error:
            without_text.append((place, error.message))
            continue
        except InvalidInputError as error:
            yield Rejection.of(place, error.message)
        others += 1
    yield from (Skipped.of(place, message("a hidden sheet; show it to have it read")) for place in hidden)
    if not others and not without_text:
        raise InvalidInputError("The table has no rows.")
    yield from (Skipped.of(*sheet) if others else Rejection.of(*sheet) for sheet in without_text)


def choose_table_columns(table: Table, rows: list[dict[str, Any]], options: ReadOptions) -> Columns:
    """Choose the id, title and text columns from the first rows."""
    names = column_names(rows)
    if options.text_columns and not has_text_name(names, options):
        wanted, present = quote_names(options.text_columns), quote_names(names)
        raise NoTextError("There is no column %(wanted)s. The columns are %(columns)s.", wanted=wanted, columns=present)
    require_columns((options.id_column, options.title_column, *options.text_columns), names)
    # If JSON records have a key such as "text", their values are not examined, and other keys stay metadata.
    columns = choose_columns(names, options, rows if table.is_grid or not has_text_name(names, options) else ())
    if not columns.text:
        raise NoTextError(
            "None of the columns %(columns)s holds text.", Remedy.NAME_TEXT_COLUMN, columns=quote_names(names)
        )
    return columns


def _read_table(table: Table, place: str, source: str, options: ReadOptions, settings: Settings) -> Iterator[Item]:
    records = table.records()
    sample = take_sample(records)
    if not sample:
        raise NoTextError(message("The table has no rows."))
    rows = readable_rows(sample)
    names = column_names(rows)
    columns = choose_table_columns(table, rows, options) if rows else Columns(("text",))
    other_names = [name for name in names if name not in columns.taken]
    yield from (Note(place, note) for note in (*table.notes, *_describe_choices(columns, table, rows, other_names)))
    conversion = Conversion(table, sample, other_names, options)

    @lru_cache(maxsize=256)
    def choose_for_keys(keys: tuple[str, ...]) -> Columns:
        if columns.taken.issubset(keys) and set(names).issuperset(keys):
            return columns
        own = choose_columns(keys, options)
        return replace(own, text=own.text or columns.text, title=own.title or columns.title, id=own.id or columns.id)

    is_grid, prefix, only_titled = table.is_grid, options.id_prefix, []
    for position, (line, fields) in enumerate(chain(sample, records), 1):
        if isinstance(fields, Message):
            yield Rejection.of(place, fields, line)
            continue
        try:
            if is_grid:
                _convert_to_text(fields, columns)
            own = columns if is_grid else choose_for_keys(tuple(fields))
            conversion.apply(fields, line)
            fallback_id = f"{place}#{position}"
            document = build_document(fields, own, source, fallback_id, prefix, settings)
        except InvalidInputError as error:
            yield Rejection.of(place, error.message, line)
            continue
        if not document.text:
            only_titled.append(line)
        yield Found(document, place, line, position if document.id == prefix + fallback_id else None)
    if only_titled:
        kept = message(
            "Rows with a title and no text were kept: %(count)s, first in line %(line)s.",
            count=f"{len(only_titled):,}",
            line=only_titled[0],
        )
        yield Note(place, kept)
    yield from (Note(place, note) for note in conversion.notes())


def _convert_to_text(fields: dict[str, Any], columns: Columns) -> None:
    """In a grid, a text may be held as a number, and spaces around an id or a title mean nothing."""
    for name in columns.text:
        if type(fields[name]) is not str:
            fields[name] = as_text(fields[name])
    for name in filter(None, (columns.id, columns.title)):
        fields[name] = as_text(fields[name]).strip()


def _describe_choices(
    columns: Columns, table: Table, rows: list[dict[str, Any]], others: list[str]
) -> Iterator[Message]:
    if rows and is_export(rows[0]):
        return
    if table.is_grid or not columns.taken <= {"id", "title", "text"}:
        yield columns.describe()
    if unused := find_prose_columns(others, rows, _LONG_PROSE):
        yield message(
            "The long texts in %(columns)s are kept as metadata.", Remedy.ADD_TEXT_COLUMNS, columns=quote_names(unused)
        )
