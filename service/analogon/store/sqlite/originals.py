"""Original files, in a database of their own: syncing a file for each would take longer than analysing its text."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from analogon.chunks import chunks
from analogon.store.sqlite.database import LAST_CHARACTER, Database

_SCHEMA = ["CREATE TABLE parts (name TEXT, part INTEGER, data BLOB NOT NULL, PRIMARY KEY (name, part))"]
PART_BYTES = 16 << 20
"""SQLite copies a value whole, and takes none over a gigabyte."""


class SqliteOriginals:
    def __init__(self, path: Path) -> None:
        self.database = Database(path, _SCHEMA)

    def get(self, name: str) -> bytes | None:
        with self.database.reading() as connection:
            rows = connection.execute("SELECT data FROM parts WHERE name = ? ORDER BY part", (name,)).fetchall()
        return b"".join(data for (data,) in rows) if rows else None

    def put_many(self, values: Mapping[str, bytes]) -> None:
        parts = (
            (name, part, data)
            for name, value in values.items()
            for part, data in enumerate(chunks(memoryview(value), PART_BYTES) if value else [b""])
        )
        if values:
            with self.database.writing() as connection:
                connection.executemany("INSERT OR REPLACE INTO parts VALUES (?, ?, ?)", parts)

    def names(self, prefix: str) -> list[str]:
        with self.database.reading() as connection:
            rows = connection.execute(
                "SELECT DISTINCT name FROM parts WHERE name BETWEEN ? AND ? ORDER BY name",
                (prefix, prefix + LAST_CHARACTER),
            )
            return [name for (name,) in rows]

    def remove(self, names: Sequence[str]) -> None:
        if names:
            with self.database.writing() as connection:
                statement = "DELETE FROM parts WHERE name IN (SELECT value FROM json_each(?))"
                connection.execute(statement, (json.dumps(list(names)),))
            self.database.scrub()
