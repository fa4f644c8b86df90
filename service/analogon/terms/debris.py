"""Tokens that are no part of the prose: addresses, the names beside them, codes and foreign particles."""

import re
from functools import cache

import numpy as np

from analogon.arrays import Longs, Mask, ranges
from analogon.languages.corpus import Corpus, Gap, Grammar, Tag
from analogon.languages.plain import stop_words
from analogon.terms.grouping import heads, run_sizes

_MIN_JOINTS = 2
"""As in "ann@example.org"; "input/output" has one."""
_MIN_LINKS = 5
"""Joints and hyphens together, as in the path of a web page."""
_BESIDE = 4
_NOT_LATIN = ("ru", "zh", "ug")
_LONGEST_WORD = 45
_CODE = re.compile(r"(?=.*\d)[!-~]{9}|(?:\D+\d+){3}|[А-яЁё]\.")
"""Long with a digit, changing often between letters and digits, or Russian initials."""


def debris(corpus: Corpus) -> Mask:
    spellings, sizes = corpus.lexicon.spellings, corpus.ends - corpus.starts
    codes = np.zeros(len(spellings), bool)
    unusual = np.flatnonzero(~np.fromiter(map(str.isalpha, spellings), bool))
    codes[unusual] = [_CODE.match(spellings[word]) is not None for word in unusual.tolist()]
    found: Mask = codes[corpus.words] | (sizes > _LONGEST_WORD)
    found[_foreign_particles(corpus)] = True
    firsts, lasts = _addresses(corpus)
    bounds = np.append(np.flatnonzero(corpus.gaps >= Gap.SENTENCE.value), len(found))
    sentences = np.searchsorted(bounds, firsts, side="right")
    starts = np.maximum(firsts - _BESIDE, bounds[sentences - 1])
    found[ranges(starts, np.minimum(lasts + 1 + _BESIDE, bounds[sentences]) - starts)] = True
    return found


def _foreign_particles(corpus: Corpus) -> Longs:
    """Latin letters in a text of another script are read as English, which would make a noun phrase of "de la"."""
    other_script = np.repeat(np.isin(np.array(corpus.languages, str), _NOT_LATIN), np.diff(corpus.bounds))
    at = np.flatnonzero(other_script & (corpus.lexicon.grammars == Grammar.ENGLISH.value)[corpus.words])
    words, kinds = np.unique(corpus.words[at], return_inverse=True)
    spellings = [corpus.lexicon.spellings[word] for word in words.tolist()]
    particles = [word.islower() and word.rpartition("'")[2] in _particles() for word in spellings]
    found: Longs = at[np.array(particles, bool)[kinds]]
    return found


@cache
def _particles() -> frozenset[str]:
    return stop_words("fr") | stop_words("de")


def _addresses(corpus: Corpus) -> tuple[Longs, Longs]:
    """The first and last tokens of chains of words that have a punctuation mark, and no space, between them."""
    at = np.flatnonzero((corpus.gaps == Gap.PUNCTUATION.value) | (corpus.gaps == Gap.HYPHEN.value))
    at = at[corpus.starts[at] - corpus.ends[at - 1] == 1]
    grammars = corpus.lexicon.grammars[corpus.words[np.stack([at - 1, at])]]
    at = at[(grammars <= Grammar.ENGLISH.value).all(axis=0)]
    words = corpus.tags[at] != Tag.NUMBER.value
    # In Chinese any list is written without spaces.
    spaced = np.array([language != "zh" for language in corpus.languages], bool)
    joints = words & (corpus.gaps[at] == Gap.PUNCTUATION.value) & spaced[np.searchsorted(corpus.bounds, at) - 1]

    first = heads(at - np.arange(len(at)))
    offsets, sizes = np.flatnonzero(first), run_sizes(first)
    joint_counts, word_counts = (np.add.reduceat(flags, offsets, dtype=np.int32) for flags in (joints, words))
    chosen = (joint_counts >= _MIN_JOINTS) | (word_counts >= _MIN_LINKS)
    return at[offsets[chosen]] - 1, at[offsets[chosen]] + sizes[chosen] - 1
