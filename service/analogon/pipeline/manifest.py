"""The manifest records what each file held when last read. It keeps only hashes, so no name outlasts a deletion."""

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

ManifestKind = Literal["paths", "uploads"]
"""Uploads have their own manifest, so that an upload need not load the records of a million files."""


@dataclass(frozen=True, slots=True)
class FileRecord:
    """One file, as read with one id prefix."""

    source: str
    """The hash of the file's path or name."""
    prefix: str = ""
    content: str = ""
    """A digest of its bytes; empty where an upgrade made the record."""
    options: str = ""
    """A digest of how it was read. Empty when part of it was rejected, so that it is read, and reported, again."""
    inode: int = 0
    records: dict[int, int] = field(default_factory=dict)
    """The shortened digest of each of its documents, by key and in the file's order."""
    left: list[int] = field(default_factory=list)
    """The keys of documents that it once had, which a prune removes."""
    numbers: dict[int, list[int]] = field(default_factory=dict)
    """For each table, the numbers given to rows without an id: present rows in order, then removed ones."""
    stated: dict[int, list[int]] = field(default_factory=dict)
    """For each table, the keys of the rows that have ids of their own."""
    met_clash: bool = False
    """Its last import had clashing ids. If it is imported again with a prefix, its documents move to the new ids."""
    keeps_prefix: bool = False
    """The prefix resolved a clash, so it still applies when the file is imported without one."""
    written: float = 0

    @property
    def keys(self) -> list[int]:
        return [*self.records, *self.left]


class Manifest:
    """Each import saves a merged copy and removes the copies that it read, so concurrent imports lose nothing."""

    def __init__(self, collection: Collection, kind: ManifestKind) -> None:
        self._collection = collection
        self._folder = f"{collection.prefix}ledger/{kind}/"
        self._merged = collection.store.blobs.names(self._folder)
        self._is_changed = False
        self._by_source: defaultdict[str, dict[str, FileRecord]] = defaultdict(dict)
        stored = (unpack(data, list[FileRecord]) for name in self._merged if (data := collection.store.blobs.get(name)))
        for record in sorted((record for records in stored for record in records), key=lambda record: record.written):
            self._by_source[record.source][record.prefix] = record

    def list_records(self) -> list[FileRecord]:
        return [record for records in self._by_source.values() for record in records.values()]

    def records_of(self, source: str) -> list[FileRecord]:
        return list(self._by_source.get(hash_of_source(source), {}).values())

    def find(self, source: str, prefix: str) -> FileRecord | None:
        """A record made by an upgrade matches any prefix, because the old format did not store it."""
        return next((one for one in self.records_of(source) if one.prefix == prefix or not one.content), None)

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
            blobs.put(self._folder + new_id(), pack(self.list_records()))
            for name in self._merged:
                blobs.delete(name)


def read_own_heads(collection: Collection, records: Iterable[FileRecord]) -> dict[int, Head]:
    """Read the heads of the documents that still belong to these files, including those deleted by hand."""
    sources = {(key, record.source) for record in records for key in record.keys}
    heads = collection.heads(dict.fromkeys(key for key, _ in sources))
    return {key: head for key, head in heads.items() if (key, source_hash_of(head)) in sources}


def source_hash_of(head: Head) -> str:
    """A tombstone's source is already a hash."""
    return head.source if head.deleted else hash_of_source(head.source)


def short_digest(digest: str) -> int:
    """An unknown record gives 0."""
    return int(digest[:15], 16) if digest.isalnum() else 0


def is_gone(record: FileRecord, heads: Iterable[Head], inode: int) -> bool:
    """If all of a file's documents are deleted, its path is unknown, and only the inode shows that it has moved."""
    source = next((head.source for head in heads if not head.deleted), None)
    return record.inode == inode if source is None else not os.path.lexists(source)
