"""The measures. Labels are any values that can be sorted; clusters are numbers, and -1 is a document in none."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import adjusted_mutual_info_score, f1_score
from sklearn.metrics.cluster import contingency_matrix, pair_confusion_matrix

from analogon.arrays import Longs


@dataclass(frozen=True, slots=True)
class Agreement:
    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, right: int, given: int, wanted: int) -> "Agreement":
        return cls(right / max(given, 1), right / max(wanted, 1), 2 * right / max(given + wanted, 1))


def pair_measures(labels: ArrayLike, clusters: ArrayLike) -> tuple[Agreement, float]:
    """Barakhnin and Tkachev's: how pairs in one cluster agree with pairs of one label, and the share judged wrongly."""
    (apart, joined_wrongly), (parted_wrongly, together) = pair_confusion_matrix(labels, _each_alone(clusters)).tolist()
    wrong = joined_wrongly + parted_wrongly
    agreement = Agreement.of(together, together + joined_wrongly, together + parted_wrongly)
    return agreement, wrong / max(wrong + together + apart, 1)


def best_match_f(labels: ArrayLike, clusters: ArrayLike) -> float:
    """Li and Du's: each label's best F over the clusters, averaged."""
    table = contingency_matrix(labels, _each_alone(clusters), sparse=True).tocoo()
    label_sizes, cluster_sizes = np.bincount(table.row, table.data), np.bincount(table.col, table.data)
    best = np.zeros(len(label_sizes))
    np.maximum.at(best, table.row, 2 * table.data / (label_sizes[table.row] + cluster_sizes[table.col]))
    return float(best.mean())


def ami(labels: ArrayLike, clusters: ArrayLike) -> float:
    """Adjusted mutual information. The documents in no cluster count as one more."""
    return float(adjusted_mutual_info_score(labels, clusters))


def accuracy(labels: ArrayLike, guesses: ArrayLike) -> float:
    return float(np.mean(np.asarray(labels) == np.asarray(guesses)))


def macro_f1(labels: ArrayLike, guesses: ArrayLike) -> float:
    """The mean over the labels that occur."""
    return float(f1_score(labels, guesses, labels=np.unique(labels), average="macro"))


def precision_at(k: int, labels: Sequence[Hashable], neighbours_labels: Sequence[Sequence[Hashable]]) -> float:
    """The share of each document's first `k` neighbours that have its label. A missing neighbour is a miss."""
    right = sum(list(theirs[:k]).count(own) for own, theirs in zip(labels, neighbours_labels, strict=True))
    return right / (k * len(labels))


def agreement_at(k: int, wanted: Sequence[Sequence[Hashable]], ranked: Sequence[Sequence[Hashable]]) -> Agreement:
    """Of each document's first `k` distinct answers with all that it should have, averaged over the documents."""
    each = []
    for keys, answers in zip(map(set, wanted), ranked, strict=True):
        first = list(dict.fromkeys(answers))[:k]
        each.append(Agreement.of(len(keys.intersection(first)), len(first), len(keys)))
    return Agreement(*np.mean([(one.precision, one.recall, one.f1) for one in each], axis=0).tolist())


def _each_alone(clusters: ArrayLike) -> Longs:
    """Documents in no cluster are not together."""
    numbers = np.asarray(clusters, np.int64)
    return np.where(numbers >= 0, numbers, -1 - np.arange(len(numbers)))
