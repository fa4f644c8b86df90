"""Russian terms in the nominative: «железной дороги» is shown as «железная дорога»."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from analogon.languages import russian
from analogon.languages.corpus import Gap


def dictionary_form(words: list[str], gaps: Sequence[int]) -> list[str]:
    result = list(words)
    head = next((i for i, word in enumerate(words) if _parses(word)[0].tag.POS == "NOUN"), None)
    if head is None:
        return result
    noun = _parses(words[head])[0]
    number = noun.tag.number or "sing"
    for i in range(head + 1):
        grammemes = {"nomn", number} | (
            {noun.tag.gender} if i < head and number == "sing" and noun.tag.gender else set()
        )
        form = _parses(words[i])[0].inflect(grammemes)
        if form and form.word != words[i].lower():
            result[i] = form.word.capitalize() if words[i][0].isupper() else form.word
    if (
        gaps[0] >= Gap.SENTENCE
        and result[0].istitle()
        and russian.NAME_GRAMMEMES.isdisjoint(_parses(words[0])[0].tag.grammemes)
    ):
        result[0] = result[0].lower()
    return result


@lru_cache(maxsize=1 << 15)
def _parses(word: str) -> Any:
    return russian.morphology().parse(word)
