"""A collection's own stop words and protected phrases."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from analogon.arrays import Hashes
from analogon.documents import Document
from analogon.errors import InvalidInputError
from analogon.languages.analysis import analyse
from analogon.languages.corpus import Corpus, Gap
from analogon.terms.spans import MAX_WORDS, Spans, find, phrase_hashes


@dataclass(frozen=True, slots=True)
class WordRules:
    """Each entry is one or more words, and matches any form of them."""

    stop_words: tuple[str, ...] = ()
    """These count nowhere, but can still be searched for."""
    protected_phrases: tuple[str, ...] = ()
    """These are never split, lead the key phrases of any text that has them, and are spelt as given here."""


@dataclass(frozen=True, slots=True)
class PhraseList:
    terms: Hashes
    """In rising order."""
    texts: tuple[str, ...]
    longest: int

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        """Raises InvalidInputError for a text that no document could match."""
        if not texts:
            return cls(np.empty(0, np.uint64), (), 0)
        corpus = analyse([Document(id="", text=text) for text in texts])
        words, sizes = corpus.terms, np.diff(corpus.bounds).tolist()
        by_term = {}
        for text, start, size in zip(texts, corpus.bounds.tolist(), sizes, strict=False):
            if not 1 <= size <= MAX_WORDS or (corpus.gaps[start + 1 : start + size] >= Gap.SENTENCE.value).any():
                raise InvalidInputError(
                    f"{text!r} cannot be a stop word or a protected phrase. "
                    f"Give 1 to {MAX_WORDS} words of one sentence."
                )
            by_term[int(phrase_hashes(words, np.array([start]), size)[0])] = " ".join(text.split())
        terms = sorted(by_term)
        return cls(np.array(terms, np.uint64), tuple(by_term[term] for term in terms), max(sizes))

    def find(self, corpus: Corpus) -> Spans:
        return find(corpus, self.terms, self.longest)
