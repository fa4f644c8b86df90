"""A collection's documents as numbered rows: first the model's, then those written since."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analogon.arrays import Floats, Hashes, Ints, Keys, Longs, Mask
from analogon.clustering.phrases import PhraseTable
from analogon.grouping import connected_components, find_members, lookup_rows, mark_run_starts
from analogon.model.model import Dates, Model
from analogon.model.placing import LaterDocuments
from analogon.model.profile import Profile
from analogon.vectors.space import Blocks, gather_rows

UNFAMILIAR_SHARE = 0.05


@dataclass(frozen=True)
class Rows:
    """Immutable. Derived arrays are computed at first use; threads that race only do the same work twice."""

    model: Model
    later: LaterDocuments
    live: Mask
    """False for a row whose document has been replaced or deleted."""

    @classmethod
    def of(cls, model: Model) -> "Rows":
        return cls(model, LaterDocuments((), np.empty((2, 0), np.int64)), np.ones(len(model.keys), np.bool_))

    def with_changes(self, profiles: Sequence[Profile], deleted: Keys) -> "Rows":
        """Add or replace these documents and remove the deleted. One whose revision is unchanged is skipped."""
        newest = {profile.key: profile for profile in profiles}
        present = self.find(list(newest))
        known = np.append(self.revisions, -1)[present].tolist()
        fresh = [profile for profile, held in zip(newest.values(), known, strict=True) if profile.revision != held]
        fresh.sort(key=lambda profile: profile.key)
        gone = self.find(np.append(deleted, np.array([profile.key for profile in fresh], np.int64)))
        gone = gone[gone >= 0]
        if not fresh and not len(gone):
            return self
        live = np.append(self.live, np.ones(len(fresh), np.bool_))
        live[gone] = False
        return Rows(self.model, self.later.with_documents(self.model, fresh) if fresh else self.later, live)

    @cached_property
    def keys(self) -> Keys:
        return np.append(self.model.keys, self.later.keys)

    @cached_property
    def revisions(self) -> Longs:
        return np.concatenate([self.model.revisions, *(block.revisions for block in self.later.blocks)])

    @cached_property
    def dates(self) -> Dates:
        return np.concatenate([self.model.dates, *(block.dates for block in self.later.blocks)])

    @cached_property
    def embedded(self) -> Mask:
        return np.concatenate([self.model.embedded, *(block.embedded for block in self.later.blocks)])

    @cached_property
    def blocks(self) -> Blocks:
        return self.model.space, *(block.vectors for block in (*self.model.rest, *self.later.blocks))

    @cached_property
    def order(self) -> Ints:
        """The live rows, by key."""
        rows = np.flatnonzero(self.live).astype(np.int32)
        return rows[np.argsort(self.keys[rows], kind="stable")]

    @cached_property
    def live_keys(self) -> Keys:
        return self.keys[self.order]

    def find(self, keys: Keys | Sequence[int]) -> Ints:
        """The live row of each key, or -1."""
        wanted = np.asarray(keys, np.int64)
        if not len(self.order):
            return np.full(len(wanted), -1, np.int32)
        places = np.searchsorted(self.live_keys, wanted)
        return np.where(self.live_keys.take(places, mode="clip") == wanted, self.order.take(places, mode="clip"), -1)

    @cached_property
    def groups(self) -> Ints:
        """The first row, live or not, among each row's duplicates."""
        groups = np.append(self.model.originals, np.arange(len(self.model.keys), len(self.live), dtype=np.int32))
        left, right = groups[self.later.duplicates].astype(np.int64)
        return (
            connected_components(len(groups), left, right)[groups].astype(np.int32) if (left != right).any() else groups
        )

    @cached_property
    def originals(self) -> Ints:
        """The live row that represents each row's duplicates. The model's rows are preferred, then the lowest key."""
        live_later = self.order[self.order >= len(self.model.keys)]
        ranked = np.concatenate([np.flatnonzero(self.live[: len(self.model.keys)]), live_later, [-1]])
        best = np.full(len(self.live), len(ranked) - 1)
        np.minimum.at(best, self.groups[ranked[:-1]], np.arange(len(ranked) - 1))
        return np.asarray(ranked[best[self.groups]], np.int32)

    @cached_property
    def group_sizes(self) -> Longs:
        """By group, the number of its live rows."""
        return np.bincount(self.groups[self.live], minlength=len(self.live))

    @cached_property
    def same_text(self) -> Ints:
        """The live row that represents each row's exact copies. The group's original is preferred."""
        firsts = np.arange(len(self.live), dtype=np.int32)
        rows = np.flatnonzero(self.live & (self.group_sizes[self.groups] > 1))
        hashes = np.concatenate([self.model.text_hashes, *(block.text_hashes for block in self.later.blocks)])
        rows = rows[np.lexsort((self.keys[rows], self.originals[rows] != rows, hashes[rows], self.groups[rows]))]
        is_first = mark_run_starts(self.groups[rows], hashes[rows])
        firsts[rows] = rows[is_first][np.cumsum(is_first) - 1]
        return firsts

    @cached_property
    def same_text_sizes(self) -> Longs:
        return np.bincount(self.same_text[self.live], minlength=len(self.live))

    def representatives(self, *, versions: bool) -> Ints:
        """The row under which each is listed: copies always fold, and other near-duplicates only with `versions`."""
        return self.originals if versions else self.same_text

    @cached_property
    def leaves(self) -> Ints:
        """Each row's node in the model's own tree. Duplicates share one."""
        leaves = np.concatenate([self.model.tree.leaves, *(block.leaves for block in self.later.blocks)])
        deciding = np.where(self.groups < len(self.model.keys), self.groups, self.originals)
        return np.where(self.live, leaves[deciding], -1)

    @cached_property
    def distinct(self) -> Ints:
        """One live row for each group of duplicates, ascending."""
        return np.flatnonzero(self.originals == np.arange(len(self.live))).astype(np.int32)

    @cached_property
    def unfamiliar(self) -> Mask:
        """Marks the outliers among the later rows: their local scale is below that of nearly all fitted rows."""
        own, size = self.model.space.local_scale, len(self.model.keys)
        later = gather_rows(self.blocks, lambda block: block.local_scale, np.arange(size, len(self.live)))
        least = np.quantile(own, UNFAMILIAR_SHARE) if len(own) else np.inf
        return np.append(np.zeros(size, np.bool_), (later < least) | (later == 0))

    def phrases(self, rows: Ints) -> PhraseTable:
        """The key phrases of these rows, which must be ascending."""
        size = len(self.model.keys)
        own, later = self.model.phrases.lists(rows[rows < size]), self.later.phrases.take(rows[rows >= size] - size)
        return own.concatenate(later).table()

    def phrase_counts(self, terms: Hashes) -> Longs:
        """How many present documents have each of these key phrases."""
        terms, places = np.unique(terms, return_inverse=True)
        counts, dead, later = self._phrase_usage
        gained, lost = (np.bincount(find_members(terms, used)[1], minlength=len(terms)) for used in (later, dead))
        columns = lookup_rows(self.model.phrases.terms, terms)
        gained[columns >= 0] += counts[columns[columns >= 0]]
        return (gained - lost)[places]

    def unused_phrases(self, terms: Hashes) -> set[int]:
        """Select the key phrases that no present document has."""
        return set(terms[self.phrase_counts(terms) == 0].tolist())

    @cached_property
    def lost_phrases(self) -> set[int]:
        """The model's key phrases that no present document has."""
        return set() if self.live[: len(self.model.keys)].all() else self.unused_phrases(self._phrase_usage[1])

    @cached_property
    def _phrase_usage(self) -> tuple[Longs, Hashes, Hashes]:
        """The counts of the model's phrases, the phrases of its dead rows, and those of the live later ones."""
        size, later = len(self.model.keys), self.later.phrases
        dead = self.model.phrases.lists(np.flatnonzero(~self.live[:size]).astype(np.int32))
        return self.model.phrases.counts(), dead.terms, later.terms[np.repeat(self.live[size:], np.diff(later.bounds))]

    def dense(self, rows: Ints) -> Floats:
        return gather_rows(self.blocks, lambda block: block.dense, rows)

    def sort_by_typicality(self, rows: Ints) -> Ints:
        """Sort rows by closeness to their centroid, then by key. Duplicates come after all originals."""
        dense, is_copy = self.dense(rows), self.originals[rows] != rows
        closeness = np.einsum("ij,j->i", dense, dense[~is_copy].sum(axis=0))
        return rows[np.lexsort((self.keys[rows], -closeness, is_copy))]
