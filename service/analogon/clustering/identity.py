"""Matching a new run's clusters to the previous run's, so that they keep their ids, and reporting what changed."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from typing import Literal

import numpy as np

from analogon.arrays import Ints, Longs, Mask
from analogon.clustering.tree import UNSORTED, Tree

MIN_OVERLAP = 0.3
"""The least Jaccard overlap of two clusters that match. Half of it is enough for a cluster that a user has edited."""
MIN_TOP_LEVEL_OVERLAP = 0.45
"""From this overlap, two top-level clusters match even if some sub-cluster is closer."""
NOTABLE_GROWTH = 0.1

ChangeKind = Literal["new", "grown", "shrunk", "split", "merged", "gone"]


@dataclass(frozen=True, slots=True)
class Change:
    """A change to a top-level cluster, or a new sub-cluster. `into` lists where a split or merged cluster went."""

    kind: ChangeKind
    cluster: int
    size_before: int
    size: int
    into: tuple[int, ...] = ()


def match_clusters(before: Tree, after: Tree, row_masks: Sequence[Mask], favoured: Set[int]) -> Ints:
    """For each node of `after`, the node of `before` that it continues, or -1. Both trees are over the same rows.

    Nodes are matched on the rows of the first mask, those left over on the next, and so on. `favoured` nodes go first.
    """
    found = np.full(len(after.parents), -1, np.int32)
    found[UNSORTED] = UNSORTED
    used = {UNSORTED}
    for rows in row_masks:
        for earlier, node in _rank_matches(before.take(rows), after.take(rows), favoured):
            if found[node] < 0 and earlier not in used:
                found[node] = earlier
                used.add(earlier)
    return found


def _rank_matches(before: Tree, after: Tree, favoured: Set[int]) -> Iterator[tuple[int, int]]:
    """Pairs of nodes that may be the same cluster, best first."""
    old, new = before.members(), after.members()
    shared = (old @ new.T).tocoo()
    olds, news = shared.row, shared.col
    overlaps = shared.data / (old.sum(axis=1)[olds] + new.sum(axis=1)[news] - shared.data)
    on_top = (before.parents[olds] < 0) & (after.parents[news] < 0) & (overlaps >= MIN_TOP_LEVEL_OVERLAP)
    is_favoured = np.isin(olds, list(favoured))
    order = np.lexsort((news, olds, -overlaps, ~is_favoured, ~on_top))
    order = order[(overlaps >= np.where(is_favoured, MIN_OVERLAP / 2, MIN_OVERLAP))[order]]
    return zip(olds[order].tolist(), news[order].tolist(), strict=True)


def changes_between(before: Longs, after: Longs, sizes_before: dict[int, int]) -> list[Change]:
    """`before` and `after` give each document's top-level id, or -1. `sizes_before` counts those since deleted too."""
    ids, counts = np.unique(after[after >= 0], return_counts=True)
    sizes = dict(zip(ids.tolist(), counts.tolist(), strict=True))
    changes = [Change("new", cluster, 0, size) for cluster, size in sizes.items() if cluster not in sizes_before]
    for cluster, earlier in sizes_before.items():
        successors = _find_successors(after[(before == cluster) & (after >= 0)], sizes, cluster, sizes_before.keys())
        size = sizes.get(cluster, 0)
        if len(successors) > 1:
            changes.append(Change("split", cluster, earlier, size, successors))
        elif not size:
            changes.append(Change("merged" if successors else "gone", cluster, earlier, 0, successors))
        elif abs(size - earlier) >= NOTABLE_GROWTH * earlier:
            changes.append(Change("grown" if size > earlier else "shrunk", cluster, earlier, size))
    return changes


def _find_successors(destinations: Longs, sizes: dict[int, int], cluster: int, earlier: Set[int]) -> tuple[int, ...]:
    """The clusters that took a quarter of these documents, or are new and mostly made of them; largest share first."""
    ids, counts = np.unique(destinations, return_counts=True)
    shares = sorted(zip((-counts).tolist(), ids.tolist(), strict=True))
    return tuple(
        successor
        for share, successor in shares
        if successor == cluster
        or -share * 4 >= len(destinations)
        or (successor not in earlier and -share * 2 > sizes[successor])
    )
