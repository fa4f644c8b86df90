"""The weightings, by name. Each gives every entry a weight; 0 leaves it out."""

from collections.abc import Callable
from dataclasses import dataclass

from analogon.arrays import Floats
from analogon.vectors import fusion, selection
from analogon.vectors.tfidf import Counts


@dataclass(frozen=True, slots=True)
class Weighting:
    weigh: Callable[[Counts, float | None], Floats]
    """Its second argument is the share of terms to keep, if the user gave one."""
    takes_share: bool = True
    for_strings: bool = False
    """It weighs only semantic strings; other kinds in a mixture get TF-IDF."""
    fewest_documents: int = 2


WEIGHTINGS = {
    "tfidf": Weighting(fusion.by_tfidf),
    "zipf": Weighting(lambda counts, _: counts.tfidf * counts.frequent, takes_share=False),
    "k-mixture": Weighting(selection.by_k_mixture, takes_share=False, fewest_documents=selection.FEWEST_DOCUMENTS),
    "df": Weighting(selection.by_document_frequency),
    "mean-tfidf": Weighting(selection.by_mean_tfidf),
    "variance": Weighting(selection.by_variance),
    "fusion": Weighting(fusion.by_fusion, for_strings=True),
    "entropy": Weighting(fusion.by_entropy, for_strings=True),
    "length": Weighting(fusion.by_length, for_strings=True),
}
