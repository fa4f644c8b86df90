"""A corpus as one collection reads it: which tokens count, and which stand together."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from analogon.arrays import Hashes, Ints, Mask
from analogon.languages.corpus import Corpus
from analogon.terms.boilerplate import boilerplate_tokens
from analogon.terms.rules import PhraseList
from analogon.terms.spans import Spans, title_tokens


@dataclass(frozen=True, slots=True)
class Exclusions:
    """What a collection leaves out, and what it never does."""

    boilerplate: Hashes
    stop_words: PhraseList
    protected: PhraseList

    def allowed(self, corpus: Corpus) -> Mask:
        """Tokens outside boilerplate and the user's stop words."""
        allowed = np.ones(len(corpus.words), bool)
        allowed[boilerplate_tokens(corpus, self.boilerplate)] = False
        allowed[self.stop_words.find(corpus).tokens] = False
        return allowed


@dataclass(frozen=True, slots=True)
class Reading:
    """Every array has one item per token."""

    corpus: Corpus
    terms: Hashes
    owners: Ints
    title: Mask
    allowed: Mask
    content: Mask
    """Allowed, and no stop word of its language."""
    protected: Spans

    @classmethod
    def of(cls, corpus: Corpus, exclusions: Exclusions) -> Self:
        allowed = exclusions.allowed(corpus)
        stop = corpus.lexicon.stop[corpus.words]
        content = allowed & ~stop
        protected = exclusions.protected.find(corpus)
        content[protected.tokens] = ~stop[protected.tokens]
        # A stop word that is protected by itself, such as "IT", must count.
        content[protected.starts[protected.sizes == 1]] = True
        return cls(corpus, corpus.terms, corpus.owners, title_tokens(corpus), allowed, content, protected)
