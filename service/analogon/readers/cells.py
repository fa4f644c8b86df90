"""Numbers and dates that a table holds as text, decided column by column."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice
from typing import Any

from analogon.readers.dates import is_iso_date, parse_date
from analogon.readers.items import ReadOptions
from analogon.readers.numbers import is_code, parse_number
from analogon.readers.table import Record, Table

_Parse = Callable[[str], Any]
"""Returns None for a value that it cannot read."""

_LONGEST_VALUE = 50
_MOST_VALUES = 5000
_LEAST_SHARE = 0.75
_PLACEHOLDERS = {"", "-", "--", "–", "—", "?", "n/a", "#n/a", "na", "nan", "null", "none", "н/д", "#н/д", "нет", "无"}
_BOOLEANS = {"true": True, "false": False, "истина": True, "ложь": False}


@dataclass(frozen=True, slots=True)
class _Reading:
    parse: _Parse | None = None
    doubt: str = ""
    """Why the column stays text although it holds dates or numbers."""


class Conversion:
    """Converts the metadata of a table's rows. A value that does not fit its column stays as it is, with a note."""

    def __init__(self, table: Table, sample: list[Record], names: Sequence[str], options: ReadOptions) -> None:
        values = _values(iter(sample), names)
        readings = {name: _reading(values[name], table, options) for name in names}
        # Later rows often settle what the first ones leave open: 13/02/2024 tells how to read 01/02/2024.
        unsettled = [name for name in names if readings[name].doubt or (table.is_grid and _blank(name, sample))]
        if unsettled:
            values = _values(table.records(), unsettled)
            readings |= {name: _reading(values[name], table, options) for name in unsettled}
        self._is_grid = table.is_grid
        self._notes = {name: reading.doubt for name, reading in readings.items() if reading.doubt}
        self._parsers = [
            (name, reading.parse and lru_cache(_MOST_VALUES)(reading.parse))
            for name, reading in readings.items()
            if reading.parse or table.is_grid
        ]

    def apply(self, fields: dict[str, Any], line: int) -> None:
        for name, parse in self._parsers:
            value = fields.get(name)
            if type(value) is not str:
                continue
            text = value.strip()
            if self._is_grid and not text:
                del fields[name]
            elif parse is None:
                fields[name] = text
            elif len(text) <= _LONGEST_VALUE and (parsed := parse(text)) is not None:
                fields[name] = parsed
            elif name not in self._notes and text.lower() not in _PLACEHOLDERS:
                self._notes[name] = f"values unlike the rest, such as “{text[:60]}” in line {line}, are kept as text."

    def notes(self) -> list[str]:
        return [f"In the column “{name}”, {note}" for name, note in self._notes.items()]


def _blank(name: str, sample: list[Record]) -> bool:
    return all(isinstance(fields, str) or fields.get(name, "") == "" for _, fields in sample)


def _values(records: Iterator[Record], names: Sequence[str]) -> dict[str, dict[str, int]]:
    """For each column its distinct texts, each with the line where it first stands."""
    values: dict[str, dict[str, int]] = {name: {} for name in names}
    for line, fields in records:
        if isinstance(fields, dict):
            for name, found in values.items():
                if len(found) < _MOST_VALUES and isinstance(value := fields.get(name), str):
                    text = value.strip()[: _LONGEST_VALUE + 1]
                    if text.lower() not in _PLACEHOLDERS:
                        found.setdefault(text, line)
    return values


def _reading(values: dict[str, int], table: Table, options: ReadOptions) -> _Reading:
    if not values or all(map(is_iso_date, values)):
        return _Reading()
    if table.is_grid and all(value.lower() in _BOOLEANS for value in values):
        return _Reading(lambda value: _BOOLEANS.get(value.lower()))
    if not any(character.isdigit() for value in islice(values, 20) for character in value):
        return _Reading()
    return (table.is_grid and _as_numbers(values, table, options)) or _as_dates(values, options) or _Reading()


def _as_numbers(values: dict[str, int], table: Table, options: ReadOptions) -> _Reading | None:
    if any(map(is_code, values)):
        return None
    marks = [options.decimal_mark] if options.decimal_mark else [".", ","]
    parsers: list[_Parse] = [partial(parse_number, decimal_mark=mark) for mark in marks]
    point_is_usual = table.point_is_decimal and not any("," in value for value in values)
    return _best(values, parsers, point_is_usual, "--decimal-mark '.' or --decimal-mark ','")


def _as_dates(values: dict[str, int], options: ReadOptions) -> _Reading | None:
    orders = [options.date_order] if options.date_order else ["dmy", "mdy"]
    parsers: list[_Parse] = [partial(parse_date, order=order) for order in orders]
    # Only countries that put the day first write dates with points.
    dotted = all("/" not in value[:6] and "-" not in value[:6] for value in values)
    return _best(values, parsers, dotted, "--date-order dmy or --date-order mdy")


def _best(values: dict[str, int], parsers: list[_Parse], first_is_usual: bool, advice: str) -> _Reading | None:
    """The one parser that reads all that any of them reads. When they disagree, a doubt in place of a guess."""
    results = [{value: parsed for value in values if (parsed := parse(value)) is not None} for parse in parsers]
    readable = set[str]().union(*results)
    if len(readable) < _LEAST_SHARE * len(values):
        return None
    complete = [(parse, result) for parse, result in zip(parsers, results, strict=True) if len(result) == len(readable)]
    if len(complete) == 1 or (complete and (first_is_usual or results[0] == results[-1])):
        return _Reading(complete[0][0])
    value = next(value for value in values if results[0].get(value) != results[-1].get(value))
    problem = "can be read in two ways" if complete else "is written differently from other values"
    return _Reading(doubt=f"“{value}” in line {values[value]} {problem}, so the column is kept as text. Give {advice}.")
