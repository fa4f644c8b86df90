"""The embedded store: a file for each collection, one for records, one for original files, and a folder of blobs."""

import json
import sqlite3
import uuid
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from analogon.chunks import chunks
from analogon.store.protocol import Record
from analogon.store.sqlite.blobs import FileBlobs
from analogon.store.sqlite.database import LAST_CHARACTER, Database
from analogon.store.sqlite.index import SqliteIndex

_RECORDS_SCHEMA = ["CREATE TABLE records (name TEXT PRIMARY KEY, version TEXT NOT NULL, value BLOB NOT NULL)"]

_ORIGINALS_SCHEMA = ["CREATE TABLE parts (name TEXT, part INTEGER, data BLOB NOT NULL, PRIMARY KEY (name, part))"]
CHUNK_BYTES = 16 << 20
"""SQLite copies a value whole, and takes none over a gigabyte."""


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
        for owner in (self.records, self.originals, self.index(collection)):
            owner.database.scrub()

    def check(self) -> str:
        with self.records.database.writing():
            return f"SQLite {sqlite3.sqlite_version} in {self._folder}"

    def close(self) -> None:
        self.records.database.close()
        self.originals.database.close()
        for index in list(self._indexes.values()):
            index.database.close()


class SqliteRecords:
    """They have their own file, so that a job's heartbeat never waits for a batch of documents."""

    def __init__(self, path: Path) -> None:
        self.database = Database(path, _RECORDS_SCHEMA)

    def get(self, name: str) -> Record | None:
        return self.get_many([name]).get(name)

    def get_many(self, names: Sequence[str]) -> dict[str, Record]:
        placeholders = ", ".join("?" * len(names))
        rows = self.database.query(f"SELECT name, value, version FROM records WHERE name IN ({placeholders})", *names)
        return {name: Record(value, version) for name, value, version in rows}

    def put(self, name: str, value: bytes, version: str | None) -> bool:
        # Random, since a counter would start again after a delete and let a stale writer through.
        row = {"name": name, "value": value, "old": version, "new": uuid.uuid4().hex}
        statement = (
            "INSERT OR IGNORE INTO records VALUES (:name, :new, :value)"
            if version is None
            else "UPDATE records SET version = :new, value = :value WHERE name = :name AND version = :old"
        )
        with self.database.writing() as connection:
            return connection.execute(statement, row).rowcount == 1

    def delete(self, name: str) -> None:
        with self.database.writing() as connection:
            connection.execute("DELETE FROM records WHERE name = ?", (name,))
        self.database.scrub()

    def scan(self, prefix: str) -> Iterator[tuple[str, Record]]:
        statement = "SELECT name, value, version FROM records WHERE name BETWEEN ? AND ? ORDER BY name"
        rows = self.database.query(statement, prefix, prefix + LAST_CHARACTER)
        return ((name, Record(value, version)) for name, value, version in rows)


class SqliteOriginals:
    """They are kept in a database, since syncing a file for each would take longer than analysing its text."""

    def __init__(self, path: Path) -> None:
        self.database = Database(path, _ORIGINALS_SCHEMA)

    def get(self, name: str) -> bytes | None:
        rows = self.database.query("SELECT data FROM parts WHERE name = ? ORDER BY part", name)
        return b"".join(data for (data,) in rows) if rows else None

    def put_many(self, values: Mapping[str, bytes]) -> None:
        rows = (
            (name, number, data)
            for name, value in values.items()
            for number, data in enumerate(chunks(memoryview(value), CHUNK_BYTES) if value else [b""])
        )
        if values:
            with self.database.writing() as connection:
                connection.executemany("INSERT OR REPLACE INTO parts VALUES (?, ?, ?)", rows)

    def names(self, prefix: str) -> list[str]:
        statement = "SELECT DISTINCT name FROM parts WHERE name BETWEEN ? AND ? ORDER BY name"
        return [name for (name,) in self.database.query(statement, prefix, prefix + LAST_CHARACTER)]

    def remove(self, names: Sequence[str]) -> None:
        if names:
            with self.database.writing() as connection:
                statement = "DELETE FROM parts WHERE name IN (SELECT value FROM json_each(?))"
                connection.execute(statement, (json.dumps(list(names)),))
            self.database.scrub()
