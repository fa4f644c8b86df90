"""The top level of the tree, with no count given."""

from analogon.arrays import Ints
from analogon.clustering.leiden import absorbed, communities
from analogon.vectors.sparse import Matrix

MOST_CLUSTERS = 36


def top_level(graph: Matrix, grain: float) -> Ints:
    return absorbed(graph, communities(graph, grain), 2, MOST_CLUSTERS)
