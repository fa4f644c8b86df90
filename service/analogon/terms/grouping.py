"""Sorting, grouping and looking up hashes: the few array operations from which all counting here is made."""

from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from analogon.arrays import Floats, Hashes, Longs, Mask, Whole

T = TypeVar("T")

_FILTER_BITS = 20


def mixed(values: Whole) -> Hashes:
    """The values scrambled, so that every bit of each result depends on all of its input."""
    hashes = values.astype(np.uint64) * np.uint64(0xBF58476D1CE4E5B9)
    hashes ^= hashes >> np.uint64(32)
    hashes *= np.uint64(0x94D049BB133111EB)
    hashes ^= hashes >> np.uint64(29)
    return hashes


def stably_sorted(keys: Hashes) -> tuple[Hashes, Longs]:
    """The sorted keys and their stable order, quick when keys differ in their high bits.

    Sorting values is several times faster than `argsort`, so each key's low bits give way to its position.
    """
    low = np.uint64((1 << len(keys).bit_length()) - 1)
    packed = keys & ~low
    packed |= np.arange(len(keys), dtype=np.uint64)
    packed.sort()
    packed &= low
    order = packed.view(np.int64)
    ordered = keys[order]
    if (ordered[1:] < ordered[:-1]).any():
        repair = np.argsort(ordered, kind="stable")
        return ordered[repair], order[repair]
    return ordered, order


def heads(*columns: NDArray[Any]) -> Mask:
    """Marks each row that differs from the one before it."""
    first = np.zeros(len(columns[0]), bool)
    first[:1] = True
    for column in columns:
        first[1:] |= column[1:] != column[:-1]
    return first


def run_sizes(first: Mask) -> Longs:
    """The length of each run, given the `heads` of the runs."""
    return np.diff(np.flatnonzero(first), append=len(first))


def run_numbers(first: Mask) -> Longs:
    """The run to which each row belongs."""
    return np.cumsum(first) - 1


def places_in_runs(first: Mask) -> Longs:
    """Each row's position in its run, from 0."""
    return np.arange(len(first)) - np.repeat(np.flatnonzero(first), run_sizes(first))


def numbered(keys: Hashes) -> tuple[Hashes, Longs]:
    """The distinct keys in rising order, and the row among them of each key."""
    ordered, order = stably_sorted(keys)
    first = heads(ordered)
    rows = np.empty(len(keys), np.int64)
    rows[order] = run_numbers(first)
    return ordered[first], rows


def rows_in(table: Hashes, keys: Hashes) -> Longs:
    """The row of each key in a sorted table, or -1. Quickest when the keys are sorted too."""
    if not len(table):
        return np.full(len(keys), -1)
    rows = np.minimum(np.searchsorted(table, keys), len(table) - 1)
    return np.where(table[rows] == keys, rows, -1)


def positions_of(table: Hashes, keys: Hashes) -> tuple[Longs, Longs]:
    """The positions of those keys that are in a sorted table, and their rows in it. For tables that few keys are in."""
    likely = np.arange(len(keys))
    if len(table) < len(keys):
        shift = np.uint64(64 - _FILTER_BITS)
        taken = np.zeros(1 << _FILTER_BITS, bool)
        taken[(table >> shift).view(np.int64)] = True
        likely = np.flatnonzero(taken[(keys >> shift).view(np.int64)])
    rows = rows_in(table, keys[likely])
    return likely[rows >= 0], rows[rows >= 0]


def best_first(owners: Whole, scores: Floats) -> Longs:
    """The order by rising owner, then by falling score. Ties keep their order."""
    bits = (scores + np.float32(0)).view(np.uint32)
    falling = np.where(bits >> 31, bits, bits ^ np.uint32(0x7FFFFFFF))
    keys = (owners.astype(np.uint64) << np.uint64(32)) | falling
    return stably_sorted(keys << np.uint64(32 - int(owners.max(initial=0)).bit_length()))[1]


def top_rows(owners: Whole, scores: Floats, limit: int) -> Longs:
    """The rows of each owner's highest scores, in the order of `best_first`."""
    order = best_first(owners, scores)
    return order[places_in_runs(heads(owners[order])) < limit]


def components(size: int, left: Longs, right: Longs) -> Longs:
    """The lowest node that each node is connected to."""
    labels = np.arange(size)
    while (labels[left] != labels[right]).any():
        np.minimum.at(labels, np.maximum(labels[left], labels[right]), np.minimum(labels[left], labels[right]))
        while (labels[labels] != labels).any():
            labels = labels[labels]
    return labels


def by_owner(items: list[T], owners: Whole, documents: int) -> list[tuple[T, ...]]:
    """The items of each document, given in the order of their owners."""
    bounds = np.searchsorted(owners, np.arange(documents + 1)).tolist()
    return [tuple(items[start:end]) for start, end in pairwise(bounds)]
