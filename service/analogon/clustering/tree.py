"""The tree of clusters: each is divided until a person can read through its parts."""

from collections import deque
from dataclasses import dataclass

import numpy as np
import scipy

from analogon.arrays import Floats, Ints, Mask
from analogon.clustering.leiden import absorbed, communities, modularity
from analogon.vectors.sparse import Matrix

UNSORTED = 0
"""The node, in every tree, of documents that have too little in common with any other."""
READABLE = 50
MOST_CHILDREN = 12
MOST_LEVELS = 6
NEARLY = 0.85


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
        """Nodes by documents."""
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


def grow_tree(graph: Matrix, top: Ints, last: Ints) -> Tree:
    """Divide the parts of `top`; vertices that it gives -1 are unsorted.

    `last` has each vertex's path in the last run's tree, whose divisions are kept while they are nearly as good as new.
    """
    parents = [-1]
    leaves = np.full(len(top), UNSORTED, np.int32)
    waiting = deque((-1, 1, *part) for part in _parts(graph, np.arange(len(top), dtype=np.int32), top))
    while waiting:
        parent, level, rows, inner = waiting.popleft()
        leaves[rows] = node = len(parents)
        parents.append(parent)
        if inner is not None and level < MOST_LEVELS:
            children = _divided(inner, _last_division(last[rows], level) if last.size else None)
            if children.any():
                waiting.extend((node, level + 1, *part) for part in _parts(inner, rows, children, READABLE))
    return Tree(np.array(parents, np.int32), leaves)


def _parts(graph: Matrix, rows: Ints, parts: Ints, undivided: int = 3) -> list[tuple[Ints, "Matrix | None"]]:
    """Each part's rows, and its own graph if it is large enough to divide.

    By default nearly all are, as the owner of even a small top-level cluster may want to split it.
    """
    chosen = (np.flatnonzero(parts == part) for part in np.unique(parts[parts >= 0]))
    return [(rows[places], graph[places][:, places] if len(places) > undivided else None) for places in chosen]


def _last_division(paths: Ints, level: int) -> Ints:
    """The children of the earlier cluster that these vertices mostly were. Another that has joined it stays whole."""
    parts = paths[:, 0]
    for depth in range(1, paths.shape[1]):
        is_within = parts == np.bincount(parts + 1).argmax() - 1
        if is_within.mean() <= (0.5 if depth <= level else NEARLY):
            break
        parts = np.where(is_within, paths[:, depth], parts)
    return parts


def _divided(graph: Matrix, last: Ints | None) -> Ints:
    found = _tidied(graph, communities(graph, 1))
    if not found.any():
        found = _tidied(graph, communities(graph, 2))
    if last is None or last.max() < 0:
        return found
    kept = _tidied(graph, last)
    return kept if kept.any() and modularity(graph, kept) >= NEARLY * modularity(graph, found) else found


def _tidied(graph: Matrix, parts: Ints) -> Ints:
    least = int(np.clip(len(parts) // 10, 2, 8))
    parts = absorbed(graph, parts, least, MOST_CHILDREN)
    parts[(np.bincount(parts)[parts] < least) | (parts >= MOST_CHILDREN)] = 0
    return parts


def voted(paths: Ints, leaves: Ints, weights: Floats) -> Ints:
    """For each row of neighbours' leaves, follow their heaviest branch from the top down; ties go to the first."""
    rows = np.arange(len(leaves))
    winners = np.zeros(len(leaves), np.intp)
    for level in paths.T:
        nodes = level[leaves]
        agreeing = nodes[:, :, None] == nodes[:, None, :]
        winners = np.einsum("rab,rb->ra", agreeing, weights).argmax(axis=1)
        weights = weights * agreeing[rows, winners]
    return leaves[rows, winners]
