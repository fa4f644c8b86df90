"""Each document's terms with all their counts, for the methods that cluster on them."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from analogon.arrays import Floats, Hashes, Mask
from analogon.languages.corpus import Corpus
from analogon.terms.composite_terms import kept_phrases, kept_words
from analogon.terms.evidence import Evidence
from analogon.terms.methods import by_composite_terms, by_words
from analogon.terms.vocabulary import Vocabulary


@dataclass(frozen=True, slots=True)
class TermCounts:
    """One document's nouns and phrases, nested ones included. Each array has one item per term."""

    terms: Hashes
    """In rising order."""
    counts: Floats
    words: Floats
    """How many words it has: 1 for a noun, more for a composite term."""
    entropies: Floats
    """Above 0 only for a semantic string."""
    frequent: Mask
    """Whether it passes Barakhnin and Tkachev's cut for words, or for phrases."""


def count_terms(corpus: Corpus, vocabulary: Vocabulary) -> list[TermCounts]:
    evidence = Evidence(corpus, vocabulary)
    owners = evidence.phrases.owners
    frequent = np.zeros(len(owners), bool)
    for method, cut in ((by_words, kept_words), (by_composite_terms, kept_phrases)):
        eligible = np.flatnonzero(method(evidence))
        frequent[eligible] = cut(owners[eligible], evidence.counts[eligible])
    order = np.argsort(owners, kind="stable")
    bounds = np.searchsorted(owners[order], np.arange(len(corpus) + 1)).tolist()
    terms, counts, words = evidence.phrases.firsts.terms, evidence.counts, evidence.word_counts
    return [
        TermCounts(terms[rows], counts[rows], words[rows], evidence.entropies[rows], frequent[rows])
        for rows in (order[start:end] for start, end in pairwise(bounds))
    ]
