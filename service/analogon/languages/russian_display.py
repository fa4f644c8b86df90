"""Russian terms in the nominative: «железной дороги» is shown as «железная дорога».

The head noun, the adjectives before it and the names beside it change. Whatever the head governs keeps its case.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from analogon.languages import russian
from analogon.languages.corpus import Gap, Tag
from analogon.languages.russian import MODIFIERS, NOUNS
from analogon.languages.russian_dictionary import (
    ACCUSATIVE,
    ANY_CASE,
    DATIVE,
    GENITIVE,
    INSTRUMENTAL,
    MASCULINE_NOMINATIVE,
    NOMINATIVE,
    PERSON,
    PLURAL,
    PLURAL_NOMINATIVE,
    Reading,
    guess,
    likelihood,
    nominative_of,
    readings_of,
    suffix_for,
)
from analogon.languages.words import word_list

_MASCULINE_ENDINGS = {
    GENITIVE | ACCUSATIVE: re.compile("(?<=[^аеиоуыэюя])а$"),
    DATIVE: re.compile("(?<=[^аеиоуыэюя])у$"),
    INSTRUMENTAL: re.compile("(?<=[^аеиоуыэюя])[оеы]м$"),
}


@dataclass(frozen=True, slots=True)
class _Entry:
    word: str
    readings: tuple[Reading, ...]
    """Likeliest first; none for a name or a foreign word that the dictionary lacks."""
    noun_cases: int
    modifier_cases: int
    name_cases: int

    def tagged(self, tags: tuple[Tag, ...], cases: int = ANY_CASE) -> list[Reading]:
        return [one for one in self.readings if one.slot.tag in tags and one.slot.cases & cases]

    @property
    def tag(self) -> Tag:
        return self.readings[0].slot.tag if self.readings else Tag.PROPER_NOUN

    @property
    def is_person(self) -> bool:
        return any(PERSON & one.slot.cells[0].names for one in self.readings[:2]) or not self.readings


def dictionary_form(spellings: list[str], gaps: Sequence[int]) -> list[str]:
    words = _without_stray_capitals(spellings, gaps)
    # A hyphenated compound inflects in its last part.
    places = [place for place, gap in enumerate([*gaps[1:], Gap.SPACE]) if gap != Gap.HYPHEN]
    entries = [_entry(words[place]) for place in places]
    head, cases = _head(entries)
    if head is None:
        return [_alone(words[0], entries[0])] if len(words) == 1 else words
    names = _names_beside(entries, head, cases, [words[place] for place in places])
    if names - head > 1 and all(not one.readings and one.word.endswith(("ом", "ым")) for one in entries[head:names]):
        cases &= INSTRUMENTAL
    for entry in entries[head + 1 : names]:
        cases &= entry.name_cases
    noun, cases = _head_reading(entries[head], cases, alone=len(entries) == 1)
    if cases & NOMINATIVE:
        return words
    for number, (place, entry) in enumerate(zip(places[:names], entries, strict=False)):
        tags = MODIFIERS if number < head else NOUNS
        reading = noun if number == head else next(iter(entry.tagged(tags, cases)), None)
        words[place] = _nominative(words[place], reading, cases)
    first = places[head] - 1
    if first >= 0 and first not in places and noun:
        words[first] = _apposed(words[first], cases)
    return words


def _without_stray_capitals(spellings: list[str], gaps: Sequence[int]) -> list[str]:
    words = list(spellings)
    if len(max(words, key=len)) > russian.LONGEST_ACRONYM and all(map(str.isupper, words)):
        words = [_out_of_capitals(word) for word in words]
    opens_name = len(words) > 1 and words[1].istitle() and _entry(words[0]).tag in MODIFIERS
    if gaps[0] >= Gap.SENTENCE and words[0].istitle() and _entry(words[0]).tag != Tag.PROPER_NOUN and not opens_name:
        words[0] = words[0].lower()
    return words


def _out_of_capitals(word: str) -> str:
    entry = _entry(word.lower())
    if not readings_of(entry.word) or "Abbr" in entry.readings[0].slot.cells[0].names:
        return word
    return word.capitalize() if entry.tag == Tag.PROPER_NOUN else word.lower()


def _head(entries: list[_Entry]) -> tuple[int | None, int]:
    """The first noun, and the cases that it shares with the adjectives before it."""
    cases = ANY_CASE
    for place, entry in enumerate(entries):
        modifying = cases & entry.modifier_cases
        following = entries[place + 1] if place + 1 < len(entries) else None
        if (
            following
            and modifying & (following.noun_cases | following.modifier_cases)
            and not _heads_name(entry, following)
        ):
            cases = modifying
        elif cases & entry.noun_cases and (entry.tag in NOUNS or len(entries) > 1 or _is_also_noun(entry)):
            return place, cases & entry.noun_cases
        else:
            break
    return None, 0


def _heads_name(entry: _Entry, following: _Entry) -> bool:
    """Whether a word that agrees with the name after it is a noun all the same, as in «сборной России»."""
    if following.tag != Tag.PROPER_NOUN:
        return False
    return entry.tag == Tag.PROPER_NOUN or russian.often_noun(entry.word)


def _is_also_noun(entry: _Entry) -> bool:
    """A word that is shown alone is a term, so «стали» is rather steel than a verb."""
    return entry.tag in (Tag.VERB, *MODIFIERS) and any(
        likelihood(entry.word, one) > 0.02 for one in entry.tagged(NOUNS)
    )


def _names_beside(entries: list[_Entry], head: int, cases: int, words: list[str]) -> int:
    """Where the names that share the head's case end. «Дочери Ивана» has none, «президента Ивана» has one."""
    if head + 1 == len(words) or not words[head + 1].istitle():
        return head + 1
    lemmas = {reading.lemma for reading in entries[head].readings}
    named = words[head].istitle() and entries[head].is_person
    if not named and lemmas.isdisjoint(word_list("russian_titles")):
        cases &= ~GENITIVE if entries[head].tag == Tag.NOUN and _is_animate(entries[head]) else 0
    end = head + 1
    while end < len(entries) and words[end].istitle() and entries[end].is_person:
        cases &= entries[end].name_cases
        if not cases:
            break
        end += 1
    return end


def _is_animate(entry: _Entry) -> bool:
    return "anim" in entry.readings[0].slot.cells[0].names


def _head_reading(entry: _Entry, cases: int, alone: bool) -> tuple[Reading | None, int]:
    """The head's reading and its cases, all of one gender or all plural."""
    readings = entry.tagged(NOUNS, cases)
    if not readings:
        return None, cases
    reading = readings[0]
    cases &= reading.slot.cases
    plural, singular = cases & PLURAL, cases & ~PLURAL
    if plural and singular:
        listed = entry.word in word_list("russian_plurals")
        likelier = likelihood(entry.word, reading, plural) > likelihood(entry.word, reading, singular)
        cases = plural if listed or (likelier and alone and reading.slot.tag == Tag.NOUN) else singular
    return reading, cases


def _nominative(word: str, reading: Reading | None, cases: int) -> str:
    if reading:
        return _inflected(word, reading, nominative_of(cases))
    # A name outside the dictionary changes only where the words beside it show it to be a man's.
    if word.istitle() and nominative_of(cases) == MASCULINE_NOMINATIVE:
        for own, ending in _MASCULINE_ENDINGS.items():
            if cases & own:
                return ending.sub("", word)
    return word


def _apposed(word: str, cases: int) -> str:
    """The first half of «стран-участниц» inflects too; that of «интернет-магазина» does not."""
    entry = _entry(word)
    if entry.tag != Tag.NOUN or entry.noun_cases & NOMINATIVE & ~PLURAL_NOMINATIVE:
        return word
    reading = entry.readings[0]
    own = reading.slot.cases & (PLURAL if cases & PLURAL else ~PLURAL)
    return _inflected(word, reading, nominative_of(own)) if own else word


def _alone(word: str, entry: _Entry) -> str:
    if entry.tag in MODIFIERS:
        return _inflected(word, entry.readings[0], MASCULINE_NOMINATIVE)
    return entry.readings[0].lemma if entry.tag == Tag.VERB and not russian.is_acronym(word) else word


def _inflected(word: str, reading: Reading, cases: int) -> str:
    slot = reading.slot
    if russian.is_acronym(word) or slot.cases & cases or len(word) != len(reading.spelt):
        return word
    inflected = word[: len(word) - len(slot.suffix)] + suffix_for(slot, cases)
    if word.isupper():
        return inflected.upper()
    return inflected.capitalize() if word.istitle() else inflected


@lru_cache(maxsize=1 << 16)
def _entry(spelling: str) -> _Entry:
    word = russian.normalise(spelling)
    readings = readings_of(word)
    if len(readings) > 1:
        ranked = russian.rank(word, readings, spelling[0].isupper())
        readings = [reading for score, reading in ranked if score >= 0 or ranked[0][0] < 0]
    elif not readings and russian.read(spelling).tag != Tag.PROPER_NOUN:
        slot = guess(word[-4:])
        readings = [Reading(word, word, slot)] if slot and len(word) > len(slot.suffix) + 2 else []
    if not readings:
        return _Entry(word, (), noun_cases=ANY_CASE, modifier_cases=0, name_cases=ANY_CASE)
    cases = [_cases(readings, tags) for tags in (NOUNS, MODIFIERS, (Tag.PROPER_NOUN,))]
    return _Entry(word, tuple(readings), *cases)


def _cases(readings: list[Reading], tags: tuple[Tag, ...]) -> int:
    cases = 0
    for reading in readings:
        if reading.slot.tag in tags:
            cases |= reading.slot.cases
    return cases
