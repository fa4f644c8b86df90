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


RECIPE = Recipe()
