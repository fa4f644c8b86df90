"""Writing a batch: all encoding first, so that the transaction, which admits one process at a time, is short."""

import json
import sqlite3
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from operator import attrgetter

import msgspec
import numpy as np

from analogon.arrays import pack
from analogon.store.encoding import decode_postings, encode_document, encode_postings, render_terms, searchable_text
from analogon.store.keywords import hash_values, keywords_of
from analogon.store.metadata import fields_of
from analogon.store.protocol import Entry, Head, Tombstone
from analogon.store.sqlite.queries import facet_columns
from analogon.store.sqlite.schema import FULL_TEXT_TABLES, ROW_TABLES

_head_columns = attrgetter(*(field.name for field in fields(Head)))


@dataclass(frozen=True, slots=True)
class EncodedItem:
    head: Head
    rows: Mapping[str, Sequence[tuple[object, ...]]]
    """The rows to insert, by table. Each lacks its first column, `row`."""
    tokens: Mapping[str, str]
    """The text to index, by full-text table."""


@dataclass(frozen=True, slots=True)
class Outcome:
    conflicts: list[int]
    erased: bool
    """A document's own content was deleted or replaced."""


def encode_item(item: Entry | Tombstone) -> EncodedItem:
    if isinstance(item, Tombstone):
        return EncodedItem(Head.of(item), {}, {})
    document, profile = item.document, item.profile
    metadata = fields_of(document.metadata)
    keywords = keywords_of(profile.language, document.source, item.description, metadata)
    hashes = np.array([code for field, values in keywords.items() for code in hash_values(field, values)], "<u8")
    body = (
        profile.language,
        encode_document(document),
        msgspec.msgpack.encode(item.description),
        hashes.tobytes(),
        pack(profile),
        document.text,
        encode_postings(item.postings),
    )
    return EncodedItem(
        Head.of(item),
        {
            "bodies": [body],
            "live": [(document.key, *facet_columns(keywords))],
            "numbers": [(field.name, number) for field in metadata for number in field.numbers],
        },
        {"words": searchable_text(item.postings), "keywords": render_terms(hashes)},
    )


def write(connection: sqlite3.Connection, batch: Mapping[int, EncodedItem], expected: Mapping[int, int]) -> Outcome:
    found = connection.execute(
        "SELECT key, row, revision, digest FROM heads WHERE key IN (SELECT value FROM json_each(?))",
        (json.dumps(list(batch)),),
    )
    stored = {key: (row, revision, digest) for key, row, revision, digest in found}
    (last_row,) = connection.execute("SELECT coalesce(max(row), 0) FROM heads").fetchone()
    conflicts, erased = [], False
    accepted: dict[int, EncodedItem] = {}
    for place, (key, item) in enumerate(batch.items(), last_row + 1):
        row, revision, digest = stored.get(key, (place, None, ""))
        if revision == expected.get(key):
            accepted[row] = item
            erased |= digest not in ("", item.head.digest)
        else:
            conflicts.append(key)
    if accepted:
        # FTS5 starts a new segment whenever a row number falls.
        accepted = dict(sorted(accepted.items()))
        replaced = [row for row in accepted if row <= last_row]
        _write_tokens(connection, accepted, replaced)
        _write_rows(connection, accepted, replaced)
    return Outcome(conflicts, erased)


def _write_tokens(connection: sqlite3.Connection, batch: Mapping[int, EncodedItem], replaced: Sequence[int]) -> None:
    old = _read_tokens(connection, replaced)
    for table in FULL_TEXT_TABLES:
        before = {row: tokens[table] for row, tokens in old.items()}
        after = {row: item.tokens[table] for row, item in batch.items() if item.tokens}
        # A table without content forgets a row only when given the very tokens that it indexed.
        connection.executemany(
            f"INSERT INTO {table} ({table}, rowid, tokens) VALUES ('delete', ?, ?)",
            [(row, tokens) for row, tokens in before.items() if after.get(row) != tokens],
        )
        connection.executemany(
            f"INSERT INTO {table} (rowid, tokens) VALUES (?, ?)",
            [(row, tokens) for row, tokens in after.items() if before.get(row) != tokens],
        )


def _read_tokens(connection: sqlite3.Connection, rows: Sequence[int]) -> dict[int, dict[str, str]]:
    found = connection.execute(
        "SELECT row, keywords, postings FROM bodies WHERE row IN (SELECT value FROM json_each(?)) ORDER BY row",
        (json.dumps(rows),),
    )
    return {
        row: {
            "words": searchable_text(decode_postings(postings)),
            "keywords": render_terms(np.frombuffer(keywords, "<u8")),
        }
        for row, keywords, postings in found
    }


def _write_rows(connection: sqlite3.Connection, batch: Mapping[int, EncodedItem], replaced: Sequence[int]) -> None:
    connection.execute(
        "UPDATE state SET writes = writes + 1, epoch = iif(epoch = '', ?, epoch)", (uuid.uuid4().hex[:16],)
    )
    (written,) = connection.execute("SELECT writes FROM state").fetchone()
    connection.executemany(
        "INSERT OR REPLACE INTO heads VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [(row, written, *_head_columns(item.head)) for row, item in batch.items()],
    )
    for table in ROW_TABLES:
        connection.executemany(f"DELETE FROM {table} WHERE row = ?", [(row,) for row in replaced])
        if rows := [(row, *values) for row, item in batch.items() for values in item.rows.get(table, ())]:
            connection.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)
