"""A term as a person would write it, from its words as they stood in a text."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from analogon.languages import english, russian_display, uyghur
from analogon.languages.characters import Kind, kind_of
from analogon.languages.corpus import Gap

_SEPARATORS = {Gap.NONE.value: "", Gap.HYPHEN.value: "-"}
_INVISIBLE = re.compile("[\xad\u0301\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")


def display(spellings: Sequence[str], gaps: Sequence[int]) -> str:
    """`gaps` holds the `Gap` before each word; the first one says whether a capital may be the sentence's.

    >>> display(["Железной", "дороги"], [Gap.SENTENCE, Gap.SPACE])
    'железная дорога'
    """
    return _display(tuple(spellings), tuple(map(int, gaps)))


@lru_cache(maxsize=1 << 16)
def _display(spellings: tuple[str, ...], gaps: tuple[int, ...]) -> str:
    words = [word if word.isalnum() else _INVISIBLE.sub("", unicodedata.normalize("NFC", word)) for word in spellings]
    scripts = {kind_of(word[0]) for word in words}
    if Kind.CYRILLIC in scripts:
        words = russian_display.dictionary_form(words, gaps)
    elif Kind.ARABIC in scripts:
        words = [uyghur.normalise(word) if kind_of(word[0]) == Kind.ARABIC else word for word in words]
        if kind_of(spellings[-1][0]) == Kind.ARABIC:
            words[-1] = uyghur.without_case(words[-1], in_phrase=len(words) > 1)
    elif Kind.LATIN in scripts:
        words = _english(words, gaps[0] >= Gap.SENTENCE)
    text = words[0]
    for place in range(1, len(words)):
        text += _SEPARATORS.get(gaps[place], " ") + words[place]
    return text


def _english(words: list[str], opens_sentence: bool) -> list[str]:
    words[-1] = words[-1].removesuffix("'s").removesuffix("’s")
    lone_capital = opens_sentence and words[0].istitle() and not any(map(str.istitle, words[1:]))
    if lone_capital and english.is_common(words[0].lower()):
        words[0] = words[0].lower()
    return [f"{word}." if "." in word else word for word in words]
