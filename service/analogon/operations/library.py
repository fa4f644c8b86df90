"""The way in to a store: its collections, and whoever runs its jobs."""

import re
import shutil
import threading
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from analogon.errors import InvalidInputError
from analogon.jobs.records import delete_job, list_jobs
from analogon.jobs.steps import Runner
from analogon.operations.collection import Collection
from analogon.operations.state import RESTORES, STATES, WATCHED, CollectionState
from analogon.settings import Settings
from analogon.store import values
from analogon.store.opening import open_store
from analogon.store.protocol import FORMAT_VERSION

NAME_PATTERN = r"[a-z0-9][a-z0-9_-]{0,63}"
_DELETED = "deleted-collections"
_LONGEST_PART_SECONDS = 3600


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
    """One per process, shared by its threads. A server says `serving`, so that jobs leave it free for requests."""

    def __init__(self, settings: Settings, *, serving: bool = False) -> None:
        self.settings = settings
        self.serving = serving
        self.store = open_store(settings)
        self._collections: dict[str, Collection] = {}
        self._lock = threading.Lock()

    @cached_property
    def runner(self) -> Runner:
        from analogon.operations.workflow import open_runner

        return open_runner(self)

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
        """Make it fit for use, and say whether it exists."""
        name = collection.name
        records = self.store.records.get_many([STATES + name, RESTORES + name])
        state = values.decoded(records.get(STATES + name), CollectionState)
        if RESTORES + name in records:
            from analogon.operations.restoring import settle

            settle(collection)
            state = values.read(self.store.records, STATES + name, CollectionState)
        if state and state.format != FORMAT_VERSION:
            from analogon.operations.upgrading import upgrade

            upgrade(collection)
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
