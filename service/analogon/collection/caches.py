"""Values that are slow to derive from a collection, kept until what they derive from changes."""

from collections.abc import Callable
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

from analogon.collection.library import Collection

T = TypeVar("T")


class Latest(Generic[T]):
    """One value for each collection. Threads that race only do the same work twice."""

    def __init__(self) -> None:
        self._values: WeakKeyDictionary[Collection, tuple[object, T]] = WeakKeyDictionary()

    def get(self, collection: Collection, version: object, derive: Callable[[], T]) -> T:
        held = self._values.get(collection)
        if held is None or held[0] != version:
            held = self._values[collection] = version, derive()
        return held[1]


class Reports(Generic[T]):
    """A report on the top level or on any cluster, kept until a document, an edit or the model changes."""

    def __init__(self, derive: Callable[[Collection, int | None], T]) -> None:
        self._derive = derive
        self._latest: Latest[dict[int | None, T]] = Latest()

    def get(self, collection: Collection, within: int | None) -> T:
        state, view = collection.state(), collection.view()
        # Rows are only ever added or marked dead, so their two counts tell one state of a model's view from another.
        version = state.model, state.later, len(view.rows.live), len(view.keys), view.edits
        reports = self._latest.get(collection, version, dict)
        if within not in reports:
            reports[within] = self._derive(collection, within)
        return reports[within]
