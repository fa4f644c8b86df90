"""The vectors of a collection, and of documents that come after it was built."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analogon.arrays import Floats, Hashes, Ints, Mask
from analogon.vectors.bag import Bag
from analogon.vectors.neighbours import nearest
from analogon.vectors.projection import principal_directions
from analogon.vectors.sparse import Matrix, Sparse, edges, unit_rows
from analogon.vectors.weighting import Weights, fit_weights

DIMENSIONS = 128
NEIGHBOURS = 20
CANDIDATES = 40
DENSE_SHARE = 0.25


@dataclass(frozen=True, slots=True)
class Vectors:
    """Documents embedded in a Space. Their neighbours are rows of that Space."""

    dense: Floats
    neighbours: Ints
    similarities: Floats
    terms: Hashes
    owners: Ints
    weights: Floats

    def __len__(self) -> int:
        return len(self.dense)

    def joined(self, other: "Vectors") -> "Vectors":
        places = np.searchsorted(self.terms, other.terms, side="right")
        return Vectors(
            np.concatenate([self.dense, other.dense]),
            np.concatenate([self.neighbours, other.neighbours]),
            np.concatenate([self.similarities, other.similarities]),
            np.insert(self.terms, places, other.terms),
            np.insert(self.owners, places, other.owners + len(self)),
            np.insert(self.weights, places, other.weights),
        )

    def take(self, rows: Ints | Mask) -> "Vectors":
        """Each row may be named once."""
        dense = self.dense[rows]
        renumbered = np.full(len(self), -1, np.int32)
        renumbered[rows] = np.arange(len(dense))
        owners = renumbered[self.owners]
        kept = owners >= 0
        return Vectors(
            dense, self.neighbours[rows], self.similarities[rows], self.terms[kept], owners[kept], self.weights[kept]
        )


@dataclass(frozen=True, slots=True)
class Space:
    weights: Weights
    originals: Ints
    sparse: Sparse
    by_term: Sparse
    directions: Floats
    projected: Floats
    dense: Floats
    neighbours: Ints
    similarities: Floats

    def __len__(self) -> int:
        return len(self.originals)

    @property
    def terms(self) -> Hashes:
        return self.weights.terms

    @property
    def rarities(self) -> Floats:
        return self.weights.rarities

    def graph(self) -> Matrix:
        is_original = self.originals == np.arange(len(self))
        directed = edges(np.where(is_original[:, None], self.neighbours, -1), self.similarities, len(self))
        return (directed + directed.T).tocsr()

    def embed(self, bags: Sequence[Bag]) -> Vectors:
        weighted = self.weights.weigh(bags)
        matrix = weighted.matrix(len(self.terms))
        projected = unit_rows(matrix @ self.directions)
        found = nearest(matrix, self.by_term.matrix, CANDIDATES)
        neighbours, similarities = _reranked(*found, projected, self.projected)
        dense = _smoothed(projected, neighbours, similarities, self.projected)
        order = np.argsort(weighted.terms, kind="stable")
        return Vectors(
            dense, neighbours, similarities, weighted.terms[order], weighted.owners[order], weighted.weights[order]
        )


def build_space(bags: Sequence[Bag], groups: Ints, languages: Sequence[str]) -> Space:
    _, firsts, group_of = np.unique(groups, return_index=True, return_inverse=True)
    originals = firsts[group_of].astype(np.int32)
    firsts.sort()
    weights = fit_weights([bags[row] for row in firsts], [languages[row] for row in firsts])
    matrix = weights.weigh(bags).matrix(len(weights.terms))
    distinct = matrix.multiply((originals == np.arange(len(bags)))[:, None]).tocsr()
    distinct.eliminate_zeros()
    by_term = distinct.T.tocsr()
    directions = principal_directions(distinct, DIMENSIONS)
    projected = unit_rows(matrix @ directions)
    rows, products = nearest(distinct, by_term, CANDIDATES)
    rows[rows == np.arange(len(bags))[:, None]] = -1
    neighbours, similarities = (table[originals] for table in _reranked(rows, products, projected, projected))
    dense = _smoothed(projected, neighbours, similarities, projected)[originals]
    return Space(
        weights,
        originals,
        Sparse.of(matrix),
        Sparse.of(by_term),
        directions,
        projected,
        dense,
        neighbours,
        similarities,
    )


def _reranked(rows: Ints, products: Floats, queries: Floats, projected: Floats) -> tuple[Ints, Floats]:
    scores = np.zeros(rows.shape, np.float32)
    if len(projected):
        for place, column in enumerate(rows.T):
            scores[:, place] = np.einsum("ij,ij->i", queries, projected[column])
    scores = np.where(rows >= 0, products + DENSE_SHARE * np.maximum(scores, 0), 0)
    best = np.lexsort((rows, -scores))[:, :NEIGHBOURS]
    return np.take_along_axis(rows, best, axis=1), np.take_along_axis(scores, best, axis=1)


def _smoothed(own: Floats, neighbours: Ints, similarities: Floats, projected: Floats) -> Floats:
    return unit_rows(own + edges(neighbours, similarities, len(projected)) @ projected)
