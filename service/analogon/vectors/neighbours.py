"""The nearest-neighbour graph: a search by sparse cosine, and local scaling of the cosines that it finds.

The search is exact in a small collection. In a large one it takes linear time, by champion lists: each term keeps only
the documents in which it weighs most, and a query only its heaviest terms. True cosines then rank the candidates.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise, starmap
from typing import Self

import numpy as np
import scipy

from analogon.arrays import Floats, Ints, Longs
from analogon.grouping import argsort_by_score, top_rows
from analogon.vectors.recipe import Recipe
from analogon.vectors.sparse import Matrix, Sparse, owners_of

NeighbourTable = tuple[Ints, Floats]
"""For each query, rows and their scores, best first, padded with -1 and 0."""

_CHAMPIONS = 256
_QUERY_WORK = 4000
_BLOCK = 500
_MAX_THREADS = 4
_CANDIDATES_PER_NEIGHBOUR = 1.5
_FEWEST_NEIGHBOURS = 6
_SCALE_FLOOR = 0.1


@dataclass(frozen=True, slots=True)
class NeighbourIndex:
    by_row: Sparse
    by_term: Sparse
    """Holds only the rows that may be returned as neighbours."""
    champions: Sparse | None
    """The heaviest entries of each term; None when the search is exact."""

    @classmethod
    def of(cls, matrix: Matrix, findable: Ints, exact_work: int) -> Self:
        compact = Sparse.of(matrix[findable].T.tocsr())
        by_term = Sparse(compact.bounds, findable[compact.columns], compact.values, matrix.shape[0])
        if np.square(np.diff(by_term.bounds), dtype=np.float64).sum() <= exact_work:
            return cls(Sparse.of(matrix), by_term, None)
        heaviest = top_rows(owners_of(by_term.bounds), by_term.values, _CHAMPIONS)
        return cls(Sparse.of(matrix), by_term, _keep_entries(by_term, heaviest))

    def nearest(self, queries: Matrix, count: int) -> NeighbourTable:
        """A query's result does not depend on the other queries."""
        if queries.shape[0] <= _BLOCK:
            return self._nearest(queries, count)
        starts = range(0, queries.shape[0], _BLOCK)
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS)) as pool:
            tables = list(pool.map(lambda start: self._nearest(queries[start : start + _BLOCK], count), starts))
        return np.concatenate([rows for rows, _ in tables]), np.concatenate([cosines for _, cosines in tables])

    def cosines(self, queries: Matrix, rows: Ints) -> Floats:
        """The exact cosine of each query with each of its candidate rows; 0 for row -1."""
        cosines, (owners, places) = np.zeros(rows.shape, np.float32), np.nonzero(rows >= 0)
        theirs, spread = self.by_row.matrix[rows[owners, places]], np.zeros(self.by_row.width, np.float32)
        bounds = theirs.indptr[np.searchsorted(owners, np.arange(len(rows) + 1))]
        # Looking each term up in a dense query takes half the time of merging two sparse rows.
        for own, (start, end) in zip(starmap(slice, pairwise(queries.indptr)), pairwise(bounds), strict=True):
            spread[queries.indices[own]] = queries.data[own]
            theirs.data[start:end] *= spread.take(theirs.indices[start:end])
            spread[queries.indices[own]] = 0
        cosines[owners, places] = theirs.sum(axis=1)
        return cosines

    def _nearest(self, queries: Matrix, count: int) -> NeighbourTable:
        if self.champions is None:
            return _top_products(queries, self.by_term.matrix, count)
        rows, _ = _top_products(_prune_queries(queries, self.champions), self.champions.matrix, count + count // 2)
        return select_best(rows, self.cosines(queries, rows), count)


def _top_products(queries: Matrix, by_term: Matrix, count: int) -> NeighbourTable:
    """The columns of `by_term` that have the largest positive products with each query."""
    from sparse_dot_topn import sp_matmul_topn

    rows = np.full((queries.shape[0], count), -1, np.int32)
    products = np.zeros(rows.shape, np.float32)
    # The library refuses read-only arrays, such as a mapped file's, so copy the terms that are needed.
    used, columns = np.unique(queries.indices, return_inverse=True)
    left = scipy.sparse.csr_matrix((queries.data, columns, queries.indptr), shape=(len(rows), len(used)), copy=True)
    right = scipy.sparse.csr_matrix(by_term[used])
    if right.nnz:
        found = sp_matmul_topn(left, right, count, threshold=0.0, sort=True)
        owners = owners_of(found.indptr)
        cells = owners, np.arange(len(owners)) - found.indptr[owners]
        rows[cells], products[cells] = found.indices[: len(owners)], found.data[: len(owners)]
    return rows, products


def select_best(rows: Ints, scores: Floats, count: int) -> NeighbourTable:
    """Keep the `count` best rows of each query. Ties go to the lower row."""
    best = np.lexsort((rows, -scores))[:, :count]
    scores = np.take_along_axis(scores, best, axis=1)
    return np.where(scores > 0, np.take_along_axis(rows, best, axis=1), -1), scores


def _prune_queries(queries: Matrix, champions: Sparse) -> Matrix:
    """Keep each query's heaviest terms, until their champion lists add up to `_QUERY_WORK` entries."""
    whole = Sparse.of(queries)
    owners = owners_of(whole.bounds)
    order = argsort_by_score(owners, whole.values)
    terms = whole.columns[order]
    work = np.append(0, np.cumsum(champions.bounds[terms + 1] - champions.bounds[terms]))
    return _keep_entries(whole, order[work[1:] - work[whole.bounds[owners]] <= _QUERY_WORK]).matrix


def _keep_entries(sparse: Sparse, entries: Longs) -> Sparse:
    entries = np.sort(entries)
    bounds = np.searchsorted(entries, sparse.bounds).astype(np.int32)
    return Sparse(bounds, sparse.columns[entries], sparse.values[entries], sparse.width)


@dataclass(frozen=True, slots=True)
class LocalScaling:
    """Divides a cosine by the local scale at both its ends, after Zelnik-Manor and Perona 2004.

    Otherwise a hub, which is close to everything, would be everybody's neighbour.
    """

    neighbour_counts: Ints
    """How many neighbours each row of the Space takes. An extra last item serves row -1."""
    local_scale: Floats
    """Each row's mean cosine with that many of its nearest neighbours."""
    mean_scale: float

    @classmethod
    def of(cls, found: NeighbourTable, languages: Ints, places: Longs, recipe: Recipe) -> Self:
        """`found` and `languages` cover only the distinct documents. `places` maps every row to one of those."""
        by_language = np.sqrt(np.bincount(languages)).clip(min=_FEWEST_NEIGHBOURS).clip(max=recipe.neighbours)
        neighbour_counts = np.append(by_language[languages[places]], 1).astype(np.int32)
        local_scale = _mean_cosines(found, neighbour_counts)
        mean_scale = float(local_scale.sum(dtype=np.float64) / max(np.count_nonzero(local_scale), 1))
        return cls(neighbour_counts, local_scale[places], mean_scale)

    def estimate_scales(self, found: NeighbourTable) -> Floats:
        return _mean_cosines(found, self.neighbour_counts)

    def rescale(self, found: NeighbourTable, recipe: Recipe) -> NeighbourTable:
        """Rescale the cosines and keep the best. A cosine between two documents of mean local scale is unchanged."""
        rows, cosines = found
        if self.mean_scale:
            own, theirs = (
                (local_scale / self.mean_scale + _SCALE_FLOOR) / (1 + _SCALE_FLOOR)
                for local_scale in (self.estimate_scales(found)[:, None], self.local_scale[rows])
            )
            cosines = (cosines / (own * theirs) ** recipe.hub_correction).astype(np.float32)
        return _truncate(select_best(rows, cosines, recipe.neighbours), self.neighbour_counts)


def count_candidates(recipe: Recipe) -> int:
    """How many neighbours to search for. It is more than are kept, because local scaling reorders them."""
    return round(recipe.neighbours * _CANDIDATES_PER_NEIGHBOUR)


def _truncate(table: NeighbourTable, neighbour_counts: Ints) -> NeighbourTable:
    """Keep as many neighbours as the nearest one does, so that a new document's language need not be known."""
    rows, scores = table
    within = np.arange(rows.shape[1]) < neighbour_counts[rows[:, :1]]
    return np.where(within, rows, -1), scores * within


def _mean_cosines(found: NeighbourTable, neighbour_counts: Ints) -> Floats:
    return np.asarray(_truncate(found, neighbour_counts)[1].sum(axis=1) / neighbour_counts[found[0][:, 0]], np.float32)
