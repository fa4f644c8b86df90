"""The weightings, by name. Each gives every entry a weight; 0 leaves it out."""

from collections.abc import Callable
from dataclasses import dataclass

from analogon.arrays import Floats
from analogon.vectors import fusion, k_mixture, selection
from analogon.vectors.counts import Counts


@dataclass(frozen=True, slots=True)
class Weighting:
    weigh: Callable[[Counts, float | None], Floats]
    """Given the share of terms to keep, if one was asked for."""
    takes_share: bool = True
    for_strings: bool = False
    """It weighs only semantic strings; other kinds in a mixture get TF-IDF."""
    fewest_documents: int = 2


WEIGHTINGS = {
    "tfidf": Weighting(fusion.by_tfidf),
    "zipf": Weighting(lambda counts, _: counts.tfidf * counts.frequent, takes_share=False),
    "k-mixture": Weighting(
        lambda counts, _: k_mixture.k_mixture(counts), takes_share=False, fewest_documents=k_mixture.FEWEST_DOCUMENTS
    ),
    "df": Weighting(selection.by_document_frequency),
    "mean-tfidf": Weighting(selection.by_mean_tfidf),
    "variance": Weighting(selection.by_variance),
    "fusion": Weighting(fusion.by_fusion, for_strings=True),
    "entropy": Weighting(fusion.by_entropy, for_strings=True),
    "length": Weighting(fusion.by_length, for_strings=True),
}
