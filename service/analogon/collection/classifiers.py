"""The category methods applied to a collection.

Only the examples are the truth. `auto` is quick, so each process learns it from them and the model. The LZ78 methods
read every text, so their verdicts are kept in the store too.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

import numpy as np

from analogon.arrays import Keys, Longs, pack, unpack
from analogon.categories.labels import SURE, Labels, Verdicts
from analogon.categories.mixture import learn_mixture
from analogon.categories.wording import deciding_terms
from analogon.collection.library import Collection
from analogon.collection.spelling import spell
from analogon.errors import UnavailableError
from analogon.model.view import View
from analogon.store.protocol import Entry
from analogon.terms.grouping import rows_in

if TYPE_CHECKING:
    from analogon.categories.lz78 import Categoriser

_VERDICTS = "verdicts"
_TEXTS_PER_READ = 200


@dataclass(frozen=True, slots=True)
class Lesson:
    """The examples whose documents are present."""

    method: str
    keys: Keys
    labels: Labels
    fingerprint: str
    """Changes with the method, the labels, or the examples' texts."""


class Judge(Protocol):
    def verdicts(self, collection: Collection, view: View) -> Verdicts:
        """For the view's keys."""

    def reasons(self, collection: Collection, view: View, entry: Entry, category: int, limit: int) -> list[str]: ...


class ByMixture:
    """Serves the views of one model, whose later rows only ever grow."""

    def __init__(self, view: View, lesson: Lesson) -> None:
        stack = view.rows.stack
        self._mixture = learn_mixture(stack.space, stack.take(view.rows.find(lesson.keys)), lesson.labels)
        self._by_row = Verdicts.joined([self._mixture.judge(block) for block in stack.blocks])

    def verdicts(self, collection: Collection, view: View) -> Verdicts:
        if len(fresh := np.arange(len(self._by_row.guesses), len(view.rows.live))):
            self._by_row = Verdicts.joined([self._by_row, self._mixture.judge(view.rows.stack.take(fresh))])
        return self._by_row.take(view.rows.order)

    def reasons(self, collection: Collection, view: View, entry: Entry, category: int, limit: int) -> list[str]:
        confidences = self._by_row.confidences[: len(view.rows.live), category]
        members = confidences * (confidences > SURE)
        terms = deciding_terms(view.rows.stack, members, entry.profile.bag, limit)
        spellings = spell(collection, set(terms), [entry.profile.key])
        return [spellings[term] for term in terms if term in spellings]


@dataclass(frozen=True, slots=True)
class _Judged:
    fingerprint: str
    keys: Keys
    revisions: Longs
    verdicts: Verdicts


class BySubstrings:
    def __init__(self, collection: Collection, lesson: Lesson) -> None:
        self._lesson = lesson
        self._categoriser: Categoriser | None = None
        none = np.empty(0, np.int64)
        nothing = Verdicts(np.empty((0, len(lesson.labels.names)), np.float32), np.empty(0, np.int32))
        self._judged = _Judged(lesson.fingerprint, none, none, nothing)
        data = collection.store.blobs.get(collection.prefix + _VERDICTS)
        if data and (stored := unpack(data, _Judged)).fingerprint == lesson.fingerprint:
            self._judged = stored

    def verdicts(self, collection: Collection, view: View) -> Verdicts:
        known = self._judged
        rows = rows_in(known.keys.view(np.uint64), view.keys.view(np.uint64))
        stale = np.append(known.revisions, -1)[rows] != view.revisions
        rows[stale] = len(known.keys) + np.arange(np.count_nonzero(stale))
        fresh = (self._learnt(collection).judge(texts) for texts in _texts(collection, view.keys[stale]))
        verdicts = Verdicts.joined([known.verdicts, *fresh]).take(rows)
        self._judged = _Judged(known.fingerprint, view.keys, view.revisions, verdicts)
        if np.count_nonzero(stale) >= min(_TEXTS_PER_READ, len(view.keys) / 100):
            # The stored copy only saves time, so a full or read-only store must not stop the answer.
            with suppress(UnavailableError):
                collection.store.blobs.put(collection.prefix + _VERDICTS, pack(self._judged))
        return verdicts

    def reasons(self, collection: Collection, view: View, entry: Entry, category: int, limit: int) -> list[str]:
        return self._learnt(collection).deciding_substrings(entry.document.full_text, category, limit)

    def _learnt(self, collection: Collection) -> "Categoriser":
        # scikit-learn takes a second to import.
        from analogon.categories.lz78 import learn_lz78

        if self._categoriser is None:
            texts = (text for chunk in _texts(collection, self._lesson.keys) for text in chunk)
            self._categoriser = learn_lz78(texts, self._lesson.labels, self._lesson.method)
        return self._categoriser


def _texts(collection: Collection, keys: Keys) -> Iterator[list[str]]:
    """A chunk at a time. A document that was deleted just now reads as empty."""
    for start in range(0, len(keys), _TEXTS_PER_READ):
        wanted = keys[start : start + _TEXTS_PER_READ].tolist()
        found = collection.index.documents(wanted)
        yield [found[key].full_text if key in found else "" for key in wanted]
