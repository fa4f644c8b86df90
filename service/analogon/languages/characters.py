"""What each character is, and the folding that makes different spellings of a word equal."""

import re
import unicodedata
from collections.abc import Callable
from enum import IntEnum
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

CodePoints = NDArray[np.uint32]


class Kind(IntEnum):
    """From `DIGIT` on, a character is part of a word. From `HAN` on, its script puts no spaces between words."""

    SPACE = 1
    NEWLINE = 2
    HYPHEN = 3
    PERIOD = 4
    TERMINAL = 5
    APOSTROPHE = 6
    PUNCTUATION = 7
    MARK = 8
    DIGIT = 9
    LATIN = 10
    CYRILLIC = 11
    OTHER_LETTER = 12
    ARABIC = 13
    HAN = 14
    HIRAGANA = 15
    KATAKANA = 16
    OTHER_UNSPACED = 17


_SIGNS = {
    **dict.fromkeys("\n\v\f\x85\u2028\u2029", Kind.NEWLINE),
    **dict.fromkeys("-\u2010\u2011", Kind.HYPHEN),
    **dict.fromkeys(".．", Kind.PERIOD),
    **dict.fromkeys("!?…。！？؟۔।｡", Kind.TERMINAL),
    **dict.fromkeys("'’ʼ", Kind.APOSTROPHE),
    "\u200b": Kind.SPACE,
    "\u0640": Kind.MARK,  # The tatweel only stretches an Arabic letter.
    **dict.fromkeys("々〇", Kind.HAN),
}
_SCRIPTS = {
    "LATIN": Kind.LATIN,
    "CYRILLIC": Kind.CYRILLIC,
    "ARABIC": Kind.ARABIC,
    "CJK": Kind.HAN,
    "HIRAGANA": Kind.HIRAGANA,
    "KATAKANA": Kind.KATAKANA,
    **dict.fromkeys(("THAI", "LAO", "KHMER", "MYANMAR"), Kind.OTHER_UNSPACED),
}
_IGNORED = re.compile(
    "[.\xad\u0300-\u0305\u0307-\u036f\u0591-\u05c7\u061c\u0640\u064b-\u065f\u0670\u200c-\u200f\u202a-\u202e"
    "\u2060-\u2069\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef]|(?<![иу])\u0306"
)
_ACCENTED = re.compile("[\xc0-\u052f\u1e00-\u1fff]+")
_ALREADY_FOLDED = re.compile("[0-9a-zа-я\u4e00-\u9fff]*")


class CharacterTable:
    """A function of one character, applied to whole arrays. It is called once per character and never returns 0."""

    def __init__(self, function: Callable[[str], int], dtype: DTypeLike) -> None:
        self._function = function
        self._values = np.zeros(0x110000, dtype)

    def __call__(self, codes: CodePoints) -> NDArray[Any]:
        values = self._values.take(codes)
        if values.all():
            return values
        for code in np.flatnonzero(np.bincount(codes[values == 0])).tolist():
            self._values[code] = self._function(chr(code))
        return self._values.take(codes)


def code_points(text: str) -> CodePoints:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def text_of(codes: CodePoints) -> str:
    return str(codes.astype("<u4", copy=False).data, "utf-32-le")


def script_name(character: str) -> str:
    """The first word of a letter's Unicode name, which names its script."""
    name = unicodedata.name(character, "").removeprefix("FULLWIDTH ").removeprefix("HALFWIDTH ")
    return name.replace("-", " ").partition(" ")[0]


@lru_cache(maxsize=1 << 14)
def kind_of(character: str) -> Kind:
    if character in _SIGNS:
        return _SIGNS[character]
    category = unicodedata.category(character)
    if category[0] == "L":
        return _SCRIPTS.get(script_name(character), Kind.OTHER_LETTER)
    if category[0] == "M" or category == "Cf":
        return Kind.MARK
    if category in ("Nd", "Nl"):
        return Kind.DIGIT
    return Kind.SPACE if character.isspace() else Kind.PUNCTUATION


kinds_of = CharacterTable(kind_of, np.uint8)


def fold(spelling: str) -> str:
    """Drop case, width, accents, invisible marks and an abbreviation's dots. The letter й is no accented и.

    >>> fold("Зелёный"), fold("Café"), fold("U.S")
    ('зеленый', 'cafe', 'us')
    """
    lower = spelling.lower()
    if _ALREADY_FOLDED.fullmatch(lower):
        return lower
    lower = unicodedata.normalize("NFKC", spelling).casefold().replace("’", "'").replace("ʼ", "'")
    apart = _ACCENTED.sub(lambda letters: unicodedata.normalize("NFD", letters[0]), lower)
    return unicodedata.normalize("NFC", _IGNORED.sub("", apart))


@cache
def _simplifier() -> Callable[[str], str]:
    import opencc

    return opencc.OpenCC("t2s").convert


@cache
def simplify(character: str) -> str:
    """One character at a time, so that offsets hold and a word folds alike in every context."""
    simple = _simplifier()(unicodedata.normalize("NFKC", character)) if kind_of(character) == Kind.HAN else character
    return simple if len(simple) == 1 else character


simplified = CharacterTable(lambda character: ord(simplify(character)), np.uint32)
