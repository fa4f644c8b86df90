"""The exact values by which a document is filtered and counted, and the limits that keep facets small."""

from collections.abc import Iterable, Sequence

import numpy as np
import xxhash

from analogon.arrays import Longs
from analogon.store.metadata import Field
from analogon.terms.description import Description

METADATA = "metadata."
MAX_FACET_NAMES = 20
MAX_FACET_CHARACTERS = 100
MAX_FACET_TIES = 100
# Hashes are joined by SQLite's group_concat, which in older releases stops at a zero byte.
_NO_ZERO_BYTE = 0x0101010101010101


def keywords_of(
    language: str, source: str, description: Description, fields: Sequence[Field]
) -> dict[str, Sequence[str]]:
    """Distinct values under each name that a `Keyword` can have."""
    return {
        "language": (language,),
        "source": (source,),
        "keyphrases": tuple(dict.fromkeys(phrase.text for phrase in description.keyphrases)),
        "composite_terms": description.composite_terms,
        "semantic_strings": description.semantic_strings,
    } | {METADATA + field.name: field.texts for field in fields}


def hash_values(field: str, values: Iterable[str]) -> list[int]:
    seed = hash_name(field)
    return [xxhash.xxh3_64_intdigest(value.encode(), seed) | _NO_ZERO_BYTE for value in values]


def hash_name(field: str) -> int:
    return xxhash.xxh3_64_intdigest(field.encode()) | _NO_ZERO_BYTE


def facet_values(field: str, values: Iterable[str]) -> list[str]:
    """Long names and values can be filtered on, but make no facet."""
    if len(field.removeprefix(METADATA)) > MAX_FACET_CHARACTERS:
        return []
    return [value for value in values if 0 < len(value) <= MAX_FACET_CHARACTERS]


def split_top_counts(counts: Longs, size: int) -> tuple[Longs, Longs]:
    """The indices of the counts that are certainly in the top `size`, and of those that tie for the last places."""
    if len(counts) <= size:
        return np.arange(len(counts)), np.arange(0)
    # The highest count that does not fit.
    bar = np.sort(counts)[-size - 1]
    above = np.flatnonzero(counts > bar)
    return above, np.flatnonzero(counts == bar) if len(above) < size else np.arange(0)


def facet_candidates(counts: Longs, size: int) -> list[int]:
    """The indices worth showing. A large tie, as of addresses that each occur once, is left out as uninformative."""
    sure, tied = split_top_counts(counts, size)
    return [*sure.tolist(), *(tied.tolist() if len(tied) <= MAX_FACET_TIES else ())]


def top_by_count(counts: Iterable[tuple[str, int]], size: int) -> list[tuple[str, int]]:
    return sorted(counts, key=lambda pair: (-pair[1], pair[0]))[:size]
