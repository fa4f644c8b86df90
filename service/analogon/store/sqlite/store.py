"""The embedded store: a file for each collection, one for records, one for original files, and a folder of blobs."""

import sqlite3
from pathlib import Path

from analogon.store.sqlite.blobs import FileBlobs
from analogon.store.sqlite.index import SqliteIndex
from analogon.store.sqlite.originals import SqliteOriginals
from analogon.store.sqlite.records import SqliteRecords


class SqliteStore:
    def __init__(self, data: Path) -> None:
        # A folder of its own is private even when the user names an existing, shared one.
        self._folder = data.absolute() / "store"
        self._indexes: dict[str, SqliteIndex] = {}
        self.records = SqliteRecords(self._folder / "records.sqlite3")
        self.blobs = FileBlobs(self._folder / "blobs")
        self.originals = SqliteOriginals(self._folder / "originals.sqlite3")

    def index(self, collection: str) -> SqliteIndex:
        path = self._folder / f"collection-{collection}.sqlite3"
        return self._indexes.get(collection) or self._indexes.setdefault(collection, SqliteIndex(path))

    def scrub(self, collection: str) -> None:
        for part in (self.records, self.originals, self.index(collection)):
            part.database.scrub()

    def check(self) -> str:
        with self.records.database.writing():
            return f"SQLite {sqlite3.sqlite_version} in {self._folder}"

    def close(self) -> None:
        self.records.database.close()
        self.originals.database.close()
        for index in list(self._indexes.values()):
            index.database.close()
