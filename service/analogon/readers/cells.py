"""Numbers and dates that a table holds as text, decided column by column."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from analogon.messages import Message, Remedy, message
from analogon.readers.columns import is_date_name
from analogon.readers.dates import date_of_number, is_iso_date, parse_date
from analogon.readers.items import ReadOptions
from analogon.readers.numbers import is_code, parse_number
from analogon.readers.table import Record, Table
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
class _Reading:
    parse: _Parse | None = None
    note: Message | None = None
    shows: str | None = None
    """The decimal mark or order of dates that the column's values prove."""
    in_doubt: bool = False
    by_custom: bool = False
    """The values can be read in two ways, but one of them is unusual in such a file."""


class Conversion:
    """Converts the metadata of a table's rows. A value that does not fit its column stays as it is, with a note."""

    def __init__(self, table: Table, sample: list[Record], names: Sequence[str], options: ReadOptions) -> None:
        readings = _readings(table, sample, names, options)
        self._is_grid = table.is_grid
        self._notes = {name: reading.note for name, reading in readings.items() if reading.note}
        self._counted_days = {name for name, reading in readings.items() if reading.parse is date_of_number}
        self._parsers = [
            (name, reading.parse and lru_cache(_MOST_VALUES)(reading.parse))
            for name, reading in readings.items()
            if reading.parse or table.is_grid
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


def _readings(table: Table, sample: list[Record], names: Sequence[str], options: ReadOptions) -> dict[str, _Reading]:
    stated: set[str | None] = {options.decimal_mark, options.date_order}
    values = _values(iter(sample), names)
    readings = {name: _reading(name, values[name], table, stated) for name in names}
    # Later rows often settle what the first ones leave open: 13/02/2024 tells how to read 01/02/2024.
    if unsettled := [name for name in names if readings[name].in_doubt or (table.is_grid and _blank(name, sample))]:
        values |= _values(table.records(), unsettled)
        readings |= {name: _reading(name, values[name], table, stated) for name in unsettled}
    # So do other columns, since one program wrote them all.
    shown = stated | {reading.shows for reading in readings.values()}
    two_way = [name for name, reading in readings.items() if reading.in_doubt or reading.by_custom]
    return readings | {name: _reading(name, values[name], table, shown) for name in two_way}


def _blank(name: str, sample: list[Record]) -> bool:
    return all(isinstance(fields, Message) or fields.get(name, "") == "" for _, fields in sample)


def _values(records: Iterator[Record], names: Sequence[str]) -> dict[str, _Values]:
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


def _reading(name: str, values: _Values, table: Table, known: set[str | None]) -> _Reading:
    if table.is_grid and values and all(value.lower() in _BOOLEANS for value in values):
        return _Reading(lambda value: _BOOLEANS.get(value.lower()))
    with_digits = [value for value in values if len(value) <= _LONGEST_VALUE and any(map(str.isdigit, value))]
    if len(with_digits) < _LEAST_SHARE * len(values) or not values:
        return _Reading()
    if all(map(is_iso_date, values)):
        return _Reading()
    if table.is_grid and is_date_name(name) and all(map(date_of_number, values)):
        return _Reading(date_of_number, message("numbers such as %(number)s are read as dates.", number=with_digits[0]))
    if numbers := _as_numbers(values, table, known):
        in_quotes = None if is_date_name(name) else message("numbers are in quotes, so ranges do not apply to them.")
        return numbers if table.is_grid else _Reading(note=in_quotes)
    # Only countries that put the day first write dates with points.
    dotted = all("/" not in value[:6] and "-" not in value[:6] for value in values)
    return _best(values, _DATES, known, dotted, Remedy.STATE_DATE_ORDER) or _Reading()


def _as_numbers(values: _Values, table: Table, known: set[str | None]) -> _Reading | None:
    if any(map(is_code, values)):
        return None
    point_is_usual = table.point_is_decimal and not any("," in value for value in values)
    return _best(values, _NUMBERS, known, point_is_usual, Remedy.STATE_DECIMAL_MARK)


def _best(
    values: _Values, parsers: dict[str, _Parse], known: set[str | None], first_is_usual: bool, remedy: Remedy
) -> _Reading | None:
    """The one way that reads all that either of two ways reads. When they disagree, a doubt in place of a guess."""
    ways = [way for way in parsers if way in known] or list(parsers)
    results = [{value: read for value in values if (read := parsers[way](value)) is not None} for way in ways]
    readable = len(results[0] | results[-1])
    if readable < _LEAST_SHARE * len(values):
        return None
    complete = [way for way, result in zip(ways, results, strict=True) if len(result) == readable]
    if len(complete) == 1:
        return _Reading(parsers[complete[0]], shows=complete[0])
    if results[0] == results[-1]:
        return _Reading(partial(_unless_in_doubt, parsers[ways[0]], parsers[ways[-1]]))
    if complete and first_is_usual:
        return _Reading(parsers[complete[0]], by_custom=parsers is _NUMBERS)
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
    return _Reading(note=note, in_doubt=True)


def _unless_in_doubt(one_way: _Parse, other_way: _Parse, value: str) -> Any:
    """For a column whose first rows read the same either way."""
    one = one_way(value)
    if value.isdecimal():
        return one
    other = other_way(value)
    return other if one is None else one if other in (None, one) else None
