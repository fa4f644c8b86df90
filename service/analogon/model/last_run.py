"""What a new run takes from the one before it: a place to start, cluster ids, and something to be compared with."""

from dataclasses import dataclass

import numpy as np

from analogon.arrays import Ints, Keys, Longs, Mask
from analogon.clustering.identity import Change, changes_between, forebears
from analogon.clustering.top_level import Start
from analogon.clustering.tree import UNSORTED, Tree
from analogon.model.model import Model
from analogon.model.view import View

BINDING_SHARE = 0.9
FEW_CHANGES = 50
LEAST_NEW_SUBJECT = 10
OLD_SHARE = 0.25
"""A new subject has under this part of the old documents that chance would give it."""


@dataclass(frozen=True, slots=True)
class LastRun:
    """The last model's tree, without edits, over the new run's documents."""

    view: View
    tree: Tree
    familiar: Mask
    """The documents that it had or that fit it. Those on a new subject were only put in the least bad place."""
    is_old: Mask
    """The documents whose keys it had."""

    @classmethod
    def of(cls, view: View, keys: Keys) -> "LastRun":
        rows = view.rows.find(keys)
        leaves = np.append(view.rows.leaves, np.int32(-1))[rows]
        familiar = (leaves > UNSORTED) & ~np.append(view.rows.unfamiliar, True)[rows]
        return cls(view, Tree(view.model.tree.parents, leaves), familiar, np.isin(keys, view.model.keys))

    @property
    def known(self) -> Mask:
        return self.familiar & self.is_old

    @property
    def paths(self) -> Ints:
        return self.tree.paths[self.tree.leaves]

    @property
    def unchanged(self) -> float:
        """As `Model.unchanged`, now."""
        earlier = self.view.model
        distinct = int(earlier.space.is_original.sum())
        return earlier.unchanged * int(self.is_old.sum()) / max(len(self.known), distinct, 1)

    @property
    def is_binding(self) -> bool:
        """Without an end to it, a top level chosen for a few documents would hold for ever as they grow many."""
        is_few = (1 - self.unchanged) * len(self.is_old) < FEW_CHANGES
        return self.unchanged >= (0.5 if is_few else BINDING_SHARE)

    def start(self) -> Start | None:
        return Start(self.paths[:, 0], self.known) if self.is_binding else None

    def new_subjects(self, tree: Tree, ids: Longs) -> list[int]:
        """The highest nodes below the top that have no id yet and are made of new documents far beyond chance."""
        members = tree.members()
        sizes, old = np.diff(members.indptr), members @ self.is_old.astype(np.float32)
        is_new = (
            (ids < 0) & (sizes >= LEAST_NEW_SUBJECT) & (old * len(self.is_old) < OLD_SHARE * sizes * self.is_old.sum())
        )
        return [
            node
            for node in np.flatnonzero(is_new).tolist()
            if tree.parents[node] >= 0 and not is_new[tree.parents[node]]
        ]

    def inherited_ids(self, tree: Tree) -> Longs:
        """For each node of a tree over the same documents; -1 for one that continues no cluster."""
        ids = self.view.model.ids
        if not len(ids):
            return np.full(len(tree.parents), -1, np.int64)
        edited = [cluster for edit in self.view.edits.entries for cluster in (edit.cluster, edit.into) if cluster]
        named = set(np.flatnonzero(np.isin(ids, edited)).tolist())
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
