"""The ingredients of the vectors. `benchmarks/vectors.py` varies each in turn to show what it adds."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Recipe:
    title_weight: float = 3
    """What a word of the title counts for."""
    opening_weight: float = 2
    """What the first word of the text counts for. The excess over 1 fades along the text."""
    name_weight: float = 1.5
    """What a proper noun counts for."""
    dimensions: int = 96
    neighbours: int = 20
    """A language with few documents has small subjects, and takes fewer: the square root of their number."""
    hub_correction: float = 0.5
    """A link is divided by this power of the crowding at each of its ends."""
    smoothing_rounds: int = 4
    smoothing: float = 0.8
    """The share of a dense vector that comes from its neighbours'."""
    sparse_share: float = 1 / 3
    """The share of a find-similar score that comes from shared words, the rest being from the dense vectors."""
    exact_work: int = 500_000_000
    """Neighbours are exact while that takes no more multiplications than this."""
    meanings: int = 128
    """The dimensions that are kept of a sentence model's vectors."""
    dense_meanings: int = 32
    """Those of them that join the dense vectors."""
    enough_terms: float = 40
    """With so many distinct terms, a document among its own language is placed better by them than by the model."""
    least_meaning: float = 0.3
    """What the model counts for at the least in a find-similar score."""
    agreement: float = 1.5
    """How steeply, in find-similar, shared terms count for more as the meanings agree."""


RECIPE = Recipe()
