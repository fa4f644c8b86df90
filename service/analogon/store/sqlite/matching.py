"""A selection as SQL. Users' values are only ever hashed or bound, never spliced into a statement."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from analogon.searching.query import Clause
from analogon.store.keywords import METADATA, countable, hashes_of
from analogon.store.protocol import Keyword, Selection
from analogon.store.tokens import render

# One character, which no term's token is.
_NOTHING = '"x"'
_FEW_VALUES = 8


@dataclass(frozen=True, slots=True)
class Matching:
    source: str
    """What follows FROM: it yields the matching rows of `live`."""
    parameters: tuple[object, ...]
    score: str


def matching(selection: Selection) -> Matching:
    query = selection.query
    # Beside a full-text query, the unary plus keeps SQLite from running that query again for every filtered row.
    unindexed = "+" if query.wanted else ""
    conditions: list[tuple[str, Sequence[object]]] = []
    if query.wanted:
        expression = _joined(query.wanted, "OR" if query.partial else "AND")
        if query.excluded:
            expression = f"({expression}) NOT ({_joined(query.excluded, 'OR')})"
        conditions.append(("words MATCH ? AND live.row = words.rowid", [expression]))
    elif query.excluded:
        conditions.append(("live.row NOT IN (SELECT rowid FROM words(?))", [_joined(query.excluded, "OR")]))
    # A language or a value may have most of the collection, so it is quicker to look at each match than to list those.
    in_rows = [each for each in selection.keywords if query.wanted and _is_in_rows(each)]
    for keyword in in_rows:
        codes = [code.to_bytes(8, "little") for code in hashes_of(keyword.field, keyword.values)]
        conditions.append((f"({' OR '.join(['instr(live.pairs, ?)'] * len(codes))})", codes))
    if listed := [each for each in selection.keywords if each not in in_rows]:
        clauses = [tuple((code,) for code in hashes_of(each.field, each.values)) for each in listed]
        conditions.append((f"{unindexed}live.row IN (SELECT rowid FROM keywords(?))", [_joined(clauses, "AND")]))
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
    return Matching(
        f"{tables} WHERE {where}" if where else tables,
        tuple(value for _, values in conditions for value in values),
        "-bm25(words)" if query.wanted else "0.0",
    )


def is_paired(field: str) -> bool:
    """Whether `live.pairs` keeps its values, for the facets."""
    return field == "language" or field.startswith(METADATA)


def _is_in_rows(keyword: Keyword) -> bool:
    field, values = keyword.field, keyword.values
    return is_paired(field) and 0 < len(countable(field, values)) == len(values) <= _FEW_VALUES


def quoted(phrase: Sequence[int]) -> str:
    return f'"{render(phrase)}"' if phrase else _NOTHING


def _joined(clauses: Sequence[Clause], operator: str) -> str:
    return f" {operator} ".join(f"({' OR '.join(map(quoted, clause)) or _NOTHING})" for clause in clauses)
