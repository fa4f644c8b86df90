"""Writing a whole collection to a file, from either store.

A backup is a first line with the format, then compressed frames, then the SHA-256 of all before it.
"""

import hashlib
import io
import re
import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from pathlib import Path
from typing import IO

import msgspec
import zstandard

from analogon.arrays import pack
from analogon.chunks import chunks
from analogon.collection.library import Collection
from analogon.collection.state import ARTIFACTS, CollectionState
from analogon.errors import ConflictError, InvalidInputError
from analogon.files import output_file
from analogon.messages import Message, Remedy, message
from analogon.store.protocol import FORMAT_VERSION, Entry

ENTRIES_PER_FRAME = 500
BYTES_PER_FRAME = 16 << 20
SIGNATURE = b"Analogon backup "
_FIRST_LINE = re.compile(re.escape(SIGNATURE) + rb"(\d{1,9})\n")
_FRAME_HEADER = struct.Struct("<BHQ")
_CHECKSUM_BYTES = 32
_READ_BYTES = 1 << 20


def backup(collection: Collection) -> Iterator[bytes]:
    """The backup in pieces, read as they are asked for. The collection stays in use meanwhile."""
    return encode(_read_frames(collection.require()))


def backup_to(collection: Collection, path: Path, *, overwrite: bool = False) -> None:
    """The file appears only when it is complete. It may replace this collection's earlier backup, and with `overwrite`
    another collection's, but never any other kind of file."""
    pieces = backup(collection)
    with output_file(path, 0o600) as file:
        _refuse_other_file(collection.state(), path, overwrite=overwrite)
        file.writelines(pieces)


class Kind(IntEnum):
    STATE = 1
    RECORD = 2
    BLOB = 3
    ENTRIES = 4
    TOMBSTONES = 5
    ORIGINALS = 6


@dataclass(frozen=True, slots=True)
class Frame:
    kind: Kind
    name: str
    value: bytes


def damage_error(detail: Message) -> InvalidInputError:
    return InvalidInputError("The backup is damaged: %(detail)s. Nothing was changed; use another copy.", detail=detail)


def encode(frames: Iterable[Frame]) -> Iterator[bytes]:
    first_line = b"%s%d\n" % (SIGNATURE, FORMAT_VERSION)
    checksum = hashlib.sha256(first_line)
    yield first_line
    for frame in frames:
        name, value = frame.name.encode(), zstandard.compress(frame.value, 1)
        piece = b"".join([_FRAME_HEADER.pack(frame.kind, len(name), len(value)), name, value])
        checksum.update(piece)
        yield piece
    yield checksum.digest()


def verify(file: IO[bytes]) -> None:
    """Refuse a file that is not a whole backup in a format that this release reads."""
    end = file.seek(0, io.SEEK_END) - _CHECKSUM_BYTES
    _read_first_line(file)
    file.seek(0)
    checksum = hashlib.sha256()
    while piece := file.read(max(min(_READ_BYTES, end - file.tell()), 0)):
        checksum.update(piece)
    if file.read() != checksum.digest():
        raise damage_error(message("it is cut short, or its checksum does not match"))


def decode(file: IO[bytes]) -> Iterator[Frame]:
    end = file.seek(0, io.SEEK_END) - _CHECKSUM_BYTES
    _read_first_line(file)
    while file.tell() < end:
        kind, name_size, value_size = _FRAME_HEADER.unpack(file.read(_FRAME_HEADER.size))
        if file.tell() + name_size + value_size > end:
            raise damage_error(message("a part runs past its end"))
        try:
            yield Frame(Kind(kind), file.read(name_size).decode(), zstandard.decompress(file.read(value_size)))
        except (ValueError, MemoryError, zstandard.ZstdError) as error:
            raise damage_error(message("a part cannot be unpacked")) from error


def _read_frames(collection: Collection) -> Iterator[Frame]:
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
    for keys in chunks(stored.keys, ENTRIES_PER_FRAME):
        yield from _read_entries(collection, keys.tolist())
    for keys in chunks(stored.deleted, ENTRIES_PER_FRAME):
        heads = collection.index.heads(keys.tolist()).values()
        yield Frame(Kind.TOMBSTONES, "", pack([head.tombstone for head in heads if head.deleted]))


def _read_entries(collection: Collection, keys: list[int]) -> Iterator[Frame]:
    """Include only the originals that these documents refer to, so that no deleted text enters the backup."""
    entries: list[Entry] = []
    originals: dict[str, bytes] = {}
    waiting, size = list(collection.index.get(keys).values()), 0
    for entry in waiting:
        original = entry.document.original
        if original and (content := collection.originals.get(original.blob)) is not None:
            originals[original.blob], size = content, size + len(content)
        elif original:
            now = collection.index.get([entry.profile.key]).values()
            # The original is missing. If the document has just been replaced or deleted, take its new state.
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
        other = saved and message("another collection, called %(name)s", name=repr(saved.name))
        raise ConflictError(
            "%(path)s is the backup of %(collection)s, so it was left as it is. Choose another name, or overwrite it "
            "with --replace.",
            path=path,
            collection=other or message("a collection that cannot be told"),
        )


def _read_first_line(file: IO[bytes]) -> None:
    file.seek(0)
    if not (match := _FIRST_LINE.fullmatch(file.readline(64))):
        raise InvalidInputError("This is not a backup made by Analogon.", Remedy.IMPORT_INSTEAD)
    if int(match[1]) > FORMAT_VERSION:
        raise InvalidInputError(
            "The backup was made by a newer Analogon (format %(version)s). Upgrade Analogon to restore it.",
            version=int(match[1]),
        )
