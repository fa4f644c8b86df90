"""A handle on one collection, which keeps its vocabulary and its view up to date."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Self, TypeVar

import numpy as np

from analogon.arrays import Keys
from analogon.documents import Document
from analogon.errors import NotFoundError
from analogon.model.edits import Edits
from analogon.model.profile import Profile
from analogon.model.view import View
from analogon.operations.artifacts import Artifacts
from analogon.operations.originals import Originals
from analogon.operations.state import ARTIFACTS, EDITS, STATES, CollectionState
from analogon.operations.viewing import Snapshot, Viewer
from analogon.store import values
from analogon.store.protocol import Head, Selection
from analogon.terms.vocabulary import Vocabulary, build_vocabulary

if TYPE_CHECKING:
    from analogon.operations.library import Library

T = TypeVar("T")

READ_CHUNK = 1000
DOCUMENTS_PER_READ = 200


class Collection:
    def __init__(self, library: "Library", name: str) -> None:
        self.library = library
        self.name = name
        self.store = library.store
        self.index = library.store.index(name)
        self.prefix = f"contents/{name}/"
        """Of its records and blobs, other than its state and its jobs."""
        self.originals = Originals(self.store.originals, f"originals/{name}/")
        self.artifacts = Artifacts(self.store.blobs, self.prefix + ARTIFACTS, library.cache_folder(name))
        self._viewer = Viewer(self)
        self._vocabulary: tuple[str | None, Vocabulary] | None = None

    def exists(self) -> bool:
        return self.store.records.get(STATES + self.name) is not None

    def require(self) -> Self:
        if not self.exists():
            raise self._missing()
        return self

    def state(self) -> CollectionState:
        return values.read(self.store.records, STATES + self.name, CollectionState) or CollectionState.new(self.name)

    def viewed_state(self) -> CollectionState:
        """As of the last view, which saves a reader that has just taken one a trip to the store."""
        return last.state if (last := self._viewer.last) else self.state()

    def change_state(self, change: Callable[[CollectionState], CollectionState]) -> CollectionState:
        def changed(state: CollectionState | None) -> CollectionState:
            if state is None:
                raise self._missing()
            return change(state)

        return values.update(self.store.records, STATES + self.name, CollectionState, changed)

    def note_leftovers(self) -> None:
        """Have the next job sweep up."""
        self.change_state(lambda state: replace(state, leftovers=values.new_id()))

    def read(self, name: str, kind: type[T]) -> T | None:
        """One of the collection's small records, such as its edits."""
        return values.read(self.store.records, self.prefix + name, kind)

    def update(self, name: str, kind: type[T], change: Callable[[T | None], T]) -> T:
        return values.update(self.require().store.records, self.prefix + name, kind, change)

    def edits(self) -> Edits:
        return self.read(EDITS, Edits) or Edits()

    def size(self) -> int:
        return self.index.count(Selection())

    def heads(self, keys: Iterable[int]) -> dict[int, Head]:
        """Of any number of keys."""
        return {head.key: head for head in fetched(self.index.heads, np.fromiter(keys, np.int64))}

    def documents(self, keys: Iterable[int]) -> Iterator[Document]:
        """In the order of the keys, without those that are gone."""
        return fetched(self.index.documents, np.fromiter(keys, np.int64), DOCUMENTS_PER_READ)

    def profiles(self, keys: Keys) -> list[Profile]:
        """In the order of the keys, without those that are gone."""
        return list(fetched(self.index.profiles, keys))

    def vocabulary(self, *, as_viewed: bool = False) -> Vocabulary:
        info = (self.viewed_state() if as_viewed else self.state()).vocabulary
        version, cached = info.version if info else None, self._vocabulary
        if cached is None or cached[0] != version:
            cached = version, self.artifacts.load(version, Vocabulary) if version else build_vocabulary([])
            self._vocabulary = cached
            self.artifacts.trim_cache(self.state().artifacts)
        return cached[1]

    def view(self, *, exact: bool = False) -> View:
        """The published model, with every write that has returned and with the users' edits.

        An exact one also has all that a running import has written so far.
        """
        return self.snapshot().view if exact else self._viewer.view()

    def snapshot(self) -> Snapshot:
        return self._viewer.snapshot(time.monotonic())

    def _missing(self) -> NotFoundError:
        return NotFoundError(
            "There is no collection %(name)s. Importing documents into it makes it.", name=repr(self.name)
        )


def fetched(read: Callable[[Sequence[int]], dict[int, T]], keys: Keys, chunk: int = READ_CHUNK) -> Iterator[T]:
    """What one of an index's readers has for these keys, in their order, a chunk at a time."""
    for start in range(0, len(keys), chunk):
        wanted = keys[start : start + chunk].tolist()
        found = read(wanted)
        yield from (found[key] for key in wanted if key in found)
