"""The embedded store: SQLite with FTS5, in the data folder."""
