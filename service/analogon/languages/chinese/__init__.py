"""Chinese: jieba's segmentation and parts of speech, over text folded to simplified characters."""

from functools import cache

import numpy as np

from analogon.arrays import Longs, Mask
from analogon.languages import plain
from analogon.languages.characters import CodePoints, Kind, fold, kinds_of, simplified, simplify, text_of
from analogon.languages.corpus import Grammar, Tag
from analogon.languages.language import Language, Word, word_list

_TAGS = {
    **dict.fromkeys(("n", "ng", "l", "j", "s", "x", "g", "k", "zg"), Tag.NOUN),
    **dict.fromkeys(("nr", "nrt", "nrfg", "ns", "nt", "nz"), Tag.PROPER_NOUN),
    **dict.fromkeys(("a", "ag", "b", "z", "h", "t"), Tag.ADJECTIVE),
    **dict.fromkeys(("vn", "an"), Tag.VERBAL_NOUN),
    **dict.fromkeys(("v", "vg", "vd", "vi", "vq", "i"), Tag.VERB),
    **dict.fromkeys(("d", "df", "dg", "ad"), Tag.ADVERB),
    **dict.fromkeys(("m", "mq", "mg", "q"), Tag.NUMBER),
    "tg": Tag.OTHER,
    "p": Tag.PREPOSITION,
}
"""jieba's dictionary uses the ICTCLAS tags. Those not listed are pronouns, conjunctions and particles."""


def word_starts(codes: CodePoints, han: Longs) -> Longs:
    """Of the places `han`, where `codes` holds Han characters, those at which a word begins."""
    import rjieba

    breaks = np.flatnonzero(np.diff(han) > 1) + 1
    runs = np.insert(simplified(codes[han]), breaks, ord(" "))
    pieces = rjieba.cut(text_of(runs))
    sizes = np.fromiter(map(len, pieces), np.int64, len(pieces))
    firsts = np.cumsum(sizes) - sizes
    is_han: Mask = kinds_of(runs[firsts]) == Kind.HAN.value
    places = np.insert(han, breaks, 0)
    starts: Longs = places[firsts[is_han]]
    return starts


def analyse_word(spelling: str) -> Word:
    import rjieba

    lemma = fold("".join(map(simplify, spelling)))
    pieces = rjieba.tag(lemma, False)
    # A word that the dictionary lacks was put together by the segmenter, and is most often a name.
    tag = _TAGS.get(pieces[0][1], Tag.FUNCTION) if len(pieces) == 1 else Tag.PROPER_NOUN
    stop = lemma in _stop_words() or (tag in (Tag.FUNCTION, Tag.PREPOSITION) and len(lemma) == 1)
    if lemma in word_list("chinese/nouns"):
        return Word(lemma, Tag.NOUN)
    # The dictionary has one tag for a word, and its longer adverbs also modify nouns: 实时, 自动.
    return Word(lemma, Tag.ADJECTIVE if tag == Tag.ADVERB and len(lemma) > 1 and not stop else tag, stop)


@cache
def _stop_words() -> frozenset[str]:
    return plain.stop_words("zh") | word_list("chinese/stop")


CHINESE = Language(
    code="zh",
    grammar=Grammar.CHINESE,
    script=Kind.HAN,
    analyse_word=analyse_word,
    pattern="[ANPGV]*[NPG]|[ANPG]+V|V[ANPGV]?V",
    never_appended=(Tag.ADVERB,),
    word_starts=word_starts,
)
