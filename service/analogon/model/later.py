"""Documents that were written after a model was built, placed in it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analogon.arrays import Ints, Keys, Longs
from analogon.clustering.phrases import PhraseLists
from analogon.clustering.tree import UNSORTED, voted
from analogon.model.model import Dates, Model, dates_of
from analogon.model.profile import Profile
from analogon.terms.signatures import SignatureIndex
from analogon.vectors.space import Vectors


@dataclass(frozen=True, slots=True)
class Later:
    """Its rows continue the model's, in order of arrival. A row stays when its document is replaced or deleted."""

    keys: Keys
    revisions: Longs
    dates: Dates
    vectors: Vectors
    leaves: Ints
    phrases: PhraseLists
    signatures: tuple[SignatureIndex, ...]
    """Of consecutive stretches of rows, each over twice as long as the next, so that adding one sorts few."""
    duplicates: Longs
    """Pairs of rows, as two lines."""

    @classmethod
    def none(cls, model: Model) -> "Later":
        vectors, pairs = model.space.embed([]), np.empty((2, 0), np.int64)
        leaves, phrases = model.tree.leaves[:0], PhraseLists.of([])
        return cls(model.keys[:0], model.revisions[:0], model.dates[:0], vectors, leaves, phrases, (), pairs)

    def extended(self, model: Model, profiles: Sequence[Profile]) -> "Later":
        vectors = model.space.embed([profile.bag for profile in profiles])
        signatures = [profile.signature for profile in profiles]
        indexes = [*self.signatures, SignatureIndex.of(signatures)]
        pairs, start = [self.duplicates], 0
        for index in (model.signatures, *indexes):
            ours, theirs = index.matches(signatures)
            pairs.append(np.stack([ours + len(model.keys) + len(self.keys), theirs + start]))
            start += len(index.signatures)
        while len(indexes) > 1 and len(indexes[-2].signatures) <= 2 * len(indexes[-1].signatures):
            indexes[-2:] = [SignatureIndex.of(np.concatenate([index.signatures for index in indexes[-2:]]))]
        return Later(
            np.append(self.keys, [profile.key for profile in profiles]),
            np.append(self.revisions, [profile.revision for profile in profiles]),
            np.append(self.dates, dates_of(profiles)),
            self.vectors.joined(vectors),
            np.append(self.leaves, _placed(model, vectors, profiles)),
            self.phrases.joined(PhraseLists.of([profile.keyphrases for profile in profiles])),
            tuple(indexes),
            np.concatenate(pairs, axis=1),
        )


def _placed(model: Model, vectors: Vectors, profiles: Sequence[Profile]) -> Ints:
    if not len(model.keys):
        return np.full(len(profiles), -1, np.int32)
    theirs = np.where(vectors.neighbours >= 0, model.tree.leaves[vectors.neighbours], UNSORTED)
    leaves = voted(model.tree.paths, theirs, vectors.similarities)
    leaves[[not len(profile.bag.terms) for profile in profiles]] = -1
    return leaves
