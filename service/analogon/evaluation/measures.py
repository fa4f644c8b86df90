"""Quality measures. Labels are any sortable values. Clusters are numbers, and -1 is a document in none."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import accuracy_score, adjusted_mutual_info_score, f1_score
from sklearn.metrics.cluster import contingency_matrix, pair_confusion_matrix

from analogon.arrays import Longs
from analogon.languages import uyghur
from analogon.languages.plain import stem_word

_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True, slots=True)
class Agreement:
    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, right: int, given: int, wanted: int) -> "Agreement":
        return cls(right / max(given, 1), right / max(wanted, 1), 2 * right / max(given + wanted, 1))


def pair_measures(labels: ArrayLike, clusters: ArrayLike) -> tuple[Agreement, float]:
    """Barakhnin and Tkachev's measures: precision, recall and F over pairs of documents, and the pair error rate."""
    confusion = pair_confusion_matrix(labels, _make_singletons(clusters))
    (true_negatives, false_positives), (false_negatives, true_positives) = confusion.tolist()
    wrong = false_positives + false_negatives
    agreement = Agreement.of(true_positives, true_positives + false_positives, true_positives + false_negatives)
    return agreement, wrong / max(wrong + true_positives + true_negatives, 1)


def best_match_f(labels: ArrayLike, clusters: ArrayLike) -> float:
    """Li and Du's measure: each label's best F over the clusters, averaged."""
    table = contingency_matrix(labels, _make_singletons(clusters), sparse=True).tocoo()
    label_sizes, cluster_sizes = np.bincount(table.row, table.data), np.bincount(table.col, table.data)
    best = np.zeros(len(label_sizes))
    np.maximum.at(best, table.row, 2 * table.data / (label_sizes[table.row] + cluster_sizes[table.col]))
    return float(best.mean())


def ami(labels: ArrayLike, clusters: ArrayLike) -> float:
    """Adjusted mutual information. The documents in no cluster count as one more cluster."""
    return float(adjusted_mutual_info_score(labels, clusters))


def accuracy(labels: ArrayLike, predictions: ArrayLike) -> float:
    return float(accuracy_score(labels, predictions))


def macro_f1(labels: ArrayLike, predictions: ArrayLike) -> float:
    """The mean F1 over the true labels. A label that is only predicted is left out."""
    return float(f1_score(labels, predictions, labels=np.unique(labels), average="macro"))


def precision_at(k: int, labels: Sequence[Hashable], neighbours_labels: Sequence[Sequence[Hashable]]) -> float:
    """The share of each document's first `k` neighbours that have its label. A missing neighbour is a miss."""
    right = sum(list(theirs[:k]).count(own) for own, theirs in zip(labels, neighbours_labels, strict=True))
    return right / (k * len(labels))


def agreement_at(k: int, wanted: Sequence[Sequence[Hashable]], ranked: Sequence[Sequence[Hashable]]) -> Agreement:
    """Compare each document's first `k` distinct answers with its `wanted` ones, and average over the documents."""
    each = []
    for keys, answers in zip(map(set, wanted), ranked, strict=True):
        first = list(dict.fromkeys(answers))[:k]
        each.append(Agreement.of(len(keys.intersection(first)), len(first), len(keys)))
    return Agreement(*np.mean([(one.precision, one.recall, one.f1) for one in each], axis=0).tolist())


def _make_singletons(clusters: ArrayLike) -> Longs:
    """Put each unclustered document in a cluster of its own, so that no two of them count as a pair."""
    numbers = np.asarray(clusters, np.int64)
    return np.where(numbers >= 0, numbers, -1 - np.arange(len(numbers)))


def matching_form(phrase: str, language: str) -> str:
    """The form in which a key phrase and a gold keyword are compared.

    English and Russian are stemmed by Snowball, so that our own analysis does not judge its own phrases.
    """
    folded = " ".join(phrase.lower().replace("ё", "е").split())
    if language in ("en", "ru"):
        return " ".join(stem_word(word, language) for word in _WORD.findall(folded))
    if language == "ug":
        return " ".join(uyghur.analyse_word(word).lemma for word in _WORD.findall(folded))
    return folded
