"""Sublinear TF-IDF."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analogon.arrays import Floats, Hashes, Ints
from analogon.vectors.bag import Bag
from analogon.vectors.sparse import Matrix, Sparse, bounds_of


@dataclass(frozen=True, slots=True)
class Weighted:
    """Unit vectors as one list of entries, ordered by document and then by term."""

    size: int
    owners: Ints
    terms: Hashes
    columns: Ints
    """-1 for a term that the weights have not seen."""
    weights: Floats

    def matrix(self, width: int) -> Matrix:
        known = self.columns >= 0
        return Sparse(bounds_of(self.owners[known], self.size), self.columns[known], self.weights[known], width).matrix


@dataclass(frozen=True, slots=True)
class Weights:
    terms: Hashes
    rarities: Floats
    unseen: float
    """The rarity of any other term."""

    def weigh(self, bags: Sequence[Bag]) -> Weighted:
        owners, terms, counts = _entries(bags)
        distinct, places = np.unique(terms, return_inverse=True)
        columns = places_of(distinct, self.terms)
        rarities = np.full(len(distinct), self.unseen, np.float32)
        rarities[columns >= 0] = self.rarities[columns[columns >= 0]]
        weights = (1 + np.log(np.maximum(counts, 1))) * np.minimum(counts, 1) * rarities[places]
        lengths = np.sqrt(np.bincount(owners, weights * weights)).astype(np.float32)
        return Weighted(len(bags), owners, terms, columns[places], weights / lengths[owners])


def fit_weights(bags: Sequence[Bag], languages: Sequence[str]) -> Weights:
    """A term is rare or common among the documents of its own language, however few of the collection those are."""
    owners, terms, _ = _entries(bags)
    terms, columns, frequencies = np.unique(terms, return_inverse=True, return_counts=True)
    _, language_of, sizes = np.unique(np.array(languages, str), return_inverse=True, return_counts=True)
    populations = np.bincount(columns, sizes[language_of][owners]) / frequencies
    rarities = 1 + np.log((1 + np.maximum(populations, frequencies)) / (1 + frequencies))
    return Weights(terms, rarities.astype(np.float32), float(rarities.max(initial=1)))


def places_of(terms: Hashes, among: Hashes) -> Ints:
    """Where each term stands in a rising array, or -1."""
    if not len(among):
        return np.full(len(terms), -1, np.int32)
    places = np.minimum(np.searchsorted(among, terms), len(among) - 1)
    return np.where(among[places] == terms, places, -1).astype(np.int32)


def _entries(bags: Sequence[Bag]) -> tuple[Ints, Hashes, Floats]:
    owners = np.repeat(np.arange(len(bags), dtype=np.int32), [len(bag.terms) for bag in bags])
    terms = np.concatenate([np.empty(0, np.uint64), *(bag.terms for bag in bags)])
    return owners, terms, np.concatenate([np.empty(0, np.float32), *(bag.counts for bag in bags)])
