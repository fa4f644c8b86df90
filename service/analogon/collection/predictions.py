"""Every present document's categories, worked out from the examples and kept up to date."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from weakref import WeakKeyDictionary

import msgspec
import numpy as np
import xxhash

from analogon.arrays import Keys, Longs, Mask, pack
from analogon.categories.labels import SURE, Labels, Verdicts
from analogon.categories.methods import AUTO
from analogon.collection.classifiers import ByMixture, BySubstrings, Judge, Lesson
from analogon.collection.library import Collection
from analogon.model.rows import Rows
from analogon.model.view import View
from analogon.store.protocol import Entry
from analogon.terms.grouping import rows_in

EXAMPLES = "examples"


@dataclass(frozen=True, slots=True)
class Examples:
    """The record of what users have said. It holds keys, so it outlasts a reimport and keeps no deleted text."""

    categories: dict[int, tuple[str, ...]] = field(default_factory=dict)
    """By document key. None at all means that the document belongs nowhere."""


@dataclass(frozen=True)
class Sorting:
    names: tuple[str, ...]
    keys: Keys
    """Of the present documents, rising. Each has a row below."""
    verdicts: Verdicts
    given: Mask
    """It is an example, or has the same text as one."""

    @cached_property
    def members(self) -> Mask:
        """Documents by categories."""
        return self.verdicts.confidences > SURE

    def rows(self, keys: Keys | Sequence[int]) -> Longs:
        """-1 for a document that is not present."""
        return rows_in(self.keys.view(np.uint64), np.asarray(keys, np.uint64))

    def held(self, row: int) -> list[int]:
        """The columns of a document's categories, surest first. Ties by name."""
        columns = np.flatnonzero(self.members[row])
        return [int(column) for column in columns[np.argsort(-self.verdicts.confidences[row, columns], kind="stable")]]

    def categories_of(self, keys: Keys) -> Iterator[tuple[tuple[str, ...], str | None]]:
        """Each document's categories, and the best guess at one."""
        for row in self.rows(keys).tolist():
            if row < 0 or not self.names:
                yield (), None
            else:
                yield tuple(self.names[column] for column in self.held(row)), self.names[self.verdicts.guesses[row]]

    def keys_in(self, category: str) -> Keys:
        return self.keys[self.members[:, self.names.index(category)]] if category in self.names else self.keys[:0]

    def counts(self, keys: Keys) -> list[tuple[str, int]]:
        """How many of these documents each category has, if any; most first, ties by name."""
        rows = self.rows(keys if self.names else [])
        counts = zip(self.names, self.members[rows[rows >= 0]].sum(axis=0).tolist(), strict=True)
        return sorted(((name, count) for name, count in counts if count), key=lambda pair: -pair[1])


class _Sorter:
    """What one process remembers of one collection's categories."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.judge: Judge | None = None
        self._learnt_from: tuple[str, object] = "", None
        self._last: tuple[bytes, str, Rows, Sorting] | None = None

    def sorting(self, collection: Collection, view: View) -> Sorting:
        record = collection.store.records.get(collection.prefix + EXAMPLES)
        if record is None:
            return _unsorted(view)
        last, method = self._last, collection.state().category_method
        if last is None or last[:2] != (record.value, method) or last[2] is not view.rows:
            lesson = _lesson(view, msgspec.json.decode(record.value, type=Examples), method)
            sorting = self._sorted(collection, view, lesson) if lesson.labels.names else _unsorted(view)
            last = self._last = record.value, method, view.rows, sorting
        return last[3]

    def _sorted(self, collection: Collection, view: View, lesson: Lesson) -> Sorting:
        model = view.model if lesson.method == AUTO else None
        if self.judge is None or self._learnt_from[0] != lesson.fingerprint or self._learnt_from[1] is not model:
            self.judge = ByMixture(view, lesson) if model else BySubstrings(collection, lesson)
            self._learnt_from = lesson.fingerprint, model
        return _with_examples(view, lesson, self.judge.verdicts(collection, view))


_sorters: WeakKeyDictionary[Collection, _Sorter] = WeakKeyDictionary()


def sorting_of(collection: Collection, view: View) -> Sorting:
    """Quick when neither the examples nor the documents have changed since the last call."""
    sorter = _sorters.setdefault(collection, _Sorter())
    with sorter.lock:
        return sorter.sorting(collection, view)


def reasons_for(collection: Collection, view: View, entry: Entry, category: str, limit: int) -> list[str]:
    """The words or substrings of a document that speak most for a category."""
    sorter = _sorters.setdefault(collection, _Sorter())
    with sorter.lock:
        names = sorter.sorting(collection, view).names
        if sorter.judge is None or category not in names:
            return []
        return sorter.judge.reasons(collection, view, entry, names.index(category), limit)


def _unsorted(view: View) -> Sorting:
    size = len(view.keys)
    verdicts = Verdicts(np.empty((size, 0), np.float32), np.zeros(size, np.int32))
    return Sorting((), view.keys, verdicts, np.zeros(size, np.bool_))


def _lesson(view: View, examples: Examples, method: str) -> Lesson:
    keys = np.array(sorted(examples.categories), np.int64)
    rows = view.rows.find(keys)
    keys, revisions = keys[rows >= 0], view.rows.revisions[rows[rows >= 0]]
    categories = [examples.categories[key] for key in keys.tolist()]
    fingerprint = xxhash.xxh3_128_hexdigest(pack((method, categories, keys, revisions)))
    return Lesson(method, keys, Labels.of(categories), fingerprint)


def _with_examples(view: View, lesson: Lesson, verdicts: Verdicts) -> Sorting:
    """What a user has said of a document stands, and holds for its copies unless they were told otherwise."""
    rows, truths = view.rows.find(lesson.keys), lesson.labels.truths
    by_group = np.full(len(view.rows.live), -1)
    groups, firsts = np.unique(view.rows.same_text[rows], return_index=True)
    by_group[groups] = firsts
    by_row = by_group[view.rows.same_text]
    by_row[rows] = np.arange(len(rows))
    examples = by_row[view.rows.order]
    given = examples >= 0
    confidences, guesses, said = verdicts.confidences.copy(), verdicts.guesses.copy(), truths[examples[given]]
    confidences[given], guesses[given] = said, np.where(said.any(axis=1), said.argmax(axis=1), guesses[given])
    return Sorting(lesson.labels.names, view.keys, Verdicts(confidences, guesses), given)
