"""Languages with no analyser of their own. A word is its Snowball stem, or its folded spelling if there is none."""

import threading
import unicodedata
from functools import cache, lru_cache, partial

import Stemmer
import stopwordsiso

from analogon.languages.characters import Kind, fold
from analogon.languages.corpus import Grammar, Tag
from analogon.languages.language import Language, Word, word_list

UNDETERMINED = "und"
STEMMED: dict[int, str] = {
    Kind.LATIN: "ca cs da de eo es et eu fi fr ga hu id it lt nl no pl pt ro sr st sv tr",
    Kind.CYRILLIC: "sr",
    Kind.ARABIC: "ar fa",
    Kind.OTHER_LETTER: "el hi hy ne ta yi",
}
"""The languages that PyStemmer knows, by script. Listed, so that its next release cannot add one unnoticed."""
_OWN_STOP_WORDS = {"kk": "data/kazakh_stop"}

_stemmers = threading.local()  # A stemmer must not be shared between threads.


@lru_cache(maxsize=256)
def plain_language(code: str) -> Language:
    return Language(code, Grammar.PLAIN, None, partial(analyse_word, code=code), pattern="NN?")


@lru_cache(maxsize=256)
def is_stemmed(code: str) -> bool:
    """Whether this module stems a language, such as "de" or "pt-BR". It does not stem English or Russian."""
    return any(primary_code(code) in codes.split() for codes in STEMMED.values())


def primary_code(code: str) -> str:
    return code.partition("-")[0].lower()


def analyse_word(spelling: str, code: str = UNDETERMINED) -> Word:
    word = fold(spelling)
    if word.isdecimal():
        # Arabic-Indic and other digits find their European equals.
        return Word(word if word.isascii() else "".join(str(int(digit)) for digit in word), Tag.NUMBER)
    if word in _folded_stop_words(code):
        return Word(word, Tag.FUNCTION, stop=True)
    if not is_stemmed(code):
        return Word(word, Tag.NOUN)
    stem = _folded_stem(spelling, code)
    return Word(stem, Tag.NOUN, alternatives=(f"{code}:{stem}",) if stem == word else (f"{code}:{stem}", f":{stem}"))


def query_stems(spelling: str, codes: list[str]) -> list[str]:
    """The alternatives under which texts in these languages hold the forms of a word.

    Each is marked with its language, as in "de:haus", so that it matches no other language's words. Most stemmers
    leave a given word as it is, so to keep queries short they share one mark, as in ":haus".
    """
    word = fold(spelling)
    stems = {code: _folded_stem(spelling, code) for code in codes}
    return list(dict.fromkeys(f":{stem}" if stem == word else f"{code}:{stem}" for code, stem in stems.items()))


def _folded_stem(spelling: str, code: str) -> str:
    # Stemmers need the accents, so folding comes last.
    return fold(stem_word(unicodedata.normalize("NFKC", spelling).lower(), code)) or fold(spelling)


def stem_word(word: str, code: str) -> str:
    if not hasattr(_stemmers, code):
        setattr(_stemmers, code, Stemmer.Stemmer(code, 0))
    return str(getattr(_stemmers, code).stemWord(word))


def stop_words(code: str) -> frozenset[str]:
    return word_list(_OWN_STOP_WORDS[code]) if code in _OWN_STOP_WORDS else frozenset(stopwordsiso.stopwords(code))


@cache
def _folded_stop_words(code: str) -> frozenset[str]:
    return frozenset(map(fold, stop_words(code)))
