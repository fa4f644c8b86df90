"""The runs of tokens that could be key phrases: composite terms, nouns and protected phrases."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from analogon.arrays import Longs, Mask
from analogon.languages.corpus import Corpus, Gap, Grammar, Tag
from analogon.languages.patterns import composite_terms, may_extend
from analogon.terms.debris import debris
from analogon.terms.grouping import ranges
from analogon.terms.reading import Reading
from analogon.terms.spans import Spans


@dataclass(frozen=True, slots=True)
class Candidates:
    """The occurrences of any one term are in reading order."""

    spans: Spans
    cut_left: Mask
    """Whether a longer candidate around each span starts before it."""
    cut_right: Mask
    """Whether a longer one starts with it."""
    links: Mask
    """For each token, whether it may extend a semantic string."""

    @classmethod
    def of(cls, reading: Reading) -> Self:
        corpus, protected = reading.corpus, reading.protected
        usable = reading.allowed & ~debris(corpus)
        compound = np.append(corpus.gaps == Gap.HYPHEN.value, False)
        nouns = np.flatnonzero(_nouns(corpus) & reading.content & ~compound[:-1] & ~compound[1:])
        firsts, sizes = composite_terms(corpus)
        starts = np.concatenate([nouns, firsts])
        ends = starts + np.concatenate([np.ones(len(nouns), np.int32), sizes])
        unusable = np.append(0, np.cumsum(~usable, dtype=np.int32))
        inside = np.zeros(len(compound), bool)
        inside[ranges(protected.starts + 1, protected.sizes - 1)] = True
        kept = (unusable[starts] == unusable[ends]) & ~inside[starts] & ~inside[ends]
        starts, ends = np.append(starts[kept], protected.starts), np.append(ends[kept], protected.ends)

        spans = _distinct_spans(reading, starts, ends)
        ends = spans.ends
        reach = np.zeros(len(compound), np.int64)
        np.maximum.at(reach, spans.starts + 1, ends)
        countable = (reading.content | compound[:-1] | compound[1:]) & usable
        links = countable & np.roll(countable, 1) & (corpus.gaps < Gap.PUNCTUATION.value) & may_extend(corpus)
        return cls(spans, np.maximum.accumulate(reach)[spans.starts] >= ends, reach[spans.starts + 1] > ends, links)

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


def _distinct_spans(reading: Reading, starts: Longs, ends: Longs) -> Spans:
    sizes = ends - starts
    parts = []
    for size in np.flatnonzero(np.bincount(sizes)).tolist():
        begins = np.zeros(len(reading.terms), bool)
        begins[starts[sizes == size]] = True
        parts.append(Spans.of_size(np.flatnonzero(begins), size, reading.terms))
    return Spans.concatenated(parts)
