"""The collection's best terms by document frequency, mean TF-IDF or variance.

These are the baselines of Li Yang and Du Yao 2017 (see `k_mixture`), after Tang, Shepherd, Milios and others 2005.

Departures: the paper does not say how many terms its baselines keep or how it weighs them. Here they weigh their
sublinear TF-IDF, and unless a share is given a tenth are kept, but no fewer than `FEWEST`.
"""

import math

import numpy as np

from analogon.arrays import Floats
from analogon.vectors.counts import Counts, Sums

SHARE = 0.1
FEWEST = 2000


def by_document_frequency(counts: Counts, share: float | None) -> Floats:
    return _best(counts, counts.by_term(), share)


def by_mean_tfidf(counts: Counts, share: float | None) -> Floats:
    totals = counts.by_term(counts.counts) * np.log(counts.documents / counts.by_term())
    return _best(counts, totals / counts.documents, share)


def by_variance(counts: Counts, share: float | None) -> Floats:
    squares, totals = counts.by_term(counts.counts**2), counts.by_term(counts.counts)
    return _best(counts, squares - totals**2 / counts.documents, share)


def _best(counts: Counts, scores: Sums, share: float | None) -> Floats:
    """Ties by term."""
    number = math.ceil(share * counts.terms) if share else max(math.ceil(SHARE * counts.terms), FEWEST)
    selected = np.zeros(counts.terms, np.float32)
    selected[np.argsort(-scores, kind="stable")[:number]] = 1
    return counts.tfidf * selected[counts.columns]
