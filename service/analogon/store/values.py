"""Typed values in a store's records, and names for new ones."""

import secrets
import time
from collections.abc import Callable
from typing import TypeVar

import msgspec

from analogon.store.protocol import Record, Records

T = TypeVar("T")
Changed = TypeVar("Changed")


def new_id() -> str:
    """Unique, and the time comes first, so that ids sort by age."""
    return f"{time.time_ns() // 1000:x}{secrets.token_hex(3)}"


def read(records: Records, name: str, kind: type[T]) -> T | None:
    return decode_record(records.get(name), kind)


def decode_record(record: Record | None, kind: type[T]) -> T | None:
    return msgspec.json.decode(record.value, type=kind) if record else None


def read_all(records: Records, prefix: str, kind: type[T]) -> list[T]:
    return [msgspec.json.decode(record.value, type=kind) for _, record in records.scan(prefix)]


def update(records: Records, name: str, kind: type[T], change: Callable[[T | None], Changed]) -> Changed:
    """Apply `change` atomically. It runs again when another writer gets in first, so it must only compute or raise.

    Nothing is written when it returns what it was given, be that None.
    """
    while True:
        record = records.get(name)
        before = decode_record(record, kind)
        after = change(before)
        if after is before or records.put(name, msgspec.json.encode(after), record.version if record else None):
            return after
