"""Selections as SQL, and their facets. Users' values are only ever hashed or bound, never spliced into a statement.

Facets are counted with NumPy, since GROUP BY over a million key phrases would take most of a second. Each document
keeps the hashes of its key phrases, and a pair of hashes (name, value) for its language and each metadata value. Only
the top hashes are turned back into text, by reading one document that has them.
"""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import msgspec
import numpy as np

from analogon.arrays import Hashes
from analogon.searching.query import Clause
from analogon.store.encoding import decode_document, render_terms
from analogon.store.keywords import (
    MAX_FACET_NAMES,
    METADATA,
    facet_candidates,
    facet_values,
    hash_name,
    hash_values,
    keywords_of,
    split_top_counts,
    top_by_count,
)
from analogon.store.metadata import fields_of
from analogon.store.protocol import Facets, Keyword, Selection
from analogon.terms.description import Description

# Matches nothing, since every real token has eight characters.
_NOTHING = '"x"'
_FEW_VALUES = 8

JOINED_COLUMNS = "CAST(group_concat(phrases, '') AS BLOB), CAST(group_concat(pairs, '') AS BLOB)"
_MAX_TIED_NAMES = 1000


@dataclass(frozen=True, slots=True)
class SqlSelection:
    source: str
    """What follows FROM: it yields the matching rows of `live`."""
    parameters: tuple[object, ...]
    score: str


def compile_selection(selection: Selection) -> SqlSelection:
    query = selection.query
    # Beside a full-text query, the unary plus keeps SQLite from running that query again for every filtered row.
    unindexed = "+" if query.wanted else ""
    conditions: list[tuple[str, Sequence[object]]] = []
    if query.wanted:
        expression = _join_clauses(query.wanted, "OR" if query.partial else "AND")
        if query.excluded:
            expression = f"({expression}) NOT ({_join_clauses(query.excluded, 'OR')})"
        conditions.append(("words MATCH ? AND live.row = words.rowid", [expression]))
    elif query.excluded:
        conditions.append(("live.row NOT IN (SELECT rowid FROM words(?))", [_join_clauses(query.excluded, "OR")]))
    # A language or metadata value may cover most documents, so testing each match is quicker than listing them all.
    in_rows = [each for each in selection.keywords if query.wanted and _is_in_rows(each)]
    for keyword in in_rows:
        codes = [code.to_bytes(8, "little") for code in hash_values(keyword.field, keyword.values)]
        conditions.append((f"({' OR '.join(['instr(live.pairs, ?)'] * len(codes))})", codes))
    if listed := [each for each in selection.keywords if each not in in_rows]:
        clauses = [tuple((code,) for code in hash_values(each.field, each.values)) for each in listed]
        conditions.append((f"{unindexed}live.row IN (SELECT rowid FROM keywords(?))", [_join_clauses(clauses, "AND")]))
    for bounds in selection.ranges:
        low = -float("inf") if bounds.low is None else bounds.low
        high = float("inf") if bounds.high is None else bounds.high
        rows = "SELECT row FROM numbers WHERE name = ? AND value BETWEEN ? AND ?"
        conditions.append((f"{unindexed}live.row IN ({rows})", [bounds.name, low, high]))
    if selection.keys is not None:
        keys = json.dumps(selection.keys.tolist())
        conditions.append((f"{unindexed}live.key IN (SELECT value FROM json_each(?))", [keys]))

    tables = "words CROSS JOIN live" if query.wanted else "live"
    where = " AND ".join(condition for condition, _ in conditions)
    return SqlSelection(
        f"{tables} WHERE {where}" if where else tables,
        tuple(value for _, values in conditions for value in values),
        "-bm25(words)" if query.wanted else "0.0",
    )


def is_paired(field: str) -> bool:
    """Whether `live.pairs` keeps its values, for the facets."""
    return field == "language" or field.startswith(METADATA)


def _is_in_rows(keyword: Keyword) -> bool:
    field, values = keyword.field, keyword.values
    return is_paired(field) and 0 < len(facet_values(field, values)) == len(values) <= _FEW_VALUES


def quote_phrase(phrase: Sequence[int]) -> str:
    return f'"{render_terms(phrase)}"' if phrase else _NOTHING


def _join_clauses(clauses: Sequence[Clause], operator: str) -> str:
    return f" {operator} ".join(f"({' OR '.join(map(quote_phrase, clause)) or _NOTHING})" for clause in clauses)


def facet_columns(keywords: Mapping[str, Sequence[str]]) -> tuple[bytes, bytes]:
    phrases = hash_values("keyphrases", facet_values("keyphrases", keywords["keyphrases"]))
    pairs = [
        half
        for field, values in keywords.items()
        if is_paired(field)
        for code in hash_values(field, facet_values(field, values))
        for half in (hash_name(field), code)
    ]
    return np.array(phrases, "<u8").tobytes(), np.array(pairs, "<u8").tobytes()


def count_facets(connection: sqlite3.Connection, columns: Sequence[bytes | None], size: int) -> Facets:
    """`columns` are the `JOINED_COLUMNS` of the matching rows."""
    phrases, pairs = (np.frombuffer(column or b"", "<u8") for column in columns)
    names, values = pairs[::2], pairs[1::2]
    resolver = _HashResolver(connection)
    is_language = names == hash_name("language")
    groups = {"language": values[is_language], "keyphrases": phrases}

    names, values = names[~is_language], values[~is_language]
    distinct, first, counts = np.unique(names, return_index=True, return_counts=True)
    sure, tied = split_top_counts(counts, MAX_FACET_NAMES)
    places = {resolver.resolve(int(values[first[at]]))[0]: at for at in (*sure, *tied[:_MAX_TIED_NAMES])}
    for field, _ in top_by_count(((field, counts[at]) for field, at in places.items()), MAX_FACET_NAMES):
        groups[field] = values[names == distinct[places[field]]]
    return {field: top for field, group in groups.items() if (top := _top_values(group, size, resolver))}


def _top_values(occurrences: Hashes, size: int, resolver: "_HashResolver") -> list[tuple[str, int]]:
    codes, counts = np.unique(occurrences, return_counts=True)
    candidates = facet_candidates(counts, size)
    return top_by_count(((resolver.resolve(int(codes[at]))[1], int(counts[at])) for at in candidates), size)


class _HashResolver:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._known: dict[int, tuple[str, str]] = {}

    def resolve(self, code: int) -> tuple[str, str]:
        """The field and the value with this hash."""
        if code not in self._known:
            rows = self._connection.execute(
                "SELECT language, document, description FROM keywords(?) CROSS JOIN bodies ON row = keywords.rowid",
                (quote_phrase([code]),),
            )
            # Tokens are shorter than hashes, so the first document found may have another value.
            while code not in self._known:
                self._remember_values(*next(rows))
        return self._known[code]

    def _remember_values(self, language: str, document: bytes, description: bytes) -> None:
        fields = fields_of(decode_document(document).metadata)
        keywords = keywords_of(language, "", msgspec.msgpack.decode(description, type=Description), fields)
        for field, values in keywords.items():
            if field == "keyphrases" or is_paired(field):
                self._known.update(zip(hash_values(field, values), ((field, value) for value in values), strict=True))
