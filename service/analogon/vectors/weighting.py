"""Sublinear TF-IDF."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analogon.arrays import Floats, Hashes, Ints
from analogon.terms.grouping import numbered, rows_in
from analogon.vectors.bag import Bag
from analogon.vectors.sparse import Matrix, Sparse, bounds_of


@dataclass(frozen=True, slots=True)
class Weighted:
    """Unit vectors as one list of entries, ordered by document and then by term."""

    size: int
    width: int
    owners: Ints
    terms: Hashes
    columns: Ints
    """-1 for a term that the weights have not seen."""
    weights: Floats

    def matrix(self) -> Matrix:
        """Without the unseen terms, so a row is shorter by as much as it is new."""
        known = self.columns >= 0
        bounds = bounds_of(self.owners[known], self.size)
        return Sparse(bounds, self.columns[known], self.weights[known], self.width).matrix


@dataclass(frozen=True, slots=True)
class Weights:
    terms: Hashes
    rarities: Floats
    unseen: float
    """The rarity of any other term."""

    def weigh(self, bags: Sequence[Bag], among: Hashes | None = None) -> Weighted:
        """With `among`, rising, as if the bags had no other terms."""
        owners, terms, counts = _entries(bags)
        if among is not None:
            kept = np.flatnonzero(rows_in(among, terms) >= 0)
            owners, terms, counts = owners[kept], terms[kept], counts[kept]
        distinct, places = numbered(terms)
        columns = rows_in(self.terms, distinct).astype(np.int32)
        rarities = np.full(len(distinct), self.unseen, np.float32)
        rarities[columns >= 0] = self.rarities[columns[columns >= 0]]
        weights = np.minimum(counts, 1 + np.log(np.maximum(counts, 1))) * rarities[places]
        lengths = np.sqrt(np.bincount(owners, weights * weights)).astype(np.float32)
        return Weighted(len(bags), len(self.terms), owners, terms, columns[places], weights / lengths[owners])


def fit_weights(bags: Sequence[Bag], languages: Ints) -> Weights:
    """A term is rare or common among the documents of its own language, however few of the collection those are."""
    owners, terms, _ = _entries(bags)
    terms, columns = numbered(terms)
    holders = np.bincount(columns)
    populations = np.bincount(columns, np.bincount(languages)[languages][owners]) / holders
    rarities = 1 + np.log((1 + np.maximum(populations, holders)) / (1 + holders))
    return Weights(terms, rarities.astype(np.float32), float(rarities.max(initial=1)))


def _entries(bags: Sequence[Bag]) -> tuple[Ints, Hashes, Floats]:
    owners = np.repeat(np.arange(len(bags), dtype=np.int32), [len(bag.terms) for bag in bags])
    terms = np.concatenate([np.empty(0, np.uint64), *(bag.terms for bag in bags)])
    return owners, terms, np.concatenate([np.empty(0, np.float32), *(bag.counts for bag in bags)])
