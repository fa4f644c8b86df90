"""The category methods applied to a collection.

Predictions can always be made again from the examples. `auto` is quick, so each process fits it for itself. The LZ78
methods read every text, so their predictions are also cached in the store.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

import numpy as np

from analogon.arrays import Keys, Longs, pack, unpack
from analogon.categories.labels import CONFIDENCE_THRESHOLD, Labels, Predictions
from analogon.categories.mixture import deciding_terms, learn_mixture
from analogon.chunks import chunks
from analogon.collection.library import DOCUMENTS_PER_READ, Collection
from analogon.collection.spelling import spell
from analogon.errors import UnavailableError
from analogon.grouping import lookup_rows
from analogon.model.view import View
from analogon.store.protocol import Entry
from analogon.vectors.space import gather_vectors

if TYPE_CHECKING:
    from analogon.categories.lz78 import SubstringClassifier

PREDICTIONS = "predictions"


@dataclass(frozen=True, slots=True)
class TrainingSet:
    """The examples whose documents are present."""

    method: str
    keys: Keys
    labels: Labels
    fingerprint: str
    """Changes with the method, the labels, or the examples' texts."""


class Classifier(Protocol):
    def predictions(self, collection: Collection, view: View) -> Predictions:
        """One row for each of the view's keys."""

    def reasons(self, collection: Collection, view: View, entry: Entry, category: int, limit: int) -> list[str]: ...


class MixtureCategories:
    """The method `auto`. A model's views only ever gain rows, so only the new rows are predicted."""

    def __init__(self, view: View, training: TrainingSet) -> None:
        blocks = view.rows.blocks
        self._mixture = learn_mixture(blocks[0], gather_vectors(blocks, view.rows.find(training.keys)), training.labels)
        self._by_row = Predictions.concatenate([self._mixture.predict(block) for block in blocks])

    def predictions(self, collection: Collection, view: View) -> Predictions:
        if len(fresh := np.arange(len(self._by_row.guesses), len(view.rows.live))):
            self._by_row = Predictions.concatenate(
                [self._by_row, self._mixture.predict(gather_vectors(view.rows.blocks, fresh))]
            )
        return self._by_row.take(view.rows.order)

    def reasons(self, collection: Collection, view: View, entry: Entry, category: int, limit: int) -> list[str]:
        confidences = self._by_row.confidences[: len(view.rows.live), category]
        members = confidences * (confidences > CONFIDENCE_THRESHOLD)
        terms = deciding_terms(view.rows.blocks, members, entry.profile.bag, limit)
        spellings = spell(collection, set(terms), [entry.profile.key])
        return [spellings[term] for term in terms if term in spellings]


@dataclass(frozen=True, slots=True)
class _SavedPredictions:
    fingerprint: str
    keys: Keys
    revisions: Longs
    predictions: Predictions


class SubstringCategories:
    """The LZ78 methods. A document is predicted again only when its revision has changed."""

    def __init__(self, collection: Collection, training: TrainingSet) -> None:
        self._training = training
        self._classifier: SubstringClassifier | None = None
        none = np.empty(0, np.int64)
        nothing = Predictions(np.empty((0, len(training.labels.names)), np.float32), np.empty(0, np.int32))
        self._saved = _SavedPredictions(training.fingerprint, none, none, nothing)
        data = collection.store.blobs.get(collection.prefix + PREDICTIONS)
        if data and (stored := unpack(data, _SavedPredictions)).fingerprint == training.fingerprint:
            self._saved = stored

    def predictions(self, collection: Collection, view: View) -> Predictions:
        known = self._saved
        rows = lookup_rows(known.keys.view(np.uint64), view.keys.view(np.uint64))
        stale = np.append(known.revisions, -1)[rows] != view.revisions
        rows[stale] = len(known.keys) + np.arange(np.count_nonzero(stale))
        fresh = (self._fit(collection).predict(texts) for texts in _texts(collection, view.keys[stale]))
        predictions = Predictions.concatenate([known.predictions, *fresh]).take(rows)
        self._saved = _SavedPredictions(known.fingerprint, view.keys, view.revisions, predictions)
        if np.count_nonzero(stale) >= min(DOCUMENTS_PER_READ, len(view.keys) / 100):
            # The stored copy only saves time, so a full or read-only store must not stop the answer.
            with suppress(UnavailableError):
                collection.store.blobs.put(collection.prefix + PREDICTIONS, pack(self._saved))
        return predictions

    def reasons(self, collection: Collection, view: View, entry: Entry, category: int, limit: int) -> list[str]:
        return self._fit(collection).deciding_substrings(entry.document.full_text, category, limit)

    def _fit(self, collection: Collection) -> "SubstringClassifier":
        # scikit-learn takes a second to import.
        from analogon.categories.lz78 import learn_lz78

        if self._classifier is None:
            texts = (text for chunk in _texts(collection, self._training.keys) for text in chunk)
            self._classifier = learn_lz78(texts, self._training.labels, self._training.method)
        return self._classifier


def _texts(collection: Collection, keys: Keys) -> Iterator[list[str]]:
    """Yield the texts a chunk at a time. A document that has just been deleted reads as empty."""
    for wanted in chunks(keys.tolist(), DOCUMENTS_PER_READ):
        found = collection.index.documents(wanted)
        yield [found[key].full_text if key in found else "" for key in wanted]
