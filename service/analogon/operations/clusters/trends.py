"""Clusters' sizes over time, and the phrases that are rising."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

import numpy as np

from analogon.arrays import Ints, Longs
from analogon.clustering.labels import distinctiveness
from analogon.collection.caches import Reports
from analogon.collection.library import Collection
from analogon.model.model import Dates
from analogon.model.view import View
from analogon.operations.listing import clusters_under, make_speller

MOST_PERIODS = 60
RECENT_SHARE = 0.25
RISING_PHRASES = 20
LEAST_RECENT = 3
LEAST_GROWTH = 2
_DAY_SECONDS = 86_400
_DAYS = (date.min - date(1970, 1, 1)).days, (date.max - date(1970, 1, 1)).days

Unit = Literal["day", "week", "month", "year"]


@dataclass(frozen=True, slots=True)
class Series:
    id: int
    label: str
    sizes: list[int]
    """Documents in each period."""


@dataclass(frozen=True, slots=True)
class RisingPhrase:
    text: str
    recent: int
    """Documents that have it as a key phrase; duplicates count once."""
    earlier: int
    growth: float
    """Its share of recent documents divided by its share of earlier ones, with one added to the earlier count."""


@dataclass(frozen=True, slots=True)
class Trends:
    """Empty where no document has a date."""

    unit: Unit
    periods: list[date]
    """The first day of each, in UTC, with no gaps."""
    totals: list[int]
    clusters: list[Series]
    recent_since: date | None
    """The start of the last periods, which together hold about a quarter of the documents."""
    rising: list[RisingPhrase]


def trends(collection: Collection, within: int | None = None) -> Trends:
    """Count the top-level clusters over time, or one cluster and its sub-clusters."""
    return _trends.get(collection, within)


def _build_trends(collection: Collection, within: int | None) -> Trends:
    view = collection.view()
    clusters, rows, owners = clusters_under(view, within, copies=True)
    is_dated = np.isfinite(view.rows.dates[rows])
    rows, owners = rows[is_dated], owners[is_dated]
    if not len(rows):
        return Trends("day", [], [], [], None, [])
    unit, starts, periods = _bin_dates(view.rows.dates[rows])
    totals = np.bincount(periods)
    series = [
        Series(cluster.id, cluster.label, np.bincount(periods[owners == place], minlength=len(starts)).tolist())
        for place, cluster in enumerate(clusters)
    ]
    if len(starts) == 1:
        return Trends(unit, starts, totals.tolist(), series, None, [])
    first_recent = max(int(np.quantile(periods, 1 - RECENT_SHARE, method="higher")), 1)
    once = view.rows.originals[rows] == rows
    rising = _find_rising(collection, view, rows[once], np.flatnonzero(periods[once] >= first_recent))
    return Trends(unit, starts, totals.tolist(), series, starts[first_recent], rising)


def _bin_dates(dates: Dates) -> tuple[Unit, list[date], Longs]:
    """The finest unit that gives few enough periods, their first days, and the period of each date."""
    days = np.clip(dates // _DAY_SECONDS, *_DAYS).astype(np.int64)
    # NumPy's weeks begin on Thursdays.
    units: dict[Unit, tuple[str, int]] = {"day": ("D", 0), "week": ("W", 3), "month": ("M", 0), "year": ("Y", 0)}
    for unit, (code, shift) in units.items():
        numbers = (days + shift).astype("M8[D]").astype(f"M8[{code}]").astype(np.int64)
        if np.ptp(numbers) < MOST_PERIODS or unit == "year":
            break
    starts = np.arange(numbers.min(), numbers.max() + 1).astype(f"M8[{code}]").astype("M8[D]") - shift
    return unit, starts.tolist(), numbers - numbers.min()


def _find_rising(collection: Collection, view: View, rows: Ints, recent: Longs) -> list[RisingPhrase]:
    if len(recent) in (0, len(rows)):
        return []
    table = view.rows.phrases(rows)
    counts, lately = table.counts(), np.bincount(table.matrix()[recent].indices, minlength=len(table.terms))
    growth = (lately / len(recent)) / ((counts - lately + 1) / (len(rows) - len(recent)))
    columns = np.flatnonzero((lately >= LEAST_RECENT) & (growth >= LEAST_GROWTH)).astype(np.int32)
    scores = distinctiveness(lately[columns], len(recent), counts[columns], len(rows))
    columns = columns[np.argsort(-scores, kind="stable")[:RISING_PHRASES]]
    texts = make_speller(collection, view.rows.keys[rows], table)(columns)
    return [
        RisingPhrase(text, int(lately[column]), int(counts[column] - lately[column]), float(growth[column]))
        for column, text in zip(columns, texts, strict=True)
        if text
    ]


_trends = Reports(_build_trends)
