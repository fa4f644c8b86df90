"""What each file held when it was last read. It keeps hashes alone, so no name outlasts its documents here."""

import os
import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from analogon.arrays import pack, unpack
from analogon.collection.library import Collection
from analogon.documents import hash_of_source
from analogon.store.protocol import Head
from analogon.store.values import new_id

Shelf = Literal["paths", "uploads"]
"""They are kept apart so that an upload need not read the record of a million files."""


@dataclass(frozen=True, slots=True)
class FileRecord:
    """One file, as read with one id prefix."""

    source: str
    """A hash of it."""
    prefix: str = ""
    content: str = ""
    """A digest of its bytes; empty where an upgrade made the record."""
    options: str = ""
    """A digest of how it was read. Empty when part of it was rejected, so that it is read, and reported, again."""
    inode: int = 0
    records: dict[int, int] = field(default_factory=dict)
    """By key, in the file's order, the `short` digest of each of its documents."""
    left: list[int] = field(default_factory=list)
    """The keys of documents that it once had, which a prune removes."""
    numbers: dict[int, list[int]] = field(default_factory=dict)
    """By table, the numbers in the ids of rows that state none: in the file's order, then those that have left."""
    stated: dict[int, list[int]] = field(default_factory=dict)
    """By table, the keys of the rows that state their ids."""
    met_clash: bool = False
    """Its import had clashing ids. If it comes again with a prefix, its documents move to that."""
    keeps_prefix: bool = False
    """Its prefix settled a clash, so it holds when the file is imported with none."""
    written: float = 0

    @property
    def keys(self) -> list[int]:
        return [*self.records, *self.left]


class Ledger:
    """Each import saves its own merged copy and removes those it merged, so two at once lose nothing."""

    def __init__(self, collection: Collection, shelf: Shelf) -> None:
        self._collection = collection
        self._folder = f"{collection.prefix}ledger/{shelf}/"
        self._merged = collection.store.blobs.names(self._folder)
        self._is_changed = False
        self._by_source: defaultdict[str, dict[str, FileRecord]] = defaultdict(dict)
        stored = (unpack(data, list[FileRecord]) for name in self._merged if (data := collection.store.blobs.get(name)))
        for record in sorted((record for records in stored for record in records), key=lambda record: record.written):
            self._by_source[record.source][record.prefix] = record

    def all(self) -> list[FileRecord]:
        return [record for records in self._by_source.values() for record in records.values()]

    def of(self, source: str) -> list[FileRecord]:
        return list(self._by_source.get(hash_of_source(source), {}).values())

    def find(self, source: str, prefix: str) -> FileRecord | None:
        """An upgrade cannot tell a file's prefix, so its record serves for any."""
        return next((record for record in self.of(source) if record.prefix == prefix or not record.content), None)

    def put(self, record: FileRecord) -> None:
        others = {prefix: other for prefix, other in self._by_source[record.source].items() if other.content}
        self._by_source[record.source] = others | {record.prefix: replace(record, written=time.time())}
        self._is_changed = True

    def remove(self, record: FileRecord) -> None:
        self._by_source[record.source].pop(record.prefix, None)
        self._is_changed = True

    def save(self) -> None:
        if self._is_changed:
            blobs = self._collection.store.blobs
            blobs.put(self._folder + new_id(), pack(self.all()))
            for name in self._merged:
                blobs.delete(name)


def own_heads(collection: Collection, records: Iterable[FileRecord]) -> dict[int, Head]:
    """Of the documents that still belong to these files, and of those that a person deleted from them."""
    sources = {(key, record.source) for record in records for key in record.keys}
    heads = collection.heads(dict.fromkeys(key for key, _ in sources))
    return {key: head for key, head in heads.items() if (key, source_in(head)) in sources}


def source_in(head: Head) -> str:
    """As a hash."""
    return head.source if head.deleted else hash_of_source(head.source)


def short(digest: str) -> int:
    """0 for a record that is not known."""
    return int(digest[:15], 16) if digest.isalnum() else 0


def is_gone(record: FileRecord, heads: Iterable[Head], inode: int) -> bool:
    """Whether the file is no longer where it was. With all of its documents deleted, only its inode can tell."""
    source = next((head.source for head in heads if not head.deleted), None)
    return record.inode == inode if source is None else not os.path.lexists(source)
