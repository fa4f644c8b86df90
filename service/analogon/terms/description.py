"""The result of key phrase extraction for one document."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class KeyPhrase:
    text: str
    score: float
    count: int
    term: int
    """The hash of its lemmas; see `arrays.Hashes`."""


@dataclass(frozen=True, slots=True)
class Description:
    """Each list is best first. A phrase has one spelling throughout a collection, so it can be filtered on."""

    keyphrases: tuple[KeyPhrase, ...]
    composite_terms: tuple[str, ...]
    semantic_strings: tuple[str, ...]
    summary: tuple[tuple[int, int], ...]
    """The highest-ranked sentences in text order, as spans of `full_text` from first word to last."""
