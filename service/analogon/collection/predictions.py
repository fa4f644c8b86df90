"""Every document's categories, predicted from the examples and kept up to date."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from weakref import WeakKeyDictionary

import msgspec
import numpy as np
import xxhash

from analogon.arrays import Keys, Longs, Mask, pack
from analogon.categories.labels import CONFIDENCE_THRESHOLD, Labels, Predictions
from analogon.categories.methods import AUTO
from analogon.collection.classifiers import Classifier, MixtureCategories, SubstringCategories, TrainingSet
from analogon.collection.library import Collection
from analogon.grouping import lookup_rows
from analogon.model.rows import Rows
from analogon.model.view import View
from analogon.store.protocol import Entry

EXAMPLES = "examples"


@dataclass(frozen=True, slots=True)
class Examples:
    """The categories that users gave. Only keys are stored, so they outlast a reimport and hold no deleted text."""

    categories: dict[int, tuple[str, ...]] = field(default_factory=dict)
    """By document key. An empty tuple means that the document belongs to no category."""


@dataclass(frozen=True)
class Categorisation:
    names: tuple[str, ...]
    keys: Keys
    """The documents' keys, ascending. The other arrays have one row for each."""
    predictions: Predictions
    given: Mask
    """Whether the document is an example, or has the same text as one."""

    @cached_property
    def members(self) -> Mask:
        """A matrix of documents by categories."""
        return self.predictions.confidences > CONFIDENCE_THRESHOLD

    def rows(self, keys: Keys | Sequence[int]) -> Longs:
        """-1 for a document that is not present."""
        return lookup_rows(self.keys.view(np.uint64), np.asarray(keys, np.uint64))

    def held(self, row: int) -> list[int]:
        """The columns of a document's categories, surest first. Ties by name."""
        columns = np.flatnonzero(self.members[row])
        return [
            int(column) for column in columns[np.argsort(-self.predictions.confidences[row, columns], kind="stable")]
        ]

    def categories_of(self, keys: Keys) -> Iterator[tuple[tuple[str, ...], str | None]]:
        """Each document's categories, and the best guess at one."""
        for row in self.rows(keys).tolist():
            if row < 0 or not self.names:
                yield (), None
            else:
                yield tuple(self.names[column] for column in self.held(row)), self.names[self.predictions.guesses[row]]

    def keys_in(self, category: str) -> Keys:
        return self.keys[self.members[:, self.names.index(category)]] if category in self.names else self.keys[:0]

    def counts(self, keys: Keys) -> list[tuple[str, int]]:
        """How many of these documents each category has, if any; most first, ties by name."""
        rows = self.rows(keys if self.names else [])
        counts = zip(self.names, self.members[rows[rows >= 0]].sum(axis=0).tolist(), strict=True)
        return sorted(((name, count) for name, count in counts if count), key=lambda pair: -pair[1])


class _Categoriser:
    """What one process remembers of one collection's categories."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.classifier: Classifier | None = None
        self._learnt_from: tuple[str, object] = "", None
        self._last: tuple[bytes, str, Rows, Categorisation] | None = None

    def categorisation(self, collection: Collection, view: View) -> Categorisation:
        record = collection.store.records.get(collection.prefix + EXAMPLES)
        if record is None:
            return _empty_categorisation(view)
        last, method = self._last, collection.state().category_method
        if last is None or last[:2] != (record.value, method) or last[2] is not view.rows:
            training = _build_training_set(view, msgspec.json.decode(record.value, type=Examples), method)
            categorisation = (
                self._predict(collection, view, training) if training.labels.names else _empty_categorisation(view)
            )
            last = self._last = record.value, method, view.rows, categorisation
        return last[3]

    def _predict(self, collection: Collection, view: View, training: TrainingSet) -> Categorisation:
        model = view.model if training.method == AUTO else None
        if self.classifier is None or self._learnt_from[0] != training.fingerprint or self._learnt_from[1] is not model:
            self.classifier = MixtureCategories(view, training) if model else SubstringCategories(collection, training)
            self._learnt_from = training.fingerprint, model
        return _override_with_examples(view, training, self.classifier.predictions(collection, view))


_categorisers: WeakKeyDictionary[Collection, _Categoriser] = WeakKeyDictionary()


def categorise(collection: Collection, view: View) -> Categorisation:
    """Quick when neither the examples nor the documents have changed since the last call."""
    categoriser = _categorisers.setdefault(collection, _Categoriser())
    with categoriser.lock:
        return categoriser.categorisation(collection, view)


def reasons_for(collection: Collection, view: View, entry: Entry, category: str, limit: int) -> list[str]:
    """The words or substrings of a document that speak most for a category."""
    categoriser = _categorisers.setdefault(collection, _Categoriser())
    with categoriser.lock:
        names = categoriser.categorisation(collection, view).names
        if categoriser.classifier is None or category not in names:
            return []
        return categoriser.classifier.reasons(collection, view, entry, names.index(category), limit)


def _empty_categorisation(view: View) -> Categorisation:
    size = len(view.keys)
    predictions = Predictions(np.empty((size, 0), np.float32), np.zeros(size, np.int32))
    return Categorisation((), view.keys, predictions, np.zeros(size, np.bool_))


def _build_training_set(view: View, examples: Examples, method: str) -> TrainingSet:
    keys = np.array(sorted(examples.categories), np.int64)
    rows = view.rows.find(keys)
    keys, revisions = keys[rows >= 0], view.rows.revisions[rows[rows >= 0]]
    categories = [examples.categories[key] for key in keys.tolist()]
    fingerprint = xxhash.xxh3_128_hexdigest(pack((method, categories, keys, revisions)))
    return TrainingSet(method, keys, Labels.of(categories), fingerprint)


def _override_with_examples(view: View, training: TrainingSet, predictions: Predictions) -> Categorisation:
    """An example keeps the categories it was given, and so do its copies unless they are examples too."""
    rows, label_matrix = view.rows.find(training.keys), training.labels.label_matrix
    by_group = np.full(len(view.rows.live), -1)
    groups, firsts = np.unique(view.rows.same_text[rows], return_index=True)
    by_group[groups] = firsts
    by_row = by_group[view.rows.same_text]
    by_row[rows] = np.arange(len(rows))
    examples = by_row[view.rows.order]
    given = examples >= 0
    confidences, guesses, said = (
        predictions.confidences.copy(),
        predictions.guesses.copy(),
        label_matrix[examples[given]],
    )
    confidences[given], guesses[given] = said, np.where(said.any(axis=1), said.argmax(axis=1), guesses[given])
    return Categorisation(training.labels.names, view.keys, Predictions(confidences, guesses), given)
