"""Awkward texts for property tests, and shorthands for analysing one text."""

from hypothesis import strategies as st

from analogon.documents import Document
from analogon.languages.analysis import analyse

_WORDS = (
    "the Frost c++ U.S. don't l'eau 5G 3.14 Die und стали Железной дороги ёж из-за РФ 图书馆 採購 的 カメラ ไทย "
    "مەكتەپلەر بالا ۋە \ufee3\ufeea \ufdfa ﬁ İ ß ² Ⅳ ① ｶﾞ ͺ 😀"
)
_SIGNS = " \n\t\0.,!?。，-+#'\"«»<>&_\u0301\u0306\xad\u200b\u200d\ufe0f\u0640\ud800"
_PIECES = [*_WORDS.split(), *_SIGNS, " ", "\n\n", "x" * 70]
TEXTS = st.lists(st.sampled_from(_PIECES) | st.characters(), max_size=20).map("".join)


def corpus_of(text, **fields):
    return analyse([Document("d", text, **fields)])


def spellings_of(corpus):
    return [corpus.lexicon.spellings[word] for word in corpus.words]
