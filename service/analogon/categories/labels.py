"""What every method learns from, and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from analogon.arrays import Floats, Ints, Longs, Mask
from analogon.vectors.sparse import Matrix, edges

SURE = 0.5
"""A document has each category in which the confidence is above this."""
_BLOCK = 2000


@dataclass(frozen=True, slots=True)
class Labels:
    """The examples' categories.

    Each distinct set of categories is a class, so a method that picks one class gives several categories exactly where
    the examples do. The empty set, of examples that belong nowhere, is a class too.
    """

    names: tuple[str, ...]
    """Of the categories, in rising order."""
    classes: Ints
    """Of each example."""
    meanings: Floats
    """Classes by categories: 1 where the class has the category."""

    @classmethod
    def of(cls, categories: Sequence[Sequence[str]]) -> Self:
        given = [tuple(sorted(set(names))) for names in categories]
        sets = {names: number for number, names in enumerate(sorted(set(given)))}
        columns = {name: column for column, name in enumerate(sorted({name for names in sets for name in names}))}
        meanings = np.zeros((len(sets), len(columns)), np.float32)
        for names, number in sets.items():
            meanings[number, [columns[name] for name in names]] = 1
        return cls(tuple(columns), np.array([sets[names] for names in given], np.int32), meanings)

    @property
    def truths(self) -> Floats:
        """Examples by categories."""
        return self.meanings[self.classes]

    @property
    def sizes(self) -> Longs:
        """The number of examples in each class."""
        return np.bincount(self.classes, minlength=len(self.meanings))


@dataclass(frozen=True, slots=True)
class Verdicts:
    confidences: Floats
    """Documents by categories, from 0 to 1."""
    guesses: Ints
    """Each document's likeliest category, sure or not."""

    @classmethod
    def of(cls, confidences: Floats, odds: Floats) -> "Verdicts":
        """`odds` rank the categories of a document that is in none, as if it had to be in one. Ties by name."""
        confidences = np.clip(confidences, 0, 1).astype(np.float32)
        is_sure = (confidences > SURE).any(axis=1, keepdims=True)
        return cls(confidences, np.where(is_sure, confidences, odds).argmax(axis=1).astype(np.int32))

    @classmethod
    def joined(cls, parts: Sequence["Verdicts"]) -> "Verdicts":
        return cls(np.concatenate([part.confidences for part in parts]), np.concatenate([p.guesses for p in parts]))

    def take(self, rows: Ints | Longs | Mask) -> "Verdicts":
        return Verdicts(self.confidences[rows], self.guesses[rows])


def membership(classes: Ints) -> Matrix:
    """Examples by classes."""
    return edges(classes[:, None], np.ones((len(classes), 1), np.float32), int(classes.max()) + 1)


def blocks(size: int) -> list[slice]:
    """Stretches of documents short enough to compare with every example at once. There is always one."""
    return [slice(start, start + _BLOCK) for start in range(0, max(size, 1), _BLOCK)]


def softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True), np.float32)


def ramp(values: Floats, low: float, high: float) -> Floats:
    """0 up to `low`, 1 from `high`, and straight between them."""
    return np.clip((values - low) / (high - low), 0, 1).astype(np.float32)
