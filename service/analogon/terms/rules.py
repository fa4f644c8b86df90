"""A collection's own stop words and protected phrases."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from analogon.arrays import Hashes, Mask
from analogon.documents import Document
from analogon.errors import InvalidInputError
from analogon.languages.analysis import analyse
from analogon.languages.corpus import Corpus, Gap
from analogon.terms.grouping import rows_in
from analogon.terms.spans import MAX_WORDS, Spans, find, phrase_hashes, punctuated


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
    punctuated: Mask
    """Only an entry with punctuation in it matches words that have some between them."""
    longest: int

    @classmethod
    def of(cls, texts: Sequence[str], languages: Iterable[str] = ()) -> Self:
        """Raises InvalidInputError for a text that no document could match.

        A few words do not show their language, so each text is also read in each of the `languages`.
        """
        if not texts:
            return cls(np.empty(0, np.uint64), (), np.empty(0, bool), 0)
        entries = [Document("", text, language=language) for language in (None, *languages) for text in texts]
        corpus = analyse(entries)
        words, sizes = corpus.terms, np.diff(corpus.bounds).tolist()
        by_term = {}
        for entry, start, size in zip(entries, corpus.bounds.tolist(), sizes, strict=False):
            widest = int(corpus.gaps[start + 1 : start + size].max(initial=0))
            if not 1 <= size <= MAX_WORDS or widest >= Gap.SENTENCE:
                raise InvalidInputError(
                    "%(text)s cannot be a stop word or a protected phrase. Give 1 to %(limit)s words of one sentence.",
                    text=repr(entry.text),
                    limit=MAX_WORDS,
                )
            term = int(phrase_hashes(words, np.array([start]), size)[0])
            by_term[term] = " ".join(entry.text.split()), widest == Gap.PUNCTUATION
        terms = sorted(by_term)
        spellings, marks = zip(*(by_term[term] for term in terms), strict=True)
        return cls(np.array(terms, np.uint64), spellings, np.array(marks), max(sizes))

    def find(self, corpus: Corpus) -> Spans:
        if not self.longest:
            return Spans.concatenated([])
        spans = find(corpus, self.terms, self.longest)
        return spans[self.punctuated[rows_in(self.terms, spans.terms)] | ~punctuated(corpus, spans)]
