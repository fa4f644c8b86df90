"""One collection's documents in one SQLite file."""

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from analogon.arrays import Keys, Longs, unpack
from analogon.documents import Document
from analogon.errors import StoreFullError
from analogon.model.profile import Profile
from analogon.store.encoding import decode_document, decode_postings
from analogon.store.protocol import MAX_MATCHES, Changes, Entry, Facets, Head, Matches, Order, Selection, Tombstone
from analogon.store.sqlite.database import Database
from analogon.store.sqlite.queries import JOINED_COLUMNS, compile_selection, count_facets
from analogon.store.sqlite.schema import FULL_TEXT_TABLES, ROW_TABLES, SCHEMA, UPGRADES
from analogon.store.sqlite.writing import encode_item, write
from analogon.terms.description import Description

_BODIES = "live CROSS JOIN bodies USING (row)"
_HEAD_STRINGS = "id, title, source, digest, record, original"


class SqliteIndex:
    def __init__(self, path: Path) -> None:
        self.database = Database(path, SCHEMA, UPGRADES)
        self._all_facets: tuple[object, Facets] = None, {}

    def put(self, items: Sequence[Entry | Tombstone], expected: Mapping[int, int]) -> list[int]:
        if not items:
            return []
        batch = {item.head.key: item for item in map(encode_item, items)}
        with self.database.writing() as connection:
            outcome = write(connection, batch, expected)
        if outcome.erased:
            self.database.scrub()
        return outcome.conflicts

    def heads(self, keys: Sequence[int]) -> dict[int, Head]:
        rows = self._fetch_rows(f"revision, deleted, {_HEAD_STRINGS} FROM heads", keys)
        return {key: Head(key, revision, bool(deleted), *strings) for key, revision, deleted, *strings in rows}

    def get(self, keys: Sequence[int]) -> dict[int, Entry]:
        rows = self._fetch_rows(f"document, text, description, postings, profile FROM {_BODIES}", keys)
        return {
            key: Entry(
                decode_document(document, text),
                msgspec.msgpack.decode(description, type=Description),
                decode_postings(postings),
                unpack(profile, Profile),
            )
            for key, document, text, description, postings, profile in rows
        }

    def documents(self, keys: Sequence[int]) -> dict[int, Document]:
        rows = self._fetch_rows(f"document, text FROM {_BODIES}", keys)
        return {key: decode_document(document, text) for key, document, text in rows}

    def profiles(self, keys: Sequence[int]) -> dict[int, Profile]:
        return {key: unpack(profile, Profile) for key, profile in self._fetch_rows(f"profile FROM {_BODIES}", keys)}

    def previews(self, keys: Sequence[int]) -> dict[int, tuple[Head, Profile]]:
        rows = self._fetch_rows(f"profile, revision, {_HEAD_STRINGS} FROM heads CROSS JOIN bodies USING (row)", keys)
        return {
            key: (Head(key, revision, False, *strings), unpack(profile, Profile))
            for key, profile, revision, *strings in rows
        }

    def changes(self, cursor: str) -> Changes:
        cursor_epoch, colon, cursor_writes = cursor.partition(":")
        with self.database.snapshot() as connection:
            epoch, writes = connection.execute("SELECT epoch, writes FROM state").fetchone()
            own = bool(colon) and cursor_epoch == epoch and cursor_writes.isdecimal() and int(cursor_writes) <= writes
            since = int(cursor_writes) if own else 0
            source = "heads WHERE written > ? AND deleted = ?"
            keys, revisions = _fetch_columns(connection, ("key", "revision"), source, (since, False))
            (deleted,) = _fetch_columns(connection, ("key",), source, (since, True))
        rising = np.argsort(keys)
        return Changes(f"{epoch}:{writes}", keys[rising], revisions[rising], np.sort(deleted), complete=not own)

    def search(self, selection: Selection, limit: int, order: Order | None = None) -> Matches:
        match, limit = compile_selection(selection), min(limit, MAX_MATCHES)
        ranking, names = "score DESC, " if selection.query.wanted else "", []
        if order:
            extreme, direction = ("max", "DESC") if order.descending else ("min", "ASC")
            value = f"SELECT {extreme}(+value) FROM numbers WHERE numbers.row = live.row AND name = ?"
            ranking, names = f"({value}) {direction} NULLS LAST, ", [order.name]
        statement = f"SELECT live.key, {match.score} AS score FROM {match.source} ORDER BY {ranking}live.key LIMIT ?"
        rows = self.database.query(statement, *match.parameters, *names, limit)
        keys, scores = zip(*rows, strict=True) if rows else ((), ())
        return Matches(np.array(keys, np.int64), np.array(scores, np.float32))

    def count(self, selection: Selection) -> int:
        match = compile_selection(selection)
        return int(self.database.query(f"SELECT count(*) FROM {match.source}", *match.parameters)[0][0])

    def select(self, selection: Selection) -> Keys:
        match = compile_selection(selection)
        with self.database.snapshot() as connection:
            return np.sort(_fetch_columns(connection, ("live.key",), match.source, match.parameters)[0])

    def facets(self, selection: Selection, size: int) -> Facets:
        if compile_selection(selection).parameters:
            return self.survey(selection, size)[1]
        # The whole collection's facets are cached: they cost the most, and every visitor's first page needs them.
        moment, known = (size, self.database.query("SELECT epoch, writes FROM state")), self._all_facets
        if known[0] != moment:
            known = self._all_facets = moment, self.survey(selection, size)[1]
        return {field: list(values) for field, values in known[1].items()}

    def survey(self, selection: Selection, size: int) -> tuple[Keys, Facets]:
        match = compile_selection(selection)
        with self.database.snapshot() as connection:
            keys, *columns = connection.execute(
                f"SELECT json_group_array(live.key), {JOINED_COLUMNS} FROM {match.source}", match.parameters
            ).fetchone()
            return np.sort(_decode_integers(keys)), count_facets(connection, columns, size)

    def replace(self, batches: Iterable[Sequence[Entry | Tombstone]], mark: str) -> None:
        """In one transaction, whose log stands beside the old pages until it is committed."""
        try:
            with self.database.writing() as connection:
                _clear_tables(connection, mark)
                for items in batches:
                    write(connection, {item.head.key: item for item in map(encode_item, items)}, {})
                self.database.require_room(connection)
        finally:
            # It gives back the log's space, and may fail for want of more.
            with suppress(StoreFullError):
                self.database.scrub()

    def has_mark(self, mark: str) -> bool:
        return bool(self.database.query("SELECT epoch = ? FROM state", mark)[0][0])

    def drop(self) -> None:
        """The file is emptied, not removed, since other processes may have it open."""
        if not self.database.path.exists():
            return
        with self.database.writing() as connection:
            _clear_tables(connection, "")
        self.database.scrub(shrink=True)

    def _fetch_rows(self, columns_and_tables: str, keys: Sequence[int]) -> list[Any]:
        statement = f"SELECT key, {columns_and_tables} WHERE key IN (SELECT value FROM json_each(?))"
        return self.database.query(statement, json.dumps(list(map(int, keys))))


def _clear_tables(connection: sqlite3.Connection, epoch: str) -> None:
    for table in ("heads", *ROW_TABLES):
        connection.execute(f"DELETE FROM {table}")
    for table in FULL_TEXT_TABLES:
        connection.execute(f"INSERT INTO {table} ({table}) VALUES ('delete-all')")
    connection.execute("UPDATE state SET epoch = ?, writes = 0", (epoch,))


def _fetch_columns(
    connection: sqlite3.Connection, names: Sequence[str], source: str, parameters: Sequence[object]
) -> list[Longs]:
    """Whole columns of integers in one step, which is several times quicker than a tuple for each row."""
    joined = ", ".join(f"json_group_array({name})" for name in names)
    row = connection.execute(f"SELECT {joined} FROM {source}", parameters).fetchone()
    return list(map(_decode_integers, row))


def _decode_integers(array: str) -> Longs:
    return np.array(msgspec.json.decode(array), np.int64)
