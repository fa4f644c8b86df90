"""The clustering methods for the top level, by name. Each gives every row a cluster number, or -1 for unsorted."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from analogon.arrays import Floats, Ints
from analogon.clustering.greedy import estimate_threshold, greedy, greedy_into
from analogon.clustering.kmeans import bisect_clusters, cohesions, kmeans, run_lloyd
from analogon.clustering.max_margin import max_margin
from analogon.clustering.partitions import one_hot, renumber_by_size
from analogon.clustering.top_level import top_level
from analogon.vectors.representation import Representation

AUTO, GREEDY = "auto", "greedy"
_COUNT_FACTORS = 1, 3
"""Greedy thresholds are tried for these multiples of the count, as smaller clusters separate overlapping topics better.
"""


@dataclass(frozen=True, slots=True)
class ClusteringGoal:
    grain: float
    count: int | None
    """The number of clusters that was asked for. There are at least as many rows."""
    threshold: float | None
    subjects: Callable[[], int]
    """Returns `count` if it was given, and otherwise the number of clusters that the default method finds."""


@dataclass(frozen=True, slots=True)
class Method:
    divide: Callable[[Representation, ClusteringGoal], Ints]
    needs_vectors: bool = False
    """Whether the method cannot work from similarities alone."""


def cluster_by_graph(documents: Representation, aim: ClusteringGoal) -> Ints:
    graph, dense = documents.build_graph()
    clusters = top_level(graph, dense, aim.grain)
    if aim.count is None:
        return clusters
    clusters = _merge_to_count(dense, renumber_by_size(clusters), aim.count)
    clusters = bisect_clusters(dense, clusters, aim.count, lambda rows: kmeans(dense[rows], dense[rows], 2) > 0)
    return run_lloyd(dense, clusters)


def cluster_greedily(documents: Representation, aim: ClusteringGoal) -> Ints:
    """A document that is alone in its cluster becomes unsorted."""
    compare, size = documents.compare, len(documents.rows)
    if count := aim.count:
        thresholds = (
            [aim.threshold] if aim.threshold else [estimate_threshold(compare, size, count * n) for n in _COUNT_FACTORS]
        )
        tries = (greedy_into(compare, size, threshold, count) for threshold in thresholds)
        return max(tries, key=lambda clusters: cohesions(documents.matrix, clusters).sum())
    clusters = greedy(compare, size, aim.threshold or estimate_threshold(compare, size, aim.subjects()))
    return np.where(np.bincount(clusters)[clusters] > 1, clusters, -1)


def cluster_by_kmeans(documents: Representation, aim: ClusteringGoal) -> Ints:
    return kmeans(documents.matrix, documents.projected, aim.subjects())


def cluster_by_margin(documents: Representation, aim: ClusteringGoal) -> Ints:
    return max_margin(documents.matrix, documents.projected, aim.subjects())


METHODS = {
    AUTO: Method(cluster_by_graph),
    GREEDY: Method(cluster_greedily),
    "kmeans": Method(cluster_by_kmeans, needs_vectors=True),
    "max-margin": Method(cluster_by_margin, needs_vectors=True),
}


def _merge_to_count(dense: Floats, clusters: Ints, count: int) -> Ints:
    """Repeatedly merge the two clusters whose union loses the least cohesion, until there are `count`."""
    while clusters.max() >= count:
        sums = one_hot(clusters).T @ dense
        lengths = np.linalg.norm(sums, axis=1)
        losses = lengths[:, None] + lengths - np.linalg.norm(sums[:, None] + sums, axis=2)
        np.fill_diagonal(losses, np.inf)
        kept, gone = divmod(int(losses.argmin()), len(sums))
        clusters = renumber_by_size(np.where(clusters == gone, kept, clusters))
    return clusters
