"""Similarities of all pairs of documents, computed a few rows at a time so that the whole table is never held."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy

from analogon.arrays import Floats, Longs
from analogon.vectors.neighbours import NeighbourTable, select_best
from analogon.vectors.sparse import Matrix

Compare = Callable[[Longs], Floats]
"""Returns the similarities, from 0 to 1, of the given rows to all rows."""

_BLOCK = 128
_DENSE_TERM_SHARE = 0.1
"""A term in more than this share of the documents is quicker to multiply as a dense column."""


@dataclass(frozen=True, slots=True)
class FeatureSet:
    """The document-term matrix of one kind of terms, and its weight in a mixture."""

    matrix: Matrix
    share: float


@dataclass(frozen=True, slots=True)
class DotProducts:
    """The dot products of a matrix's rows."""

    common: Floats
    rare: Matrix
    rare_by_term: Matrix

    @classmethod
    def of(cls, matrix: Matrix) -> Self:
        is_common = document_frequencies(matrix) > _DENSE_TERM_SHARE * matrix.shape[0]
        rare = matrix[:, np.flatnonzero(~is_common)]
        return cls(matrix[:, np.flatnonzero(is_common)].toarray(), rare, rare.T.tocsr())

    def __call__(self, rows: Longs) -> Floats:
        products = self.common[rows] @ self.common.T
        if self.rare.nnz:
            products += (self.rare[rows] @ self.rare_by_term).toarray()
        return products


def cosine(kinds: Sequence[FeatureSet]) -> Compare:
    products = DotProducts.of(combine_features(kinds))
    return lambda rows: products(rows).clip(0, 1)


def combine_features(kinds: Sequence[FeatureSet]) -> Matrix:
    """Put the matrices side by side into unit rows, whose cosine is the weighted mean of the kinds' cosines.

    That holds where both documents have every kind. A term of only one document links no pair, and is dropped.
    """
    shared = (kind.matrix[:, np.flatnonzero(document_frequencies(kind.matrix) > 1)] for kind in kinds)
    blocks = [_normalise_rows(matrix) * np.float32(kind.share**0.5) for matrix, kind in zip(shared, kinds, strict=True)]
    return _normalise_rows(scipy.sparse.hstack(blocks, format="csr"))


def document_frequencies(matrix: Matrix) -> Longs:
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def compare_in_blocks(compare: Compare, rows: Longs) -> Iterator[tuple[Longs, Floats]]:
    """Yield a few rows at a time with their similarities to all rows. A row's similarity to itself is set to 0."""
    for start in range(0, len(rows), _BLOCK):
        some = rows[start : start + _BLOCK]
        similarities = compare(some)
        similarities[np.arange(len(some)), some] = 0
        yield some, similarities


def find_nearest(compare: Compare, rows: Longs, count: int) -> NeighbourTable:
    """Find the nearest neighbours of at least one row, by brute force."""
    tables = []
    for _, similarities in compare_in_blocks(compare, rows):
        found = min(count, similarities.shape[1])
        best = np.argpartition(-similarities, found - 1)[:, :found].astype(np.int32)
        tables.append(select_best(best, np.take_along_axis(similarities, best, axis=1), found))
    return np.concatenate([best for best, _ in tables]), np.concatenate([scores for _, scores in tables])


def _normalise_rows(matrix: Matrix) -> Matrix:
    lengths = np.sqrt(matrix.multiply(matrix).sum(axis=1))
    factors: Floats = np.reciprocal(np.where(lengths > 0, lengths, 1), dtype=np.float32)
    return (scipy.sparse.diags_array(factors) @ matrix).tocsr()


def weighted_scales(kinds: Sequence[FeatureSet]) -> Compare:
    """The weighted mean of the overlaps on each "scale", such as words, phrases and authors.

    V. B. Barakhnin, D. A. Tkachev 2010; see `terms.composite_terms`. The paper refers elsewhere for its measure, so the
    overlap `|A ∩ B| / max(|A|, |B|)` is rebuilt, and is not the authors' formula. Two empty sets score 0.
    """
    overlaps = [DotProducts.of(kind.matrix.sign()) for kind in kinds]
    sizes = [np.maximum(np.diff(kind.matrix.indptr), 1).astype(np.float32) for kind in kinds]

    def compare(rows: Longs) -> Floats:
        mean = np.zeros((len(rows), len(sizes[0])), np.float32)
        for kind, overlap, size in zip(kinds, overlaps, sizes, strict=True):
            mean += kind.share * overlap(rows) / np.maximum(size[rows, None], size)
        return mean

    return compare
