"""Documents that were written after a model was built, placed in it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce

import numpy as np

from analogon.arrays import Keys, Longs
from analogon.clustering.phrases import PhraseLists
from analogon.model.model import Model, Placed
from analogon.model.placing import merged, place
from analogon.model.profile import Profile


@dataclass(frozen=True)
class Later:
    """Its rows continue the model's, in order of arrival. A row stays when its document is replaced or deleted."""

    parts: tuple[Placed, ...] = ()
    """Each is over twice as long as the next, so that adding one document copies few."""
    duplicates: Longs = field(default_factory=lambda: np.empty((2, 0), np.int64))
    """Pairs of rows, as two lines."""

    @cached_property
    def keys(self) -> Keys:
        return np.concatenate([np.empty(0, np.int64), *(part.keys for part in self.parts)])

    @cached_property
    def phrases(self) -> PhraseLists:
        return reduce(PhraseLists.joined, (part.phrases for part in self.parts), PhraseLists.of([]))

    def extended(self, model: Model, profiles: Sequence[Profile]) -> "Later":
        parts = [*self.parts, place(model, profiles)]
        signatures = [profile.signature for profile in profiles]
        pairs, start = [self.duplicates], 0
        for index in (model.signatures, *(part.signatures for part in (*model.rest, *parts))):
            ours, theirs = index.matches(signatures)
            pairs.append(np.stack([ours + len(model.keys) + len(self.keys), theirs + start]))
            start += len(index.signatures)
        while len(parts) > 1 and len(parts[-2].keys) <= 2 * len(parts[-1].keys):
            parts[-2:] = [merged(parts[-2:])]
        return Later(tuple(parts), np.concatenate(pairs, axis=1))
