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

_POWER_ITERATIONS = 3
_OVERSAMPLES = 8
_RANK_TOLERANCE = 1e-4
"""A direction this much weaker than the strongest is rounding error."""
_MAX_TERMS = 30_000
_MAX_DOCUMENTS = 30_000
_SHRINKAGE = 3
"""A centre is shrunk as if by this many zero vectors, because the mean of a few documents is mostly their subject."""
_MINORITY_BOOST = 0.2
"""Rows are weighted by their language's inverse share to this power, or a small one would get no components."""

_blas_setting = threading.RLock()


@dataclass(frozen=True, slots=True)
class Projection:
    columns: Ints
    """The terms that it uses: those of the highest document frequency."""
    directions: Floats
    centres: Floats
    """The mean vector of each language. It is subtracted, because it says nothing about a document's subject."""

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
    df = np.bincount(matrix.indices, minlength=matrix.shape[1])
    columns = np.sort(np.argsort(-df, kind="stable")[:_MAX_TERMS]).astype(np.int32)
    matrix, sizes = matrix[:, columns], np.bincount(languages)
    boosts = ((len(languages) / sizes) ** _MINORITY_BOOST).astype(np.float32)
    directions = principal_directions((scipy.sparse.diags_array(boosts[languages]) @ matrix).tocsr(), dimensions)
    centres = np.zeros((len(sizes), directions.shape[1]), np.float32)
    np.add.at(centres, languages, unit_rows(matrix @ directions))
    return Projection(columns, directions, centres / (sizes + _SHRINKAGE).astype(np.float32)[:, None])


def principal_directions(matrix: Matrix, dimensions: int) -> Floats:
    """The leading right singular vectors, one per column of the result; fewer if the matrix has a lower rank.

    For 96 of them on 3,000 posts by 30,000 terms this takes 0.12 s. scikit-learn's `randomized_svd` keeps the same
    variance in 0.19 to 0.26 s, after 0.65 s of import. SciPy's exact `svds` keeps 6.5% more, in 0.42 s.
    """
    width = min(dimensions + _OVERSAMPLES, *matrix.shape)
    basis = np.random.default_rng(0).standard_normal((matrix.shape[0], width), np.float32)
    with reproducible_blas():
        for _ in range(_POWER_ITERATIONS):
            basis = _orthonormalise(matrix @ (matrix.T @ basis))
        return np.ascontiguousarray(_orthonormalise(matrix.T @ basis)[:, :dimensions])


@contextmanager
def reproducible_blas() -> Iterator[None]:
    """Use one BLAS thread, as the order of sums depends on their number. The setting is global, hence the lock."""
    with _blas_setting, threadpool_limits(1, "blas"):
        yield


def _orthonormalise(columns: Floats) -> Floats:
    """The left singular vectors of a tall matrix, strongest first."""
    precise = columns.astype(np.float64)
    strengths, rotation = np.linalg.eigh(precise.T @ precise)
    kept = np.flatnonzero(strengths > strengths.max(initial=0) * _RANK_TOLERANCE**2)[::-1]
    return np.asarray(columns @ (rotation[:, kept] / np.sqrt(strengths[kept])).astype(np.float32))
