"""The map: documents as points in a plane, in time linear in their number.

Each cluster is a disc whose area follows its size. Similar sibling discs attract each other, and overlapping ones
repel. Within a leaf, documents lie along the two principal directions of its parent's documents. So near points are
similar, but long distances mean little. Points are complex numbers until the last step.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from analogon.arrays import Floats, Ints, Longs, Mask
from analogon.grouping import mark_run_starts, places_in_runs

Points = NDArray[np.complex128]
Lengths = NDArray[np.float64]

SAMPLE = 400
TOP_STEPS, INNER_STEPS = 150, 14
PULL = 0.12
TOP_GAP = 1.12
INNER_START_SCALE = 0.45
"""Inner discs get few steps, so they begin overlapping and are pushed out into a close packing."""
FLATTENING = 0.5
"""How strongly the top level is squeezed vertically, to suit a wide screen."""
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
_MIDDLE = 0.5 + 0.5j
_TINY = 1e-9


@dataclass(frozen=True, slots=True)
class Disc:
    x: float
    y: float
    radius: float


@dataclass(frozen=True, slots=True)
class Layout:
    """All coordinates are from 0 to 1."""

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
        flat[rows] = _project_to_plane(vectors)
        places, shares = _arrange_discs(vectors, flat[rows], members, is_top=not level)
        centres[nodes], radii[nodes] = centre + radius * places, radius * shares
        is_divided = leaves[rows[members.argmax(axis=1)]] != nodes
        for node, own in zip(nodes[is_divided], members[is_divided], strict=True):
            waiting.append((rows[own], level + 1, centres[node], radii[node]))
    return _fit_to_square(centres[leaves] + radii[leaves] * _scatter_in_discs(flat, leaves), centres, radii)


def _fit_to_square(points: Points, centres: Points, radii: Lengths) -> Layout:
    width = 2 * max(float(np.abs(points.view(np.float64)).max()), 1)
    places, sizes = (centres / width + _MIDDLE).tolist(), (radii / width).tolist()
    return Layout(
        (points / width + _MIDDLE).view(np.float64).reshape(-1, 2).astype(np.float32),
        {node: Disc(places[node].real, places[node].imag, size) for node, size in enumerate(sizes) if size},
    )


def _project_to_plane(vectors: Floats) -> Points:
    """Project on about the first two principal directions, found by a few rounds of power iteration on a sample."""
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


def _arrange_discs(vectors: Floats, flat: Points, members: Mask, *, is_top: bool) -> tuple[Points, Lengths]:
    """The centres and radii of the groups' discs, within about the unit disc. `members` is groups by documents."""
    sizes = members.sum(axis=1)
    areas = sizes / len(flat)
    radii = np.sqrt(areas)
    averaging = members / sizes[:, None].astype(np.float32)
    places = averaging @ flat.real + 1j * (averaging @ flat.imag)
    places *= (1 if is_top else INNER_START_SCALE) / (np.abs(places).mean() + _TINY)
    places += 0.01 * _spiral(np.arange(len(sizes)), len(sizes))
    attraction = _attraction_weights(averaging @ vectors)
    apart = np.add.outer(radii, radii) * (TOP_GAP if is_top else 1)
    push_shares = 0.8 * areas / np.add.outer(areas, areas)
    steps = TOP_STEPS if is_top else INNER_STEPS
    for pull in np.linspace(PULL, -PULL / 4, steps).clip(0):
        places += pull * (attraction @ places - places)
        places.imag *= 1 - pull * FLATTENING * is_top
        between = np.subtract.outer(places, places)
        places += (between * push_shares * np.maximum(apart / (np.abs(between) + _TINY) - 1, 0)).sum(axis=1)
    places -= areas @ places
    # Scale to the variance of an evenly filled unit disc, so that deep levels do not shrink into specks.
    scale = np.sqrt(0.5 / (areas @ (np.abs(places) ** 2 + areas / 2)))
    return places * scale, radii * scale


def _attraction_weights(centres: Floats) -> Lengths:
    """Each row sums to 1. A small uniform weight keeps a group that resembles no other from drifting off."""
    centres = centres - centres.mean(axis=0)
    centres /= np.linalg.norm(centres, axis=1, keepdims=True) + _TINY
    weights = (centres @ centres.T).astype(np.float64).clip(0) ** 2
    np.fill_diagonal(weights, 0)
    weights += 0.2 / len(weights)
    shares: Lengths = weights / weights.sum(axis=1, keepdims=True)
    return shares


def _scatter_in_discs(flat: Points, leaves: Ints) -> Points:
    """Spread each leaf's points over its disc so that none hides another, keeping their order from the centre."""
    sizes = np.bincount(leaves)[leaves]

    def standardise(values: Lengths) -> Lengths:
        offsets = values - np.bincount(leaves, values)[leaves] / sizes
        return np.asarray(offsets / (np.sqrt(np.bincount(leaves, offsets**2)[leaves] / sizes) + _TINY))

    def rank_in_leaves(order: Longs) -> Longs:
        return places_in_runs(mark_run_starts(leaves[order]))[np.argsort(order)]

    offsets = standardise(flat.real) + 1j * standardise(flat.imag)
    offsets += 0.7 * _spiral(rank_in_leaves(np.argsort(leaves, kind="stable")), sizes)
    shares = (rank_in_leaves(np.lexsort((np.abs(offsets), leaves))) + 0.5) / sizes
    return np.exp(1j * np.angle(offsets)) * np.sqrt(-0.55 * np.log(1 - 0.95 * shares))


def _spiral(steps: Longs, count: Longs | int) -> Points:
    """The given points of a sunflower spiral that fills the unit disc evenly with `count` points."""
    points: Points = np.sqrt((steps + 0.5) / count) * np.exp(1j * _GOLDEN_ANGLE * steps)
    return points
