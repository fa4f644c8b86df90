"""Array types, runs of indices, and the one byte format in which values that hold arrays are stored.

The format is a MessagePack header followed by the raw arrays, each aligned so that a memory-mapped file is used
in place. Reading it builds only the types that the caller names, so stored data can never run code.
"""

import mmap
import struct
from collections.abc import Mapping
from functools import cache
from typing import Any, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]
"""Term ids: 64-bit hashes of a lemma or a sequence of lemmas, so every batch and process agrees on them."""
Keys = NDArray[np.int64]
"""Document keys; see `documents.key_of`."""
Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Codes = NDArray[np.uint8]
Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]
Whole = NDArray[np.integer[Any]]

T = TypeVar("T")

_ALIGNMENT = 8
_HEADER_SIZE = struct.Struct("<Q")


def ranges(starts: Whole, sizes: Whole) -> Longs:
    """The concatenation of `arange(start, start + size)` for each start and size."""
    ends = np.cumsum(sizes, dtype=np.int64)
    items: Longs = np.arange(ends[-1] if len(ends) else 0) + np.repeat(starts - (ends - sizes), sizes)
    return items


def pack(value: object) -> bytes:
    """Serialise dataclasses, containers, JSON values and NumPy arrays of numbers."""
    pieces: list[bytes | memoryview] = []
    size = 0

    def store_array(array: object) -> tuple[str, tuple[int, ...], int]:
        nonlocal size
        if not isinstance(array, np.ndarray):
            raise NotImplementedError(f"{type(array).__name__} cannot be packed")
        start, padding = size, -array.nbytes % _ALIGNMENT
        pieces.extend((np.ascontiguousarray(array).reshape(-1).view(np.uint8).data, bytes(padding)))
        size += array.nbytes + padding
        return array.dtype.str, array.shape, start

    return _assemble(msgspec.msgpack.encode(value, enc_hook=store_array), pieces)


def unpack(data: bytes | mmap.mmap, kind: type[T]) -> T:
    """Deserialise what `pack` wrote. The arrays are read-only views of `data`."""
    header, arrays_start = _read_header(data)

    def view(_: type, place: Any) -> NDArray[Any]:
        dtype, shape, start = place
        return np.ndarray(shape, _numeric_dtype(dtype), buffer=data, offset=arrays_start + start)

    return msgspec.msgpack.decode(header, type=kind, dec_hook=view)


def rename_fields(data: bytes, names: Mapping[str, str]) -> bytes:
    """What `pack` wrote, with these names of fields replaced at every depth."""

    def rename(value: Any) -> Any:
        if isinstance(value, dict):
            return {names.get(key, key): rename(inner) for key, inner in value.items()}
        return list(map(rename, value)) if isinstance(value, list) else value

    header, arrays_start = _read_header(data)
    return _assemble(msgspec.msgpack.encode(rename(msgspec.msgpack.decode(header))), [memoryview(data)[arrays_start:]])


def _read_header(data: bytes | mmap.mmap) -> tuple[bytes, int]:
    """Return the header, and the offset at which the arrays start."""
    (size,) = _HEADER_SIZE.unpack_from(data)
    end = _HEADER_SIZE.size + size
    return data[_HEADER_SIZE.size : end], end + -size % _ALIGNMENT


def _assemble(header: bytes, arrays: list[bytes | memoryview]) -> bytes:
    return b"".join([_HEADER_SIZE.pack(len(header)), header, bytes(-len(header) % _ALIGNMENT), *arrays])


@cache
def _numeric_dtype(name: str) -> np.dtype[Any]:
    dtype = np.dtype(name)
    if dtype.kind not in "biuf":
        raise ValueError(f"stored arrays hold numbers, not {dtype}")
    return dtype
