"""Records, in a file of their own so that a job's heartbeat never waits for a batch of documents."""

import uuid
from collections.abc import Iterator, Sequence
from pathlib import Path

from analogon.store.protocol import Record
from analogon.store.sqlite.database import LAST_CHARACTER, Database

_SCHEMA = ["CREATE TABLE records (name TEXT PRIMARY KEY, version TEXT NOT NULL, value BLOB NOT NULL)"]


class SqliteRecords:
    def __init__(self, path: Path) -> None:
        self.database = Database(path, _SCHEMA)

    def get(self, name: str) -> Record | None:
        return self.get_many([name]).get(name)

    def get_many(self, names: Sequence[str]) -> dict[str, Record]:
        with self.database.reading() as connection:
            rows = connection.execute(
                f"SELECT name, value, version FROM records WHERE name IN ({', '.join('?' * len(names))})", names
            ).fetchall()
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
        with self.database.reading() as connection:
            rows = connection.execute(
                "SELECT name, value, version FROM records WHERE name BETWEEN ? AND ? ORDER BY name",
                (prefix, prefix + LAST_CHARACTER),
            ).fetchall()
        return ((name, Record(value, version)) for name, value, version in rows)
