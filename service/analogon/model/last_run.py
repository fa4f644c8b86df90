"""What a new run takes from the one before it: a place to start, cluster ids, and something to be compared with."""

from dataclasses import dataclass

import numpy as np

from analogon.arrays import Ints, Keys, Longs, Mask
from analogon.clustering.identity import Change, changes_between, forebears
from analogon.clustering.top_level import Start
from analogon.clustering.tree import UNSORTED, Tree
from analogon.model.model import Model
from analogon.model.view import View


@dataclass(frozen=True, slots=True)
class LastRun:
    """The last model's tree, without edits, over the new run's documents."""

    view: View
    tree: Tree
    familiar: Mask
    """The documents that it had or that fit it. Those on a new subject were only put in the least bad place."""
    known: Mask
    """Those of them that it was built from."""

    @classmethod
    def of(cls, view: View, keys: Keys) -> "LastRun":
        rows = view.rows.find(keys)
        leaves = np.append(view.rows.leaves, np.int32(-1))[rows]
        familiar = (leaves > UNSORTED) & ~np.append(view.rows.unfamiliar, True)[rows]
        return cls(view, Tree(view.model.tree.parents, leaves), familiar, familiar & np.isin(keys, view.model.keys))

    @property
    def paths(self) -> Ints:
        return self.tree.paths[self.tree.leaves]

    def start(self) -> Start:
        return Start(self.paths[:, 0], self.known)

    def inherited_ids(self, tree: Tree) -> Longs:
        """For each node of a tree over the same documents; -1 for one that continues no cluster."""
        ids = self.view.model.ids
        if not len(ids):
            return np.full(len(tree.parents), -1, np.int64)
        named = set(np.flatnonzero(np.isin(ids, list(self.view.outline.labels))).tolist())
        return np.append(ids, -1)[forebears(self.tree, tree, (self.known, self.familiar), named)]


def top_ids(tree: Tree, ids: Longs) -> Longs:
    """Of each document's top-level cluster; -1 if it has none or is unsorted."""
    nodes = tree.paths[tree.leaves, 0]
    return np.where(nodes > UNSORTED, np.append(ids, -1)[nodes], -1)


def changes_since(model: Model, keys: Keys, tops: Longs) -> list[Change]:
    """From the model to these top-level ids of these documents. A first run has changed nothing."""
    if not len(model.keys):
        return []
    earlier = top_ids(model.tree, model.ids)
    ids, sizes = np.unique(earlier[earlier >= 0], return_counts=True)
    places = np.searchsorted(model.keys, keys).clip(max=len(model.keys) - 1)
    before = np.where(model.keys[places] == keys, earlier[places], -1)
    return changes_between(before, tops, dict(zip(ids.tolist(), sizes.tolist(), strict=True)))
