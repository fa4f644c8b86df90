"""Key phrase candidates: composite terms, nouns and protected phrases, without noise such as addresses and codes."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from analogon.arrays import Longs, Mask, ranges
from analogon.grouping import mark_run_starts, run_sizes
from analogon.languages.characters import Kind
from analogon.languages.corpus import Corpus, Gap, Grammar, Tag
from analogon.languages.phrases import composite_terms, may_extend
from analogon.languages.plain import stop_words
from analogon.languages.table import LANGUAGES
from analogon.terms.rules import FilteredCorpus
from analogon.terms.spans import Spans

_MIN_PUNCTUATION = 2
"""Punctuation marks that make a chain of words an address: "ann@example.org" has two, "input/output" only one."""
_MIN_SEPARATORS = 5
"""Or this many punctuation marks and hyphens together, as in the path of a web page."""
_ADDRESS_MARGIN = 4
_NOT_LATIN = [code for code, language in LANGUAGES.items() if language.script != Kind.LATIN]
_LONGEST_WORD = 45
_CODE = re.compile(r"(?=.*\d)[!-~]{9}|(?:\D+\d+){3}|[А-яЁё]\.")
"""Matches a long word with a digit, one that often alternates letters and digits, or Russian initials."""


@dataclass(frozen=True, slots=True)
class Candidates:
    """The occurrences of any one term are in text order."""

    spans: Spans
    cut_left: Mask
    """Whether another candidate runs across the start of each span."""
    cut_right: Mask
    """Whether another candidate runs across its end."""
    links: Mask
    """For each token, whether it may extend a semantic string."""

    @classmethod
    def of(cls, filtered: FilteredCorpus) -> Self:
        corpus, protected = filtered.corpus, filtered.protected
        usable = filtered.allowed & ~_mark_noise(corpus)
        hyphens = np.append(corpus.gaps == Gap.HYPHEN.value, False)
        compound = hyphens[:-1] | hyphens[1:]
        nouns = np.flatnonzero(_mark_nouns(corpus) & filtered.content & ~compound)
        firsts, sizes = composite_terms(corpus)
        starts, ends = np.concatenate([nouns, firsts]), np.concatenate([nouns + 1, firsts + sizes])
        kept = _mark_acceptable(filtered, usable, starts, ends)
        starts, ends = np.append(starts[kept], protected.starts), np.append(ends[kept], protected.ends)

        spans = _distinct_spans(filtered, starts, ends)
        ends = spans.ends
        reach = np.zeros(len(hyphens), np.int64)
        np.maximum.at(reach, spans.starts + 1, ends)
        # Whether some candidate covers both a token and the one before it.
        crossed = np.maximum.accumulate(reach) > np.arange(len(reach))
        countable = (filtered.content | compound) & usable
        links = countable & np.roll(countable, 1) & (corpus.gaps < Gap.PUNCTUATION.value) & may_extend(corpus)
        return cls(spans, crossed[spans.starts], crossed[ends], links)

    @property
    def whole(self) -> Mask:
        return ~(self.cut_left | self.cut_right)


def _mark_nouns(corpus: Corpus) -> Mask:
    tags = corpus.tags
    nouns: Mask = (tags == Tag.NOUN.value) | (tags == Tag.PROPER_NOUN.value) | (tags == Tag.VERBAL_NOUN.value)
    # A Chinese verb of two characters or more can also serve as a noun.
    verbs = np.flatnonzero(tags == Tag.VERB.value)
    chinese = corpus.lexicon.grammars[corpus.words[verbs]] == Grammar.CHINESE.value
    nouns[verbs] = chinese & (corpus.ends[verbs] - corpus.starts[verbs] > 1)
    return nouns


def _mark_acceptable(filtered: FilteredCorpus, usable: Mask, starts: Longs, ends: Longs) -> Mask:
    """Accept a span if all its tokens are usable, it splits no protected phrase, and no loose verb is at either end."""
    corpus, protected = filtered.corpus, filtered.protected
    unusable = np.append(0, np.cumsum(~usable, dtype=np.int32))
    inside = np.zeros(len(unusable), bool)
    inside[ranges(protected.starts + 1, protected.sizes - 1)] = True
    # A Chinese verb of one character belongs to the sentence, unless it is inside a term.
    loose = (corpus.tags == Tag.VERB.value) & (corpus.ends - corpus.starts == 1)
    clean: Mask = ~(inside[starts] | inside[ends] | loose[starts] | loose[ends - 1])
    clean &= unusable[starts] == unusable[ends]
    return clean


def _distinct_spans(filtered: FilteredCorpus, starts: Longs, ends: Longs) -> Spans:
    sizes = ends - starts
    by_length = []
    for size in np.flatnonzero(np.bincount(sizes)).tolist():
        begins = np.zeros(len(filtered.terms), bool)
        begins[starts[sizes == size]] = True
        by_length.append(Spans.of_size(np.flatnonzero(begins), size, filtered.terms))
    return Spans.concatenate(by_length)


def _mark_noise(corpus: Corpus) -> Mask:
    """Mark the tokens that are not prose: addresses, the names beside them, codes and foreign particles."""
    spellings, sizes = corpus.lexicon.spellings, corpus.ends - corpus.starts
    codes = np.zeros(len(spellings), bool)
    unusual = np.flatnonzero(~np.fromiter(map(str.isalpha, spellings), bool))
    codes[unusual] = [_CODE.match(spellings[word]) is not None for word in unusual.tolist()]
    found: Mask = codes[corpus.words] | (sizes > _LONGEST_WORD)
    found[_find_foreign_particles(corpus)] = True
    firsts, lasts = _find_addresses(corpus)
    bounds = np.append(np.flatnonzero(corpus.gaps >= Gap.SENTENCE.value), len(found))
    sentences = np.searchsorted(bounds, firsts, side="right")
    starts = np.maximum(firsts - _ADDRESS_MARGIN, bounds[sentences - 1])
    found[ranges(starts, np.minimum(lasts + 1 + _ADDRESS_MARGIN, bounds[sentences]) - starts)] = True
    return found


def _find_foreign_particles(corpus: Corpus) -> Longs:
    """Latin words in a text of another script are tagged as English, which would make a noun phrase of "de la"."""
    other_script = np.repeat(np.isin(np.array(corpus.languages, str), _NOT_LATIN), np.diff(corpus.bounds))
    at = np.flatnonzero(other_script & (corpus.lexicon.grammars == Grammar.ENGLISH.value)[corpus.words])
    words, inverse = np.unique(corpus.words[at], return_inverse=True)
    spellings = [corpus.lexicon.spellings[word] for word in words.tolist()]
    particles = [word.islower() and word.rpartition("'")[2] in _particles() for word in spellings]
    found: Longs = at[np.array(particles, bool)[inverse]]
    return found


@cache
def _particles() -> frozenset[str]:
    return stop_words("fr") | stop_words("de")


def _find_addresses(corpus: Corpus) -> tuple[Longs, Longs]:
    """The first and last tokens of chains of words that have a punctuation mark, and no space, between them."""
    at = np.flatnonzero((corpus.gaps == Gap.PUNCTUATION.value) | (corpus.gaps == Gap.HYPHEN.value))
    at = at[corpus.starts[at] - corpus.ends[at - 1] == 1]
    grammars = corpus.lexicon.grammars[corpus.words[np.stack([at - 1, at])]]
    at = at[(grammars <= Grammar.ENGLISH.value).all(axis=0)]
    words = corpus.tags[at] != Tag.NUMBER.value
    # In Chinese any list is written without spaces.
    spaced = np.array([language != "zh" for language in corpus.languages], bool)
    punctuation = words & (corpus.gaps[at] == Gap.PUNCTUATION.value) & spaced[np.searchsorted(corpus.bounds, at) - 1]

    first = mark_run_starts(at - np.arange(len(at)))
    offsets, sizes = np.flatnonzero(first), run_sizes(first)
    punctuation_counts = np.add.reduceat(punctuation, offsets, dtype=np.int32)
    word_counts = np.add.reduceat(words, offsets, dtype=np.int32)
    chosen = (punctuation_counts >= _MIN_PUNCTUATION) | (word_counts >= _MIN_SEPARATORS)
    return at[offsets[chosen]] - 1, at[offsets[chosen]] + sizes[chosen] - 1
