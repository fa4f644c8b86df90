"""The documents whose labels would help most: those that stand for many others of which little is sure."""

import numpy as np

from analogon.arrays import Floats, Longs

_SAMPLE = 1500
_LEAST_DOUBT = 1e-3


def doubts(confidences: Floats) -> Floats:
    """From 0 to 1. A document that is in no category is in doubt too: it may show a side that the examples lack."""
    return np.asarray(1 - confidences.max(axis=1, initial=0), np.float32)


def most_telling(dense: Floats, doubt: Floats, limit: int) -> Longs:
    """Greedy facility location: each choice is like as much as possible of the doubt that earlier ones left.

    Ties by row.
    """
    sample = np.linspace(0, len(dense) - 1, min(len(dense), _SAMPLE)).astype(np.int64)
    likeness = np.maximum(dense[sample] @ dense[sample].T, 0) ** 2
    np.fill_diagonal(likeness, 1)
    weights = np.maximum(doubt[sample], _LEAST_DOUBT)
    chosen: list[int] = []
    for _ in range(min(limit, len(sample))):
        gains = likeness @ weights * np.sqrt(np.maximum(doubt[sample], _LEAST_DOUBT))
        gains[chosen] = -1
        chosen.append(int(gains.argmax()))
        weights = weights * (1 - np.minimum(likeness[chosen[-1]], 1))
    return sample[chosen]
