"""Comparing a few documents at a time with all the others, so that no table of every pair is ever held."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy

from analogon.arrays import Floats, Longs
from analogon.vectors.neighbours import Table, best_of
from analogon.vectors.sparse import Matrix

Compare = Callable[[Longs], Floats]
"""The similarities, from 0 to 1, of these rows to all rows."""

_BLOCK = 128
_COMMON = 0.1
"""A term that this share of the documents hold is quicker to multiply as a dense column."""


@dataclass(frozen=True, slots=True)
class Scale:
    """One kind of terms in a mixture."""

    matrix: Matrix
    share: float


@dataclass(frozen=True, slots=True)
class Products:
    """The dot products of a matrix's rows."""

    common: Floats
    rare: Matrix
    rare_by_term: Matrix

    @classmethod
    def of(cls, matrix: Matrix) -> Self:
        is_common = holders_of(matrix) > _COMMON * matrix.shape[0]
        rare = matrix[:, np.flatnonzero(~is_common)]
        return cls(matrix[:, np.flatnonzero(is_common)].toarray(), rare, rare.T.tocsr())

    def __call__(self, rows: Longs) -> Floats:
        products = self.common[rows] @ self.common.T
        if self.rare.nnz:
            products += (self.rare[rows] @ self.rare_by_term).toarray()
        return products


def cosine(scales: Sequence[Scale]) -> Compare:
    products = Products.of(side_by_side(scales))
    return lambda rows: products(rows).clip(0, 1)


def side_by_side(scales: Sequence[Scale]) -> Matrix:
    """Unit rows, whose cosine is the weighted mean of the scales' cosines where both documents have every kind.

    A term that only one document holds can join no two, and is left out.
    """
    shared = (scale.matrix[:, np.flatnonzero(holders_of(scale.matrix) > 1)] for scale in scales)
    parts = [_unit(matrix) * np.float32(scale.share**0.5) for matrix, scale in zip(shared, scales, strict=True)]
    return _unit(scipy.sparse.hstack(parts, format="csr"))


def holders_of(matrix: Matrix) -> Longs:
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def in_blocks(compare: Compare, rows: Longs) -> Iterator[tuple[Longs, Floats]]:
    """Some of the rows at a time, with their similarities to all others. A row's to itself is 0."""
    for start in range(0, len(rows), _BLOCK):
        some = rows[start : start + _BLOCK]
        similarities = compare(some)
        similarities[np.arange(len(some)), some] = 0
        yield some, similarities


def nearest_of(compare: Compare, rows: Longs, count: int) -> Table:
    """Of one row or more."""
    tables = []
    for _, similarities in in_blocks(compare, rows):
        found = min(count, similarities.shape[1])
        best = np.argpartition(-similarities, found - 1)[:, :found].astype(np.int32)
        tables.append(best_of(best, np.take_along_axis(similarities, best, axis=1), found))
    return np.concatenate([best for best, _ in tables]), np.concatenate([scores for _, scores in tables])


def _unit(matrix: Matrix) -> Matrix:
    lengths = np.sqrt(matrix.multiply(matrix).sum(axis=1))
    factors: Floats = np.reciprocal(np.where(lengths > 0, lengths, 1), dtype=np.float32)
    return (scipy.sparse.diags_array(factors) @ matrix).tocsr()
