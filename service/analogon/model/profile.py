"""All that a model needs of one document, so that building one never reads a text."""

from dataclasses import dataclass

from analogon.arrays import Hashes
from analogon.terms.description import KeyPhrase
from analogon.vectors.bag import Bag


@dataclass(frozen=True, slots=True)
class Profile:
    key: int
    revision: int
    language: str
    bag: Bag
    signature: Hashes
    """Near-duplicates share most of it."""
    keyphrases: tuple[KeyPhrase, ...]
    date: float | None
    """Seconds since 1970, where the metadata has a date."""
