"""Vectorised sorting, grouping and look-up.

A run is a stretch of equal values in a sorted array. A row's owner is the group, usually a document, that it is in.
"""

from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from analogon.arrays import Floats, Hashes, Longs, Mask, Whole

T = TypeVar("T")

_FILTER_BITS = 20


def mix_bits(values: Whole) -> Hashes:
    """Scramble integers so that every output bit depends on every input bit."""
    hashes = values.astype(np.uint64) * np.uint64(0xBF58476D1CE4E5B9)
    hashes ^= hashes >> np.uint64(32)
    hashes *= np.uint64(0x94D049BB133111EB)
    hashes ^= hashes >> np.uint64(29)
    return hashes


def sort_stably(keys: Hashes) -> tuple[Hashes, Longs]:
    """Return the sorted keys and their stable argsort. This is fastest when the keys differ in their high bits.

    `sort` is several times faster than `argsort`, so each key's low bits are replaced by its position before sorting.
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


def mark_run_starts(*columns: NDArray[Any]) -> Mask:
    """Mark each row that differs from the previous one in any column."""
    is_start = np.zeros(len(columns[0]), bool)
    is_start[:1] = True
    for column in columns:
        is_start[1:] |= column[1:] != column[:-1]
    return is_start


def run_sizes(is_start: Mask) -> Longs:
    """The length of each run, given the mask from `mark_run_starts`."""
    return np.diff(np.flatnonzero(is_start), append=len(is_start))


def run_numbers(is_start: Mask) -> Longs:
    """The run to which each row belongs."""
    return np.cumsum(is_start) - 1


def places_in_runs(is_start: Mask) -> Longs:
    """Each row's position in its run, from 0."""
    return np.arange(len(is_start)) - np.repeat(np.flatnonzero(is_start), run_sizes(is_start))


def factorise(keys: Hashes) -> tuple[Hashes, Longs]:
    """Like `np.unique(keys, return_inverse=True)`, but on the faster sort above."""
    ordered, order = sort_stably(keys)
    is_start = mark_run_starts(ordered)
    rows = np.empty(len(keys), np.int64)
    rows[order] = run_numbers(is_start)
    return ordered[is_start], rows


def lookup_rows(table: Hashes, keys: Hashes) -> Longs:
    """The row of each key in a sorted table, or -1. Quickest when the keys are sorted too."""
    if not len(table):
        return np.full(len(keys), -1)
    rows = np.minimum(np.searchsorted(table, keys), len(table) - 1)
    return np.where(table[rows] == keys, rows, -1)


def find_members(table: Hashes, keys: Hashes) -> tuple[Longs, Longs]:
    """Return the positions of the keys that occur in a sorted table, and their rows in it.

    A bitmap rules out most keys before the binary search, which pays when few of them are in the table.
    """
    likely = np.arange(len(keys))
    if len(table) < len(keys):
        shift = np.uint64(64 - _FILTER_BITS)
        bitmap = np.zeros(1 << _FILTER_BITS, bool)
        bitmap[(table >> shift).view(np.int64)] = True
        likely = np.flatnonzero(bitmap[(keys >> shift).view(np.int64)])
    rows = lookup_rows(table, keys[likely])
    return likely[rows >= 0], rows[rows >= 0]


def argsort_by_score(owners: Whole, scores: Floats) -> Longs:
    """Argsort by ascending owner, then by descending score. Ties keep their order."""
    bits = (scores + np.float32(0)).view(np.uint32)
    descending = np.where(bits >> 31, bits, bits ^ np.uint32(0x7FFFFFFF))
    keys = (owners.astype(np.uint64) << np.uint64(32)) | descending
    return sort_stably(keys << np.uint64(32 - int(owners.max(initial=0)).bit_length()))[1]


def top_rows(owners: Whole, scores: Floats, limit: int) -> Longs:
    """The rows of each owner's `limit` highest scores, by owner and then best first."""
    order = argsort_by_score(owners, scores)
    return order[places_in_runs(mark_run_starts(owners[order])) < limit]


def connected_components(size: int, left: Longs, right: Longs) -> Longs:
    """Label each node with the lowest node of its connected component.

    A search calls this, and SciPy's version would add 0.2 s of imports to a cold one. On duplicates' sparse graphs it
    is also slower: 11 ms against 6 ms for 100,000 nodes and 10,000 edges.
    """
    labels = np.arange(size)
    while (labels[left] != labels[right]).any():
        np.minimum.at(labels, np.maximum(labels[left], labels[right]), np.minimum(labels[left], labels[right]))
        while (labels[labels] != labels).any():
            labels = labels[labels]
    return labels


def split_by_owner(items: list[T], owners: Whole, documents: int) -> list[tuple[T, ...]]:
    """Split items, which must be sorted by owner, into one tuple for each document."""
    bounds = np.searchsorted(owners, np.arange(documents + 1)).tolist()
    return [tuple(items[start:end]) for start, end in pairwise(bounds)]
