"""Uyghur in the Arabic script: normalisation, and a suffix stemmer that undoes vowel weakening.

The rules are written in a Latin transcription with one letter for each Arabic one, which is easier to read in
code: c is ch, x is kh, ş is sh, ğ is gh, ŋ is ng, and ' is the hamza that carries a syllable's first vowel.
"""

import re
from functools import cache

from analogon.languages.characters import fold
from analogon.languages.corpus import Tag
from analogon.languages.words import Word, word_list

_ARABIC = "ئاەبپتجچخدرزژسشغفقكگڭلمنھوۇۆۈۋېىي"
_LATIN = "'aebptjcxdrzžsşğfqkgŋlmnhouöüwéiy"
_TO_LATIN = str.maketrans(_ARABIC, _LATIN)
_TO_ARABIC = str.maketrans(_LATIN, _ARABIC)

# The glyphs of heh are shared: isolated and final they draw the vowel e, initial and medial the consonant h.
_GLYPHS = str.maketrans({"\ufee9": "ە", "\ufeea": "ە", "\ufeeb": "ھ", "\ufeec": "ھ"})
_BORROWED_LETTERS = str.maketrans("یکہة", "ىكەە")
_HEH_AS_CONSONANT = re.compile("^ه|ه(?=[اەوۇۆۈېىه])|(?<=[اەوۇۆۈېى])ه")

_V = "[aeéiouöü]"
_VOWEL = re.compile(_V)
_NOUN_SUFFIX = re.compile(
    r"(?:niŋ|ni|[dt]in|[dt]iki|[dt]ek|[ğqgk]ice|ğa|ge|da|de|(?<=[ptcxsşfqkbdgğ])(?:qa|ke|ta|te)|l[ae]r|liri|(?<=[aeiouöü])si"
    r"|i?miz|i?ŋiz|mu)$"
)
_VERB_SUFFIX = re.compile(r"(?:[iy]du|[iy]diğan|i?watqan|[ğq]an|[gk]en|[iuü]p|[iuü]ş|maq|mek)$")
_LAST_VOWEL = re.compile(rf"({_V}.*)[ae](?=[^aeéiouöü]+$)")


def normalise(spelling: str) -> str:
    word = fold(spelling.translate(_GLYPHS)).translate(_BORROWED_LETTERS)
    return _HEH_AS_CONSONANT.sub("ھ", word).replace("ه", "ە") if "ه" in word else word


def read(spelling: str) -> Word:
    word = normalise(spelling)
    if word in _stop_words():
        return Word(word, Tag.FUNCTION, stop=True)
    stem, tag = word.translate(_TO_LATIN), Tag.NOUN
    while (suffix := _NOUN_SUFFIX.search(stem, 3)) and _VOWEL.search(stem, 0, suffix.start()):
        stem = stem[: suffix.start()]
    if suffix := _VERB_SUFFIX.search(stem, 3):
        stem, tag = stem[: suffix.start()], Tag.VERB
    stem = _LAST_VOWEL.sub(r"\1i", stem[:-1] if len(stem) > 3 and stem[-1] in "aei" else stem)
    return Word(stem.translate(_TO_ARABIC), tag)


def variants(spelling: str) -> list[str]:
    word = read(spelling)
    return [word.lemma, *word.readings]


@cache
def _stop_words() -> frozenset[str]:
    return word_list("uyghur_stop")
