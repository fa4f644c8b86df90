"""What is known of one document's terms."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class KeyPhrase:
    text: str
    score: float
    count: int
    term: int
    """The hash of its lemmas; see `languages.corpus.joined`."""


@dataclass(frozen=True, slots=True)
class Description:
    """Each list is best first. A phrase has one spelling throughout a collection, so it can be filtered on."""

    keyphrases: tuple[KeyPhrase, ...]
    composite_terms: tuple[str, ...]
    semantic_strings: tuple[str, ...]
    summary: tuple[tuple[int, int], ...]
    """The highest-ranked sentences in reading order, as spans of `full_text` from first word to last."""
