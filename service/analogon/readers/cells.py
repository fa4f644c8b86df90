"""Type inference for columns: numbers, dates and booleans that a table holds as text."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from analogon.messages import Message, Remedy, message
from analogon.readers.columns import is_date_name
from analogon.readers.items import ReadOptions
from analogon.readers.numbers_and_dates import is_code, is_iso_date, parse_date, parse_number, parse_numeric_date
from analogon.readers.tables import Record, Table
from analogon.readers.values import as_text

_Parse = Callable[[str], Any]
"""Returns None for a value that it cannot read."""
_Values = dict[str, int]
"""A column's distinct texts, each with the line where it first stands."""

_LONGEST_VALUE = 50
_MOST_VALUES = 5000
_LEAST_SHARE = 0.6
_PLACEHOLDERS = {"", "-", "--", "–", "—", "?", "n/a", "#n/a", "na", "nan", "null", "none", "н/д", "#н/д", "нет", "无"}
_BOOLEANS = {"true": True, "false": False, "истина": True, "ложь": False}
_NUMBERS: dict[str, _Parse] = {mark: partial(parse_number, decimal_mark=mark) for mark in ".,"}
_DATES: dict[str, _Parse] = {order: partial(parse_date, order=order) for order in ("dmy", "mdy")}


@dataclass(frozen=True, slots=True)
class _ColumnType:
    parse: _Parse | None = None
    note: Message | None = None
    proven_notation: str | None = None
    """The decimal mark or order of dates that the column's values prove."""
    is_ambiguous: bool = False
    is_assumed: bool = False
    """Both notations fit, and the one that is usual for such a file was taken."""


class Conversion:
    """Converts the metadata of a table's rows. A value that does not fit its column stays as it is, with a note."""

    def __init__(self, table: Table, sample: list[Record], names: Sequence[str], options: ReadOptions) -> None:
        types = _infer_types(table, sample, names, options)
        self._is_grid = table.is_grid
        self._notes = {name: type_.note for name, type_ in types.items() if type_.note}
        self._counted_days = {name for name, type_ in types.items() if type_.parse is parse_numeric_date}
        self._parsers = [
            (name, type_.parse and lru_cache(_MOST_VALUES)(type_.parse))
            for name, type_ in types.items()
            if type_.parse or table.is_grid
        ]

    def apply(self, fields: dict[str, Any], line: int) -> None:
        for name, parse in self._parsers:
            value = fields.get(name)
            if type(value) is str:
                text = value.strip()
            elif name in self._counted_days:
                text = as_text(value)
            else:
                continue
            if self._is_grid and not text:
                del fields[name]
            elif parse is None:
                fields[name] = text
            elif len(text) <= _LONGEST_VALUE and (parsed := parse(text)) is not None:
                fields[name] = parsed
            elif name not in self._notes and text.lower() not in _PLACEHOLDERS:
                self._notes[name] = message(
                    "values unlike the rest, such as “%(value)s” in line %(line)s, are kept as text.",
                    value=text[:60],
                    line=line,
                )

    def notes(self) -> list[Message]:
        return [
            message("In the column “%(column)s”, %(remark)s", column=name, remark=note)
            for name, note in self._notes.items()
        ]


def _infer_types(
    table: Table, sample: list[Record], names: Sequence[str], options: ReadOptions
) -> dict[str, _ColumnType]:
    stated: set[str | None] = {options.decimal_mark, options.date_order}
    values = _collect_values(sample, names)
    types = {name: _infer_type(name, values[name], table, stated) for name in names}
    # Later rows often settle what the first ones leave open: 13/02/2024 tells how to read 01/02/2024.
    if unsettled := [name for name in names if types[name].is_ambiguous or (table.is_grid and _is_blank(name, sample))]:
        values |= _collect_values(table.records(), unsettled)
        types |= {name: _infer_type(name, values[name], table, stated) for name in unsettled}
    # Other columns settle it too, since one program wrote them all.
    known = stated | {type_.proven_notation for type_ in types.values()}
    two_way = [name for name, type_ in types.items() if type_.is_ambiguous or type_.is_assumed]
    return types | {name: _infer_type(name, values[name], table, known) for name in two_way}


def _is_blank(name: str, sample: list[Record]) -> bool:
    return all(isinstance(fields, Message) or fields.get(name, "") == "" for _, fields in sample)


def _collect_values(records: Iterable[Record], names: Sequence[str]) -> dict[str, _Values]:
    values: dict[str, _Values] = {name: {} for name in names}
    dated = set(filter(is_date_name, names))  # A workbook may hold these as plain numbers.
    for line, fields in records:
        if isinstance(fields, dict):
            for name, found in values.items():
                if len(found) < _MOST_VALUES and (isinstance(value := fields.get(name), str) or name in dated):
                    text = as_text(value).strip()[: _LONGEST_VALUE + 1]
                    if text.lower() not in _PLACEHOLDERS:
                        found.setdefault(text, line)
    return values


def _infer_type(name: str, values: _Values, table: Table, known: set[str | None]) -> _ColumnType:
    if table.is_grid and values and all(value.lower() in _BOOLEANS for value in values):
        return _ColumnType(lambda value: _BOOLEANS.get(value.lower()))
    with_digits = [value for value in values if len(value) <= _LONGEST_VALUE and any(map(str.isdigit, value))]
    if not values or len(with_digits) < _LEAST_SHARE * len(values) or all(map(is_iso_date, values)):
        return _ColumnType()
    if table.is_grid and is_date_name(name) and all(map(parse_numeric_date, values)):
        return _ColumnType(
            parse_numeric_date, message("numbers such as %(number)s are read as dates.", number=with_digits[0])
        )
    if numbers := _infer_number_type(values, table, known):
        in_quotes = None if is_date_name(name) else message("numbers are in quotes, so ranges do not apply to them.")
        return numbers if table.is_grid else _ColumnType(note=in_quotes)
    # Only countries that put the day first write dates with points.
    dotted = all("/" not in value[:6] and "-" not in value[:6] for value in values)
    return _choose_notation(values, _DATES, known, dotted, Remedy.STATE_DATE_ORDER) or _ColumnType()


def _infer_number_type(values: _Values, table: Table, known: set[str | None]) -> _ColumnType | None:
    if any(map(is_code, values)):
        return None
    point_is_usual = table.point_is_decimal and not any("," in value for value in values)
    return _choose_notation(values, _NUMBERS, known, point_is_usual, Remedy.STATE_DECIMAL_MARK)


def _choose_notation(
    values: _Values, parsers: dict[str, _Parse], known: set[str | None], first_is_usual: bool, remedy: Remedy
) -> _ColumnType | None:
    """Choose the notation that parses every value that either can. If that is unclear, keep the column as text."""
    notations = [notation for notation in parsers if notation in known] or list(parsers)
    results = [
        {value: read for value in values if (read := parsers[notation](value)) is not None} for notation in notations
    ]
    readable = len(results[0] | results[-1])
    if readable < _LEAST_SHARE * len(values):
        return None
    complete = [notation for notation, result in zip(notations, results, strict=True) if len(result) == readable]
    if len(complete) == 1:
        return _ColumnType(parsers[complete[0]], proven_notation=complete[0])
    if results[0] == results[-1]:
        return _ColumnType(partial(_parse_if_unambiguous, parsers[notations[0]], parsers[notations[-1]]))
    if complete and first_is_usual:
        return _ColumnType(parsers[complete[0]], is_assumed=parsers is _NUMBERS)
    value = next(value for value in values if results[0].get(value) != results[-1].get(value))
    where = {"value": value, "line": values[value]}
    if complete:
        note = message(
            "“%(value)s” in line %(line)s can be read in two ways, so the column is kept as text.", remedy, **where
        )
    else:
        note = message(
            "“%(value)s” in line %(line)s is written differently from other values, so the column is kept as text.",
            remedy,
            **where,
        )
    return _ColumnType(note=note, is_ambiguous=True)


def _parse_if_unambiguous(one_way: _Parse, other_way: _Parse, value: str) -> Any:
    """The sampled rows parse alike in both notations. A later value on which they disagree stays text."""
    one = one_way(value)
    if value.isdecimal():
        return one
    other = other_way(value)
    return other if one is None else one if other in (None, one) else None
