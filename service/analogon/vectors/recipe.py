"""The hyperparameters of the vectors. `benchmarks/vectors.py` varies each in turn to show what it adds."""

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
    """At most. A small language has small subjects, so it takes the square root of its number of documents."""
    hub_correction: float = 0.5
    """A neighbour's cosine is divided by this power of the local scale at each end."""
    smoothing_rounds: int = 4
    smoothing: float = 0.8
    """The share of a dense vector that comes from its neighbours'."""
    sparse_share: float = 1 / 3
    """The share of a find-similar score that comes from shared words, the rest being from the dense vectors."""
    exact_work: int = 500_000_000
    """Neighbours are exact while that takes no more multiplications than this."""
    embeddings: int = 128
    """How many principal components of the encoder's embeddings are kept."""
    dense_embeddings: int = 32
    """How many of those are appended to the dense vectors."""
    enough_terms: float = 40
    """From this many distinct terms, they place a document within its language better than its embedding does."""
    least_embedding_weight: float = 0.3
    """The least weight of the embedding in a find-similar score."""
    agreement: float = 1.5
    """In find-similar, how steeply the term cosine is boosted as the embedding cosine rises."""


RECIPE = Recipe()
