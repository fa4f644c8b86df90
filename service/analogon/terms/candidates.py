"""The runs of tokens that could be key phrases: composite terms, nouns and protected phrases."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from analogon.arrays import Longs, Mask, ranges
from analogon.languages.corpus import Corpus, Gap, Grammar, Tag
from analogon.languages.patterns import composite_terms, may_extend
from analogon.terms.debris import debris
from analogon.terms.reading import Reading
from analogon.terms.spans import Spans


@dataclass(frozen=True, slots=True)
class Candidates:
    """The occurrences of any one term are in reading order."""

    spans: Spans
    cut_left: Mask
    """Whether another candidate runs across the start of each span."""
    cut_right: Mask
    """Whether one runs across its end."""
    links: Mask
    """For each token, whether it may extend a semantic string."""

    @classmethod
    def of(cls, reading: Reading) -> Self:
        corpus, protected = reading.corpus, reading.protected
        usable = reading.allowed & ~debris(corpus)
        hyphens = np.append(corpus.gaps == Gap.HYPHEN.value, False)
        compound = hyphens[:-1] | hyphens[1:]
        nouns = np.flatnonzero(_nouns(corpus) & reading.content & ~compound)
        firsts, sizes = composite_terms(corpus)
        starts, ends = np.concatenate([nouns, firsts]), np.concatenate([nouns + 1, firsts + sizes])
        kept = _acceptable(reading, usable, starts, ends)
        starts, ends = np.append(starts[kept], protected.starts), np.append(ends[kept], protected.ends)

        spans = _distinct_spans(reading, starts, ends)
        ends = spans.ends
        reach = np.zeros(len(hyphens), np.int64)
        np.maximum.at(reach, spans.starts + 1, ends)
        # Whether some candidate holds both a token and the one before it.
        bound = np.maximum.accumulate(reach) > np.arange(len(reach))
        countable = (reading.content | compound) & usable
        links = countable & np.roll(countable, 1) & (corpus.gaps < Gap.PUNCTUATION.value) & may_extend(corpus)
        return cls(spans, bound[spans.starts], bound[ends], links)

    @property
    def whole(self) -> Mask:
        return ~(self.cut_left | self.cut_right)


def _nouns(corpus: Corpus) -> Mask:
    tags = corpus.tags
    nouns: Mask = (tags == Tag.NOUN.value) | (tags == Tag.PROPER_NOUN.value) | (tags == Tag.VERBAL_NOUN.value)
    # A Chinese verb of two characters or more also names its action.
    verbs = np.flatnonzero(tags == Tag.VERB.value)
    chinese = corpus.lexicon.grammars[corpus.words[verbs]] == Grammar.CHINESE.value
    nouns[verbs] = chinese & (corpus.ends[verbs] - corpus.starts[verbs] > 1)
    return nouns


def _acceptable(reading: Reading, usable: Mask, starts: Longs, ends: Longs) -> Mask:
    """Whether each run of tokens is all usable, splits no protected phrase and ends cleanly."""
    corpus, protected = reading.corpus, reading.protected
    unusable = np.append(0, np.cumsum(~usable, dtype=np.int32))
    inside = np.zeros(len(unusable), bool)
    inside[ranges(protected.starts + 1, protected.sizes - 1)] = True
    # A Chinese verb of one character belongs to the sentence, unless it is inside a term.
    loose = (corpus.tags == Tag.VERB.value) & (corpus.ends - corpus.starts == 1)
    clean: Mask = ~(inside[starts] | inside[ends] | loose[starts] | loose[ends - 1])
    clean &= unusable[starts] == unusable[ends]
    return clean


def _distinct_spans(reading: Reading, starts: Longs, ends: Longs) -> Spans:
    sizes = ends - starts
    parts = []
    for size in np.flatnonzero(np.bincount(sizes)).tolist():
        begins = np.zeros(len(reading.terms), bool)
        begins[starts[sizes == size]] = True
        parts.append(Spans.of_size(np.flatnonzero(begins), size, reading.terms))
    return Spans.concatenated(parts)
