"""What a reader finds in a file that holds one document a row."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from analogon.messages import Message

Record = tuple[int, dict[str, Any] | Message]
"""A line or row number, with the fields that stand there or the reason why they cannot be read."""

_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 2_000_000


@dataclass(frozen=True, slots=True)
class Table:
    records: Callable[[], Iterator[Record]]
    """Each call starts again from the first row."""
    is_grid: bool = False
    """In a grid all rows have the same columns, and a number may be written as text."""
    sheet: str = ""
    """Its name, in a file of several tables."""
    point_is_decimal: bool = True
    """False where the file may come from a country that writes a thousand as 1.000."""
    notes: tuple[Message, ...] = ()
    is_hidden: bool = False


def take_sample(records: Iterator[Record]) -> list[Record]:
    sample, characters = [], 0
    for record in islice(records, _SAMPLE_ROWS):
        sample.append(record)
        if isinstance(record[1], dict):
            characters += sum(len(value) for value in record[1].values() if isinstance(value, str))
        if characters > _SAMPLE_CHARACTERS:
            break
    return sample


def rows_of(sample: list[Record]) -> list[dict[str, Any]]:
    return [fields for _, fields in sample if isinstance(fields, dict)]


def names_in(rows: list[dict[str, Any]]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))
