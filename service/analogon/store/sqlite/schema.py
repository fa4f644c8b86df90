"""The tables of one collection.

Keys are random, which would scatter writes and swell the full-text index, so each key gets a small `row` number
for good, and all other tables use that.
"""

from analogon.store.encoding import PUNCTUATION

_TOKENIZER = f"tokenize = \"ascii tokenchars '{PUNCTUATION}'\""

FULL_TEXT_TABLES = ("words", "keywords")
ROW_TABLES = ("bodies", "live", "numbers")

SCHEMA = [
    # `writes` counts transactions. `epoch` tells this index's cursors from those of one that was dropped.
    "CREATE TABLE state (epoch TEXT NOT NULL, writes INTEGER NOT NULL)",
    "INSERT INTO state VALUES ('', 0)",
    """CREATE TABLE heads (
        row INTEGER PRIMARY KEY, written INTEGER NOT NULL, key INTEGER NOT NULL UNIQUE, revision INTEGER NOT NULL,
        deleted INTEGER NOT NULL, id TEXT NOT NULL, title TEXT NOT NULL, source TEXT NOT NULL, digest TEXT NOT NULL,
        record TEXT NOT NULL, original TEXT NOT NULL)""",
    "CREATE INDEX heads_by_write ON heads (written, deleted, key, revision)",
    # Long columns come last, since reading a column means walking past all those before it.
    """CREATE TABLE bodies (
        row INTEGER PRIMARY KEY, language TEXT NOT NULL, document BLOB NOT NULL, description BLOB NOT NULL,
        keywords BLOB NOT NULL, profile BLOB NOT NULL, text TEXT NOT NULL, postings BLOB NOT NULL)""",
    # Narrow, because every match is looked up here. See `facets` for the two blobs.
    """CREATE TABLE live (
        row INTEGER PRIMARY KEY, key INTEGER NOT NULL UNIQUE, phrases BLOB NOT NULL, pairs BLOB NOT NULL)""",
    "CREATE TABLE numbers (row INTEGER, name TEXT, value REAL, PRIMARY KEY (row, name, value)) WITHOUT ROWID",
    "CREATE INDEX numbers_by_value ON numbers (name, value)",
    f"CREATE VIRTUAL TABLE words USING fts5(tokens, content = '', {_TOKENIZER})",
    # Apart from `words`, so that keywords do not count towards a document's length in BM25.
    f"CREATE VIRTUAL TABLE keywords USING fts5(tokens, content = '', detail = none, columnsize = 0, {_TOKENIZER})",
    # A whole batch becomes one segment, and segments are merged less often than by default.
    *(
        f"INSERT INTO {table} ({table}, rank) VALUES ('{option}', {value})"
        for table in FULL_TEXT_TABLES
        for option, value in (("hashsize", 64 << 20), ("automerge", 8))
    ),
]

UPGRADES = {2: [f"ALTER TABLE heads ADD COLUMN {name} TEXT NOT NULL DEFAULT ''" for name in ("record", "original")]}
