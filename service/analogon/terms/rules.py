"""A collection's stop words and protected phrases, and which tokens count under them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from analogon.arrays import Hashes, Ints, Mask
from analogon.documents import Document
from analogon.errors import InvalidInputError
from analogon.grouping import lookup_rows
from analogon.languages.analysis import analyse
from analogon.languages.corpus import Corpus, Gap, Grammar
from analogon.terms.boilerplate import boilerplate_tokens
from analogon.terms.spans import MAX_WORDS, Spans, find, mark_punctuated, phrase_hashes, title_tokens


@dataclass(frozen=True, slots=True)
class WordRules:
    """Each entry is one or more words, and matches any form of them."""

    stop_words: tuple[str, ...] = ()
    """These are left out of all counts, but can still be searched for."""
    protected_phrases: tuple[str, ...] = ()
    """These are never split, lead the key phrases of any text that has them, and are spelt as given here."""


@dataclass(frozen=True, slots=True)
class PhraseList:
    terms: Hashes
    """Sorted."""
    texts: tuple[str, ...]
    punctuated: Mask
    """Whether each entry has punctuation. Only such an entry matches words with punctuation between them."""
    longest: int

    @classmethod
    def of(cls, texts: Sequence[str], languages: Iterable[str] = ()) -> Self:
        """Raises InvalidInputError for a text that no document could match.

        A few words are too few to detect a language from, so each text is also analysed in each of the `languages`.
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
            return Spans.concatenate([])
        spans = find(corpus, self.terms, self.longest)
        # The German stem of "plane" is "plan", which must not match that English word.
        is_plain = corpus.lexicon.grammars[corpus.words[spans.starts]] == Grammar.PLAIN.value
        spans = spans[is_plain | np.isin(spans.terms, _unstemmed_terms(self.texts))]
        return spans[self.punctuated[lookup_rows(self.terms, spans.terms)] | ~mark_punctuated(corpus, spans)]


@dataclass(frozen=True, slots=True)
class Exclusions:
    """The text that a collection ignores, and the phrases that it always keeps."""

    boilerplate: Hashes
    stop_words: PhraseList
    protected: PhraseList


@dataclass(frozen=True, slots=True)
class FilteredCorpus:
    """A corpus with a collection's exclusions applied. Every array has one item per token."""

    corpus: Corpus
    terms: Hashes
    owners: Ints
    title: Mask
    allowed: Mask
    """The tokens that are neither boilerplate nor the user's stop words."""
    content: Mask
    """Content tokens: those that are allowed and are not stop words of their language."""
    protected: Spans

    @classmethod
    def of(cls, corpus: Corpus, exclusions: Exclusions) -> Self:
        allowed = np.ones(len(corpus.words), bool)
        allowed[boilerplate_tokens(corpus, exclusions.boilerplate)] = False
        allowed[exclusions.stop_words.find(corpus).tokens] = False
        stop = corpus.lexicon.stop[corpus.words]
        content = allowed & ~stop
        protected = exclusions.protected.find(corpus)
        content[protected.tokens] = ~stop[protected.tokens]
        # A stop word that is protected by itself, such as "IT", must count.
        content[protected.starts[protected.sizes == 1]] = True
        return cls(corpus, corpus.terms, corpus.owners, title_tokens(corpus), allowed, content, protected)


@lru_cache(maxsize=8)
def _unstemmed_terms(texts: tuple[str, ...]) -> Hashes:
    return PhraseList.of(texts, ["en"]).terms
