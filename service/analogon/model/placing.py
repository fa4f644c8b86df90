"""Documents placed in a model that was not fitted on them."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from analogon.clustering.phrases import PhraseLists
from analogon.clustering.tree import UNSORTED, voted
from analogon.model.model import Model, Placed, dates_of, embedded_of, text_hashes_of
from analogon.model.profile import Profile
from analogon.terms.signatures import SignatureIndex
from analogon.vectors.space import Vectors


def place(model: Model, profiles: Sequence[Profile]) -> Placed:
    """Each result depends on its profile and the model's fitted part alone."""
    vectors = model.space.embed([profile.bag_for(model.encoder) for profile in profiles])
    leaves = np.full(len(profiles), -1, np.int32)
    if len(model.keys):
        theirs = np.where(vectors.neighbours >= 0, model.tree.leaves[vectors.neighbours], UNSORTED)
        leaves = voted(model.tree.paths, theirs, vectors.similarities)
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


def merged(parts: Sequence[Placed]) -> Placed:
    return Placed(
        np.concatenate([part.keys for part in parts]),
        np.concatenate([part.revisions for part in parts]),
        np.concatenate([part.dates for part in parts]),
        np.concatenate([part.embedded for part in parts]),
        np.concatenate([part.leaves for part in parts]),
        reduce(PhraseLists.joined, (part.phrases for part in parts)),
        Vectors.joined([part.vectors for part in parts]),
        SignatureIndex.of(np.concatenate([part.signatures.signatures for part in parts])),
        np.concatenate([part.text_hashes for part in parts]),
    )
