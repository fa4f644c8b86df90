"""The filters that search, find-similar, export and deletion share."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from functools import reduce
from typing import Any

import msgspec
import numpy as np

from analogon.arrays import Keys
from analogon.collection.library import Collection
from analogon.collection.predictions import categorise
from analogon.errors import InvalidInputError
from analogon.model.view import View
from analogon.searching.parsing import parse_query
from analogon.store.metadata import number_of
from analogon.store.protocol import Keyword, Range, Selection

MAX_FILTER_VALUES = 200
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_REST_OF_DAY = 86_399.999


@dataclass(frozen=True, slots=True)
class Bounds:
    """Numbers or ISO 8601 dates, both included. A day as the upper bound includes all of that day."""

    min: float | str | None = None
    max: float | str | None = None


@dataclass(frozen=True, slots=True)
class Filters:
    """A document must meet them all: have every phrase given, and any one of the values given for anything else."""

    cluster: tuple[int, ...] = ()
    category: tuple[str, ...] = ()
    language: tuple[str, ...] = ()
    source: tuple[str, ...] = ()
    keyphrase: tuple[str, ...] = ()
    composite_term: tuple[str, ...] = ()
    semantic_string: tuple[str, ...] = ()
    metadata: dict[str, tuple[str, ...]] = field(default_factory=dict)
    ranges: dict[str, Bounds] = field(default_factory=dict)
    """By metadata name."""


LISTED_FILTERS = tuple(one.name for one in fields(Filters) if one.name not in ("metadata", "ranges"))
METADATA, LOW, HIGH = "metadata", "min", "max"
"""In a filter's name, each of these is followed by a dot and a metadata name."""


def is_filter(name: str) -> bool:
    kind, _, metadata_name = name.partition(".")
    return name in LISTED_FILTERS or (kind in (METADATA, LOW, HIGH) and bool(metadata_name))


def parse_filters(pairs: Iterable[tuple[str, object]]) -> Filters:
    """Parse pairs such as `("language", "ru")`, `("metadata.author", "Tolstoy")` and `("min.year", 1860)`."""
    given: dict[str, Any] = {"metadata": {}, "ranges": {}}
    for name, value in pairs:
        kind, _, metadata_name = name.partition(".")
        if not is_filter(name):
            raise InvalidInputError(
                "There is no filter %(name)s. Choose from %(filters)s.",
                name=repr(name),
                filters=", ".join(Filters.__slots__),
            )
        if kind == METADATA:
            given["metadata"].setdefault(metadata_name, []).append(str(value))
        elif kind in (LOW, HIGH):
            given["ranges"].setdefault(metadata_name, {})[kind] = value
        else:
            given.setdefault(name, []).append(value)
    try:
        return msgspec.convert(given, Filters, strict=False)
    except msgspec.ValidationError as error:
        raise InvalidInputError("A filter is not valid: %(error)s", error=error) from error


def build_selection(collection: Collection, view: View, query: str, filters: Filters) -> Selection:
    alternatives = {"language": tuple(code.lower() for code in filters.language), "source": filters.source}
    alternatives |= {f"metadata.{name}": values for name, values in filters.metadata.items()}
    phrases = {
        "keyphrases": filters.keyphrase,
        "composite_terms": filters.composite_term,
        "semantic_strings": filters.semantic_string,
    }
    keywords = [Keyword(name, tuple(values)) for name, values in alternatives.items() if values]
    keywords += [Keyword(name, (value,)) for name, values in phrases.items() for value in values]
    if sum(len(keyword.values) for keyword in keywords) + len(filters.ranges) > MAX_FILTER_VALUES:
        raise InvalidInputError("Filters can hold at most %(limit)s values.", limit=MAX_FILTER_VALUES)
    ranges = tuple(_parse_range(name, bounds) for name, bounds in filters.ranges.items())
    return Selection(parse_query(query), tuple(keywords), ranges, _find_members(collection, view, filters))


def matching_keys(collection: Collection, view: View, query: str, filters: Filters) -> Keys:
    """Return the sorted keys of the documents that have all of the query's words and meet the filters."""
    return select_keys(collection, view, build_selection(collection, view, query, filters))


def select_keys(collection: Collection, view: View, selection: Selection) -> Keys:
    keys = select_from_view(view, selection)
    return collection.index.select(selection) if keys is None else keys


def select_from_view(view: View, selection: Selection) -> Keys | None:
    """Answer from the view if the selection has no query or stored filter. Otherwise return None."""
    if replace(selection, keys=None) != Selection():
        return None
    return view.keys if selection.keys is None else selection.keys


def _find_members(collection: Collection, view: View, filters: Filters) -> Keys | None:
    """The store knows neither clusters nor categories, so they become a list of keys."""
    groups = [
        [view.members(cluster) for cluster in set(filters.cluster)],
        [categorise(collection, view).keys_in(category) for category in set(filters.category)],
    ]
    unions = [np.unique(np.concatenate(group)) for group in groups if group]
    return reduce(np.intersect1d, unions) if unions else None


def _parse_range(name: str, bounds: Bounds) -> Range:
    low, high = (None if bound in (None, "") else _parse_bound(name, bound) for bound in (bounds.min, bounds.max))
    if high is not None and _DAY.fullmatch(str(bounds.max)):
        high += _REST_OF_DAY
    return Range(name, low, high)


def _parse_bound(name: str, bound: object) -> float:
    number = number_of(bound)
    if number is None:
        raise InvalidInputError(
            "%(bound)s cannot bound %(name)s. Give a number, or a date such as 2024-05-31.",
            bound=repr(bound),
            name=repr(name),
        )
    return number
