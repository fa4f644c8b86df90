"""Greedy clustering by a threshold of similarity.

V. B. Barakhnin, D. A. Tkachev 2010; see `terms.composite_terms`. The free document with the largest sum of similarities
to free documents becomes a centre, every free document at or above the threshold joins it, and so on.

Departures:

- The paper holds the table of every pair. Here only its rows' sums are kept, and a row is worked out when it is needed.
- The paper's thresholds suit its own measure and texts. With none given, one is read from the similarities.
- The paper has no count. With one given, the largest clusters stay, and every other document joins the one that it is
  most like.
"""

import numpy as np
from numpy.typing import NDArray

from analogon.arrays import Ints, Longs
from analogon.clustering.leiden import by_size, indicator
from analogon.vectors.comparing import Compare, in_blocks

_SAMPLE = 400
_ROUNDING = 1e-6


def greedy(compare: Compare, size: int, threshold: float) -> Ints:
    """Numbered from the largest cluster. Of equal sums the first row wins."""
    parts = np.full(size, -1, np.int32)
    sums = _sums(compare, np.arange(size), size)
    while (free := parts < 0).any():
        centre = np.where(free, sums, -np.inf).argmax(axis=0, keepdims=True)
        (similarities,) = compare(centre)
        parts[centre] = centre
        joining = np.flatnonzero((parts < 0) & (similarities >= max(threshold - _ROUNDING, _ROUNDING)))
        parts[joining] = centre
        sums -= similarities + _sums(compare, joining, size)
    return by_size(parts)


def greedy_into(compare: Compare, size: int, threshold: float, count: int) -> Ints:
    """There must be at least `count` rows. A threshold that gives too few clusters is raised."""
    while (parts := greedy(compare, size, threshold)).max() + 1 < count:
        threshold = max(threshold * 1.3, 0.01)
    members = indicator(parts)[:, :count]
    for rows, similarities in in_blocks(compare, np.flatnonzero(parts >= count)):
        parts[rows] = (similarities @ members / members.sum(axis=0)).argmax(axis=1)
    return parts


def fitting_threshold(compare: Compare, size: int, subjects: int) -> float:
    """The similarity that as many pairs reach as would be together among so many equal subjects."""
    sample = np.linspace(0, size - 1, min(size, _SAMPLE)).astype(np.int64)
    similarities = np.concatenate([block for _, block in in_blocks(compare, sample)])
    return float(np.quantile(similarities, 1 - 1 / subjects))


def _sums(compare: Compare, rows: Longs, size: int) -> NDArray[np.float64]:
    sums = np.zeros(size)
    for _, similarities in in_blocks(compare, rows):
        sums += similarities.sum(axis=0, dtype=np.float64)
    return sums
