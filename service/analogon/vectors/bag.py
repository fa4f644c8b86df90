"""A document as a bag of words."""

from dataclasses import dataclass

from analogon.arrays import Floats, Hashes


@dataclass(frozen=True, slots=True)
class DocumentEmbedding:
    """The encoder's vector for a whole document."""

    language: str
    vector: Floats


@dataclass(frozen=True, slots=True)
class Bag:
    """Distinct terms in ascending order. The counts hold no collection statistics, so any model can weight them."""

    terms: Hashes
    counts: Floats
    meaning: DocumentEmbedding | None = None
