"""A document as counted terms."""

from dataclasses import dataclass

from analogon.arrays import Floats, Hashes


@dataclass(frozen=True, slots=True)
class Bag:
    """Distinct terms in rising order. The counts hold no collection statistics, so any model can weight them."""

    terms: Hashes
    counts: Floats
