"""Which runs of words can be a term, in each language.

The composite terms of Barakhnin and Tkachev (2010) are Russian pairs: adjective or participle + noun, and noun + noun
in the genitive or instrumental. Here they may chain up to four words, and the other languages have their own.
"""

import re
from functools import cache
from itertools import product

import numpy as np

from analogon.arrays import Ints, Longs, Mask
from analogon.languages import russian, uyghur
from analogon.languages.corpus import Corpus, Gap, Grammar, Tag
from analogon.languages.words import Context

MAX_WORDS = 4
"""In a composite term. A hyphenated compound counts as one word, with the tag of its last part."""
MAX_TOKENS = 6

_LETTERS = {Tag.NOUN: "N", Tag.PROPER_NOUN: "P", Tag.ADJECTIVE: "A", Tag.PARTICIPLE: "D", Tag.VERBAL_NOUN: "G"}
_LETTERS |= {Tag.VERB: "V"}
PATTERNS = {
    Grammar.PLAIN: "NN?",
    Grammar.ENGLISH: "[ADGNP]*[NPG]",
    Grammar.RUSSIAN: "([AD]*N)*[AD]*(N|P+)",
    Grammar.CHINESE: "[ANPGV]*[NPG]|[ANPG]+V|V[ANPGV]?V",
    Grammar.UYGHUR: "[ANPG]*[NPG]",
}
"""Regular expressions over the letters above. A term follows the grammar of its first word."""
_GOVERNMENT = {Grammar.RUSSIAN: russian.governed, Grammar.UYGHUR: uyghur.governed}
"""What a pattern of tags cannot say: the cases that words must be in."""
NEVER_APPENDED = {
    Grammar.PLAIN: (),
    Grammar.ENGLISH: (Tag.VERB, Tag.ADVERB),
    Grammar.RUSSIAN: (Tag.VERB, Tag.ADVERB),
    Grammar.CHINESE: (Tag.ADVERB,),
    Grammar.UYGHUR: (Tag.ADJECTIVE, Tag.VERB),
}
"""The tags of words by which a semantic string does not grow."""


def composite_terms(corpus: Corpus) -> tuple[Ints, Ints]:
    """The first token and the number of tokens of every composite term, nested ones included."""
    firsts = np.flatnonzero(corpus.gaps != Gap.HYPHEN.value)
    lasts = np.append(firsts[1:], len(corpus.gaps))[: len(firsts)] - 1
    heads = corpus.words[lasts]
    content = ~(corpus.lexicon.stop[heads] & corpus.lexicon.stop[corpus.words[firsts]])
    tags = corpus.tags[lasts].astype(np.int32) * content
    # "GPS-7" is a name, though it ends in a number.
    tags[(tags == Tag.NUMBER.value) & (corpus.tags[firsts] != Tag.NUMBER.value)] = Tag.PROPER_NOUN
    grammars = corpus.lexicon.grammars[corpus.words[firsts]]
    usable = np.isin(tags, list(_LETTERS))
    continues = np.append(usable & _bound(corpus, firsts, lasts), False)

    found_firsts, found_sizes = [], []
    at = np.flatnonzero(usable)
    sequences = tags[at]
    for extra in range(MAX_WORDS):
        sizes = lasts[at + extra] - firsts[at] + 1
        fits = _accepted()[grammars[at], sequences] & (sizes > 1) & (sizes <= MAX_TOKENS)
        found_firsts.append(firsts[at[fits]])
        found_sizes.append(sizes[fits])
        longer = continues[at + extra + 1]
        at = at[longer]
        sequences = sequences[longer] * len(Tag) + tags[at + extra + 1]
    return np.concatenate(found_firsts, dtype=np.int32), np.concatenate(found_sizes, dtype=np.int32)


def may_extend(corpus: Corpus) -> Mask:
    """Whether a semantic string may grow by each token."""
    allowed = np.ones((len(Grammar), len(Tag)), np.bool_)
    for grammar, tags in NEVER_APPENDED.items():
        allowed[grammar, list(tags)] = False
    return allowed[corpus.lexicon.grammars[corpus.words], corpus.tags]


def _bound(corpus: Corpus, firsts: Longs, lasts: Longs) -> Mask:
    """Whether each word can belong to one phrase with the word before it."""
    bound: Mask = corpus.gaps[firsts] <= Gap.SPACE.value
    grammars = corpus.lexicon.grammars[corpus.words[lasts]]
    for grammar, governed in _GOVERNMENT.items():
        own = grammars == grammar.value
        if own.any():
            traits = corpus.lexicon.traits[corpus.words[lasts]] * own
            bound &= governed(Context(corpus.tags[lasts], traits, corpus.gaps[firsts])) | ~own
    # Chinese joins a word of another script only where they are written together.
    is_chinese = grammars == Grammar.CHINESE.value
    bound[1:] &= (is_chinese[1:] == is_chinese[:-1]) | (corpus.gaps[firsts[1:]] == Gap.NONE.value)
    return bound


@cache
def _accepted() -> Mask:
    """For each grammar and each sequence of tags, read as the digits of a number, whether it fits the pattern."""
    table = np.zeros((len(Grammar), len(Tag) ** MAX_WORDS), np.bool_)
    for size in range(1, MAX_WORDS + 1):
        for tags in product(_LETTERS, repeat=size):
            letters = "".join(_LETTERS[tag] for tag in tags)
            number = sum(tag * len(Tag) ** place for place, tag in enumerate(reversed(tags)))
            table[:, number] = [re.fullmatch(PATTERNS[grammar], letters) is not None for grammar in Grammar]
    return table
