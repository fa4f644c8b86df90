"""Partitions of a weighted graph: finding them by Leiden, scoring them by modularity, and merging small clusters.

Traag, Waltman, van Eck, "From Louvain to Leiden", 2019. A partition is one cluster number per vertex, from zero.
"""

import numpy as np
from graspologic_native import leiden_csr

from analogon.arrays import Ints
from analogon.vectors.sparse import Matrix, Sparse

_MOST_SWEEPS = 50
"""The library would otherwise move vertices for as long as rounding makes that look like a gain."""
_MOST_COMPARED = 1500
"""Clusters are compared in pairs, so the smallest ones beyond this many are treated as one."""


def find_communities(graph: Matrix, resolution: float) -> Ints:
    size = graph.shape[0]
    if not graph.nnz:
        return np.arange(size, dtype=np.int32)
    arrays = graph.indptr.astype(np.int64), graph.indices.astype(np.int32), graph.data.astype(np.float64)
    _, found = leiden_csr(*arrays, size, resolution=resolution, seed=0, max_local_moving_iterations=_MOST_SWEEPS)
    clusters = np.empty(size, np.int32)
    clusters[np.fromiter(found, np.int32, size)] = np.fromiter(found.values(), np.int32, size)
    return renumber_by_size(clusters)


def renumber_by_size(clusters: Ints) -> Ints:
    """Renumber the clusters from the largest. Of equal ones, that with the earliest vertex is first."""
    _, firsts, inverse, sizes = np.unique(clusters, return_index=True, return_inverse=True, return_counts=True)
    return np.argsort(np.lexsort((firsts, -sizes))).astype(np.int32)[inverse]


def one_hot(clusters: Ints) -> Matrix:
    """The one-hot matrix of rows by clusters or classes."""
    bounds = np.arange(len(clusters) + 1, dtype=np.int32)
    return Sparse(bounds, clusters, np.ones(len(clusters), np.float32), int(clusters.max(initial=-1)) + 1).matrix


def weights_between(graph: Matrix, clusters: Ints) -> Matrix:
    """The total weight of the edges between each two clusters."""
    members = one_hot(clusters)
    return (members.T.tocsr() @ graph @ members).tocsr()


def modularity(graph: Matrix, clusters: Ints) -> float:
    weights = weights_between(graph, clusters)
    total = max(float(weights.sum()), 1e-9)
    return float(weights.diagonal().sum() / total - ((weights.sum(axis=1) / total) ** 2).sum())


def merge_small_clusters(graph: Matrix, clusters: Ints, least: int, most: int) -> Ints:
    """Merge clusters, smallest first, until at most `most` remain and none is smaller than `least`.

    Each joins the cluster that it is most strongly linked to. One with no links to others is left as it is.
    """
    clusters = renumber_by_size(clusters).clip(max=_MOST_COMPARED)
    sizes = np.bincount(clusters).astype(np.float64)
    if len(sizes) <= most and sizes.min(initial=least) >= least:
        return clusters
    weights = weights_between(graph, clusters).toarray()
    volumes = weights.sum(axis=1)
    np.fill_diagonal(weights, 0)
    merged_into = np.arange(len(sizes), dtype=np.int32)
    sizes[~weights.any(axis=1)] = np.inf
    while np.isfinite(sizes.min()) and (sizes.min() < least or np.isfinite(sizes).sum() > most):
        cluster = int(sizes.argmin())
        if weights[cluster].any():
            target = int((weights[cluster] / np.sqrt(np.maximum(volumes, 1e-9))).argmax())
            merged_into[merged_into == cluster] = target
            sizes[target] += sizes[cluster]
            volumes[target] += volumes[cluster]
            weights[target] += weights[cluster]
            weights[:, target] += weights[:, cluster]
            weights[:, cluster] = weights[target, target] = 0
        sizes[cluster] = np.inf
    return renumber_by_size(merged_into[clusters])
