"""A collection as it is now: its model, the documents changed since, and its users' edits."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from analogon.arrays import Hashes, Ints, Keys, Longs, Mask
from analogon.clustering.labels import NAMELESS, Name
from analogon.clustering.tree import UNSORTED
from analogon.model.edits import Edits, Outline, no_cluster
from analogon.model.model import Model, empty_model
from analogon.model.profile import Profile
from analogon.model.rows import Rows
from analogon.terms.signatures import resemblance
from analogon.vectors.similarity import rank_similar
from analogon.vectors.space import gather_rows

UNSORTED_LABEL = "Unsorted"


@dataclass(frozen=True, slots=True)
class Cluster:
    id: int
    label: str
    size: int
    terms: tuple[str, ...]
    children: tuple["Cluster", ...]
    """Largest first; ties by id."""
    labels: dict[str, str]
    """A label for each of its languages, if a sentence model lets clusters cross languages."""


@dataclass(frozen=True, slots=True)
class Neighbour:
    key: int
    score: float
    copies: int
    """How many other documents are folded into it."""


@dataclass(frozen=True)
class View:
    """Immutable, so threads share it freely. Clusters that are empty or hidden are left out of every listing."""

    rows: Rows
    edits: Edits
    outline: Outline
    _clusters: dict[int, Cluster] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, model: Model | None) -> "View":
        return cls.over(Rows.of(model or empty_model()))

    @classmethod
    def over(cls, rows: Rows) -> "View":
        return cls(rows, Edits(), Outline(rows.model.tree.parents, rows.model.ids, Edits()))

    def with_changes(self, profiles: Sequence[Profile], deleted: Keys) -> "View":
        """Add or replace these documents and remove the deleted. Unchanged ones are skipped."""
        rows = self.rows.with_changes(profiles, deleted)
        return self if rows is self.rows else View(rows, self.edits, self.outline)

    def with_edits(self, edits: Edits) -> "View":
        """Apply these edits in place of any earlier ones."""
        if edits == self.edits:
            return self
        return View(self.rows, edits, Outline(self.model.tree.parents, self.model.ids, edits))

    @property
    def model(self) -> Model:
        return self.rows.model

    @property
    def keys(self) -> Keys:
        """The keys of the present documents, ascending."""
        return self.rows.live_keys

    @cached_property
    def revisions(self) -> Longs:
        return self.rows.revisions[self.rows.order]

    @cached_property
    def change_count(self) -> int:
        """How many documents were added, replaced or deleted since the model was built."""
        size = len(self.model.keys)
        return len(np.union1d(self.model.keys[~self.rows.live[:size]], self.rows.later.keys[self.rows.live[size:]]))

    def clusters(self) -> list[Cluster]:
        """The top level, largest first, with the unsorted documents last."""
        return list(self._child_clusters(-1))

    def cluster(self, cluster: int) -> Cluster:
        """Finds hidden clusters too. The id of a cluster that was merged away leads to the one that took it."""
        node = self.outline.node(cluster)
        if not self._sizes[node]:
            raise no_cluster(cluster)
        return self._cluster(node)

    def members(self, cluster: int) -> Keys:
        """The keys of a cluster's documents, most typical first."""
        return self.rows.keys[self.rows.sort_by_typicality(self.member_rows(cluster))]

    def member_rows(self, cluster: int) -> Ints:
        """The rows of a cluster's documents, in order of key."""
        within = np.asarray((self.outline.paths == self.outline.node(cluster)).any(axis=1), np.bool_)
        return self.rows.order[within[self.leaves[self.rows.order]]]

    def top_clusters(self, keys: Keys | Sequence[int]) -> Longs:
        """The id of each document's top-level cluster; -1 if it has none, or a hidden one."""
        nodes = self.outline.paths[:, 0]
        ids = np.where(self.outline.hidden[nodes], -1, np.append(self.model.ids, -1)[nodes])
        return ids[self.leaves[self.rows.find(keys)]]

    def top_counts(self, keys: Keys) -> list[tuple[int, str, int]]:
        """The id and label of each top-level cluster, and how many of these documents it has. Most first."""
        ids, counts = np.unique(self.top_clusters(keys), return_counts=True)
        ranked = sorted(zip((-counts).tolist(), ids.tolist(), strict=True))
        return [(cluster, self.label(cluster), -count) for count, cluster in ranked if cluster >= 0]

    def path(self, key: int) -> list[Cluster]:
        """A document's clusters, from the top down."""
        path = []
        for node in self.outline.paths[self.leaves[self.rows.find([key])[0]]].tolist():
            if node < 0 or self.outline.hidden[node]:
                break
            path.append(self._cluster(node))
        return path

    def ancestors(self, cluster: int) -> list[Cluster]:
        """The clusters above this one, from the top down."""
        path = self.outline.paths[self.outline.node(cluster)]
        return [self._cluster(node) for node in path[path >= 0][:-1].tolist()]

    def hidden_clusters(self) -> list[int]:
        """The ids of the hidden clusters that have documents."""
        return [int(self.model.ids[node]) for node in np.flatnonzero(self.outline.hidden) if self._sizes[node]]

    def label(self, cluster: int) -> str:
        """Quicker than `cluster(...).label`, which counts the documents."""
        if cluster in self.outline.labels:
            return self.outline.labels[cluster]
        if cluster in self.model.ids[UNSORTED : UNSORTED + 1]:
            return UNSORTED_LABEL
        return self.name(cluster).label_for(cluster)

    def name(self, cluster: int) -> Name:
        """The model's phrases for a cluster, less those that only deleted documents had."""
        return self.model.names.get(cluster, NAMELESS).without(self.rows.lost_phrases)

    def originals(self, keys: Keys | Sequence[int]) -> Keys:
        """The document that represents each one's near-duplicates; itself, if it has none."""
        return self.representatives(keys, versions=True)

    def representatives(self, keys: Keys | Sequence[int], *, versions: bool = False) -> Keys:
        """The document under which each is listed: copies always fold, and near-duplicates with `versions`."""
        rows, firsts = self.rows.find(keys), np.array(keys, np.int64)
        firsts[rows >= 0] = self.rows.keys[self.rows.representatives(versions=versions)[rows[rows >= 0]]]
        return firsts

    def copies(self, keys: Keys | Sequence[int]) -> Longs:
        """How many other documents have the same text as each."""
        return self._count_others(keys, self.rows.same_text, self.rows.same_text_sizes)

    def versions(self, keys: Keys | Sequence[int]) -> Longs:
        """How many near-duplicates of each have another text."""
        return self._count_others(keys, self.rows.groups, self.rows.group_sizes) - self.copies(keys)

    def is_fitted(self, keys: Sequence[int]) -> list[bool]:
        """Whether the model was fitted on each document as it is now."""
        return [0 <= row < len(self.model.space) for row in self.rows.find(keys).tolist()]

    def similar(
        self,
        seeds: Sequence[Profile | int],
        unlike: Sequence[Profile | int],
        limit: int,
        among: Keys | None = None,
        *,
        fold_versions: bool = False,
    ) -> list[Neighbour]:
        """Rank documents against the seeds. Those that fold together give one hit, or none if a seed is among them.

        A fitted document may be given by its key. Pasted text is a profile with key -1.
        """
        rows, every = self.rows, (*seeds, *unlike)
        folded = rows.representatives(versions=fold_versions)
        given = rows.find([one if isinstance(one, int) else one.key for one in every])
        allowed = rows.live & ~np.isin(folded, folded[given[given >= 0]], kind="sort")
        if among is not None:
            chosen = np.zeros(len(allowed) + 1, np.bool_)
            chosen[rows.find(among)] = True
            allowed &= chosen[:-1]
        pairs = zip(every, given.tolist(), strict=True)
        taken = [row if isinstance(one, int) else one.bag_for(self.model.encoder) for one, row in pairs]
        first_later = len(self.model.keys) if rows.later.blocks else None
        hits = rank_similar(rows.blocks, taken[: len(seeds)], taken[len(seeds) :], allowed, folded, limit, first_later)

        fitted = self.model.signatures.signatures
        pairs = zip(seeds, given.tolist(), strict=False)
        signatures = [fitted[row] if isinstance(seed, int) else seed.signature for seed, row in pairs]
        found = self._closest_versions(np.array([hit.row for hit in hits], np.int64), signatures, allowed, folded)
        sizes = (rows.group_sizes[rows.groups[found]] if fold_versions else rows.same_text_sizes[folded[found]]) - 1
        return list(map(Neighbour, rows.keys[found].tolist(), [hit.score for hit in hits], sizes.tolist()))

    @cached_property
    def leaves(self) -> Ints:
        """Each row's deepest node after the edits. An extra last item serves row -1."""
        rows, homes = self.rows, self.outline.homes
        leaves = np.append(rows.leaves, np.int32(-1))
        if self.outline.moves:
            moved = np.full(len(rows.live), -1, np.int32)
            for row, choices in zip(rows.find(list(self.outline.moves)), self.outline.moves.values(), strict=True):
                if row >= 0:
                    moved[rows.groups[row]] = self._closest_leaf(row, choices)
            leaves[:-1] = np.where(rows.live & (moved[rows.groups] >= 0), moved[rows.groups], leaves[:-1])
        return homes[leaves]

    def _count_others(self, keys: Keys | Sequence[int], groups: Ints, sizes: Longs) -> Longs:
        rows = self.rows.find(keys)
        others = np.zeros(len(rows), np.int64)
        others[rows >= 0] = sizes[groups[rows[rows >= 0]]] - 1
        return others

    def _closest_versions(self, hits: Longs, seeds: Sequence[Hashes], allowed: Mask, folded: Ints) -> Longs:
        """Swap each hit for its version that is worded most like a seed, since the Space scores all versions alike."""
        rows, originals, hits = self.rows, self.model.space.originals, hits.copy()
        is_open = (hits < len(originals)) & (self.versions(rows.keys[hits]) > 0)
        for original in np.unique(originals[hits[is_open]]).tolist():
            places = np.flatnonzero(is_open)[originals[hits[is_open]] == original]
            members = np.flatnonzero((originals == original) & allowed[: len(originals)])
            members = members[~np.isin(folded[members], folded[np.delete(hits, places)])]
            closeness = np.max([resemblance(self.model.signatures.signatures[members], seed) for seed in seeds], axis=0)
            members = members[np.argsort(-closeness, kind="stable")]
            hits[places] = members[np.sort(np.unique(folded[members], return_index=True)[1])[: len(places)]]
        return hits

    def _closest_leaf(self, row: int, choices: Ints) -> int:
        """Choose the leaf that holds the row's nearest neighbour among these leaves, or else the first leaf."""
        (neighbours,) = gather_rows(self.rows.blocks, lambda block: block.neighbours, np.array([row]))
        theirs = self.model.tree.leaves[neighbours[neighbours >= 0]].tolist()
        return next((leaf for leaf in theirs if leaf in choices), int(choices[0]))

    @cached_property
    def _sizes(self) -> list[int]:
        paths = self.outline.paths[:-1]
        own = np.bincount(self.leaves + 1, minlength=len(paths) + 1)[1:]
        sizes = np.bincount(paths.ravel() + 1, np.repeat(own, paths.shape[1]), len(paths) + 1)[1:]
        return list(map(int, sizes.tolist()))

    @cached_property
    def _children(self) -> dict[int, list[int]]:
        ids, children = self.model.ids.tolist(), dict[int, list[int]]()
        shown = np.flatnonzero(np.array(self._sizes, np.bool_) & ~self.outline.hidden[:-1]).tolist()
        parents = self.outline.parents.tolist()
        for node in sorted(shown, key=lambda node: (node == UNSORTED, -self._sizes[node], ids[node])):
            children.setdefault(parents[node], []).append(node)
        return children

    def _child_clusters(self, parent: int) -> tuple[Cluster, ...]:
        return tuple(map(self._cluster, self._children.get(parent, ())))

    def _cluster(self, node: int) -> Cluster:
        if node not in self._clusters:
            cluster = int(self.model.ids[node])
            name, size = self.name(cluster), self._sizes[node]
            labels = {code: own.label for code, own in name.by_language.items() if own.terms and node != UNSORTED}
            label, terms = self.label(cluster), tuple(name.texts)
            self._clusters[node] = Cluster(cluster, label, size, terms, self._child_clusters(node), labels)
        return self._clusters[node]
