"""Making a collection from a backup, beside the one that it replaces.

A journal holds the backup's records and small blobs. Its models and original files, whose names clash with nothing,
are stored beside the present ones. Then the index is replaced in one step, which decides: before it the old collection
is whole, and after it anyone can finish the restore from the journal.
"""

import re
import shutil
import struct
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import IO

import msgspec

from analogon.arrays import pack, unpack
from analogon.collection.library import Collection
from analogon.collection.state import ARTIFACTS, RESTORES, STATES, CollectionState
from analogon.errors import AnalogonError, ConflictError
from analogon.jobs.leases import hold_lock
from analogon.jobs.registry import delete_job, list_jobs
from analogon.messages import Remedy, message
from analogon.operations.admin.backup import Kind, damage_error, decode, verify
from analogon.pipeline.stages.sweeping import sweep_originals
from analogon.store import values
from analogon.store.protocol import Entry, Records, Tombstone
from analogon.store.sqlite.database import make_private, reporting_failures

# Versions of artifacts become names of cached files, so a backup must not be able to put a path there.
_VERSION = re.compile(r"[0-9a-f]+")
_ORIGINAL = re.compile(r"[0-7][0-9a-f]{15}/[0-9a-f]+/[0-9a-f]+")
_LARGE = ARTIFACTS, "originals/"
"""The prefixes of the blobs that the journal does not hold. Format 1 kept original files among the blobs."""
_ITEMS: dict[Kind, type[Sequence[Entry | Tombstone]]] = {Kind.ENTRIES: list[Entry], Kind.TOMBSTONES: list[Tombstone]}


@dataclass(frozen=True, slots=True)
class _Journal:
    state: CollectionState
    records: dict[str, bytes] = field(default_factory=dict)
    blobs: dict[str, bytes] = field(default_factory=dict)
    large: set[str] = field(default_factory=set)
    """The names of the other blobs."""


def restore(collection: Collection, file: IO[bytes], *, overwrite: bool = False) -> int:
    """Make the collection from a backup, which is checked whole first. Returns the number of documents."""
    store, name, mark = collection.store, collection.name, values.new_id()
    collection.library.prepare(collection)
    _refuse_in_use(collection, overwrite)
    with _make_seekable(collection, file) as source:
        verify(source)
        journal = _build_journal(source)
        try:
            with hold_lock(store, RESTORES + name, mark) as lock:
                if lock is None or lock.note != mark:
                    raise ConflictError("Another backup is being restored as %(name)s.", name=repr(name))
                _refuse_in_use(collection, overwrite)
                store.blobs.put(_journal_name(collection, mark), pack(journal))
                collection.index.replace(_stream_items(collection, journal, source), mark)
                _finish_or_undo(collection, mark)
        except BaseException:
            with suppress(AnalogonError):
                settle(collection)
            raise
    collection.library.prepare(collection)
    return collection.size()


def settle(collection: Collection) -> None:
    """Finish or undo a restore whose process has gone or given up."""
    with hold_lock(collection.store, RESTORES + collection.name, "") as lock:
        if lock and lock.note:
            _finish_or_undo(collection, lock.note)


def _finish_or_undo(collection: Collection, mark: str) -> None:
    store, name = collection.store, _journal_name(collection, mark)
    if data := store.blobs.get(name):
        journal = unpack(data, _Journal)
        if collection.index.has_mark(mark):
            _apply_journal(collection, journal)
        else:
            kept = {ARTIFACTS + version for version in collection.state().artifacts}
            for large in journal.large - kept:
                store.blobs.delete(collection.prefix + large)
        open_jobs = {job.id for job in list_jobs(store, collection.name) if job.state != "done"}
        sweep_originals(collection, open_jobs, before=values.new_id())
        store.scrub(collection.name)
    store.blobs.delete(name)


def _apply_journal(collection: Collection, journal: _Journal) -> None:
    store, prefix = collection.store, collection.prefix

    def restore_state(old: CollectionState | None) -> CollectionState:
        # Ids that the overwritten collection has given out must not come to mean other subjects.
        next_id = max(journal.state.next_cluster_id, old.next_cluster_id if old else 0)
        return replace(journal.state, name=collection.name, next_cluster_id=next_id, announcement=values.new_id())

    for name, value in journal.blobs.items():
        store.blobs.put(prefix + name, value)
    for name, _ in list(store.records.scan(prefix)):
        if name.removeprefix(prefix) not in journal.records:
            store.records.delete(name)
    for name, value in journal.records.items():
        _overwrite(store.records, prefix + name, value)
    values.update(store.records, STATES + collection.name, CollectionState, restore_state)
    for job in list_jobs(store, collection.name):
        delete_job(store, job)
    for name in store.blobs.names(prefix):
        if name.removeprefix(prefix) not in journal.blobs.keys() | journal.large:
            store.blobs.delete(name)
    collection.artifacts.trim_cache(journal.state.artifacts)


def _overwrite(records: Records, name: str, value: bytes) -> None:
    values.update(records, name, msgspec.Raw, lambda _: msgspec.Raw(value))


def _stream_items(collection: Collection, journal: _Journal, file: IO[bytes]) -> Iterator[Sequence[Entry | Tombstone]]:
    """Yield the index's items, and store the large blobs and the original files as they pass."""
    blobs = collection.store.blobs
    present = set(blobs.names(collection.prefix + ARTIFACTS))
    for frame in decode(file):
        if frame.kind in _ITEMS:
            yield unpack(frame.value, _ITEMS[frame.kind])
        elif frame.kind == Kind.ORIGINALS:
            collection.originals.put(unpack(frame.value, dict[str, bytes]))
        elif frame.kind == Kind.BLOB and frame.name in journal.large and collection.prefix + frame.name not in present:
            blobs.put(collection.prefix + frame.name, frame.value)


def _build_journal(file: IO[bytes]) -> _Journal:
    """Decode everything once, since a checksum shows only that the file is as its maker left it."""
    try:
        frames = decode(file)
        if (first := next(frames, None)) is None or first.kind != Kind.STATE:
            raise damage_error(message("a part is missing"))
        journal = _Journal(msgspec.json.decode(first.value, type=CollectionState))
        # Summaries are journalled, as their cluster names are rewritten under the same version.
        summaries = {ARTIFACTS + info.summary for info in journal.state.history}
        for frame in frames:
            if frame.kind == Kind.RECORD:
                msgspec.json.decode(frame.value)
                journal.records[frame.name] = frame.value
            elif frame.kind in _ITEMS:
                unpack(frame.value, _ITEMS[frame.kind])
            elif frame.kind != Kind.BLOB:
                if not all(map(_ORIGINAL.fullmatch, unpack(frame.value, dict[str, bytes]))):
                    raise damage_error(message("a part cannot be read"))
            elif frame.name.startswith(_LARGE) and frame.name not in summaries:
                journal.large.add(frame.name)
            else:
                journal.blobs[frame.name] = frame.value
    except (msgspec.DecodeError, struct.error) as error:
        raise damage_error(message("a part cannot be read")) from error
    state, names = journal.state, journal.large | journal.blobs.keys()
    is_whole = all(_VERSION.fullmatch(version) and ARTIFACTS + version in names for version in state.artifacts)
    if not is_whole or (state.model and state.model not in state.history):
        raise damage_error(message("a part is missing"))
    return journal


def _journal_name(collection: Collection, mark: str) -> str:
    return f"{RESTORES}{collection.name}/{mark}"


def _refuse_in_use(collection: Collection, overwrite: bool) -> None:
    if collection.exists() and not overwrite:
        raise ConflictError(
            "There is already a collection %(name)s.",
            Remedy.RESTORE_ELSEWHERE,
            name=repr(collection.name),
        )
    if any(job.state == "running" and not job.abandoned for job in list_jobs(collection.store, collection.name)):
        raise ConflictError(
            "A job is running on %(name)s. Let it end, or cancel it, and restore again.", name=repr(collection.name)
        )


@contextmanager
def _make_seekable(collection: Collection, file: IO[bytes]) -> Iterator[IO[bytes]]:
    if file.seekable():
        yield file
        return
    folder = collection.library.settings.folder
    make_private(folder)
    with tempfile.TemporaryFile(dir=folder) as copy:
        with reporting_failures(folder):
            shutil.copyfileobj(file, copy)
            copy.flush()
        yield copy
