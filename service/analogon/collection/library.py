"""The way in to a store: its collections, each with its vocabulary and its view kept up to date."""

import re
import shutil
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self, TypeVar

import numpy as np

from analogon.arrays import Keys
from analogon.chunks import chunks
from analogon.collection.model_store import Artifacts
from analogon.collection.originals import Originals
from analogon.collection.snapshots import Snapshot, Viewer
from analogon.collection.state import ARTIFACTS, EDITS, RESTORES, STATES, WATCHED, CollectionState
from analogon.documents import Document
from analogon.errors import InvalidInputError, NotFoundError
from analogon.jobs.registry import delete_job, list_jobs
from analogon.jobs.steps import Runner
from analogon.model.edits import Edits
from analogon.model.profile import Profile
from analogon.model.view import View
from analogon.settings import Settings
from analogon.store import values
from analogon.store.opening import open_store
from analogon.store.protocol import FORMAT_VERSION, Head, Selection
from analogon.terms.vocabulary import Vocabulary, build_vocabulary

T = TypeVar("T")
READ_CHUNK = 1000
DOCUMENTS_PER_READ = 200
NAME_PATTERN = r"[a-z0-9][a-z0-9_-]{0,63}"
_DELETED = "deleted-collections"
_LONGEST_PART_SECONDS = 3600
"""How long a job may go on writing after its collection was deleted."""


class Collection:
    def __init__(self, library: "Library", name: str) -> None:
        self.library = library
        self.name = name
        self.store = library.store
        self.index = library.store.index(name)
        self.prefix = f"contents/{name}/"
        """The names of its records and blobs start with this, except for its state and its jobs."""
        self.originals = Originals(self.store.originals, f"originals/{name}/")
        self.artifacts = Artifacts(self.store.blobs, self.prefix + ARTIFACTS, library.cache_folder(name))
        self._viewer = Viewer(name, self.prefix, self.store.records, self.index, self.artifacts, self.profiles)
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
        """The state as the last view read it, which saves a trip to the store."""
        return last.state if (last := self._viewer.last) else self.state()

    def change_state(self, change: Callable[[CollectionState], CollectionState]) -> CollectionState:
        def changed(state: CollectionState | None) -> CollectionState:
            if state is None:
                raise self._missing()
            return change(state)

        return values.update(self.store.records, STATES + self.name, CollectionState, changed)

    def announce_writes(self) -> None:
        """From now on, every process's view has what was written to the index."""
        self.change_state(CollectionState.with_new_announcement)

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
        """Read in chunks, so there may be any number of keys."""
        return {head.key: head for head in read_in_chunks(self.index.heads, np.fromiter(keys, np.int64))}

    def documents(self, keys: Iterable[int]) -> Iterator[Document]:
        """In the order of the keys, without those that are gone."""
        return read_in_chunks(self.index.documents, np.fromiter(keys, np.int64), DOCUMENTS_PER_READ)

    def profiles(self, keys: Keys) -> list[Profile]:
        """In the order of the keys, without those that are gone."""
        return list(read_in_chunks(self.index.profiles, keys))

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


def read_in_chunks(read: Callable[[Sequence[int]], dict[int, T]], keys: Keys, chunk: int = READ_CHUNK) -> Iterator[T]:
    """Yield what `read` finds for the keys, in their order."""
    for block in chunks(keys, chunk):
        wanted = block.tolist()
        found = read(wanted)
        yield from (found[key] for key in wanted if key in found)


@dataclass(frozen=True, slots=True)
class CollectionSummary:
    name: str
    documents: int


@dataclass(frozen=True, slots=True)
class _Deleted:
    """A collection that was deleted while jobs may have been at work on it."""

    time: float
    jobs: list[str]


class Library:
    """One per process, shared by its threads. `operations.opening.open_library` makes one.

    `repair` settles an interrupted restore and upgrades an older format. A server says `serving`, so that jobs leave
    its interpreter free for requests.
    """

    def __init__(
        self,
        settings: Settings,
        open_runner: Callable[["Library"], Runner],
        repair: Callable[[Collection], None],
        *,
        serving: bool,
    ) -> None:
        self._open_runner, self._repair = open_runner, repair
        self.settings = settings
        self.serving = serving
        self.store = open_store(settings)
        self._collections: dict[str, Collection] = {}
        self._lock = threading.Lock()

    @cached_property
    def runner(self) -> Runner:
        return self._open_runner(self)

    def collection(self, name: str | None = None, *, create: bool = False) -> Collection:
        """The collection of this name, or the one that the settings name. One that does not exist reads as empty.

        Opening it upgrades an older format, and settles a restore that was cut short.
        """
        name = checked_name(name or self.settings.collection)
        with self._lock:
            known = self._collections.get(name)
        if known and not create:
            return known
        collection = known or Collection(self, name)
        exists = self.prepare(collection)
        if create and not exists:
            fresh = CollectionState.new(name, time.time())
            values.update(self.store.records, STATES + name, CollectionState, lambda state: state or fresh)
        # Names that nobody has made are not remembered, or requests for them would fill the memory.
        if not (exists or create):
            return collection
        with self._lock:
            return self._collections.setdefault(name, collection)

    def prepare(self, collection: Collection) -> bool:
        """Repair the collection if it needs it, and return whether it exists."""
        name = collection.name
        records = self.store.records.get_many([STATES + name, RESTORES + name])
        state = values.decode_record(records.get(STATES + name), CollectionState)
        if RESTORES + name in records or (state and state.format != FORMAT_VERSION):
            self._repair(collection)
            return collection.exists()
        return state is not None

    def names(self) -> list[str]:
        return [name.removeprefix(STATES) for name, _ in self.store.records.scan(STATES)]

    def cache_folder(self, name: str) -> Path:
        return self.settings.folder / "cache" / name


def checked_name(name: str) -> str:
    """Names fold to lower case, as Elasticsearch and some file systems cannot tell the cases apart."""
    if not re.fullmatch(NAME_PATTERN, name.lower()):
        raise InvalidInputError(
            "%(name)s cannot name a collection. Use up to 64 Latin letters, digits, '-' and '_', starting with a "
            "letter or a digit.",
            name=repr(name),
        )
    return name.lower()


def list_collections(library: Library) -> list[CollectionSummary]:
    return [CollectionSummary(name, library.collection(name).size()) for name in library.names()]


def delete_collection(collection: Collection) -> None:
    """Remove its documents, models, edits and jobs. Its record goes last, so a run cut short can be repeated."""
    store, name = collection.require().store, collection.name
    jobs = list_jobs(store, name)
    if unfinished := [job.id for job in jobs if job.state != "done"]:
        deleted = {name: _Deleted(time.time(), unfinished)}
        values.update(store.records, _DELETED, dict[str, _Deleted], lambda others: (others or {}) | deleted)
    for job in jobs:
        delete_job(store, job)
    _empty(collection)
    store.records.delete(WATCHED + name)
    store.records.delete(STATES + name)


def sweep_deleted(library: Library) -> None:
    """Remove what jobs went on to write after their collections were deleted."""
    store = library.store
    deleted = values.read(store.records, _DELETED, dict[str, _Deleted]) or {}
    for name, when in deleted.items():
        for job_id in when.jobs:
            store.blobs.delete(f"jobs/{name}/{job_id}/")
        if not store.records.get_many([STATES + name, RESTORES + name]):
            _empty(Collection(library, name))
    if over := {name: when for name, when in deleted.items() if time.time() - when.time > _LONGEST_PART_SECONDS}:

        def remaining(now: dict[str, _Deleted] | None) -> dict[str, _Deleted]:
            return {name: when for name, when in (now or {}).items() if over.get(name) != when}

        values.update(store.records, _DELETED, dict[str, _Deleted], remaining)


def _empty(collection: Collection) -> None:
    store = collection.store
    collection.index.drop()
    collection.originals.remove(collection.originals.names())
    store.blobs.delete(collection.prefix)
    for name, _ in list(store.records.scan(collection.prefix)):
        store.records.delete(name)
    shutil.rmtree(collection.artifacts.folder, ignore_errors=True)
