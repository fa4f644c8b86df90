"""Documents as points in a plane, in time linear in their number.

Each cluster is a disc whose area follows its size. Sibling discs are drawn together by their likeness and pushed apart
where they overlap. Within the smallest, documents lie along the two directions in which their parent's differ most.
So near points are alike, but long distances mean little. Points are complex numbers until the end.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from analogon.arrays import Floats, Ints, Longs, Mask
from analogon.terms.grouping import heads, places_in_runs

Points = NDArray[np.complex128]
Lengths = NDArray[np.float64]

SAMPLE = 400
TOP_STEPS, INNER_STEPS = 150, 14
PULL = 0.12
TOP_GAP = 1.12
CROWDED_START = 0.45
"""Inner discs get few steps, so they begin overlapping and are pushed out into a close packing."""
FLATTENING = 0.5
"""The top level is pressed into the shape of a screen."""
_GOLDEN_TURN = np.pi * (3 - np.sqrt(5))
_MIDDLE = 0.5 + 0.5j
_TINY = 1e-9


@dataclass(frozen=True, slots=True)
class Disc:
    x: float
    y: float
    radius: float


@dataclass(frozen=True, slots=True)
class Layout:
    """Within the square from 0 to 1."""

    points: Floats
    discs: dict[int, Disc]
    """By node."""


def lay_out(dense: Floats, paths: Ints) -> Layout:
    """`paths` has a row for each document: its nodes from the top down, at least one, then -1s."""
    if not len(dense):
        return Layout(np.empty((0, 2), np.float32), {})
    leaves = paths[np.arange(len(paths)), (paths >= 0).sum(axis=1) - 1]
    flat = np.zeros(len(dense), np.complex128)
    centres, radii = np.zeros(paths.max() + 1, np.complex128), np.zeros(paths.max() + 1)
    waiting = [(np.arange(len(dense)), 0, 0j, 1.0)]
    while waiting:
        rows, level, centre, radius = waiting.pop()
        nodes, vectors = np.unique(paths[rows, level]), dense[rows]
        members = nodes[:, None] == paths[rows, level]
        flat[rows] = _flattened(vectors)
        places, shares = _arranged(vectors, flat[rows], members, is_top=not level)
        centres[nodes], radii[nodes] = centre + radius * places, radius * shares
        is_divided = leaves[rows[members.argmax(axis=1)]] != nodes
        for node, own in zip(nodes[is_divided], members[is_divided], strict=True):
            waiting.append((rows[own], level + 1, centres[node], radii[node]))
    return _fitted(centres[leaves] + radii[leaves] * _scattered(flat, leaves), centres, radii)


def _fitted(points: Points, centres: Points, radii: Lengths) -> Layout:
    width = 2 * max(float(np.abs(points.view(np.float64)).max()), 1)
    places, sizes = (centres / width + _MIDDLE).tolist(), (radii / width).tolist()
    return Layout(
        (points / width + _MIDDLE).view(np.float64).reshape(-1, 2).astype(np.float32),
        {node: Disc(places[node].real, places[node].imag, size) for node, size in enumerate(sizes) if size},
    )


def _flattened(vectors: Floats) -> Points:
    """Along two directions of great variance, found by a few rounds of power iteration on a sample."""
    sample = vectors[:: len(vectors) // SAMPLE + 1]
    sample = sample - sample.mean(axis=0)
    directions = np.eye(vectors.shape[1], 2, dtype=np.float32) + np.float32(0.1)
    for _ in range(3):
        directions = sample.T @ (sample @ directions)
        first, second = directions.T
        first /= (first @ first) ** 0.5 + _TINY
        second -= first * (first @ second)
        second /= (second @ second) ** 0.5 + _TINY
    flat: Points = (vectors @ directions).astype(np.float64).view(np.complex128)[:, 0]
    flat -= flat.mean()
    return flat


def _arranged(vectors: Floats, flat: Points, members: Mask, *, is_top: bool) -> tuple[Points, Lengths]:
    """The centres and radii of the groups' discs, within about the unit disc. `members` is groups by documents."""
    sizes = members.sum(axis=1)
    areas = sizes / len(flat)
    radii = np.sqrt(areas)
    averaging = members / sizes[:, None].astype(np.float32)
    places = averaging @ flat.real + 1j * (averaging @ flat.imag)
    places *= (1 if is_top else CROWDED_START) / (np.abs(places).mean() + _TINY)
    places += 0.01 * _spiral(np.arange(len(sizes)), len(sizes))
    likeness = _likeness(averaging @ vectors)
    apart = np.add.outer(radii, radii) * (TOP_GAP if is_top else 1)
    yielding = 0.8 * areas / np.add.outer(areas, areas)
    steps = TOP_STEPS if is_top else INNER_STEPS
    for pull in np.linspace(PULL, -PULL / 4, steps).clip(0):
        places += pull * (likeness @ places - places)
        places.imag *= 1 - pull * FLATTENING * is_top
        between = np.subtract.outer(places, places)
        places += (between * yielding * np.maximum(apart / (np.abs(between) + _TINY) - 1, 0)).sum(axis=1)
    places -= areas @ places
    # Their spread is made that of an evenly filled unit disc, so that deep levels do not shrink into specks.
    scale = np.sqrt(0.5 / (areas @ (np.abs(places) ** 2 + areas / 2)))
    return places * scale, radii * scale


def _likeness(centres: Floats) -> Lengths:
    """Each row sums to 1. The even share keeps a group that is like no other from drifting off."""
    centres = centres - centres.mean(axis=0)
    centres /= np.linalg.norm(centres, axis=1, keepdims=True) + _TINY
    weights = (centres @ centres.T).astype(np.float64).clip(0) ** 2
    np.fill_diagonal(weights, 0)
    weights += 0.2 / len(weights)
    shares: Lengths = weights / weights.sum(axis=1, keepdims=True)
    return shares


def _scattered(flat: Points, leaves: Ints) -> Points:
    """In each leaf the same order from the centre outward, evened out so that no document covers another."""
    sizes = np.bincount(leaves)[leaves]

    def standardised(values: Lengths) -> Lengths:
        offsets = values - np.bincount(leaves, values)[leaves] / sizes
        return np.asarray(offsets / (np.sqrt(np.bincount(leaves, offsets**2)[leaves] / sizes) + _TINY))

    def ranks(order: Longs) -> Longs:
        return places_in_runs(heads(leaves[order]))[np.argsort(order)]

    offsets = standardised(flat.real) + 1j * standardised(flat.imag)
    offsets += 0.7 * _spiral(ranks(np.argsort(leaves, kind="stable")), sizes)
    shares = (ranks(np.lexsort((np.abs(offsets), leaves))) + 0.5) / sizes
    points: Points = np.exp(1j * np.angle(offsets)) * np.sqrt(-0.55 * np.log(1 - 0.95 * shares))
    return points


def _spiral(steps: Longs, count: Longs | int) -> Points:
    """Those of `count` distinct points that fill the unit disc evenly."""
    points: Points = np.sqrt((steps + 0.5) / count) * np.exp(1j * _GOLDEN_TURN * steps)
    return points
