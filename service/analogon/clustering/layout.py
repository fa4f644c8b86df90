"""Documents as points in a plane, in time linear in their number.

Each cluster is a disc whose area follows its size. Sibling discs are drawn together by their likeness and pushed apart
where they overlap. Within the smallest, documents lie along the two directions in which their parent's differ most.
So near points are alike, but long distances mean little. Points are complex numbers until the end.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from analogon.arrays import Floats, Ints, Longs

Points = NDArray[np.complex128]

SAMPLE = 400
TOP_STEPS, INNER_STEPS = 150, 16
PULL = 0.12
TOP_GAP = 1.15
FLATTENING = 0.35
"""The top level is pressed into the shape of a screen."""
SPILL = 1.32
"""How far a disc's contents reach beyond it, so that the parts of one cluster run together."""
_GOLDEN_TURN = np.pi * (3 - np.sqrt(5))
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
    paths = np.pad(paths, ((0, 0), (0, 1)), constant_values=-1)
    points, discs = np.zeros(len(dense), np.complex128), {}
    waiting = [(np.arange(len(dense)), 0, 0j, 1.0)]
    while waiting:
        rows, level, centre, radius = waiting.pop()
        rows = rows[np.argsort(paths[rows, level], kind="stable")]
        nodes, starts, sizes = np.unique(paths[rows, level], return_index=True, return_counts=True)
        vectors = dense[rows]
        flat = _flattened(vectors)
        places, radii = _arranged(vectors, flat, starts, sizes, is_top=not level)
        for node, start, size, place, share in zip(nodes.tolist(), starts, sizes, places, radii, strict=True):
            own, middle, reach = slice(start, start + size), centre + radius * place, radius * share
            discs[node] = complex(middle), float(reach)
            if paths[rows[start], level + 1] < 0:
                points[rows[own]] = middle + reach * _scattered(flat[own])
            else:
                waiting.append((rows[own], level + 1, middle, reach))
    return _fitted(points, discs)


def _fitted(points: Points, discs: dict[int, tuple[complex, float]]) -> Layout:
    width = 2 * max(float(np.abs(points.view(np.float64)).max()), 1)
    return Layout(
        (points.view(np.float64).reshape(-1, 2) / width + 0.5).astype(np.float32),
        {node: Disc(at.real / width + 0.5, at.imag / width + 0.5, size / width) for node, (at, size) in discs.items()},
    )


def _flattened(vectors: Floats) -> Points:
    """Along two directions of great variance, found by a few rounds of power iteration on a sample."""
    sample = vectors[:: len(vectors) // SAMPLE + 1]
    sample = sample - sample.mean(axis=0)
    directions = np.eye(vectors.shape[1], 2, dtype=np.float32) + np.float32(0.1)
    for _ in range(4):
        directions = sample.T @ (sample @ directions)
        first, second = directions.T
        first /= np.linalg.norm(first) + _TINY
        second -= first * (first @ second)
        second /= np.linalg.norm(second) + _TINY
    flat: Points = (vectors @ directions).astype(np.float64).view(np.complex128)[:, 0]
    flat -= flat.mean()
    return flat


def _arranged(
    vectors: Floats, flat: Points, starts: Longs, sizes: Longs, *, is_top: bool
) -> tuple[Points, NDArray[np.float64]]:
    """The centres and radii of the groups' discs, within about the unit disc."""
    areas = sizes / sizes.sum()
    radii = np.sqrt(areas)
    places = np.add.reduceat(flat, starts) / sizes
    places = places / (np.abs(places).mean() + _TINY) + 0.01 * _spiral(len(sizes))
    likeness = _likeness(np.stack([group.mean(axis=0) for group in np.split(vectors, starts[1:])]))
    apart = np.add.outer(radii, radii) * (TOP_GAP if is_top else 1)
    yielding = 0.8 * areas / np.add.outer(areas, areas)
    steps = TOP_STEPS if is_top else INNER_STEPS
    for pull in np.linspace(PULL, -PULL / 4, steps).clip(0):
        places += pull * (likeness @ places - places)
        places.imag *= 1 - pull * FLATTENING * is_top
        between = np.subtract.outer(places, places)
        places += (between * yielding * np.maximum(apart / (np.abs(between) + _TINY) - 1, 0)).sum(axis=1)
    places -= areas @ places
    scale = (1 if is_top else SPILL) / (np.abs(places) + radii).max()
    return places * scale, radii * scale


def _likeness(centres: Floats) -> NDArray[np.float64]:
    """Each row sums to 1. The small even share keeps a group that is like no other from drifting off."""
    centres = centres - centres.mean(axis=0)
    centres /= np.linalg.norm(centres, axis=1, keepdims=True) + _TINY
    weights = (centres @ centres.T).astype(np.float64).clip(0) ** 2
    np.fill_diagonal(weights, 0)
    weights += 0.02 / len(weights)
    shares: NDArray[np.float64] = weights / weights.sum(axis=1, keepdims=True)
    return shares


def _scattered(flat: Points) -> Points:
    """The same order from the centre outward, evened out so that copies and close documents do not cover each other."""
    offsets = flat - flat.mean()
    offsets = offsets.real / (offsets.real.std() + _TINY) + 1j * offsets.imag / (offsets.imag.std() + _TINY)
    offsets += 0.7 * _spiral(len(flat))
    shares = (np.argsort(np.argsort(np.abs(offsets), kind="stable")) + 0.5) / len(flat)
    points: Points = np.exp(1j * np.angle(offsets)) * np.sqrt(-0.55 * np.log(1 - 0.95 * shares))
    return points


def _spiral(count: int) -> Points:
    """Distinct points that fill the unit disc evenly."""
    steps = np.arange(count)
    points: Points = np.sqrt((steps + 0.5) / count) * np.exp(1j * _GOLDEN_TURN * steps)
    return points
