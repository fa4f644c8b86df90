"""The top level of the tree, with no count given."""

import numpy as np

from analogon.arrays import Floats, Ints
from analogon.clustering.leiden import absorbed, communities
from analogon.vectors.sparse import Matrix, edges

MOST_CLUSTERS = 36
NEIGHBOURS = 15


def top_level(graph: Matrix, grain: float) -> Ints:
    return absorbed(graph, communities(graph, grain), 2, MOST_CLUSTERS)


def top_level_of_vectors(dense: Floats) -> Ints:
    """For up to a few thousand unit vectors; -1 for one that is like no other."""
    similarities = dense @ dense.T
    np.fill_diagonal(similarities, 0)
    count = min(NEIGHBOURS, len(dense))
    nearest = (
        np.argpartition(-similarities, count - 1, axis=1)[:, :count].astype(np.int32)
        if count
        else np.empty((0, 0), np.int32)
    )
    weights = np.take_along_axis(similarities, nearest, axis=1)
    directed = edges(np.where(weights > 0, nearest, -1), weights, len(dense))
    graph = (directed + directed.T).tocsr()
    return np.where(np.diff(graph.indptr) > 0, top_level(graph, 1), -1)
