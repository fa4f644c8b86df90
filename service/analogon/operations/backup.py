"""Carrying a whole collection to a file and back, between either store."""

import os
import re
import shutil
import struct
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import IO

import msgspec

from analogon.arrays import pack, unpack
from analogon.errors import AnalogonError, ConflictError, InvalidInputError
from analogon.jobs.records import list_jobs
from analogon.operations.backup_file import SIGNATURE, Frame, Kind, damaged, decode, encode, verify
from analogon.operations.collection import Collection
from analogon.operations.library import delete_collection
from analogon.operations.state import STATES, CollectionState
from analogon.store.protocol import Entry
from analogon.store.sqlite.database import make_private

ENTRIES_PER_FRAME = 500
_ARTIFACTS = "artifacts/"
# Versions of artifacts become names of cached files, so a backup must not be able to put a path there.
_VERSION = re.compile(r"[0-9a-f]+")


def backup(collection: Collection) -> Iterator[bytes]:
    """The backup in pieces, read as they are asked for. The collection stays in use meanwhile."""
    return encode(_frames(collection.require()))


def backup_to(collection: Collection, path: Path) -> None:
    """The file appears only when it is whole. It may take the place of an earlier backup, but of nothing else."""
    pieces = backup(collection)
    try:
        _refuse_other_file(path)
        descriptor, unfinished = tempfile.mkstemp(".partial", f"{path.name}.", path.parent)
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.writelines(pieces)
                file.flush()
                os.fsync(descriptor)
            Path(unfinished).replace(path)
        finally:
            Path(unfinished).unlink(missing_ok=True)
    except OSError as error:
        raise InvalidInputError(f"{path} cannot be written: {error.strerror}.") from error


def restore(collection: Collection, file: IO[bytes], *, overwrite: bool = False) -> int:
    """Make the collection from a backup, which is checked whole first. Returns the number of documents."""
    _refuse_in_use(collection, overwrite)
    with _seekable(collection, file) as source:
        verify(source)
        state = _checked_state(source)
        _refuse_in_use(collection, overwrite)
        # Ids that the overwritten collection has given out must not come to mean other subjects.
        next_id = max(state.next_cluster_id, collection.state().next_cluster_id)
        _clear(collection)
        try:
            documents = sum(_apply(collection, frame) for frame in decode(source))
        except BaseException:
            # If it exists, an import has begun meanwhile, whose documents must stay.
            with suppress(AnalogonError):
                if not collection.exists():
                    _clear(collection)
            raise
    # Its record comes last, so a collection is never listed half restored.
    state = replace(state, name=collection.name, next_cluster_id=next_id)
    if not collection.store.records.put(STATES + collection.name, msgspec.json.encode(state), None):
        raise _disturbed(collection)
    return documents


def _frames(collection: Collection) -> Iterator[Frame]:
    # The later rows only save time, and any import may remove them while they are being copied.
    store, prefix, state = collection.store, collection.prefix, replace(collection.state(), later=None)
    yield Frame(Kind.STATE, "", msgspec.json.encode(state))
    for version in sorted(state.artifacts):
        if (value := store.blobs.get(prefix + _ARTIFACTS + version)) is None:
            raise ConflictError("The collection was rebuilt while its models were being copied. Back it up again.")
        yield Frame(Kind.BLOB, _ARTIFACTS + version, value)
    for name, record in store.records.scan(prefix):
        yield Frame(Kind.RECORD, name.removeprefix(prefix), record.value)
    for name in store.blobs.names(prefix):
        if not name.startswith(prefix + _ARTIFACTS) and (value := store.blobs.get(name)) is not None:
            yield Frame(Kind.BLOB, name.removeprefix(prefix), value)
    keys = collection.index.changes("").keys.tolist()
    for start in range(0, len(keys), ENTRIES_PER_FRAME):
        yield Frame(
            Kind.ENTRIES, "", pack(list(collection.index.get(keys[start : start + ENTRIES_PER_FRAME]).values()))
        )


def _checked_state(file: IO[bytes]) -> CollectionState:
    """Decode everything once, since a checksum shows only that the file is as its maker left it."""
    state, artifacts = None, set()
    try:
        for frame in decode(file):
            if frame.kind == Kind.STATE:
                state = msgspec.json.decode(frame.value, type=CollectionState)
            elif frame.kind == Kind.ENTRIES:
                unpack(frame.value, list[Entry])
            elif frame.kind == Kind.RECORD:
                msgspec.json.decode(frame.value)
            elif frame.name.startswith(_ARTIFACTS) and _VERSION.fullmatch(version := frame.name.partition("/")[2]):
                artifacts.add(version)
    except (msgspec.DecodeError, struct.error) as error:
        raise damaged("a part cannot be read") from error
    if state is None or not state.artifacts <= artifacts or (state.model and state.model not in state.history):
        raise damaged("a part is missing")
    return state


def _apply(collection: Collection, frame: Frame) -> int:
    """Returns the number of documents in the frame."""
    if frame.kind == Kind.ENTRIES:
        entries = unpack(frame.value, list[Entry])
        if collection.index.put(entries, {}):
            raise _disturbed(collection)
        return len(entries)
    if frame.kind == Kind.BLOB:
        collection.store.blobs.put(collection.prefix + frame.name, frame.value)
    elif frame.kind == Kind.RECORD:
        collection.store.records.put(collection.prefix + frame.name, frame.value, None)
    return 0


def _clear(collection: Collection) -> None:
    """Also what a killed restore has left under the name."""
    delete_collection(collection.library.collection(collection.name, create=True))


def _refuse_in_use(collection: Collection, overwrite: bool) -> None:
    if collection.exists() and not overwrite:
        raise ConflictError(
            f"There is already a collection {collection.name!r}. "
            "Restore under another name with --collection, or overwrite it with --replace."
        )
    if any(job.state == "running" and not job.abandoned for job in list_jobs(collection.store, collection.name)):
        raise ConflictError(f"A job is running on {collection.name!r}. Let it end, or cancel it, and restore again.")


def _refuse_other_file(path: Path) -> None:
    if not path.exists():
        return
    if path.is_file():
        with path.open("rb") as file:
            if file.read(len(SIGNATURE)) in (SIGNATURE, b""):
                return
    raise ConflictError(f"{path} exists and is not a backup, so it was left as it is. Choose another name.")


def _disturbed(collection: Collection) -> ConflictError:
    return ConflictError(f"Something else wrote to {collection.name!r} meanwhile. Restore it again with --replace.")


@contextmanager
def _seekable(collection: Collection, file: IO[bytes]) -> Iterator[IO[bytes]]:
    if file.seekable():
        yield file
        return
    folder = collection.library.settings.folder
    make_private(folder)
    with tempfile.TemporaryFile(dir=folder) as copy:
        shutil.copyfileobj(file, copy)
        yield copy
