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
from analogon.clustering.partitions import one_hot, renumber_by_size
from analogon.vectors.pairwise import Compare, compare_in_blocks

_SAMPLE = 400
_ROUNDING = 1e-6


def greedy(compare: Compare, size: int, threshold: float) -> Ints:
    """Clusters are numbered from the largest. Of rows with equal sums, the first becomes the centre."""
    clusters = np.full(size, -1, np.int32)
    sums = _sum_similarities(compare, np.arange(size), size)
    while (free := clusters < 0).any():
        centre = np.where(free, sums, -np.inf).argmax(axis=0, keepdims=True)
        (similarities,) = compare(centre)
        clusters[centre] = centre
        joining = np.flatnonzero((clusters < 0) & (similarities >= max(threshold - _ROUNDING, _ROUNDING)))
        clusters[joining] = centre
        sums -= similarities + _sum_similarities(compare, joining, size)
    return renumber_by_size(clusters)


def greedy_into(compare: Compare, size: int, threshold: float, count: int) -> Ints:
    """There must be at least `count` rows. A threshold that gives too few clusters is raised."""
    while (clusters := greedy(compare, size, threshold)).max() + 1 < count:
        threshold = max(threshold * 1.3, 0.01)
    members = one_hot(clusters)[:, :count]
    for rows, similarities in compare_in_blocks(compare, np.flatnonzero(clusters >= count)):
        clusters[rows] = (similarities @ members / members.sum(axis=0)).argmax(axis=1)
    return clusters


def estimate_threshold(compare: Compare, size: int, subjects: int) -> float:
    """Pick the threshold that `1 / subjects` of all pairs reach, as they would with so many equal clusters."""
    sample = np.linspace(0, size - 1, min(size, _SAMPLE)).astype(np.int64)
    similarities = np.concatenate([block for _, block in compare_in_blocks(compare, sample)])
    return float(np.quantile(similarities, 1 - 1 / subjects))


def _sum_similarities(compare: Compare, rows: Longs, size: int) -> NDArray[np.float64]:
    sums = np.zeros(size)
    for _, similarities in compare_in_blocks(compare, rows):
        sums += similarities.sum(axis=0, dtype=np.float64)
    return sums
