"""A selection as SQL. Users' values are only ever hashed or bound, never spliced into a statement."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from analogon.searching.query import Clause
from analogon.store.keywords import hashes_of
from analogon.store.protocol import Selection
from analogon.store.tokens import render

# One character, which no term's token is.
_NOTHING = '"x"'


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
    if selection.keywords:
        clauses = [tuple((code,) for code in hashes_of(each.field, each.values)) for each in selection.keywords]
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


def quoted(phrase: Sequence[int]) -> str:
    return f'"{render(phrase)}"' if phrase else _NOTHING


def _joined(clauses: Sequence[Clause], operator: str) -> str:
    return f" {operator} ".join(f"({' OR '.join(map(quoted, clause)) or _NOTHING})" for clause in clauses)
