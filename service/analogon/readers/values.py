"""Turning any value that a parser gives into valid Unicode and JSON, which the stores require."""

import datetime
import math
import re
from decimal import Decimal
from typing import Any

from analogon.errors import InvalidInputError
from analogon.messages import message

MAX_NESTING = 32
TOO_DEEP = message("The record is nested more than %(limit)s levels deep.", limit=MAX_NESTING)
_SURROGATE = re.compile("[\ud800-\udfff]")


def make_storable(value: Any, depth: int = 0) -> Any:
    """The nearest JSON value: half a surrogate pair becomes U+FFFD, NaN null, and an integer past 64 bits text."""
    match value:
        case str():
            return storable_text(value)
        case None:
            return None
        case int():
            return value if -(1 << 63) <= value < 1 << 63 else str(Decimal(value))
        case float() | Decimal():
            return float(value) if math.isfinite(value) else None
        case dict() | list() | tuple() if depth >= MAX_NESTING:
            raise InvalidInputError(TOO_DEEP)
        case dict():
            return {storable_text(str(name)): make_storable(inner, depth + 1) for name, inner in value.items()}
        case list() | tuple():
            return [make_storable(inner, depth + 1) for inner in value]
        case datetime.date() | datetime.time():
            return value.isoformat()
    return storable_text(str(value))


def storable_text(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text


def as_text(value: Any) -> str:
    """A cell as a person would read it: spreadsheets hold the number 7 as 7.0."""
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
