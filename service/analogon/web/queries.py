"""Typed values from query strings and forms, and filters back into a query string."""

from functools import cache
from typing import Any, TypeVar

import msgspec
from werkzeug.datastructures import MultiDict

from analogon.errors import InvalidInputError
from analogon.operations.search.filters import HIGH, LISTED_FILTERS, LOW, METADATA, Filters, is_filter, parse_filters

T = TypeVar("T")


def convert(value: Any, kind: type[T], *, strict: bool = True) -> T:
    try:
        return msgspec.convert(value, kind, strict=strict)
    except msgspec.ValidationError as error:
        problem, found, place = str(error).partition(" - at `$")
        if not found:
            raise InvalidInputError("The request is not valid. %(problem)s.", problem=problem) from error
        name = repr(place.strip(".`"))
        raise InvalidInputError("%(name)s is not valid. %(problem)s.", name=name, problem=problem) from error


def parse_form(arguments: MultiDict[str, str], kind: type[T]) -> T:
    """The dataclass whose fields the arguments name. A blank value leaves the default; other names are passed over."""
    given: dict[str, Any] = {}
    for name, is_repeatable in _fields_of(kind).items():  # type: ignore[arg-type]
        if name == "filters":
            given[name] = filters_from(arguments)
        elif values := _list_values(arguments, name):
            if len(values) > 1 and not is_repeatable:
                raise InvalidInputError("Give %(name)s only once.", name=repr(name))
            given[name] = values if is_repeatable else values[0]
    value = convert(given, kind, strict=False)
    for name in given:
        if getattr(value, name) is None:  # Msgspec reads the word "null" so.
            raise InvalidInputError("%(name)s is not valid. Leave it out to give it no value.", name=repr(name))
    return value


def filters_from(arguments: MultiDict[str, str]) -> Filters:
    """A form sends its empty fields too, so blank values are passed over."""
    return parse_filters((name, value) for name, value in arguments.items(multi=True) if value and is_filter(name))


def query_of(filters: Filters) -> dict[str, list[str]]:
    """The arguments that `filters_from` reads back as these filters."""
    arguments = {name: getattr(filters, name) for name in LISTED_FILTERS}
    arguments |= {f"{METADATA}.{name}": values for name, values in filters.metadata.items()}
    for name, bounds in filters.ranges.items():
        for end, bound in ((LOW, bounds.min), (HIGH, bounds.max)):
            arguments[f"{end}.{name}"] = () if bound is None else (bound,)
    return {name: [str(value) for value in values] for name, values in arguments.items() if values}


def _list_values(arguments: MultiDict[str, str], name: str) -> list[str]:
    return [value for value in arguments.getlist(name) if value]


@cache
def _fields_of(kind: type) -> dict[str, bool]:
    """Whether each takes several values."""
    info = msgspec.inspect.type_info(kind)
    assert isinstance(info, msgspec.inspect.DataclassType)
    return {field.name: _is_repeatable(field.type) for field in info.fields}


def _is_repeatable(info: msgspec.inspect.Type) -> bool:
    if isinstance(info, msgspec.inspect.Metadata):
        return _is_repeatable(info.type)
    return isinstance(info, msgspec.inspect.CollectionType)
