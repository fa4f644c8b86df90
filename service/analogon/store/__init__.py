"""Where collections are kept: one protocol, on SQLite or on Elasticsearch."""
