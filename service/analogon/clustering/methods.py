"""The methods for the top level, by name. Each numbers a Representation's rows; -1 leaves a row unsorted."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from analogon.arrays import Floats, Ints
from analogon.clustering.greedy import fitting_threshold, greedy, greedy_into
from analogon.clustering.kmeans import bisected, cohesions, kmeans, settled
from analogon.clustering.leiden import by_size, indicator
from analogon.clustering.max_margin import max_margin
from analogon.clustering.top_level import top_level
from analogon.vectors.representation import Representation

AUTO, GREEDY = "auto", "greedy"
_TIGHTER = 1, 3
"""Where subjects overlap, clusters that are smaller than a subject make better cores. The more cohesive result wins."""


@dataclass(frozen=True, slots=True)
class Aim:
    grain: float
    count: int | None
    """The number of clusters that was asked for. There are at least as many rows."""
    threshold: float | None
    subjects: Callable[[], int]
    """That number, or else as many as the default method finds."""


@dataclass(frozen=True, slots=True)
class Method:
    divide: Callable[[Representation, Aim], Ints]
    needs_vectors: bool = False
    """It cannot work from similarities alone."""


def by_graph(documents: Representation, aim: Aim) -> Ints:
    graph, dense = documents.linked()
    parts = top_level(graph, dense, aim.grain)
    if aim.count is None:
        return parts
    parts = _merged(dense, by_size(parts), aim.count)
    return settled(dense, bisected(dense, parts, aim.count, lambda rows: kmeans(dense[rows], dense[rows], 2) > 0))


def by_greedy(documents: Representation, aim: Aim) -> Ints:
    """A document that is left alone is unsorted."""
    compare, size = documents.compare, len(documents.rows)
    if count := aim.count:
        thresholds = (
            [aim.threshold] if aim.threshold else [fitting_threshold(compare, size, count * n) for n in _TIGHTER]
        )
        tries = (greedy_into(compare, size, threshold, count) for threshold in thresholds)
        return max(tries, key=lambda parts: cohesions(documents.matrix, parts).sum())
    parts = greedy(compare, size, aim.threshold or fitting_threshold(compare, size, aim.subjects()))
    return np.where(np.bincount(parts)[parts] > 1, parts, -1)


def by_kmeans(documents: Representation, aim: Aim) -> Ints:
    return kmeans(documents.matrix, documents.projected, aim.subjects())


def by_max_margin(documents: Representation, aim: Aim) -> Ints:
    return max_margin(documents.matrix, documents.projected, aim.subjects())


METHODS = {
    AUTO: Method(by_graph),
    GREEDY: Method(by_greedy),
    "kmeans": Method(by_kmeans, needs_vectors=True),
    "max-margin": Method(by_max_margin, needs_vectors=True),
}


def _merged(dense: Floats, parts: Ints, count: int) -> Ints:
    """Join the two parts that lose the least cohesion by it, until there are `count`."""
    while parts.max() >= count:
        sums = indicator(parts).T @ dense
        lengths = np.linalg.norm(sums, axis=1)
        losses = lengths[:, None] + lengths - np.linalg.norm(sums[:, None] + sums, axis=2)
        np.fill_diagonal(losses, np.inf)
        kept, gone = divmod(int(losses.argmin()), len(sums))
        parts = by_size(np.where(parts == gone, kept, parts))
    return parts
