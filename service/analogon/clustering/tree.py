"""The tree of clusters: each is divided until a person can read through its parts."""

from collections import deque
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from analogon.arrays import Floats, Ints
from analogon.clustering.leiden import absorbed, communities
from analogon.vectors.sparse import Matrix

UNSORTED = 0
"""The node, in every tree, of documents that have too little in common with any other."""
READABLE = 50
MOST_CHILDREN = 12
MOST_LEVELS = 6


@dataclass(frozen=True, slots=True)
class Tree:
    """Clusters are nodes, numbered from zero. Here and in all that uses a tree, -1 stands for no node."""

    parents: Ints
    leaves: Ints
    """The deepest node of each document."""

    @property
    def paths(self) -> Ints:
        return paths_of(self.parents)

    def members(self) -> Matrix:
        """Nodes by documents."""
        nodes = self.paths[self.leaves]
        rows, levels = np.nonzero(nodes >= 0)
        entries = np.ones(len(rows), np.float32), (nodes[rows, levels], rows.astype(np.int32))
        return csr_array(entries, (len(self.parents), len(self.leaves)))


def paths_of(parents: Ints) -> Ints:
    """A row for each node: its ancestors from the top, itself, then -1s. An extra last row serves node -1."""
    above = np.append(parents, np.int32(-1))
    steps = [np.append(np.arange(len(parents), dtype=np.int32), np.int32(-1))]
    while (step := above[steps[-1]]).max() >= 0:
        steps.append(step)
    upward = np.stack(steps, axis=1)
    places = (upward >= 0).sum(axis=1, keepdims=True) - 1 - np.arange(len(steps))
    return np.where(places >= 0, np.take_along_axis(upward, places, axis=1), -1)


def grow_tree(graph: Matrix, top: Ints) -> Tree:
    """Divide the parts of `top`. Vertices that it gives -1 are unsorted."""
    parents = [-1]
    leaves = np.full(len(top), UNSORTED, np.int32)
    waiting = deque((-1, 1, rows, part) for rows, part in _parts(graph, np.arange(len(top), dtype=np.int32), top))
    while waiting:
        parent, level, rows, inner = waiting.popleft()
        leaves[rows] = node = len(parents)
        parents.append(parent)
        # Even a small top-level cluster is divided, so that its owner can split it.
        if level == 1 or (len(rows) > READABLE and level < MOST_LEVELS):
            children = _divided(inner)
            if children.any():
                waiting.extend((node, level + 1, *part) for part in _parts(inner, rows, children))
    return Tree(np.array(parents, np.int32), leaves)


def _parts(graph: Matrix, rows: Ints, parts: Ints) -> list[tuple[Ints, Matrix]]:
    chosen = (np.flatnonzero(parts == part) for part in np.unique(parts[parts >= 0]))
    return [(rows[places], graph[places][:, places]) for places in chosen]


def _divided(graph: Matrix) -> Ints:
    size = graph.shape[0]
    least = int(np.clip(size // 10, 2, 8))
    parts = absorbed(graph, communities(graph, 1.0), least, MOST_CHILDREN)
    parts[(np.bincount(parts)[parts] < least) | (parts >= MOST_CHILDREN)] = 0
    return parts


def voted(paths: Ints, leaves: Ints, weights: Floats) -> Ints:
    """For each row of neighbours' leaves, follow their heaviest branch from the top down; ties go to the first."""
    rows = np.arange(len(leaves))
    winners = np.zeros(len(leaves), np.intp)
    for level in paths.T:
        nodes = level[leaves]
        agreeing = nodes[:, :, None] == nodes[:, None, :]
        winners = (agreeing * weights[:, None, :]).sum(axis=2).argmax(axis=1)
        weights = weights * agreeing[rows, winners]
    return leaves[rows, winners]
