"""Metadata of any shape as flat, typed entries, so that no document can grow or break a store's schema."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d.{0,30})?", re.ASCII)
_DECIMAL = re.compile(r"[+-]?\d{1,30}(?:\.\d{1,30})?(?:[eE][+-]?\d{1,3})?", re.ASCII)


@dataclass(frozen=True, slots=True)
class Field:
    """The distinct values under one name: all of them as text, and the numbers and dates again as numbers."""

    name: str
    texts: tuple[str, ...]
    numbers: tuple[float, ...]


def fields_of(metadata: Mapping[str, Any]) -> list[Field]:
    """Nested keys are joined by dots, a list gives several values, and null gives none."""
    grouped: dict[str, dict[str, float | None]] = {}
    for name, value in _flatten_metadata(metadata):
        grouped.setdefault(name, {})[_format_value(value)] = number_of(value)
    return [
        Field(name, tuple(values), tuple({number: None for number in values.values() if number is not None}))
        for name, values in grouped.items()
    ]


def number_of(value: object) -> float | None:
    """A number, also one written as text as tables give it, or an ISO 8601 date in seconds since 1970."""
    if isinstance(value, str) and not _DECIMAL.fullmatch(value):
        return _parse_iso_date(value)
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    # By way of text, an integer too large for a float becomes infinite instead of raising.
    number = float(str(value))
    return number + 0.0 if math.isfinite(number) else None


def date_of(metadata: Mapping[str, Any]) -> float | None:
    """Seconds since 1970 of the field called `date`, or else of the first date."""
    dates = [
        (name, seconds)
        for name, value in _flatten_metadata(metadata)
        if (seconds := _parse_iso_date(value)) is not None
    ]
    return min(dates, key=lambda date: date[0].lower() != "date")[1] if dates else None


def _flatten_metadata(metadata: Mapping[str, Any]) -> Iterator[tuple[str, object]]:
    pending = list(metadata.items())[::-1]
    while pending:
        name, value = pending.pop()
        if isinstance(value, dict):
            pending.extend((f"{name}.{key}", inner) for key, inner in reversed(value.items()))
        elif isinstance(value, list | tuple):
            pending.extend((name, inner) for inner in reversed(value))
        elif value is not None:
            yield name, value


def _format_value(value: object) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _parse_iso_date(value: object) -> float | None:
    if not isinstance(value, str) or not _DATE.fullmatch(value):
        return None
    try:
        moment = datetime.fromisoformat(value)
    except ValueError:
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
