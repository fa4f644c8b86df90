"""Counting facets with NumPy: GROUP BY over a million key phrases would take most of a second.

Each document keeps the hashes of its key phrases, and a pair of hashes (name, value) for its language and each
metadata value. Only the hashes that win are turned back into text, by reading one document that has them.
"""

import sqlite3
from collections.abc import Mapping, Sequence

import msgspec
import numpy as np

from analogon.arrays import Hashes
from analogon.store.encoding import decode_document
from analogon.store.keywords import (
    MAX_FACET_NAMES,
    commonest,
    countable,
    facet_candidates,
    hash_of_name,
    hashes_of,
    keywords_of,
    leaders,
)
from analogon.store.metadata import fields_of
from analogon.store.protocol import Facets
from analogon.store.sqlite.matching import is_paired, quoted
from analogon.terms.description import Description

JOINED_COLUMNS = "CAST(group_concat(phrases, '') AS BLOB), CAST(group_concat(pairs, '') AS BLOB)"
_MAX_TIED_NAMES = 1000


def facet_columns(keywords: Mapping[str, Sequence[str]]) -> tuple[bytes, bytes]:
    phrases = hashes_of("keyphrases", countable("keyphrases", keywords["keyphrases"]))
    pairs = [
        half
        for field, values in keywords.items()
        if is_paired(field)
        for code in hashes_of(field, countable(field, values))
        for half in (hash_of_name(field), code)
    ]
    return np.array(phrases, "<u8").tobytes(), np.array(pairs, "<u8").tobytes()


def count_facets(connection: sqlite3.Connection, columns: Sequence[bytes | None], size: int) -> Facets:
    """From the `JOINED_COLUMNS` of the matches."""
    phrases, pairs = (np.frombuffer(column or b"", "<u8") for column in columns)
    names, values = pairs[::2], pairs[1::2]
    speller = _Speller(connection)
    is_language = names == hash_of_name("language")
    groups = {"language": values[is_language], "keyphrases": phrases}

    names, values = names[~is_language], values[~is_language]
    distinct, first, counts = np.unique(names, return_index=True, return_counts=True)
    sure, tied = leaders(counts, MAX_FACET_NAMES)
    places = {speller.spell(int(values[first[at]]))[0]: at for at in (*sure, *tied[:_MAX_TIED_NAMES])}
    for field, _ in commonest(((field, counts[at]) for field, at in places.items()), MAX_FACET_NAMES):
        groups[field] = values[names == distinct[places[field]]]
    return {field: top for field, group in groups.items() if (top := _top_values(group, size, speller))}


def _top_values(occurrences: Hashes, size: int, speller: "_Speller") -> list[tuple[str, int]]:
    codes, counts = np.unique(occurrences, return_counts=True)
    return commonest(
        ((speller.spell(int(codes[at]))[1], int(counts[at])) for at in facet_candidates(counts, size)), size
    )


class _Speller:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._known: dict[int, tuple[str, str]] = {}

    def spell(self, code: int) -> tuple[str, str]:
        """The field and the value with this hash."""
        if code not in self._known:
            holders = self._connection.execute(
                "SELECT language, document, description FROM keywords(?) CROSS JOIN bodies ON row = keywords.rowid",
                (quoted([code]),),
            )
            # Tokens are shorter than hashes, so the first holder may have another value.
            while code not in self._known:
                self._learn(*next(holders))
        return self._known[code]

    def _learn(self, language: str, document: bytes, description: bytes) -> None:
        fields = fields_of(decode_document(document).metadata)
        keywords = keywords_of(language, "", msgspec.msgpack.decode(description, type=Description), fields)
        for field, values in keywords.items():
            if field == "keyphrases" or is_paired(field):
                self._known.update(zip(hashes_of(field, values), ((field, value) for value in values), strict=True))
