"""A document as counted terms."""

from dataclasses import dataclass

from analogon.arrays import Floats, Hashes


@dataclass(frozen=True, slots=True)
class Meaning:
    """A sentence model's vector of a whole document."""

    language: str
    vector: Floats


@dataclass(frozen=True, slots=True)
class Bag:
    """Distinct terms in rising order. The counts hold no collection statistics, so any model can weight them."""

    terms: Hashes
    counts: Floats
    meaning: Meaning | None = None
