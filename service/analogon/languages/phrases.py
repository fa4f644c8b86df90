"""Which runs of words can be a term, and how a term is written.

The composite terms of Barakhnin and Tkachev (2010) are Russian pairs: adjective or participle + noun, and noun + noun
in the genitive or instrumental. Here they may chain up to four words, and the other languages have their own.
"""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import product

import numpy as np

from analogon.arrays import Ints, Longs, Mask
from analogon.languages.characters import Kind, kind_of
from analogon.languages.corpus import Corpus, Gap, Grammar, Tag
from analogon.languages.language import Context
from analogon.languages.plain import UNDETERMINED, plain_language
from analogon.languages.table import BY_SCRIPT, LANGUAGES

MAX_WORDS = 4
"""In a composite term. A hyphenated compound counts as one word, with the tag of its last token."""
MAX_TOKENS = 6

_LETTERS = {Tag.NOUN: "N", Tag.PROPER_NOUN: "P", Tag.ADJECTIVE: "A", Tag.PARTICIPLE: "D", Tag.VERBAL_NOUN: "G"}
_LETTERS |= {Tag.VERB: "V"}
_SEPARATORS = {Gap.NONE.value: "", Gap.HYPHEN.value: "-"}
_INVISIBLE = re.compile("[\xad\u0301\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")


def composite_terms(corpus: Corpus) -> tuple[Ints, Ints]:
    """The first token and the number of tokens of every composite term, nested ones included."""
    firsts = np.flatnonzero(corpus.gaps != Gap.HYPHEN.value)
    lasts = np.append(firsts[1:], len(corpus.gaps))[: len(firsts)] - 1
    last_words = corpus.words[lasts]
    content = ~(corpus.lexicon.stop[last_words] & corpus.lexicon.stop[corpus.words[firsts]])
    tags = corpus.tags[lasts].astype(np.int32) * content
    # "GPS-7" is a name, though it ends in a number.
    tags[(tags == Tag.NUMBER.value) & (corpus.tags[firsts] != Tag.NUMBER.value)] = Tag.PROPER_NOUN
    grammars = corpus.lexicon.grammars[corpus.words[firsts]]  # A term follows the pattern of its first word.
    usable = np.isin(tags, list(_LETTERS))
    continues = np.append(usable & _joins_previous(corpus, firsts, lasts), False)

    found_firsts, found_sizes = [], []
    at = np.flatnonzero(usable)
    sequences = tags[at]
    for extra in range(MAX_WORDS):
        sizes = lasts[at + extra] - firsts[at] + 1
        fits = _pattern_table()[grammars[at], sequences] & (sizes > 1) & (sizes <= MAX_TOKENS)
        found_firsts.append(firsts[at[fits]])
        found_sizes.append(sizes[fits])
        longer = continues[at + extra + 1]
        at = at[longer]
        sequences = sequences[longer] * len(Tag) + tags[at + extra + 1]
    return np.concatenate(found_firsts, dtype=np.int32), np.concatenate(found_sizes, dtype=np.int32)


def may_extend(corpus: Corpus) -> Mask:
    """Whether a semantic string may grow by each token."""
    allowed = np.ones((len(Grammar), len(Tag)), np.bool_)
    for language in LANGUAGES.values():
        allowed[language.grammar, list(language.never_appended)] = False
    return allowed[corpus.lexicon.grammars[corpus.words], corpus.tags]


def _joins_previous(corpus: Corpus, firsts: Longs, lasts: Longs) -> Mask:
    """Whether each word can belong to one phrase with the word before it."""
    bound: Mask = corpus.gaps[firsts] <= Gap.SPACE.value
    grammars = corpus.lexicon.grammars[corpus.words[lasts]]
    for script, language in BY_SCRIPT.items():
        own = grammars == language.grammar.value
        if language.governed and own.any():
            traits = corpus.lexicon.traits[corpus.words[lasts]] * own
            bound &= language.governed(Context(corpus.tags[lasts], traits, corpus.gaps[firsts])) | ~own
        if script >= Kind.HAN:
            # A word of an unspaced script joins one of another script only where they are written together.
            bound[1:] &= (own[1:] == own[:-1]) | (corpus.gaps[firsts[1:]] == Gap.NONE.value)
    return bound


@cache
def _pattern_table() -> Mask:
    """For each grammar and each sequence of tags, read as the digits of a number, whether it fits the pattern."""
    table = np.zeros((len(Grammar), len(Tag) ** MAX_WORDS), np.bool_)
    for size in range(1, MAX_WORDS + 1):
        for tags in product(_LETTERS, repeat=size):
            letters = "".join(_LETTERS[tag] for tag in tags)
            number = sum(tag * len(Tag) ** place for place, tag in enumerate(reversed(tags)))
            for language in (plain_language(UNDETERMINED), *LANGUAGES.values()):
                table[language.grammar, number] = re.fullmatch(language.pattern, letters) is not None
    return table


@lru_cache(maxsize=1 << 16)
def display(spellings: tuple[str, ...], gaps: tuple[int, ...]) -> str:
    """A term as a person would write it. The first of the `gaps` says whether a capital may be the sentence's.

    >>> display(("Железной", "дороги"), (Gap.SENTENCE, Gap.SPACE))
    'железная дорога'
    """
    words = [word if word.isalnum() else _INVISIBLE.sub("", unicodedata.normalize("NFC", word)) for word in spellings]
    scripts = {kind_of(word[0]) for word in words}
    # Latin letters come last, since names in them turn up inside every other language's phrases.
    for script in sorted(scripts, key=lambda script: (script == Kind.LATIN, script)):
        if (language := BY_SCRIPT.get(script)) and language.display:
            words = language.display(words, gaps)
            break
    text = words[0]
    for place in range(1, len(words)):
        text += _SEPARATORS.get(gaps[place], " ") + words[place]
    return text
