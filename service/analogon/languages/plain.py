"""Languages with no analyser of their own: a word is its folded spelling."""

from functools import cache

import stopwordsiso

from analogon.languages.characters import fold
from analogon.languages.corpus import Tag
from analogon.languages.words import Word, word_list

_OWN_STOP_WORDS = {"kk": "kazakh_stop"}


def read(spelling: str, language: str) -> Word:
    lemma = fold(spelling)
    if lemma.isdecimal():
        # Arabic-Indic and other digits find their European equals.
        return Word(lemma if lemma.isascii() else "".join(str(int(digit)) for digit in lemma), Tag.NUMBER)
    if lemma in _folded_stop_words(language):
        return Word(lemma, Tag.FUNCTION, stop=True)
    return Word(lemma, Tag.NOUN)


def stop_words(language: str) -> frozenset[str]:
    if language in _OWN_STOP_WORDS:
        return word_list(_OWN_STOP_WORDS[language])
    return frozenset(stopwordsiso.stopwords(language))


@cache
def _folded_stop_words(language: str) -> frozenset[str]:
    return frozenset(map(fold, stop_words(language)))
