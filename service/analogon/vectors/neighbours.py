"""Each document's nearest documents by sparse cosine: exact in a small collection, in linear time in a large one.

In a large one, each term keeps only the documents in which it weighs most, and a query only its heaviest terms. The
documents that meet there are candidates, and their true cosines choose among them.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise, starmap
from typing import Self

import numpy as np
import scipy

from analogon.arrays import Floats, Ints, Longs
from analogon.terms.grouping import best_first, top_rows
from analogon.vectors.sparse import Matrix, Sparse, owners_of

Table = tuple[Ints, Floats]
"""For each query, rows and their scores, best first, padded with -1 and 0."""

_CHAMPIONS = 256
_QUERY_WORK = 4000
_BLOCK = 500
_MAX_THREADS = 4


@dataclass(frozen=True, slots=True)
class Finder:
    by_row: Sparse
    by_term: Sparse
    """Only of the rows that may be found."""
    champions: Sparse | None
    """The heaviest entries of each term; None when the search is exact."""

    @classmethod
    def of(cls, matrix: Matrix, findable: Ints, exact_work: int) -> Self:
        compact = Sparse.of(matrix[findable].T.tocsr())
        by_term = Sparse(compact.bounds, findable[compact.columns], compact.values, matrix.shape[0])
        if np.square(np.diff(by_term.bounds), dtype=np.float64).sum() <= exact_work:
            return cls(Sparse.of(matrix), by_term, None)
        heaviest = top_rows(owners_of(by_term.bounds), by_term.values, _CHAMPIONS)
        return cls(Sparse.of(matrix), by_term, _only(by_term, heaviest))

    def nearest(self, queries: Matrix, count: int) -> Table:
        """A query's result does not depend on the other queries."""
        if queries.shape[0] <= _BLOCK:
            return self._nearest(queries, count)
        starts = range(0, queries.shape[0], _BLOCK)
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS)) as pool:
            tables = list(pool.map(lambda start: self._nearest(queries[start : start + _BLOCK], count), starts))
        return np.concatenate([rows for rows, _ in tables]), np.concatenate([cosines for _, cosines in tables])

    def cosines(self, queries: Matrix, rows: Ints) -> Floats:
        """Of each query with each of its rows; 0 for row -1."""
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

    def _nearest(self, queries: Matrix, count: int) -> Table:
        if self.champions is None:
            return nearest(queries, self.by_term.matrix, count)
        rows, _ = nearest(_pruned(queries, self.champions), self.champions.matrix, count + count // 2)
        return best_of(rows, self.cosines(queries, rows), count)


def nearest(queries: Matrix, by_term: Matrix, count: int) -> Table:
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


def best_of(rows: Ints, scores: Floats, count: int) -> Table:
    """Ties by row."""
    best = np.lexsort((rows, -scores))[:, :count]
    scores = np.take_along_axis(scores, best, axis=1)
    return np.where(scores > 0, np.take_along_axis(rows, best, axis=1), -1), scores


def _pruned(queries: Matrix, champions: Sparse) -> Matrix:
    """Each query's heaviest terms, as many as its share of the work allows."""
    whole = Sparse.of(queries)
    owners = owners_of(whole.bounds)
    order = best_first(owners, whole.values)
    terms = whole.columns[order]
    work = np.append(0, np.cumsum(champions.bounds[terms + 1] - champions.bounds[terms]))
    return _only(whole, order[work[1:] - work[whole.bounds[owners]] <= _QUERY_WORK]).matrix


def _only(sparse: Sparse, entries: Longs) -> Sparse:
    entries = np.sort(entries)
    bounds = np.searchsorted(entries, sparse.bounds).astype(np.int32)
    return Sparse(bounds, sparse.columns[entries], sparse.values[entries], sparse.width)
