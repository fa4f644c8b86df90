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
from analogon.operations.state import STATES, WATCHED, CollectionState
from analogon.settings import Settings
from analogon.store import values
from analogon.store.opening import open_store

NAME_PATTERN = r"[a-z0-9][a-z0-9_-]{0,63}"


@dataclass(frozen=True, slots=True)
class CollectionSummary:
    name: str
    documents: int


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
        """The collection of this name, or the one that the settings name. One that does not exist reads as empty."""
        name = checked_name(name or self.settings.collection)
        if create:
            fresh = CollectionState(name, created=time.time())
            values.update(self.store.records, STATES + name, CollectionState, lambda state: state or fresh)
        with self._lock:
            if name in self._collections:
                return self._collections[name]
        collection = Collection(self, name)
        # Names that nobody has made are not remembered, or requests for them would fill the memory.
        if not collection.exists():
            return collection
        with self._lock:
            return self._collections.setdefault(name, collection)

    def names(self) -> list[str]:
        return [name.removeprefix(STATES) for name, _ in self.store.records.scan(STATES)]

    def cache_folder(self, name: str) -> Path:
        return self.settings.folder / "cache" / name


def checked_name(name: str) -> str:
    """Names fold to lower case, as Elasticsearch and some file systems cannot tell the cases apart."""
    if not re.fullmatch(NAME_PATTERN, name.lower()):
        raise InvalidInputError(
            f"{name!r} cannot name a collection. Use up to 64 Latin letters, digits, '-' and '_', "
            "starting with a letter or a digit."
        )
    return name.lower()


def list_collections(library: Library) -> list[CollectionSummary]:
    return [CollectionSummary(name, library.collection(name).size()) for name in library.names()]


def delete_collection(collection: Collection) -> None:
    """Remove its documents, models, edits and jobs. Its record goes last, so a run cut short can be repeated."""
    store = collection.require().store
    for job in list_jobs(store, collection.name):
        delete_job(store, job)
    collection.index.drop()
    store.blobs.delete(collection.prefix)
    for name, _ in list(store.records.scan(collection.prefix)):
        store.records.delete(name)
    store.records.delete(WATCHED + collection.name)
    store.records.delete(STATES + collection.name)
    shutil.rmtree(collection.library.cache_folder(collection.name), ignore_errors=True)
