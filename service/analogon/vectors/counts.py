"""One kind of terms over a whole collection: what a weighting works on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from analogon.arrays import Floats, Ints, Mask
from analogon.terms.counting import TermCounts
from analogon.vectors.bag import Bag
from analogon.vectors.sparse import Matrix, Sparse, bounds_of
from analogon.vectors.weighting import fit_weights

Sums = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Counts:
    """Each array has an entry for each term of each document, ordered by document and then by term."""

    documents: int
    terms: int
    owners: Ints
    columns: Ints
    counts: Floats
    tfidf: Floats
    words: Floats
    entropies: Floats
    frequent: Mask

    @classmethod
    def of(cls, documents: Sequence[TermCounts], languages: Ints) -> Self:
        """Of one document or more."""
        bags = [Bag(counted.terms, counted.counts) for counted in documents]
        weighted = fit_weights(bags, languages).weigh(bags)
        counts, words, entropies, frequent = (
            np.concatenate([getattr(counted, column) for counted in documents])
            for column in ("counts", "words", "entropies", "frequent")
        )
        places = weighted.owners, weighted.columns
        return cls(len(bags), weighted.width, *places, counts, weighted.weights, words, entropies, frequent)

    def by_term(self, values: Floats | None = None) -> Sums:
        """Each term's sum of its entries' values; with none, the number of documents that hold it."""
        return np.bincount(self.columns, values, self.terms).astype(np.float64)

    def matrix(self, weights: Floats) -> Matrix:
        """Documents by terms, without the entries that weigh nothing."""
        kept = weights > 0
        bounds = bounds_of(self.owners[kept], self.documents)
        return Sparse(bounds, self.columns[kept], weights[kept].astype(np.float32), self.terms).matrix
