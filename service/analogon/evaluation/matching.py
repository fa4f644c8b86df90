"""When a key phrase and a keyword count as the same.

English and Russian are stemmed by Snowball, not by the analysis whose phrases are being judged.
"""

import re
from functools import cache

import Stemmer

from analogon.languages import uyghur

_SNOWBALL = {"en": "english", "ru": "russian"}
_WORD = re.compile(r"[^\W_]+")


def matching_form(phrase: str, language: str) -> str:
    folded = " ".join(phrase.lower().replace("ё", "е").split())
    if language in _SNOWBALL:
        return " ".join(_stemmer(language).stemWords(_WORD.findall(folded)))
    if language == "ug":
        return " ".join(uyghur.read(word).lemma for word in _WORD.findall(folded))
    return folded


@cache
def _stemmer(language: str) -> Stemmer.Stemmer:
    return Stemmer.Stemmer(_SNOWBALL[language])
