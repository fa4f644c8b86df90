"""Carrying a whole collection to a file, from either store."""

import struct
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import msgspec

from analogon.arrays import pack
from analogon.errors import ConflictError, InvalidInputError
from analogon.files import output_file
from analogon.operations.backup_file import SIGNATURE, Frame, Kind, decode, encode
from analogon.operations.collection import Collection
from analogon.operations.state import ARTIFACTS, CollectionState
from analogon.store.protocol import Entry

ENTRIES_PER_FRAME = 500
BYTES_PER_FRAME = 16 << 20


def backup(collection: Collection) -> Iterator[bytes]:
    """The backup in pieces, read as they are asked for. The collection stays in use meanwhile."""
    return encode(_frames(collection.require()))


def backup_to(collection: Collection, path: Path, *, overwrite: bool = False) -> None:
    """The file appears only when it is whole. It may take the place of this collection's earlier backup, and with
    `overwrite` of another's, but of nothing else."""
    pieces = backup(collection)
    with output_file(path, 0o600) as file:
        _refuse_other_file(collection.state(), path, overwrite=overwrite)
        file.writelines(pieces)


def _frames(collection: Collection) -> Iterator[Frame]:
    # The later rows only save time, and any import may remove them while they are being copied.
    store, prefix, state = collection.store, collection.prefix, replace(collection.state(), later=None)
    yield Frame(Kind.STATE, "", msgspec.json.encode(state))
    for version in sorted(state.artifacts):
        if (value := store.blobs.get(prefix + ARTIFACTS + version)) is None:
            raise ConflictError("The collection was rebuilt while its models were being copied. Back it up again.")
        yield Frame(Kind.BLOB, ARTIFACTS + version, value)
    for name, record in store.records.scan(prefix):
        yield Frame(Kind.RECORD, name.removeprefix(prefix), record.value)
    for name in store.blobs.names(prefix):
        if not name.startswith(prefix + ARTIFACTS) and (value := store.blobs.get(name)) is not None:
            yield Frame(Kind.BLOB, name.removeprefix(prefix), value)
    stored = collection.index.changes("")
    for start in range(0, len(stored.keys), ENTRIES_PER_FRAME):
        yield from _with_originals(collection, stored.keys[start : start + ENTRIES_PER_FRAME].tolist())
    for start in range(0, len(stored.deleted), ENTRIES_PER_FRAME):
        heads = collection.index.heads(stored.deleted[start : start + ENTRIES_PER_FRAME].tolist()).values()
        yield Frame(Kind.TOMBSTONES, "", pack([head.tombstone for head in heads if head.deleted]))


def _with_originals(collection: Collection, keys: list[int]) -> Iterator[Frame]:
    """Only the files that these documents have, so none of a deleted one or of a cancelled import."""
    entries: list[Entry] = []
    originals: dict[str, bytes] = {}
    waiting, size = list(collection.index.get(keys).values()), 0
    for entry in waiting:
        original = entry.document.original
        if original and (content := collection.originals.get(original.blob)) is not None:
            originals[original.blob], size = content, size + len(content)
        elif original:
            now = collection.index.get([entry.profile.key]).values()
            # It has just been replaced or deleted.
            if all(one.document.original != original for one in now):
                waiting += now
                continue
        entries.append(entry)
        if size >= BYTES_PER_FRAME:
            yield Frame(Kind.ORIGINALS, "", pack(originals))
            originals, size = {}, 0
    if originals:
        yield Frame(Kind.ORIGINALS, "", pack(originals))
    yield Frame(Kind.ENTRIES, "", pack(entries))


def _refuse_other_file(own: CollectionState, path: Path, *, overwrite: bool) -> None:
    if not path.is_file() or not path.stat().st_size:
        return
    with path.open("rb") as file:
        if file.read(len(SIGNATURE)) != SIGNATURE:
            raise ConflictError(
                "%(path)s exists and is not a backup, so it was left as it is. Choose another name.", path=path
            )
        try:
            saved = msgspec.json.decode(next(decode(file)).value, type=CollectionState)
        except (InvalidInputError, StopIteration, msgspec.DecodeError, struct.error):
            saved = None
    if not overwrite and (saved is None or (saved.name, saved.created) != (own.name, own.created)):
        whose = f"another collection, called {saved.name!r}" if saved else "a collection that cannot be told"
        raise ConflictError(
            "%(path)s is the backup of %(whose)s, so it was left as it is. Choose another name, or overwrite it "
            "with --replace.",
            path=path,
            whose=whose,
        )
