"""Latent semantic analysis by a randomised SVD (Halko, Martinsson and Tropp 2011)."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import scipy
from threadpoolctl import threadpool_limits

from analogon.arrays import Floats, Ints
from analogon.vectors.sparse import Matrix, unit_rows

_ROUNDS = 3
_SPARE_DIMENSIONS = 8
_NOISE = 1e-4
"""A direction this much weaker than the strongest is rounding error."""
_MAX_TERMS = 30_000
_MAX_DOCUMENTS = 30_000
_CENTRE_DOUBT = 3
"""A centre is drawn toward the origin as if by this many empty documents: that of a few is no typical document."""
_MINORITY_BOOST = 0.2
"""Rows of a small language weigh more, by this power of its smallness, or it would get no directions of its own."""

_blas_setting = threading.RLock()


@dataclass(frozen=True, slots=True)
class Projection:
    columns: Ints
    """Those of the terms that it reads: the commonest."""
    directions: Floats
    centres: Floats
    """What the documents of each language have in common, which says nothing about their subjects."""

    def project(self, matrix: Matrix) -> Floats:
        """Unit vectors, or zeros for rows with none of its terms."""
        raw = unit_rows(matrix[:, self.columns] @ self.directions)
        if not self.centres.size:
            return raw
        closest = np.einsum("ij,kj->ik", raw, self.centres).argmax(axis=1)
        return unit_rows(raw - self.centres[closest] * raw.any(axis=1, keepdims=True))


def fit_projection(matrix: Matrix, languages: Ints, dimensions: int) -> Projection:
    sample = np.linspace(0, len(languages) - 1, min(len(languages), _MAX_DOCUMENTS)).astype(np.int32)
    matrix, languages = matrix[sample], np.unique(languages[sample], return_inverse=True)[1].astype(np.int32)
    holders = np.bincount(matrix.indices, minlength=matrix.shape[1])
    columns = np.sort(np.argsort(-holders, kind="stable")[:_MAX_TERMS]).astype(np.int32)
    matrix, sizes = matrix[:, columns], np.bincount(languages)
    boosts = ((len(languages) / sizes) ** _MINORITY_BOOST).astype(np.float32)
    directions = principal_directions((scipy.sparse.diags_array(boosts[languages]) @ matrix).tocsr(), dimensions)
    centres = np.zeros((len(sizes), directions.shape[1]), np.float32)
    np.add.at(centres, languages, unit_rows(matrix @ directions))
    return Projection(columns, directions, centres / (sizes + _CENTRE_DOUBT).astype(np.float32)[:, None])


def principal_directions(matrix: Matrix, dimensions: int) -> Floats:
    """The leading right singular vectors, one per column of the result; fewer if the matrix has a lower rank."""
    width = min(dimensions + _SPARE_DIMENSIONS, *matrix.shape)
    basis = np.random.default_rng(0).standard_normal((matrix.shape[0], width), np.float32)
    with reproducible_blas():
        for _ in range(_ROUNDS):
            basis = _orthonormal(matrix @ (matrix.T @ basis))
        return np.ascontiguousarray(_orthonormal(matrix.T @ basis)[:, :dimensions])


@contextmanager
def reproducible_blas() -> Iterator[None]:
    """Threaded BLAS adds in an order that depends on the number of cores. Its setting is the whole process's."""
    with _blas_setting, threadpool_limits(1, "blas"):
        yield


def _orthonormal(columns: Floats) -> Floats:
    """The left singular vectors of a tall matrix, strongest first."""
    precise = columns.astype(np.float64)
    strengths, rotation = np.linalg.eigh(precise.T @ precise)
    kept = np.flatnonzero(strengths > strengths.max(initial=0) * _NOISE**2)[::-1]
    return np.asarray(columns @ (rotation[:, kept] / np.sqrt(strengths[kept])).astype(np.float32))
