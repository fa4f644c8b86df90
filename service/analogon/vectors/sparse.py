"""Sparse matrices that can be packed, and the row operations that SciPy lacks.

Modules say `import scipy`, which loads `scipy.sparse` at first use: a search needs none of it, and starts sooner.
"""

from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
import scipy

from analogon.arrays import Floats, Ints

Matrix: TypeAlias = "scipy.sparse.csr_array[np.float32, tuple[int, int]]"


@dataclass(frozen=True, slots=True)
class Sparse:
    """Row `r` has `values[bounds[r]:bounds[r + 1]]` in the same stretch of `columns`."""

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
        """Shares these arrays."""
        return scipy.sparse.csr_array(
            (self.values, self.columns, self.bounds), shape=(len(self.bounds) - 1, self.width)
        )


def bounds_of(owners: Ints, rows: int) -> Ints:
    """The bounds of entries that are ordered by the row that owns them."""
    return np.searchsorted(owners, np.arange(rows + 1, dtype=np.int32)).astype(np.int32)


def owners_of(bounds: Ints) -> Ints:
    return np.repeat(np.arange(len(bounds) - 1, dtype=np.int32), np.diff(bounds))


def unit_rows(dense: Floats) -> Floats:
    """Rows of zeros stay as they are."""
    lengths = np.sqrt(np.einsum("ij,ij->i", dense, dense))
    return np.asarray(dense / np.where(lengths > 0, lengths, 1)[:, None], np.float32)


def edges(neighbours: Ints, weights: Floats, width: int) -> Matrix:
    """A table of neighbours, padded with -1, as a matrix."""
    present = neighbours >= 0
    bounds = np.concatenate([[0], np.cumsum(present.sum(axis=1))]).astype(np.int32)
    return Sparse(bounds, neighbours[present], weights[present], width).matrix
