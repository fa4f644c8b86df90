"""The top level of the tree, with no count given.

Modularity alone splits a few broad subjects too finely and merges many small ones, because its resolution depends on
the size of the whole graph. So Leiden only finds pieces that are finer than any subject. Pieces are then merged while
they are similar. That depends mostly on their vectors, and so not on how many other subjects there are. Last, each
document goes to the nearest centre.

For stability, both steps are biased toward the previous run, by margins that clear evidence outweighs.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from analogon.arrays import Floats, Ints, Mask
from analogon.clustering.partitions import (
    find_communities,
    merge_small_clusters,
    one_hot,
    renumber_by_size,
    weights_between,
)
from analogon.vectors.space import symmetric_graph
from analogon.vectors.sparse import Matrix, Sparse, owners_of, unit_rows

MOST_CLUSTERS = 36
MOST_PIECES = 150
PIECE_RESOLUTION = 2
MIN_AFFINITY = 0.21
"""The least affinity at which two pieces are one subject."""
KMEANS_ROUNDS = 10
PIECE_STABILITY = 1.8
"""The factor that raises two pieces' affinity if the previous run had them together, and lowers it if apart."""
DOCUMENT_STABILITY = 0.1
"""A document leaves its previous cluster only for a centre whose cosine is higher by this much."""
MIN_SUCCESSOR_SHARE = 0.2
"""A splinter with a smaller share of a previous cluster gets no bias, or it would grow into half of that cluster."""
NEIGHBOURS = 15
_EDGES_AT_ONCE = 1 << 12

Table = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class PreviousTopLevel:
    """The previous run's top level, over this run's vertices."""

    clusters: Ints
    known: Mask
    """The vertices that it was fitted on. The others were only assigned to its clusters afterwards."""

    def take(self, vertices: Ints) -> "PreviousTopLevel":
        return PreviousTopLevel(renumber_by_size(self.clusters[vertices]), self.known[vertices])

    def contingency(self, clusters: Ints) -> Table:
        """The number of known vertices in each of these clusters (rows) and each previous one (columns)."""
        return (one_hot(clusters)[self.known].T @ one_hot(self.clusters)[self.known]).toarray().astype(np.float64)

    def successors(self, clusters: Ints, least_share: float) -> Mask:
        """Vertices by clusters: whether the cluster continues the vertex's previous one.

        It does if it comes mainly from that one, and has the largest share of it or over `least_share`.
        """
        shares = self.contingency(clusters)
        is_enough = (shares > least_share * shares.sum(axis=0)) | (shares == shares.max(axis=0))
        continues = (shares == shares.max(axis=1, keepdims=True)) & (shares > 0) & is_enough
        return np.asarray(continues.T[self.clusters] & self.known[:, None], np.bool_)

    def pair_balances(self, clusters: Ints) -> Table:
        """For each two clusters, their pairs of vertices that were together before, minus those that were apart.

        A cluster's new vertices beyond the average share count as a previous cluster of their own, like a new subject.
        """
        shares, sizes = self.contingency(clusters), np.bincount(clusters)
        novel = (sizes - shares.sum(axis=1) / max(self.known.mean(), 1e-9)).clip(0)
        shares = np.column_stack([shares, novel])
        return np.asarray(2 * shares @ shares.T - np.outer(shares.sum(axis=1), shares.sum(axis=1)), np.float64)


def top_level(graph: Matrix, dense: Floats, grain: float = 1, previous: PreviousTopLevel | None = None) -> Ints:
    """Each vertex's cluster, numbered from the largest; -1 for a vertex with no edge."""
    top = np.full(len(dense), -1, np.int32)
    linked = np.flatnonzero(np.diff(graph.indptr)).astype(np.int32)
    if len(linked):
        graph, dense = (graph, dense) if len(linked) == len(top) else (graph[linked][:, linked], dense[linked])
        top[linked] = _find_subjects(_reweight_edges(graph, dense), dense, grain, previous and previous.take(linked))
    return top


def top_level_of_vectors(dense: Floats) -> Ints:
    """Cluster up to a few thousand dense vectors, such as a search's hits, after removing what they share."""
    if len(dense) < 2:
        return np.full(len(dense), -1, np.int32)
    is_known = dense.any(axis=1, keepdims=True)
    # A little of the mean stays, so that two hits that are alike do not become opposites.
    dense = unit_rows(dense - 0.9 * dense.mean(axis=0) * is_known)
    cosines = dense @ dense.T
    np.fill_diagonal(cosines, 0)
    count = min(NEIGHBOURS, len(dense) // 2)
    nearest = np.argpartition(-cosines, count, axis=1)[:, :count].astype(np.int32)
    weights = np.take_along_axis(cosines, nearest, axis=1)
    return top_level(symmetric_graph(np.where(weights > 0, nearest, -1), weights), dense)


def _find_subjects(graph: Matrix, dense: Floats, grain: float, previous: PreviousTopLevel | None) -> Ints:
    pieces = find_communities(graph, PIECE_RESOLUTION * max(grain, 1))
    if previous:
        pieces = renumber_by_size(pieces * (previous.clusters.max() + 1) + previous.clusters)
    least = max(len(dense) // 400, 3 if len(dense) >= 12 else 2)
    pieces = _reassign_to_centres(dense, merge_small_clusters(graph, pieces, least, MOST_PIECES), 2, previous, 0)
    clusters = _agglomerate(graph, dense, pieces, MIN_AFFINITY * grain, previous)
    if previous:
        clusters = _dissolve_splinters(dense, clusters, previous)
    return _reassign_to_centres(dense, clusters, KMEANS_ROUNDS, previous, MIN_SUCCESSOR_SHARE)


def _dissolve_splinters(dense: Floats, clusters: Ints, previous: PreviousTopLevel) -> Ints:
    """Dissolve the clusters that neither continue a previous one nor are a new subject, or they would pile up."""
    is_old = np.bincount(clusters, previous.known) > np.bincount(clusters) * previous.known.mean() / 2
    kept = np.flatnonzero(previous.successors(clusters, MIN_SUCCESSOR_SHARE).any(axis=0) | ~is_old).astype(np.int32)
    if not len(kept):
        return clusters
    nearest = kept[(dense @ unit_rows(one_hot(clusters).T @ dense)[kept].T).argmax(axis=1)]
    return renumber_by_size(np.where(np.isin(clusters, kept), clusters, nearest))


def _reweight_edges(graph: Matrix, dense: Floats) -> Matrix:
    """Weaken the edges between dissimilar vectors, and normalise by degree so that no tight knot dominates."""
    sources, targets = owners_of(graph.indptr), graph.indices
    weights = np.sqrt(graph.data)
    for first in range(0, len(weights), _EDGES_AT_ONCE):
        some = slice(first, first + _EDGES_AT_ONCE)
        weights[some] *= np.einsum("ij,ij->i", dense[sources[some]], dense[targets[some]]).clip(0.01)
    scales = np.bincount(sources, weights).astype(np.float32) ** -0.5
    return Sparse(graph.indptr, targets, weights * (scales[sources] * scales[targets]), len(dense)).matrix


def _agglomerate(
    graph: Matrix, dense: Floats, pieces: Ints, min_affinity: float, previous: PreviousTopLevel | None
) -> Ints:
    """Repeatedly merge the pair with the highest affinity, while that is high enough or there are too many."""
    sums = (one_hot(pieces).T @ dense).astype(np.float64)
    links, products = weights_between(graph, pieces).toarray().astype(np.float64), np.einsum("id,jd->ij", sums, sums)
    sizes = np.bincount(pieces).astype(np.float64)
    pair_balances = previous.pair_balances(pieces) if previous else np.zeros_like(links)
    merged_into = np.arange(len(sizes), dtype=np.int32)
    while len(sizes) > 1:
        affinities = _affinities(links, products, pair_balances, sizes)
        kept, gone = sorted(divmod(int(affinities.argmax()), len(sizes)))
        if affinities[kept, gone] < min_affinity and len(sizes) <= MOST_CLUSTERS:
            break
        links, products, pair_balances = (
            _merge_rows(_merge_rows(table, kept, gone).T, kept, gone) for table in (links, products, pair_balances)
        )
        sizes = _merge_rows(sizes, kept, gone)
        merged_into = np.where(merged_into == gone, kept, merged_into - (merged_into > gone))
    return renumber_by_size(merged_into[pieces])


def _affinities(links: Table, products: Table, pair_balances: Table, sizes: Table) -> Table:
    """The mean cosine between two clusters' documents, times the root of how far their links exceed chance."""
    pairs, volumes = np.outer(sizes, sizes), links.sum(axis=1)
    excess = links * volumes.sum() / np.outer(volumes, volumes)
    affinities: Table = (products / pairs).clip(0) * np.sqrt(excess) * PIECE_STABILITY ** (pair_balances / pairs)
    # Among clusters that have nothing in common, the smallest merge first.
    affinities += 1e-9 / pairs
    np.fill_diagonal(affinities, -1)
    return affinities


def _merge_rows(table: Table, kept: int, gone: int) -> Table:
    merged = np.delete(table, gone, axis=0)
    merged[kept] += table[gone]
    return merged


def _reassign_to_centres(
    dense: Floats, clusters: Ints, rounds: int, previous: PreviousTopLevel | None, least_share: float
) -> Ints:
    """Spherical k-means from this assignment. A vector that is no nearer to another centre stays."""
    vertices = np.arange(len(clusters))
    for _ in range(rounds):
        scores = dense @ unit_rows(one_hot(clusters).T @ dense).T
        if previous:
            scores += DOCUMENT_STABILITY * previous.successors(clusters, least_share)
        scores[vertices, clusters] += 1e-4
        best = scores.argmax(axis=1).astype(np.int32)
        if (best == clusters).all():
            break
        clusters = np.unique(best, return_inverse=True)[1].astype(np.int32)
    return renumber_by_size(clusters)
