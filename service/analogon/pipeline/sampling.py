"""The samples on which a vocabulary and a model are fitted, so that no process holds a large collection whole."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

import xxhash

from analogon.arrays import Keys
from analogon.collection.library import Collection, read_in_chunks
from analogon.jobs.plan import Origin
from analogon.languages.corpus import Corpus
from analogon.model.profile import Profile
from analogon.pipeline.staging import Batches

T = TypeVar("T")

LEAST_WORDS = 200
"""A shorter document counts as this many words, since its vectors and signature take as much memory."""
_WORDS_PER_TERM = 2


def sampled_corpora(batches: Batches, origins: Iterable[Origin], words: int) -> list[Corpus]:
    """Take whole batches, from all over the input."""
    names = sorted(batches.sizes(*origins), key=lambda name: xxhash.xxh3_64_intdigest(name.encode()))
    corpora = map(batches.corpus, names)
    return list(_within(((one, max(len(one.words), LEAST_WORDS * len(one))) for one in corpora), words))


def sampled_profiles(collection: Collection, keys: Keys, words: int) -> list[Profile]:
    """Take the lowest keys. A key is a hash, so the sample is random and yet much the same every time."""
    profiles = read_in_chunks(collection.index.profiles, keys)
    return list(_within(((profile, words_of(profile)) for profile in profiles), words))


def words_of(profile: Profile) -> int:
    return max(_WORDS_PER_TERM * len(profile.bag.terms), LEAST_WORDS)


def _within(sized: Iterable[tuple[T, int]], room: int) -> Iterator[T]:
    for item, size in sized:
        yield item
        if (room := room - size) <= 0:
            return
