"""From a document's nearest by cosine to its weighted links in the neighbour graph.

A hub, which is close to everything, is a poor neighbour to anything. So a cosine is divided by the crowding at both its
ends: local scaling, after Zelnik-Manor and Perona 2004.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from analogon.arrays import Floats, Ints, Longs
from analogon.vectors.neighbours import Table, best_of
from analogon.vectors.recipe import Recipe

_CANDIDATES_PER_NEIGHBOUR = 1.5
_FEWEST_NEIGHBOURS = 6
_CROWDING_FLOOR = 0.1


@dataclass(frozen=True, slots=True)
class Linker:
    reaches: Ints
    """How many neighbours each row of the Space takes. An extra last item serves row -1."""
    crowding: Floats
    """Each row's mean cosine with that many of its nearest."""
    typical: float

    @classmethod
    def of(cls, found: Table, languages: Ints, places: Longs, recipe: Recipe) -> Self:
        """`found` and `languages` are of the distinct documents, and `places` gives each row's among them."""
        by_language = np.sqrt(np.bincount(languages)).clip(min=_FEWEST_NEIGHBOURS).clip(max=recipe.neighbours)
        reaches = np.append(by_language[languages[places]], 1).astype(np.int32)
        crowding = _crowding(found, reaches)
        typical = float(crowding.sum(dtype=np.float64) / max(np.count_nonzero(crowding), 1))
        return cls(reaches, crowding[places], typical)

    def crowding_of(self, found: Table) -> Floats:
        return _crowding(found, self.reaches)

    def links(self, found: Table, recipe: Recipe) -> Table:
        """The cosine of two typical documents stays as it is."""
        rows, cosines = found
        if self.typical:
            own, theirs = (
                (crowding / self.typical + _CROWDING_FLOOR) / (1 + _CROWDING_FLOOR)
                for crowding in (self.crowding_of(found)[:, None], self.crowding[rows])
            )
            cosines = (cosines / (own * theirs) ** recipe.hub_correction).astype(np.float32)
        return _within_reach(best_of(rows, cosines, recipe.neighbours), self.reaches)


def candidates(recipe: Recipe) -> int:
    """How many of the nearest by cosine the neighbours are chosen from."""
    return round(recipe.neighbours * _CANDIDATES_PER_NEIGHBOUR)


def _within_reach(table: Table, reaches: Ints) -> Table:
    """A document reaches as far as its nearest does, so a later one needs no language."""
    rows, scores = table
    within = np.arange(rows.shape[1]) < reaches[rows[:, :1]]
    return np.where(within, rows, -1), scores * within


def _crowding(found: Table, reaches: Ints) -> Floats:
    return np.asarray(_within_reach(found, reaches)[1].sum(axis=1) / reaches[found[0][:, 0]], np.float32)
