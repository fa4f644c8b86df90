"""The layout of a backup: a first line with the format, compressed frames, and the SHA-256 of all before it."""

import hashlib
import io
import re
import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import IO

import zstandard

from analogon.errors import InvalidInputError
from analogon.store.protocol import FORMAT_VERSION

SIGNATURE = b"Analogon backup "

_FIRST_LINE = re.compile(re.escape(SIGNATURE) + rb"(\d{1,9})\n")
_FRAME_HEAD = struct.Struct("<BHQ")
_CHECKSUM_BYTES = 32
_READ_BYTES = 1 << 20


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


def damaged(detail: str) -> InvalidInputError:
    return InvalidInputError("The backup is damaged: %(detail)s. Nothing was changed; use another copy.", detail=detail)


def encode(frames: Iterable[Frame]) -> Iterator[bytes]:
    first_line = b"%s%d\n" % (SIGNATURE, FORMAT_VERSION)
    checksum = hashlib.sha256(first_line)
    yield first_line
    for frame in frames:
        name, value = frame.name.encode(), zstandard.compress(frame.value, 1)
        piece = b"".join([_FRAME_HEAD.pack(frame.kind, len(name), len(value)), name, value])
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
        raise damaged("it is cut short, or its checksum does not match")


def decode(file: IO[bytes]) -> Iterator[Frame]:
    end = file.seek(0, io.SEEK_END) - _CHECKSUM_BYTES
    _read_first_line(file)
    while file.tell() < end:
        kind, name_size, value_size = _FRAME_HEAD.unpack(file.read(_FRAME_HEAD.size))
        if file.tell() + name_size + value_size > end:
            raise damaged("a part runs past its end")
        try:
            yield Frame(Kind(kind), file.read(name_size).decode(), zstandard.decompress(file.read(value_size)))
        except (ValueError, MemoryError, zstandard.ZstdError) as error:
            raise damaged("a part cannot be unpacked") from error


def _read_first_line(file: IO[bytes]) -> None:
    file.seek(0)
    if not (match := _FIRST_LINE.fullmatch(file.readline(64))):
        raise InvalidInputError("This is not a backup made by `analogon backup`. Exports go to `analogon index`.")
    if int(match[1]) > FORMAT_VERSION:
        raise InvalidInputError(
            "The backup was made by a newer Analogon (format %(match)s). Upgrade Analogon to restore it.",
            match=int(match[1]),
        )
