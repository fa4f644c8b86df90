"""The labels that every category method is trained on, and the predictions that it returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from analogon.arrays import Floats, Ints, Longs, Mask

CONFIDENCE_THRESHOLD = 0.5
"""A document has each category in which the confidence is above this."""
_BLOCK = 2000


@dataclass(frozen=True, slots=True)
class Labels:
    """The examples' categories, encoded as a label powerset.

    Each distinct set of categories is one class, so a method that picks one class predicts only combinations that the
    examples have. The empty set, for examples that belong nowhere, is a class too.
    """

    names: tuple[str, ...]
    """The categories' names, sorted."""
    classes: Ints
    """Each example's class."""
    class_categories: Floats
    """Classes by categories: 1 where the class has the category."""

    @classmethod
    def of(cls, categories: Sequence[Sequence[str]]) -> Self:
        given = [tuple(sorted(set(names))) for names in categories]
        sets = {names: number for number, names in enumerate(sorted(set(given)))}
        columns = {name: column for column, name in enumerate(sorted({name for names in sets for name in names}))}
        class_categories = np.zeros((len(sets), len(columns)), np.float32)
        for names, number in sets.items():
            class_categories[number, [columns[name] for name in names]] = 1
        return cls(tuple(columns), np.array([sets[names] for names in given], np.int32), class_categories)

    @property
    def label_matrix(self) -> Floats:
        """The binary matrix of examples by categories."""
        return self.class_categories[self.classes]

    @property
    def sizes(self) -> Longs:
        """The number of examples in each class."""
        return np.bincount(self.classes, minlength=len(self.class_categories))


@dataclass(frozen=True, slots=True)
class Predictions:
    confidences: Floats
    """Documents by categories, from 0 to 1."""
    guesses: Ints
    """Each document's likeliest category, even if its confidence is below the threshold."""

    @classmethod
    def of(cls, confidences: Floats, odds: Floats) -> "Predictions":
        """`odds` rank the categories of a document that is in none, as if it had to be in one. Ties by name."""
        confidences = np.clip(confidences, 0, 1).astype(np.float32)
        is_sure = (confidences > CONFIDENCE_THRESHOLD).any(axis=1, keepdims=True)
        return cls(confidences, np.where(is_sure, confidences, odds).argmax(axis=1).astype(np.int32))

    @classmethod
    def concatenate(cls, batches: Sequence["Predictions"]) -> "Predictions":
        return cls(
            np.concatenate([one.confidences for one in batches]), np.concatenate([one.guesses for one in batches])
        )

    def take(self, rows: Ints | Longs | Mask) -> "Predictions":
        return Predictions(self.confidences[rows], self.guesses[rows])


def slice_blocks(size: int) -> list[slice]:
    """Slices of documents that are short enough to compare with every example at once. There is at least one."""
    return [slice(start, start + _BLOCK) for start in range(0, max(size, 1), _BLOCK)]


def softmax(scores: Floats) -> Floats:
    """SciPy's gives the same bits, but would add 0.05 s of imports to a cold command."""
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True), np.float32)


def ramp(values: Floats, low: float, high: float) -> Floats:
    """0 up to `low`, 1 from `high`, and linear between them."""
    return np.clip((values - low) / (high - low), 0, 1).astype(np.float32)
