"""The tree of clusters. Each is divided until its leaves are small enough for a person to look through."""

from collections import deque
from dataclasses import dataclass

import numpy as np
import scipy

from analogon.arrays import Floats, Ints, Mask
from analogon.clustering.partitions import find_communities, merge_small_clusters, modularity
from analogon.vectors.sparse import Matrix

UNSORTED = 0
"""In every tree, the node for documents that have too little in common with any other."""
READABLE = 50
MOST_CHILDREN = 12
MOST_LEVELS = 6
KEEP_RATIO = 0.85


@dataclass(frozen=True, slots=True)
class Tree:
    """Clusters are nodes, numbered from zero. Here and in all that uses a tree, -1 stands for no node."""

    parents: Ints
    leaves: Ints
    """The deepest node of each document."""

    @property
    def paths(self) -> Ints:
        return paths_of(self.parents)

    def take(self, rows: Ints | Mask) -> "Tree":
        return Tree(self.parents, self.leaves[rows])

    def members(self) -> Matrix:
        """The binary matrix of nodes by documents. A document is in its leaf and all the leaf's ancestors."""
        nodes = self.paths[self.leaves]
        rows, levels = np.nonzero(nodes >= 0)
        entries = np.ones(len(rows), np.float32), (nodes[rows, levels], rows.astype(np.int32))
        return scipy.sparse.csr_array(entries, (len(self.parents), len(self.leaves)))


def paths_of(parents: Ints) -> Ints:
    """A row for each node: its ancestors from the top, itself, then -1s. An extra last row serves node -1."""
    above = np.append(parents, np.int32(-1))
    steps = [np.append(np.arange(len(parents), dtype=np.int32), np.int32(-1))]
    while (step := above[steps[-1]]).max() >= 0:
        steps.append(step)
    upward = np.stack(steps, axis=1)
    places = (upward >= 0).sum(axis=1, keepdims=True) - 1 - np.arange(len(steps))
    return np.where(places >= 0, np.take_along_axis(upward, places, axis=1), -1)


def grow_tree(graph: Matrix, top: Ints, previous: Ints) -> Tree:
    """Divide the clusters of `top` recursively. The vertices that it gives -1 are unsorted.

    `previous` has each vertex's path in the previous tree, whose divisions are kept while they are nearly as good.
    """
    parents = [-1]
    leaves = np.full(len(top), UNSORTED, np.int32)
    waiting = deque((-1, 1, *cluster) for cluster in _split_graph(graph, np.arange(len(top), dtype=np.int32), top))
    while waiting:
        parent, level, rows, inner = waiting.popleft()
        leaves[rows] = node = len(parents)
        parents.append(parent)
        if inner is not None and level < MOST_LEVELS:
            children = _divide_cluster(inner, _previous_children(previous[rows], level) if previous.size else None)
            if children.any():
                waiting.extend((node, level + 1, *cluster) for cluster in _split_graph(inner, rows, children, READABLE))
    return Tree(np.array(parents, np.int32), leaves)


def _split_graph(
    graph: Matrix, rows: Ints, clusters: Ints, max_undivided: int = 3
) -> list[tuple[Ints, "Matrix | None"]]:
    """Return each cluster's rows, and its subgraph if it is large enough to divide.

    By default nearly all are, because a user may want to split even a small top-level cluster.
    """
    chosen = (np.flatnonzero(clusters == cluster) for cluster in np.unique(clusters[clusters >= 0]))
    return [(rows[places], graph[places][:, places] if len(places) > max_undivided else None) for places in chosen]


def _previous_children(paths: Ints, level: int) -> Ints:
    """Divide the vertices as their main previous cluster was divided. Another that merged into it stays whole."""
    clusters = paths[:, 0]
    for depth in range(1, paths.shape[1]):
        is_within = clusters == np.bincount(clusters + 1).argmax() - 1
        if is_within.mean() <= (0.5 if depth <= level else KEEP_RATIO):
            break
        clusters = np.where(is_within, paths[:, depth], clusters)
    return clusters


def _divide_cluster(graph: Matrix, previous: Ints | None) -> Ints:
    found = _merge_small_children(graph, find_communities(graph, 1))
    if not found.any():
        found = _merge_small_children(graph, find_communities(graph, 2))
    if previous is None or previous.max() < 0:
        return found
    kept = _merge_small_children(graph, previous)
    return kept if kept.any() and modularity(graph, kept) >= KEEP_RATIO * modularity(graph, found) else found


def _merge_small_children(graph: Matrix, clusters: Ints) -> Ints:
    least = int(np.clip(len(clusters) // 10, 2, 8))
    clusters = merge_small_clusters(graph, clusters, least, MOST_CHILDREN)
    clusters[(np.bincount(clusters)[clusters] < least) | (clusters >= MOST_CHILDREN)] = 0
    return clusters


def vote_for_leaves(paths: Ints, leaves: Ints, weights: Floats) -> Ints:
    """Choose a leaf for each row by its neighbours' weighted vote, level by level. Ties go to the first neighbour."""
    rows = np.arange(len(leaves))
    winners = np.zeros(len(leaves), np.intp)
    for level in paths.T:
        nodes = level[leaves]
        agreeing = nodes[:, :, None] == nodes[:, None, :]
        winners = np.einsum("rab,rb->ra", agreeing, weights).argmax(axis=1)
        weights = weights * agreeing[rows, winners]
    return leaves[rows, winners]
