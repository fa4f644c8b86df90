"""Feature selection by Katz's K-mixture, and by its baselines: document frequency, mean TF-IDF and variance.

Li Yang, Du Yao. 文本情报信息筛选与聚类的一种处理方法
(A text clustering method using word appearance probability). 2017. Its baselines follow Tang, Shepherd, Milios and
others 2005.

A term that occurs `cf` times in `df` of `n` documents is absent from one with the probability `P(0) = 1 - df/n`, and
occurs `k` times with `P(k) = (df/n) (df/cf) (1 - df/cf)^(k-1)`.

Departures:

- The transform `V(k) = P(0) + ... + P(k-1)` is rebuilt from the paper's prose, and is not the authors' formula.
- The distribution is written in a form that also holds for a term that never repeats, where `cf = df`.
- The paper does not say how many terms its baselines keep or how it weighs them. Here they weigh their sublinear
  TF-IDF, and unless a share is given a tenth are kept, but no fewer than `FEWEST_TERMS`.
"""

import math

import numpy as np

from analogon.arrays import Floats
from analogon.vectors.tfidf import Counts, Sums

ABSENCE = 0.90, 0.98
"""A term is selected when `P(0)` lies strictly between these."""
FEWEST_DOCUMENTS = 21
"""With fewer, a term that two documents share is already in a tenth of them, so none is selected."""
SHARE = 0.1
FEWEST_TERMS = 2000


def by_k_mixture(counts: Counts, share: float | None) -> Floats:
    df, cf = counts.sum_by_term(), counts.sum_by_term(counts.counts)
    absence = (counts.documents - df) / counts.documents
    selected = (ABSENCE[0] < absence) & (absence < ABSENCE[1])
    columns = counts.columns
    weights = transform(counts.counts, cf[columns], df[columns], counts.documents) * selected[columns]
    return weights.astype(np.float32)


def transform(counts: Floats, cf: Sums, df: Sums, documents: int) -> Sums:
    """`V(k)` for each count `k`: the probability that the term occurs fewer than `k` times."""
    return np.asarray(1 - df / documents * (1 - df / cf) ** (counts - 1), np.float64)


def by_document_frequency(counts: Counts, share: float | None) -> Floats:
    return _keep_best(counts, counts.sum_by_term(), share)


def by_mean_tfidf(counts: Counts, share: float | None) -> Floats:
    totals = counts.sum_by_term(counts.counts) * np.log(counts.documents / counts.sum_by_term())
    return _keep_best(counts, totals / counts.documents, share)


def by_variance(counts: Counts, share: float | None) -> Floats:
    squares, totals = counts.sum_by_term(counts.counts**2), counts.sum_by_term(counts.counts)
    return _keep_best(counts, squares - totals**2 / counts.documents, share)


def _keep_best(counts: Counts, scores: Sums, share: float | None) -> Floats:
    """Keep the TF-IDF of the terms that score best. Ties go to the lower term."""
    number = math.ceil(share * counts.terms) if share else max(math.ceil(SHARE * counts.terms), FEWEST_TERMS)
    selected = np.zeros(counts.terms, np.float32)
    selected[np.argsort(-scores, kind="stable")[:number]] = 1
    return counts.tfidf * selected[counts.columns]
