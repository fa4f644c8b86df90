"""Active learning: which documents to ask a user to label next."""

import numpy as np

from analogon.arrays import Floats, Longs

_SAMPLE = 1500
_MIN_UNCERTAINTY = 1e-3


def uncertainties(confidences: Floats) -> Floats:
    """One minus the best confidence. A document in no category is uncertain too: the examples may lack its kind."""
    return np.asarray(1 - confidences.max(axis=1, initial=0), np.float32)


def select_informative(dense: Floats, uncertainty: Floats, limit: int) -> Longs:
    """Choose documents that resemble many uncertain ones, by greedy facility location. Ties go to the first row."""
    sample = np.linspace(0, len(dense) - 1, min(len(dense), _SAMPLE)).astype(np.int64)
    similarities = np.maximum(dense[sample] @ dense[sample].T, 0) ** 2
    np.fill_diagonal(similarities, 1)
    weights = np.maximum(uncertainty[sample], _MIN_UNCERTAINTY)
    chosen: list[int] = []
    for _ in range(min(limit, len(sample))):
        gains = similarities @ weights * np.sqrt(np.maximum(uncertainty[sample], _MIN_UNCERTAINTY))
        gains[chosen] = -1
        chosen.append(int(gains.argmax()))
        weights = weights * (1 - np.minimum(similarities[chosen[-1]], 1))
    return sample[chosen]
