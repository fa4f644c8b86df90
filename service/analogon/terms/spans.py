"""Occurrences of words and phrases, as runs of tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from analogon.arrays import Codes, Hashes, Longs, Mask, ranges
from analogon.languages.corpus import Corpus, Gap, joined
from analogon.terms.grouping import positions_of

MAX_WORDS = 12
"""No phrase is longer, a protected one included."""


@dataclass(frozen=True, slots=True)
class Spans:
    starts: Longs
    """The first token of each."""
    sizes: Codes
    terms: Hashes

    @classmethod
    def of_words(cls, tokens: Longs, terms: Hashes) -> Self:
        """The given tokens, each as a span; `terms` has one item per token of the corpus."""
        return cls(tokens, np.ones(len(tokens), np.uint8), terms[tokens])

    @classmethod
    def of_size(cls, starts: Longs, size: int, terms: Hashes) -> Self:
        return cls(starts, np.full(len(starts), size, np.uint8), phrase_hashes(terms, starts, size))

    @classmethod
    def concatenated(cls, parts: Sequence[Self]) -> Self:
        return cls(
            np.concatenate([np.empty(0, np.int64), *(part.starts for part in parts)]),
            np.concatenate([np.empty(0, np.uint8), *(part.sizes for part in parts)]),
            np.concatenate([np.empty(0, np.uint64), *(part.terms for part in parts)]),
        )

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: Longs | Mask) -> Self:
        return type(self)(self.starts[rows], self.sizes[rows], self.terms[rows])

    @property
    def ends(self) -> Longs:
        """The token after the last of each."""
        return self.starts + self.sizes

    @property
    def tokens(self) -> Longs:
        """The tokens of all spans, end to end."""
        return ranges(self.starts, self.sizes)


def phrase_hashes(hashes: Hashes, starts: Longs, size: int) -> Hashes:
    phrases = hashes[starts]
    for offset in range(1, size):
        phrases = joined(phrases, hashes[starts + offset])
    return phrases


def title_tokens(corpus: Corpus) -> Mask:
    title = np.zeros(len(corpus.words), bool)
    title[ranges(corpus.bounds[:-1], corpus.title_sizes)] = True
    return title


def punctuated(corpus: Corpus, spans: Spans) -> Mask:
    """Whether each span has punctuation between its words."""
    marks = np.cumsum(corpus.gaps >= Gap.PUNCTUATION.value, dtype=np.int32)
    parted: Mask = marks[spans.ends - 1] > marks[spans.starts]
    return parted


def find(corpus: Corpus, wanted: Hashes, longest: int = MAX_WORDS) -> Spans:
    """Every occurrence, within a sentence, of the sorted terms."""
    found = []
    phrases = terms = corpus.terms
    unbroken = np.ones(len(terms), bool)
    for size in range(1, longest + 1):
        starts, _ = positions_of(wanted, phrases)
        found.append(Spans.of_size(starts[unbroken[starts]], size, terms))
        phrases = joined(phrases[:-1], terms[size:])
        unbroken = unbroken[:-1] & (corpus.gaps[size:] < Gap.SENTENCE.value)
    return Spans.concatenated(found)
