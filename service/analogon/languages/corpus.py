"""A batch of analysed documents as flat integer arrays, which is all that the algorithms see of a text."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import xxhash

from analogon.arrays import Codes, Hashes, Ints, Mask


class Tag(IntEnum):
    """Parts of speech, as coarse as the patterns of composite terms allow."""

    OTHER = 0
    NOUN = 1
    PROPER_NOUN = 2
    ADJECTIVE = 3
    PARTICIPLE = 4
    VERBAL_NOUN = 5
    VERB = 6
    ADVERB = 7
    NUMBER = 8
    PREPOSITION = 9
    FUNCTION = 10


class Gap(IntEnum):
    """What stands between a token and the one before it."""

    NONE = 0
    SPACE = 1
    HYPHEN = 2
    PUNCTUATION = 3
    SENTENCE = 4
    PARAGRAPH = 5
    """Also before a document's first token, and between its title and its text."""


class Grammar(IntEnum):
    """Whose rules a word was analysed by."""

    PLAIN = 0
    ENGLISH = 1
    RUSSIAN = 2
    CHINESE = 3
    UYGHUR = 4


@dataclass(frozen=True, slots=True)
class Lexicon:
    """The batch's distinct words, each analysed once. A spelling that is analysed in two ways has two rows."""

    spellings: list[str]
    """As written, with its capitals."""
    lemmas: list[str]
    """Folded, and often only a stem: for matching, never for showing."""
    terms: Hashes
    """`term_of` the lemma."""
    stop: Mask
    grammars: Codes
    traits: Ints
    """Bits whose meaning belongs to the word's grammar, such as the cases that a Russian form can be in."""
    reading_counts: Codes
    """How many alternative lemmas each word has."""
    readings: Hashes
    """The terms of all alternative lemmas, word after word."""


@dataclass(frozen=True, slots=True)
class Corpus:
    """Document `d` owns the tokens `bounds[d]:bounds[d + 1]`, of which the first `title_sizes[d]` are its title."""

    languages: list[str]
    bounds: Ints
    title_sizes: Ints
    lexicon: Lexicon
    words: Ints
    """Each token's row in the lexicon."""
    starts: Ints
    """Offsets in the document's `full_text`."""
    ends: Ints
    tags: Codes
    gaps: Codes

    def __len__(self) -> int:
        return len(self.languages)

    @property
    def terms(self) -> Hashes:
        return self.lexicon.terms[self.words]

    @property
    def owners(self) -> Ints:
        """The document of each token."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.bounds))


def term_of(lemma: str) -> int:
    return xxhash.xxh3_64_intdigest(lemma.encode())


def joined(first: Hashes, second: Hashes) -> Hashes:
    """The terms of phrases: `joined(joined(a, b), c)` is the phrase "a b c"."""
    return (first ^ (first >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15) + second
