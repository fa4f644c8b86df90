"""Each document's heaviest terms, by the fused weight of semantic strings or by one of its factors.

Turdi Tohti, Winira Musajan, Askar Hamdulla 2017; see `terms.semantic_strings`, which finds the strings.

Departures:

- The weight `entropy * TF-IDF * sqrt(words)` is rebuilt from the paper's prose. Its TF-IDF is sublinear here.
- The paper tries several shares of each document's terms. All are kept unless a share is given: a short text has few.
"""

import numpy as np

from analogon.arrays import Floats
from analogon.grouping import argsort_by_score, mark_run_starts, places_in_runs
from analogon.terms.semantic_strings import fusion_weights
from analogon.vectors.tfidf import Counts


def by_fusion(counts: Counts, share: float | None) -> Floats:
    return _keep_heaviest(counts, fusion_weights(counts.entropies, counts.tfidf, counts.words), share)


def by_entropy(counts: Counts, share: float | None) -> Floats:
    return _keep_heaviest(counts, counts.entropies, share)


def by_tfidf(counts: Counts, share: float | None) -> Floats:
    return _keep_heaviest(counts, counts.tfidf, share)


def by_length(counts: Counts, share: float | None) -> Floats:
    return _keep_heaviest(counts, np.sqrt(counts.words), share)


def _keep_heaviest(counts: Counts, weights: Floats, share: float | None) -> Floats:
    """Keep this share of each document's terms, rounded up. Ties go to the lower term."""
    if share is None:
        return weights
    order = argsort_by_score(counts.owners, weights)
    is_over = places_in_runs(mark_run_starts(counts.owners)) >= share * np.bincount(counts.owners)[counts.owners]
    kept = weights.copy()
    kept[order[is_over]] = 0
    return kept
