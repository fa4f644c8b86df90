"""Truncated SVD by random projection (Halko, Martinsson and Tropp 2011)."""

import numpy as np
from threadpoolctl import threadpool_limits

from analogon.arrays import Floats
from analogon.vectors.sparse import Matrix

_ROUNDS = 3
_SPARE_DIMENSIONS = 10
_NOISE = 1e-5


def principal_directions(matrix: Matrix, dimensions: int) -> Floats:
    """The leading right singular vectors, one per column of the result; fewer if the matrix has a lower rank."""
    width = min(dimensions + _SPARE_DIMENSIONS, *matrix.shape)
    basis = np.random.default_rng(0).standard_normal((matrix.shape[0], width), np.float32)
    # Threaded BLAS adds in an order that depends on the number of cores.
    with threadpool_limits(1, "blas"):
        for _ in range(_ROUNDS):
            basis = _orthonormal(matrix @ (matrix.T @ basis))
        return np.ascontiguousarray(_orthonormal(matrix.T @ basis)[:, :dimensions])


def _orthonormal(columns: Floats) -> Floats:
    """The left singular vectors of a tall matrix, strongest first."""
    precise = columns.astype(np.float64)
    strengths, rotation = np.linalg.eigh(precise.T @ precise)
    kept = np.flatnonzero(strengths > strengths.max(initial=0) * _NOISE**2)[::-1]
    return columns @ (rotation[:, kept] / np.sqrt(strengths[kept])).astype(np.float32)
