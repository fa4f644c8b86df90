"""What a language consists of, and the values that its functions take and return."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analogon.arrays import Codes, Ints, Longs, Mask
from analogon.languages.characters import CodePoints, Kind
from analogon.languages.corpus import Gap, Grammar, Tag


class Word(NamedTuple):
    """A spelling, analysed with no regard to its neighbours."""

    lemma: str
    tag: Tag
    stop: bool = False
    traits: int = 0
    alternatives: tuple[str, ...] = ()
    """Other lemmas that the spelling may belong to."""


@dataclass(frozen=True, slots=True)
class Context:
    """A batch's tokens as one grammar's rules see them: the words of other grammars have no tag and no traits."""

    tags: Codes
    traits: Ints
    gaps: Codes

    def tagged(self, *tags: Tag) -> Mask:
        wanted = np.zeros(len(Tag), np.bool_)
        wanted[list(tags)] = True
        return wanted.take(self.tags)

    def has(self, traits: int) -> Mask:
        return (self.traits & int(traits)).astype(np.bool_)

    def previous(self, values: NDArray[Any]) -> NDArray[Any]:
        """For each token, the value of the one before it; zero where punctuation is between them."""
        shifted = np.zeros_like(values)
        shifted[1:] = values[:-1] * (self.gaps[1:] <= Gap.HYPHEN.value)
        return shifted

    def following(self, values: NDArray[Any]) -> NDArray[Any]:
        shifted = np.zeros_like(values)
        shifted[:-1] = values[1:] * (self.gaps[1:] <= Gap.HYPHEN.value)
        return shifted


@dataclass(frozen=True, slots=True, eq=False)
class Language:
    """All that is particular to one language. Its functions load their dictionaries when they are first called."""

    code: str
    grammar: Grammar
    script: Kind | None
    analyse_word: Callable[[str], Word]
    pattern: str
    """The tags of a composite term, as a regular expression: N is a noun, P a proper noun, A an adjective,
    D a participle, G a verbal noun and V a verb."""
    never_appended: tuple[Tag, ...] = ()
    """The tags of words by which a semantic string does not grow."""
    governed: Callable[[Context], Mask] | None = None
    """Whether each word is in a case that lets it continue a term, which a pattern of tags cannot say."""
    corrections: tuple[tuple[Callable[[Context], Mask], Callable[[str], Word]], ...] = ()
    """Pairs of functions: one finds the tokens whose neighbours call for another lemma, and one analyses them again."""
    retag: Callable[[Context], Codes] | None = None
    word_starts: Callable[[CodePoints, Longs], Longs] | None = None
    """Segments a script that puts no spaces between words."""
    variants: Callable[[str], list[str]] | None = None
    """The lemmas under which a text may hold a word of a quoted query."""
    display: Callable[[list[str], Sequence[int]], list[str]] | None = None
    """A term's words as they are shown, from their spellings and the gaps before them."""
    detection_words: str | None = None
    """The word list by which the language is detected, where its Stopwords ISO list will not do."""
    detection_letters: str = ""


@cache
def word_list(name: str) -> frozenset[str]:
    """The words of a text file in this package, such as "english/stop". Lines that begin with # are comments."""
    lines = files("analogon.languages").joinpath(f"{name}.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())
