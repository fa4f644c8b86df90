"""Placing documents in a model that was not fitted on them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from analogon.arrays import Keys, Longs
from analogon.clustering.phrases import PhraseLists
from analogon.clustering.tree import UNSORTED, vote_for_leaves
from analogon.model.model import Model, Placed, dates_of, embedded_of, text_hashes_of
from analogon.model.profile import Profile
from analogon.terms.signatures import SignatureIndex
from analogon.vectors.space import Vectors


def place(model: Model, profiles: Sequence[Profile]) -> Placed:
    """Each result depends only on its profile and the fitted sample, so documents can be placed in any batches."""
    vectors = model.space.transform([profile.bag_for(model.encoder) for profile in profiles])
    leaves = np.full(len(profiles), -1, np.int32)
    if len(model.keys):
        theirs = np.where(vectors.neighbours >= 0, model.tree.leaves[vectors.neighbours], UNSORTED)
        leaves = vote_for_leaves(model.tree.paths, theirs, vectors.similarities)
        leaves[[not len(profile.bag.terms) for profile in profiles]] = -1
    return Placed(
        np.array([profile.key for profile in profiles], np.int64),
        np.array([profile.revision for profile in profiles], np.int64),
        dates_of(profiles),
        embedded_of(profiles, model.encoder),
        leaves,
        PhraseLists.of([profile.keyphrases for profile in profiles]),
        vectors,
        SignatureIndex.of([profile.signature for profile in profiles]),
        text_hashes_of(profiles),
    )


def _concatenate_blocks(blocks: Sequence[Placed]) -> Placed:
    return Placed(
        np.concatenate([block.keys for block in blocks]),
        np.concatenate([block.revisions for block in blocks]),
        np.concatenate([block.dates for block in blocks]),
        np.concatenate([block.embedded for block in blocks]),
        np.concatenate([block.leaves for block in blocks]),
        reduce(PhraseLists.concatenate, (block.phrases for block in blocks)),
        Vectors.concatenate([block.vectors for block in blocks]),
        SignatureIndex.of(np.concatenate([block.signatures.signatures for block in blocks])),
        np.concatenate([block.text_hashes for block in blocks]),
    )


@dataclass(frozen=True)
class LaterDocuments:
    """Documents written since the model was built. Their rows follow its own, and stay when a document is deleted."""

    blocks: tuple[Placed, ...]
    """In order of arrival. Each is over twice as long as the next, so that adding one document copies few."""
    duplicates: Longs
    """Pairs of rows, in an array of shape (2, pairs)."""

    @cached_property
    def keys(self) -> Keys:
        return np.concatenate([np.empty(0, np.int64), *(block.keys for block in self.blocks)])

    @cached_property
    def phrases(self) -> PhraseLists:
        return reduce(PhraseLists.concatenate, (block.phrases for block in self.blocks), PhraseLists.of([]))

    def with_documents(self, model: Model, profiles: Sequence[Profile]) -> "LaterDocuments":
        blocks = [*self.blocks, place(model, profiles)]
        signatures = [profile.signature for profile in profiles]
        pairs, start = [self.duplicates], 0
        for index in (model.signatures, *(block.signatures for block in (*model.rest, *blocks))):
            ours, theirs = index.matches(signatures)
            pairs.append(np.stack([ours + len(model.keys) + len(self.keys), theirs + start]))
            start += len(index.signatures)
        while len(blocks) > 1 and len(blocks[-2].keys) <= 2 * len(blocks[-1].keys):
            blocks[-2:] = [_concatenate_blocks(blocks[-2:])]
        return LaterDocuments(tuple(blocks), np.concatenate(pairs, axis=1))
