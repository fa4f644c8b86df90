"""Which clusters of a new run are the last run's, and what became of the others."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from typing import Literal

import numpy as np

from analogon.arrays import Ints, Longs, Mask
from analogon.clustering.tree import UNSORTED, Tree

SAME_SUBJECT = 0.3
"""The least Jaccard overlap at which a cluster is still itself. Half of it will do for one that a user has edited."""
SAME_PLACE = 0.45
"""From this overlap a top-level cluster stays one, even if some sub-cluster is a closer match."""
NOTABLE_GROWTH = 0.1

ChangeKind = Literal["new", "grown", "shrunk", "split", "merged", "gone"]


@dataclass(frozen=True, slots=True)
class Change:
    """What a run did to a top-level cluster, or a new subject within one. A split or merged one went `into` others."""

    kind: ChangeKind
    cluster: int
    size_before: int
    size: int
    into: tuple[int, ...] = ()


def forebears(before: Tree, after: Tree, evidence: Sequence[Mask], favoured: Set[int]) -> Ints:
    """For each node of `after`, the node of `before` that it continues, or -1. Both trees are over the same rows.

    Each mask of `evidence` in turn matches the nodes that are left by its rows. The `favoured` earlier nodes go first.
    """
    found = np.full(len(after.parents), -1, np.int32)
    found[UNSORTED] = UNSORTED
    used = {UNSORTED}
    for rows in evidence:
        for earlier, node in _matches(before.take(rows), after.take(rows), favoured):
            if found[node] < 0 and earlier not in used:
                found[node] = earlier
                used.add(earlier)
    return found


def _matches(before: Tree, after: Tree, favoured: Set[int]) -> Iterator[tuple[int, int]]:
    """Pairs of nodes that may be the same cluster, best first."""
    old, new = before.members(), after.members()
    shared = (old @ new.T).tocoo()
    olds, news = shared.row, shared.col
    overlaps = shared.data / (old.sum(axis=1)[olds] + new.sum(axis=1)[news] - shared.data)
    on_top = (before.parents[olds] < 0) & (after.parents[news] < 0) & (overlaps >= SAME_PLACE)
    is_favoured = np.isin(olds, list(favoured))
    order = np.lexsort((news, olds, -overlaps, ~is_favoured, ~on_top))
    order = order[(overlaps >= np.where(is_favoured, SAME_SUBJECT / 2, SAME_SUBJECT))[order]]
    return zip(olds[order].tolist(), news[order].tolist(), strict=True)


def changes_between(before: Longs, after: Longs, sizes_before: dict[int, int]) -> list[Change]:
    """`before` and `after` give each document's top-level id, or -1. `sizes_before` counts those since deleted too."""
    ids, counts = np.unique(after[after >= 0], return_counts=True)
    sizes = dict(zip(ids.tolist(), counts.tolist(), strict=True))
    changes = [Change("new", cluster, 0, size) for cluster, size in sizes.items() if cluster not in sizes_before]
    for cluster, earlier in sizes_before.items():
        heirs = _heirs(after[(before == cluster) & (after >= 0)], sizes, cluster, sizes_before.keys())
        size = sizes.get(cluster, 0)
        if len(heirs) > 1:
            changes.append(Change("split", cluster, earlier, size, heirs))
        elif not size:
            changes.append(Change("merged" if heirs else "gone", cluster, earlier, 0, heirs))
        elif abs(size - earlier) >= NOTABLE_GROWTH * earlier:
            changes.append(Change("grown" if size > earlier else "shrunk", cluster, earlier, size))
    return changes


def _heirs(went: Longs, sizes: dict[int, int], cluster: int, earlier: Set[int]) -> tuple[int, ...]:
    """The clusters that took a quarter of these documents, or are new and mostly made of them; largest share first."""
    ids, counts = np.unique(went, return_counts=True)
    shares = sorted(zip((-counts).tolist(), ids.tolist(), strict=True))
    return tuple(
        heir
        for share, heir in shares
        if heir == cluster or -share * 4 >= len(went) or (heir not in earlier and -share * 2 > sizes[heir])
    )
