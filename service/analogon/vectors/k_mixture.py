"""Terms selected and transformed by Katz's K-mixture, a model of how often a term occurs in a document.

Li Yang, Du Yao. 文本情报信息筛选与聚类的一种处理方法
(A text clustering method using word appearance probability). 2017.

A term that occurs `cf` times in `df` of `n` documents is absent from one with the probability `P(0) = 1 - df/n`, and
occurs `k` times with `P(k) = (df/n) (df/cf) (1 - df/cf)^(k-1)`.

Departures:

- The transform `V(k) = P(0) + ... + P(k-1)` is rebuilt from the paper's prose, and is not the authors' formula.
- The model is written in a form that also holds for a term that never repeats, where `cf = df`.
"""

import numpy as np

from analogon.arrays import Floats
from analogon.vectors.counts import Counts, Sums

ABSENCE = 0.90, 0.98
"""A term is selected when `P(0)` lies strictly between these."""
FEWEST_DOCUMENTS = 21
"""Among fewer, two documents that share a term are already a tenth."""


def k_mixture(counts: Counts) -> Floats:
    holders, occurrences = counts.by_term(), counts.by_term(counts.counts)
    absence = (counts.documents - holders) / counts.documents
    selected = (ABSENCE[0] < absence) & (absence < ABSENCE[1])
    columns = counts.columns
    weights = transform(counts.counts, occurrences[columns], holders[columns], counts.documents) * selected[columns]
    return weights.astype(np.float32)


def transform(counts: Floats, occurrences: Sums, holders: Sums, documents: int) -> Sums:
    """`V` of each count from 1 up: the probability of fewer occurrences than that."""
    return np.asarray(1 - holders / documents * (1 - holders / occurrences) ** (counts - 1), np.float64)
