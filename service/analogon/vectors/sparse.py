"""Sparse matrices that can be packed, by document and by term, and the row operations that SciPy lacks.

Modules say `import scipy`, which loads `scipy.sparse` at first use: a search needs none of it, and starts sooner.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeAlias

import numpy as np
import scipy

from analogon.arrays import Floats, Hashes, Ints, Longs
from analogon.grouping import lookup_rows, mark_run_starts, sort_stably

Matrix: TypeAlias = "scipy.sparse.csr_array[np.float32, tuple[int, int]]"


@dataclass(frozen=True, slots=True)
class Sparse:
    """CSR arrays. Row `r` has `values[bounds[r]:bounds[r + 1]]` in the same stretch of `columns`."""

    bounds: Ints
    columns: Ints
    values: Floats
    width: int

    @classmethod
    def of(cls, matrix: Matrix) -> Self:
        bounds, columns = (np.asarray(array, np.int32) for array in (matrix.indptr, matrix.indices))
        return cls(bounds, columns, matrix.data, int(matrix.shape[1]))

    @property
    def matrix(self) -> Matrix:
        """A SciPy view of the same arrays, not a copy."""
        shape = len(self.bounds) - 1, self.width
        return scipy.sparse.csr_array((self.values, self.columns, self.bounds), shape)


def bounds_of(owners: Ints, rows: int) -> Ints:
    """Turn each entry's row number, in ascending order, into CSR row bounds. `owners_of` is the inverse."""
    return np.searchsorted(owners, np.arange(rows + 1, dtype=np.int32)).astype(np.int32)


def owners_of(bounds: Ints) -> Ints:
    return np.repeat(np.arange(len(bounds) - 1, dtype=np.int32), np.diff(bounds))


def unit_rows(dense: Floats) -> Floats:
    """Rows of zeros stay as they are. scikit-learn's `normalize` takes 210 µs for a query's row, and this 9 µs."""
    lengths = np.sqrt(np.einsum("ij,ij->i", dense, dense))
    return np.asarray(dense / np.where(lengths > 0, lengths, 1)[:, None], np.float32)


def neighbour_matrix(neighbours: Ints, weights: Floats, width: int) -> Matrix:
    """A table of neighbours, padded with -1, as a matrix."""
    present = neighbours >= 0
    bounds = np.concatenate([[0], np.cumsum(present.sum(axis=1))]).astype(np.int32)
    return Sparse(bounds, neighbours[present], weights[present], width).matrix


@dataclass(frozen=True, slots=True)
class InvertedIndex:
    """Sparse vectors kept by term, so that a query touches only its own terms."""

    terms: Hashes
    """Distinct and ascending."""
    weights: Sparse
    """Terms by documents."""

    @classmethod
    def of(cls, terms: Hashes, owners: Ints, weights: Floats, documents: int) -> "InvertedIndex":
        """Build it from parallel arrays, which have an item for each term of each document."""
        terms, order = sort_stably(terms)
        firsts = np.flatnonzero(mark_run_starts(terms))
        bounds = np.append(firsts, len(terms)).astype(np.int32)
        return cls(terms[firsts], Sparse(bounds, owners[order], weights[order], documents))

    @classmethod
    def concatenate(cls, blocks: Sequence["InvertedIndex"]) -> "InvertedIndex":
        starts = np.cumsum([0, *(block.weights.width for block in blocks)]).tolist()
        return cls.of(
            np.concatenate([np.repeat(block.terms, np.diff(block.weights.bounds)) for block in blocks]),
            np.concatenate([block.weights.columns + start for block, start in zip(blocks, starts, strict=False)]),
            np.concatenate([block.weights.values for block in blocks]),
            starts[-1],
        )

    def take(self, rows: Ints | Longs) -> "InvertedIndex":
        """`rows` must not repeat."""
        renumbered = np.full(self.weights.width, -1, np.int32)
        renumbered[rows] = np.arange(len(rows))
        owners = renumbered[self.weights.columns]
        kept = np.flatnonzero(owners >= 0)
        terms = self.terms[np.searchsorted(self.weights.bounds, kept, side="right") - 1]
        return InvertedIndex.of(terms, owners[kept], self.weights.values[kept], len(rows))

    def postings(self, terms: Hashes) -> Matrix:
        """The weights of these terms (rows) in the documents (columns)."""
        rows = lookup_rows(self.terms, terms)
        known = Sparse.of(self.weights.matrix[rows[rows >= 0]])
        return replace(known, bounds=known.bounds[np.append(0, np.cumsum(rows >= 0))]).matrix
