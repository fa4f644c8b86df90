"""The terms to cluster on: each document's composite terms and single words, counted, and cut by Zipf's law.

V. B. Barakhnin, D. A. Tkachev. Кластеризация текстовых документов на основе составных ключевых термов (Clustering of
text documents based on composite key terms). 2010.

Departures:

- The paper's patterns are Russian pairs. `languages.patterns` chains them, and gives the other languages their own.
  As in its table, a Russian name with no common noun, such as "Анна Павловна", is not listed as a term.
- A term is shown in an agreed form, "русская армия", where the paper shows its lemmas.
- Both cuts are rebuilt from the paper's prose and its Table 1, and are not the authors' formulas. They keep everything
  in a short text and can keep a single term in a repetitive one, so there is a floor here, and callers set a cap.
- The cuts choose the terms to cluster on. A list of key phrases is as long as was asked for.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from analogon.arrays import Floats, Hashes, Ints, Mask
from analogon.grouping import top_rows
from analogon.languages.corpus import Corpus
from analogon.terms.evidence import Evidence
from analogon.terms.methods import score_composite_terms, score_words
from analogon.terms.vocabulary import Vocabulary

WORD_NUM = 15
"""The paper's `word_num`: about how many single words a text is to keep."""
FLOOR = 10


def keep_frequent_phrases(owners: Ints, counts: Floats) -> Mask:
    return _apply_floor(owners, counts, _max_counts(owners, counts) < counts * WORD_NUM / 3)


def keep_frequent_words(owners: Ints, counts: Floats) -> Mask:
    return _apply_floor(owners, counts, _max_counts(owners, counts) <= counts * WORD_NUM)


def _max_counts(owners: Ints, counts: Floats) -> Floats:
    highest = np.zeros(owners.max(initial=0) + 1, np.float32)
    np.maximum.at(highest, owners, counts)
    return highest[owners]


def _apply_floor(owners: Ints, counts: Floats, kept: Mask) -> Mask:
    """Also keep every term that is at least as frequent as its document's tenth most frequent."""
    best = top_rows(owners, counts, FLOOR)
    least = np.full(owners.max(initial=0) + 1, np.inf, np.float32)
    np.minimum.at(least, owners[best], counts[best])
    return kept | (counts >= least[owners])


@dataclass(frozen=True, slots=True)
class TermCounts:
    """One document's nouns and phrases, nested ones included. Each array has one item per term."""

    terms: Hashes
    """Sorted."""
    counts: Floats
    words: Floats
    """The term's length in words: 1 for a noun, more for a composite term."""
    entropies: Floats
    """Above 0 only for a semantic string."""
    frequent: Mask
    """Whether the term passes Barakhnin and Tkachev's frequency cut."""


def count_terms(corpus: Corpus, vocabulary: Vocabulary) -> list[TermCounts]:
    evidence = Evidence(corpus, vocabulary)
    owners = evidence.phrases.owners
    frequent = np.zeros(len(owners), bool)
    for method, cut in ((score_words, keep_frequent_words), (score_composite_terms, keep_frequent_phrases)):
        eligible = np.flatnonzero(method(evidence))
        frequent[eligible] = cut(owners[eligible], evidence.counts[eligible])
    order = np.argsort(owners, kind="stable")
    bounds = np.searchsorted(owners[order], np.arange(len(corpus) + 1)).tolist()
    terms, counts, words = evidence.phrases.firsts.terms, evidence.counts, evidence.word_counts
    return [
        TermCounts(terms[rows], counts[rows], words[rows], evidence.entropies[rows], frequent[rows])
        for rows in (order[start:end] for start, end in pairwise(bounds))
    ]
