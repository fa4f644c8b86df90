"""Sublinear TF-IDF, and the document-term counts that the other weightings start from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from analogon.arrays import Floats, Hashes, Ints, Mask
from analogon.grouping import factorise, lookup_rows
from analogon.terms.composite_terms import TermCounts
from analogon.vectors.bag import Bag
from analogon.vectors.sparse import Matrix, Sparse, bounds_of

Sums = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class TfidfVectors:
    """Unit vectors in coordinate form, ordered by document and then by term."""

    size: int
    width: int
    owners: Ints
    terms: Hashes
    columns: Ints
    """-1 for a term that was not seen in fitting."""
    weights: Floats

    def matrix(self) -> Matrix:
        """Unseen terms are dropped after normalising, so a document with many of them is less similar to all others."""
        known = self.columns >= 0
        bounds = bounds_of(self.owners[known], self.size)
        return Sparse(bounds, self.columns[known], self.weights[known], self.width).matrix


@dataclass(frozen=True, slots=True)
class Tfidf:
    terms: Hashes
    idf: Floats
    unseen_idf: float
    """The IDF of any other term."""

    def weigh(self, bags: Sequence[Bag], among: Hashes | None = None) -> TfidfVectors:
        """If `among` is given, in ascending order, all other terms are ignored."""
        owners, terms, counts = _flatten_bags(bags)
        if among is not None:
            kept = np.flatnonzero(lookup_rows(among, terms) >= 0)
            owners, terms, counts = owners[kept], terms[kept], counts[kept]
        distinct, places = factorise(terms)
        columns = lookup_rows(self.terms, distinct).astype(np.int32)
        idf = np.full(len(distinct), self.unseen_idf, np.float32)
        idf[columns >= 0] = self.idf[columns[columns >= 0]]
        weights = np.minimum(counts, 1 + np.log(np.maximum(counts, 1))) * idf[places]
        lengths = np.sqrt(np.bincount(owners, weights * weights)).astype(np.float32)
        return TfidfVectors(len(bags), len(self.terms), owners, terms, columns[places], weights / lengths[owners])


def fit_tfidf(bags: Sequence[Bag], languages: Ints) -> Tfidf:
    """IDF is taken within a term's language, or every word of a minority language would look rare."""
    owners, terms, _ = _flatten_bags(bags)
    terms, columns = factorise(terms)
    df = np.bincount(columns)
    populations = np.bincount(columns, np.bincount(languages)[languages][owners]) / df
    idf = 1 + np.log((1 + np.maximum(populations, df)) / (1 + df))
    return Tfidf(terms, idf.astype(np.float32), float(idf.max(initial=1)))


def _flatten_bags(bags: Sequence[Bag]) -> tuple[Ints, Hashes, Floats]:
    owners = np.repeat(np.arange(len(bags), dtype=np.int32), [len(bag.terms) for bag in bags])
    terms = np.concatenate([np.empty(0, np.uint64), *(bag.terms for bag in bags)])
    return owners, terms, np.concatenate([np.empty(0, np.float32), *(bag.counts for bag in bags)])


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
        """Needs at least one document."""
        bags = [Bag(counted.terms, counted.counts) for counted in documents]
        weighted = fit_tfidf(bags, languages).weigh(bags)
        counts, words, entropies, frequent = (
            np.concatenate([getattr(counted, column) for counted in documents])
            for column in ("counts", "words", "entropies", "frequent")
        )
        places = weighted.owners, weighted.columns
        return cls(len(bags), weighted.width, *places, counts, weighted.weights, words, entropies, frequent)

    def sum_by_term(self, values: Floats | None = None) -> Sums:
        """Sum the entries' values for each term. Without values, this is the document frequency."""
        return np.bincount(self.columns, values, self.terms).astype(np.float64)

    def matrix(self, weights: Floats) -> Matrix:
        """Documents by terms, without the entries that weigh nothing."""
        kept = weights > 0
        bounds = bounds_of(self.owners[kept], self.documents)
        return Sparse(bounds, self.columns[kept], weights[kept].astype(np.float32), self.terms).matrix
