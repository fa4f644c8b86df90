"""A handle on one collection, which keeps its vocabulary and its view up to date."""

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self, TypeVar

import numpy as np

from analogon.arrays import Keys
from analogon.errors import NotFoundError
from analogon.model.edits import Edits
from analogon.model.profile import Profile
from analogon.model.view import View
from analogon.operations.artifacts import Artifacts
from analogon.operations.kept_models import load_model
from analogon.operations.state import STATES, CollectionState
from analogon.store import values
from analogon.store.protocol import Selection
from analogon.terms.vocabulary import Vocabulary, build_vocabulary

if TYPE_CHECKING:
    from analogon.operations.library import Library

T = TypeVar("T")

READ_CHUNK = 1000
EDITS = "edits"


@dataclass(frozen=True, slots=True)
class _Snapshot:
    state: CollectionState
    cursor: str
    unedited: View
    edits: Edits
    view: View
    look: int = 0


class Collection:
    def __init__(self, library: "Library", name: str) -> None:
        self.library = library
        self.name = name
        self.store = library.store
        self.index = library.store.index(name)
        self.prefix = f"contents/{name}/"
        """Of its records and blobs, other than its state and its jobs."""
        self.artifacts = Artifacts(self.store.blobs, f"{self.prefix}artifacts/", library.cache_folder(name))
        self._lock = threading.Lock()
        self._snapshot: _Snapshot | None = None
        self._looks = 0
        self._vocabulary: tuple[str | None, Vocabulary] | None = None

    def exists(self) -> bool:
        return self.store.records.get(STATES + self.name) is not None

    def require(self) -> Self:
        if not self.exists():
            raise self._missing()
        return self

    def state(self) -> CollectionState:
        return values.read(self.store.records, STATES + self.name, CollectionState) or CollectionState(self.name, 0)

    def viewed_state(self) -> CollectionState:
        """As of the last view, which saves a reader that has just taken one a trip to the store."""
        return self._snapshot.state if self._snapshot else self.state()

    def change_state(self, change: Callable[[CollectionState], CollectionState]) -> CollectionState:
        def changed(state: CollectionState | None) -> CollectionState:
            if state is None:
                raise self._missing()
            return change(state)

        return values.update(self.store.records, STATES + self.name, CollectionState, changed)

    def read(self, name: str, kind: type[T]) -> T | None:
        """One of the collection's small records, such as its edits."""
        return values.read(self.store.records, self.prefix + name, kind)

    def update(self, name: str, kind: type[T], change: Callable[[T | None], T]) -> T:
        return values.update(self.require().store.records, self.prefix + name, kind, change)

    def edits(self) -> Edits:
        return self.read(EDITS, Edits) or Edits()

    def size(self) -> int:
        return self.index.search(Selection(), 0).total

    def profiles(self, keys: Keys) -> list[Profile]:
        """In the order of the keys, without those that are gone."""
        return list(fetched(self.index.profiles, keys))

    def vocabulary(self, *, as_viewed: bool = False) -> Vocabulary:
        info = (self.viewed_state() if as_viewed else self.state()).vocabulary
        version, cached = info.version if info else None, self._vocabulary
        if cached is None or cached[0] != version:
            cached = version, self.artifacts.load(version, Vocabulary) if version else build_vocabulary([])
            self._vocabulary = cached
        return cached[1]

    def view(self) -> View:
        """The published model, with every write that has returned and with the users' edits."""
        arrived = self._looks
        with self._lock:
            last = self._snapshot
            # A look at the store that began after this call did serves it too, so those that wait share one.
            if last and last.look > arrived:
                return last.view
            self._looks += 1
            state, edits = self._state_and_edits()
            if last is None or last.state.model != state.model:
                last = self._opened(state)
            cursor, unedited = self._caught_up(last.cursor, last.unedited)
            view = last.view if unedited is last.unedited and edits == last.edits else unedited.edited(edits)
            self._snapshot = _Snapshot(state, cursor, unedited, edits, view, self._looks)
            return view

    def _state_and_edits(self) -> tuple[CollectionState, Edits]:
        state, edits = STATES + self.name, self.prefix + EDITS
        records = self.store.records.get_many([state, edits])
        return (
            values.decoded(records.get(state), CollectionState) or CollectionState(self.name, 0),
            values.decoded(records.get(edits), Edits) or Edits(),
        )

    def _opened(self, state: CollectionState) -> _Snapshot:
        self.artifacts.trim_cache(state.artifacts)
        view = View.of(load_model(self.artifacts, state.model) if state.model else None)
        return _Snapshot(state, state.model.cursor if state.model else "", view, Edits(), view)

    def _caught_up(self, cursor: str, view: View) -> tuple[str, View]:
        changes = self.index.changes(cursor)
        if not (changes.complete or len(changes.keys) or len(changes.deleted)):
            return changes.cursor, view
        gone = view.keys[~np.isin(view.keys, changes.keys)] if changes.complete else changes.deleted
        gone = gone[np.isin(gone, view.keys)]
        places = np.searchsorted(view.keys, changes.keys)
        same = (np.append(view.keys, -1)[places] == changes.keys) & (
            np.append(view.revisions, -1)[places] == changes.revisions
        )
        profiles = self.profiles(np.sort(changes.keys[~same]))
        return changes.cursor, view.updated(profiles, gone) if profiles or len(gone) else view

    def _missing(self) -> NotFoundError:
        return NotFoundError(f"There is no collection {self.name!r}. Importing documents into it makes it.")


def fetched(read: Callable[[Sequence[int]], dict[int, T]], keys: Keys, chunk: int = READ_CHUNK) -> Iterator[T]:
    """What one of an index's readers has for these keys, in their order, a chunk at a time."""
    for start in range(0, len(keys), chunk):
        wanted = keys[start : start + chunk].tolist()
        found = read(wanted)
        yield from (found[key] for key in wanted if key in found)
