"""Uyghur in the Arabic script: normalisation, stop words, and the rules that bind a noun phrase."""

import re
from functools import cache, lru_cache

from analogon.arrays import Codes, Mask
from analogon.languages.characters import fold
from analogon.languages.corpus import Tag
from analogon.languages.uyghur_stems import TO_ARABIC, TO_LATIN, analyse, transcribed
from analogon.languages.words import Context, Word, word_list

_HAS_CASE = 1
_IS_OBJECT = 2
_CAN_BE_NOUN = 4

# The glyphs of heh are shared: isolated and final they draw the vowel e, initial and medial the consonant h.
_GLYPHS = str.maketrans({"\ufee9": "ە", "\ufeea": "ە", "\ufeeb": "ھ", "\ufeec": "ھ"})
_BORROWED_LETTERS = str.maketrans("یکہة", "ىكەە")
_HEH_AS_CONSONANT = re.compile("^ه|ه(?=[اەوۇۆۈېىه])|(?<=[اەوۇۆۈېى])ه")
_ENDS_LIKE_A_LOAN = re.compile("(?:[^اەوۇۆۈېى][^اەوۇۆۈېىچ]|ى[كنم])ى$")
_NORMAL = re.compile("[ئاەبپتجچخدرزژسشغفقكگڭلمنھوۇۆۈۋېىي]+")


def normalise(spelling: str) -> str:
    """Presentation forms, and the Arabic and Persian letters that stand in on other keyboards, as Uyghur letters."""
    if _NORMAL.fullmatch(spelling):
        return spelling
    word = fold(spelling.translate(_GLYPHS)).translate(_BORROWED_LETTERS)
    return _HEH_AS_CONSONANT.sub("ھ", word).replace("ه", "ە")


def read(spelling: str) -> Word:
    word = normalise(spelling)
    stem = analyse(word.translate(TO_LATIN))
    lemma, readings = stem.lemma.translate(TO_ARABIC), tuple(other.translate(TO_ARABIC) for other in stem.readings)
    if len(word) < 2 or word in word_list("uyghur_stop"):
        return Word(lemma, Tag.FUNCTION, True, 0, readings)
    traits = _HAS_CASE * bool(stem.case) | _IS_OBJECT * (stem.case in ("ni", "ğa", "ge", "qa", "ke"))
    traits |= _CAN_BE_NOUN * (stem.lemma.endswith(("q", "k")) and word not in word_list("uyghur_adjectives"))
    return Word(lemma, stem.tag, stem.lemma in _light_verbs(), traits, readings)


def variants(spelling: str) -> list[str]:
    word = read(spelling)
    return [word.lemma, *word.readings]


def retag(context: Context) -> Codes:
    """The suffix -liq makes both adjectives and abstract nouns; with no noun after it, it made a noun."""
    before_noun = context.following(context.tagged(Tag.NOUN, Tag.VERBAL_NOUN, Tag.ADJECTIVE))
    tags = context.tags.copy()
    tags[context.tagged(Tag.ADJECTIVE) & context.has(_CAN_BE_NOUN) & ~before_noun] = Tag.NOUN
    return tags


def governed(context: Context) -> Mask:
    """A case suffix closes a noun phrase, unless it marks the object of a verbal noun."""
    verbal = context.tagged(Tag.VERBAL_NOUN) & context.previous(context.has(_IS_OBJECT))
    result: Mask = verbal | ~context.previous(context.has(_HAS_CASE))
    return result


@lru_cache(maxsize=1 << 15)
def without_case(spelling: str, in_phrase: bool) -> str:
    """The head of a phrase keeps its plural and its possessive; a listed noun alone loses those too."""
    word = normalise(spelling)
    stem = analyse(word.translate(TO_LATIN))
    if word in word_list("uyghur_stop"):
        return word
    if not in_phrase and stem.tag == Tag.NOUN and stem.lemma.translate(TO_ARABIC) in word_list("uyghur_nouns"):
        return stem.lemma.translate(TO_ARABIC)
    if stem.bare or not stem.case:
        return stem.bare.translate(TO_ARABIC) if stem.case else word
    # An i before the case is a possessive or a weakened vowel. Only a lone word that ends like a loan is in doubt.
    uninflected = word[: -len(stem.case)]
    return word if not in_phrase and _ENDS_LIKE_A_LOAN.search(uninflected) else uninflected


@cache
def _light_verbs() -> frozenset[str]:
    return frozenset(f"{stem}-" for stem in transcribed("uyghur_light_verbs"))
