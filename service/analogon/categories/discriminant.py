"""Linear discriminant analysis on the documents that a mixture has sorted.

A centre alone counts every direction the same. This discounts those in which documents vary within their classes,
such as length and style.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from analogon.arrays import Floats

_TINY = 1e-6


@dataclass(frozen=True, slots=True)
class Discriminant:
    weights: Floats
    offsets: Floats

    @classmethod
    def of(cls, dense: Floats, members: Floats, scores: Floats) -> Self:
        """From each document's share in each class. Its scores are made to spread as widely as the given ones."""
        sizes = members.sum(axis=0, dtype=np.float64) + _TINY
        means = members.T @ dense / sizes[:, None]
        within = ((dense * members.sum(axis=1, keepdims=True)).T @ dense - means.T * sizes @ means) / sizes.sum()
        # Half of the variance is taken to be the same in all directions, as the classes are only guessed.
        even = np.trace(within) / max(len(within), 1) + _TINY
        weights = np.linalg.solve(within + even * np.eye(len(within)), means.T)
        offsets = -np.einsum("kd,dk->k", means, weights) / 2
        scale = _spread(scores) / max(_spread((dense @ weights + offsets).astype(np.float32)), _TINY)
        return cls((scale * weights).astype(np.float32), (scale * offsets).astype(np.float32))

    def scores(self, dense: Floats) -> Floats:
        """Documents by classes."""
        return dense @ self.weights + self.offsets


def _spread(scores: Floats) -> float:
    return float(np.sqrt(scores.var(axis=1).mean()))
