"""Maximum margin clustering, as Li and Du 2017 use it.

The paper gives no algorithm. This one is rebuilt after Zhang, Tsang and Kwok, "Maximum margin clustering made
practical", 2007: start from 2-means, fit a support vector regression to the two labels, relabel by the best threshold
that keeps the sides balanced, and repeat.

Departures:

- The kernel is linear, so there is no table of every pair.
- For more than two clusters the most scattered one is halved again. Its subjects need not fall into equal halves, so a
  side may be as small as 2-means made it.
"""

import warnings

import numpy as np

from analogon.arrays import Floats, Ints, Mask
from analogon.clustering.kmeans import bisect_clusters, kmeans
from analogon.vectors.sparse import Matrix, Sparse

PENALTY = 1.0
"""The regression's C. With a much larger one it fits any labels, and never leaves its start."""
TOLERANCE = 0.05
"""The regression's epsilon."""
LEAST_SIDE = 0.3
ROUNDS = 8
_EPOCHS = 30


def max_margin(matrix: Matrix, projected: Floats, count: int) -> Ints:
    """There must be at least `count` rows."""
    whole = np.zeros(len(projected), np.int32)
    return bisect_clusters(matrix, whole, count, lambda rows: _split_in_two(matrix[rows], projected[rows]))


def _split_in_two(matrix: Matrix, projected: Floats) -> Mask:
    sides: Mask = kmeans(matrix, projected, 2) > 0
    least = max(min(int(sides.sum()), int((~sides).sum()), int(LEAST_SIDE * len(sides))), 1)
    for _ in range(ROUNDS):
        moved = best_sides(_regress_on_sides(matrix, sides), least)
        if (moved == sides).all():
            break
        sides = moved
    return sides


def best_sides(scores: Floats, least: int) -> Mask:
    """Split at the threshold with the least absolute loss against 1 and -1 that leaves `least` rows on each side."""
    order = np.argsort(scores, kind="stable")
    rising, size = scores[order].astype(np.float64), len(scores)
    cuts, sums = np.arange(least, size - least + 1), np.append(0, np.cumsum(rising))
    thresholds, losses = (rising[cuts - 1] + rising[cuts]) / 2, np.zeros(len(cuts))
    lower, upper = (np.zeros_like(cuts), cuts, thresholds - 1), (cuts, np.full_like(cuts, size), thresholds + 1)
    for starts, ends, targets in (lower, upper):
        # Sum a side's distances from its target by prefix sums: first the scores below the target, then those above.
        middles = np.searchsorted(rising, targets).clip(starts, ends)
        losses += targets * (middles - starts) - (sums[middles] - sums[starts])
        losses += sums[ends] - sums[middles] - targets * (ends - middles)
    sides = np.zeros(len(scores), np.bool_)
    sides[order[cuts[np.argmin(losses)] :]] = True
    return sides


def _regress_on_sides(matrix: Matrix, sides: Mask) -> Floats:
    # scikit-learn takes a second to import.
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVR

    regression = LinearSVR(C=PENALTY, epsilon=TOLERANCE, max_iter=_EPOCHS, random_state=0)
    # The labels are about to change, so an exact fit would be wasted.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        regression.fit(Sparse.of(matrix).matrix, np.where(sides, 1.0, -1.0))
    return np.asarray(matrix @ regression.coef_, np.float32)
