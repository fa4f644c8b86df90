"""The top level of the tree, with no count given.

Modularity alone cuts a few broad subjects too finely and lumps many small ones, because its yardstick is the size of
the whole graph. So Leiden only finds pieces, finer than any subject. Pieces are joined while they are alike, which is
judged mostly by their vectors and so does not depend on how many other subjects there are. Last, each document goes to
the nearest centre.

A run that follows another leans toward it at both steps, by margins that clear evidence outweighs.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from analogon.arrays import Floats, Ints, Mask
from analogon.clustering.leiden import absorbed, between, by_size, communities, indicator
from analogon.vectors.sparse import Matrix, Sparse, edges, owners_of, unit_rows

MOST_CLUSTERS = 36
MOST_PIECES = 150
PIECE_RESOLUTION = 2
ALIKE = 0.21
"""The least affinity at which two pieces are one subject."""
SETTLING_ROUNDS = 10
PIECE_LOYALTY = 1.8
"""The factor by which having been together raises two pieces' affinity, and having been apart lowers it."""
DOCUMENT_LOYALTY = 0.1
"""By how much of a cosine another centre must be nearer than a document's last one."""
HEIRS_SHARE = 0.2
"""A splinter with less of a cluster than this gets no loyalty, or it would grow into half of that cluster."""
NEIGHBOURS = 15
_EDGES_AT_ONCE = 1 << 12

Table = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Start:
    """The last run's top level, over this run's vertices."""

    parts: Ints
    known: Mask
    """The vertices that it clustered. The others were only placed in it."""

    def take(self, vertices: Ints) -> "Start":
        return Start(by_size(self.parts[vertices]), self.known[vertices])

    def shares(self, parts: Ints) -> Table:
        """For each of these parts, how many of its vertices the last run had in each of its own."""
        return (indicator(parts)[self.known].T @ indicator(self.parts)[self.known]).toarray().astype(np.float64)

    def heirs(self, parts: Ints, least_share: float) -> Mask:
        """Vertices by parts: whether the part is mostly of the vertex's last one, and has enough or most of that."""
        shares = self.shares(parts)
        is_enough = (shares > least_share * shares.sum(axis=0)) | (shares == shares.max(axis=0))
        continues = (shares == shares.max(axis=1, keepdims=True)) & (shares > 0) & is_enough
        return np.asarray(continues.T[self.parts] & self.known[:, None], np.bool_)

    def leanings(self, parts: Ints) -> Table:
        """For each two of these parts, their pairs of vertices that were together less those that were apart.

        New vertices beyond a part's share of them count as a part of their own, which a new subject would be.
        """
        shares, sizes = self.shares(parts), np.bincount(parts)
        novel = (sizes - shares.sum(axis=1) / max(self.known.mean(), 1e-9)).clip(0)
        shares = np.column_stack([shares, novel])
        return np.asarray(2 * shares @ shares.T - np.outer(shares.sum(axis=1), shares.sum(axis=1)), np.float64)


def top_level(graph: Matrix, dense: Floats, grain: float = 1, start: Start | None = None) -> Ints:
    """A part for each vertex, the largest numbered first; -1 for a vertex with no edge."""
    top = np.full(len(dense), -1, np.int32)
    linked = np.flatnonzero(np.diff(graph.indptr)).astype(np.int32)
    if len(linked):
        graph, dense = (graph, dense) if len(linked) == len(top) else (graph[linked][:, linked], dense[linked])
        top[linked] = _subjects(_sharpened(graph, dense), dense, grain, start.take(linked) if start else None)
    return top


def top_level_of_vectors(dense: Floats) -> Ints:
    """For up to a few thousand of a Space's vectors, such as a search's hits. Only their differences count."""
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
    directed = edges(np.where(weights > 0, nearest, -1), weights, len(dense))
    return top_level((directed + directed.T).tocsr(), dense)


def _subjects(graph: Matrix, dense: Floats, grain: float, start: Start | None) -> Ints:
    pieces = communities(graph, PIECE_RESOLUTION * max(grain, 1))
    if start:
        pieces = by_size(pieces * (start.parts.max() + 1) + start.parts)
    least = max(len(dense) // 400, 3 if len(dense) >= 12 else 2)
    pieces = _settled(dense, absorbed(graph, pieces, least, MOST_PIECES), 2, start, 0)
    parts = _joined(graph, dense, pieces, ALIKE * grain, start)
    if start:
        parts = _without_splinters(dense, parts, start)
    return _settled(dense, parts, SETTLING_ROUNDS, start, HEIRS_SHARE)


def _without_splinters(dense: Floats, parts: Ints, start: Start) -> Ints:
    """Dissolve the parts that continue no cluster and are no new subject either: each run would leave a few more."""
    is_old = np.bincount(parts, start.known) > np.bincount(parts) * start.known.mean() / 2
    kept = np.flatnonzero(start.heirs(parts, HEIRS_SHARE).any(axis=0) | ~is_old).astype(np.int32)
    if not len(kept):
        return parts
    nearest = kept[(dense @ unit_rows(indicator(parts).T @ dense)[kept].T).argmax(axis=1)]
    return by_size(np.where(np.isin(parts, kept), parts, nearest))


def _sharpened(graph: Matrix, dense: Floats) -> Matrix:
    """Weaken the links between unlike vectors, and even out the vertices' weights so that no tight knot dominates."""
    sources, targets = owners_of(graph.indptr), graph.indices
    weights = np.sqrt(graph.data)
    for first in range(0, len(weights), _EDGES_AT_ONCE):
        some = slice(first, first + _EDGES_AT_ONCE)
        weights[some] *= np.einsum("ij,ij->i", dense[sources[some]], dense[targets[some]]).clip(0.01)
    scales = np.bincount(sources, weights).astype(np.float32) ** -0.5
    return Sparse(graph.indptr, targets, weights * (scales[sources] * scales[targets]), len(dense)).matrix


def _joined(graph: Matrix, dense: Floats, pieces: Ints, alike: float, start: Start | None) -> Ints:
    """Join the two most alike again and again, while they are alike enough or there are too many."""
    sums = (indicator(pieces).T @ dense).astype(np.float64)
    ties, products = between(graph, pieces).toarray().astype(np.float64), np.einsum("id,jd->ij", sums, sums)
    sizes = np.bincount(pieces).astype(np.float64)
    leanings = start.leanings(pieces) if start else np.zeros_like(ties)
    homes = np.arange(len(sizes), dtype=np.int32)
    while len(sizes) > 1:
        affinities = _affinities(ties, products, leanings, sizes)
        kept, gone = sorted(divmod(int(affinities.argmax()), len(sizes)))
        if affinities[kept, gone] < alike and len(sizes) <= MOST_CLUSTERS:
            break
        ties, products, leanings = (
            _folded(_folded(table, kept, gone).T, kept, gone) for table in (ties, products, leanings)
        )
        sizes = _folded(sizes, kept, gone)
        homes = np.where(homes == gone, kept, homes - (homes > gone))
    return by_size(homes[pieces])


def _affinities(ties: Table, products: Table, leanings: Table, sizes: Table) -> Table:
    """The mean cosine between two parts' documents, times the root of how far their links exceed chance."""
    pairs, volumes = np.outer(sizes, sizes), ties.sum(axis=1)
    excess = ties * volumes.sum() / np.outer(volumes, volumes)
    affinities: Table = (products / pairs).clip(0) * np.sqrt(excess) * PIECE_LOYALTY ** (leanings / pairs)
    # Among parts that have nothing in common, the smallest go first.
    affinities += 1e-9 / pairs
    np.fill_diagonal(affinities, -1)
    return affinities


def _folded(table: Table, kept: int, gone: int) -> Table:
    folded = np.delete(table, gone, axis=0)
    folded[kept] += table[gone]
    return folded


def _settled(dense: Floats, parts: Ints, rounds: int, start: Start | None, least_share: float) -> Ints:
    """Spherical k-means from these parts. A vector that is no nearer to another centre stays."""
    vertices = np.arange(len(parts))
    for _ in range(rounds):
        scores = dense @ unit_rows(indicator(parts).T @ dense).T
        if start:
            scores += DOCUMENT_LOYALTY * start.heirs(parts, least_share)
        scores[vertices, parts] += 1e-4
        best = scores.argmax(axis=1).astype(np.int32)
        if (best == parts).all():
            break
        parts = np.unique(best, return_inverse=True)[1].astype(np.int32)
    return by_size(parts)
