"""Power iteration over many documents' graphs at once, as blocks of one matrix."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from analogon.arrays import Ints, Longs, Mask
from analogon.terms.grouping import heads, run_sizes

Scores = NDArray[np.float64]

TOLERANCE = 1e-4
MAX_ROUNDS = 100


@dataclass(frozen=True, slots=True)
class Blocks:
    """Nodes laid out document by document. Documents with no nodes have no block."""

    starts: Longs
    sizes: Longs

    @classmethod
    def of(cls, owners: Ints) -> Self:
        first = heads(owners)
        return cls(np.flatnonzero(first), run_sizes(first))

    def spread(self, values: Scores | Longs) -> Scores:
        """One value per block as one value per node."""
        return np.repeat(values.astype(np.float64, copy=False), self.sizes)

    def normalised(self, scores: Scores) -> Scores:
        return scores * self.spread(1 / np.add.reduceat(scores, self.starts))

    def moved(self, before: Scores, after: Scores, tolerance: float) -> Mask:
        moved: Mask = np.maximum.reduceat(np.abs(after - before), self.starts) >= tolerance
        return moved


def settled(step: Callable[..., list[Scores]], layouts: list[Blocks], tolerance: float, rounds: int) -> list[Scores]:
    """Repeat `step` on one vector per layout, from uniform scores that sum to 1 in each block.

    A document keeps the scores that it had when none of them moved by `tolerance`, however long the others take.
    """
    scores = [blocks.spread(1 / blocks.sizes) for blocks in layouts]
    active = np.ones(len(layouts[0].sizes), bool)
    for _ in range(rounds):
        if not active.any():
            break
        moved = np.zeros_like(active)
        for blocks, old, new in zip(layouts, scores, step(*scores), strict=True):
            new = blocks.normalised(new)
            moved |= blocks.moved(old, new, tolerance)
            np.copyto(old, new, where=np.repeat(active, blocks.sizes))
        active &= moved
    return scores


def reciprocal(degrees: Scores) -> Scores:
    """0 for a node with no edges, whose degree may be a rounding error away from 0."""
    reciprocals: Scores = np.divide(1, degrees, out=np.zeros_like(degrees), where=degrees > 1e-9)
    return reciprocals
