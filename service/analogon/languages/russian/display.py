"""Russian terms in the nominative: «железной дороги» is shown as «железная дорога».

The main noun, the adjectives before it and the names beside it change. Whatever that noun governs keeps its case.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from analogon.languages.corpus import Gap, Tag
from analogon.languages.language import word_list
from analogon.languages.russian.dictionary import (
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
    Parse,
    guess,
    likelihood,
    nominative_of,
    parse_word,
    suffix_for,
)
from analogon.languages.russian.grammar import (
    LONGEST_ACRONYM,
    MODIFIERS,
    NOUNS,
    analyse_word,
    is_acronym,
    is_often_noun,
    normalise,
    rank_parses,
)

_MASCULINE_ENDINGS = {
    GENITIVE | ACCUSATIVE: re.compile("(?<=[^аеиоуыэюя])а$"),
    DATIVE: re.compile("(?<=[^аеиоуыэюя])у$"),
    INSTRUMENTAL: re.compile("(?<=[^аеиоуыэюя])[оеы]м$"),
}


@dataclass(frozen=True, slots=True)
class _Form:
    word: str
    parses: tuple[Parse, ...]
    """Likeliest first; none for a name or a foreign word that the dictionary lacks."""
    noun_cases: int
    modifier_cases: int
    name_cases: int

    def tagged(self, tags: tuple[Tag, ...], cases: int = ANY_CASE) -> list[Parse]:
        return [one for one in self.parses if one.slot.tag in tags and one.slot.cases & cases]

    @property
    def tag(self) -> Tag:
        return self.parses[0].slot.tag if self.parses else Tag.PROPER_NOUN

    @property
    def is_person(self) -> bool:
        return any(PERSON & one.slot.cells[0].names for one in self.parses[:2]) or not self.parses


def dictionary_form(spellings: list[str], gaps: Sequence[int]) -> list[str]:
    words = _drop_stray_capitals(spellings, gaps)
    # A hyphenated compound inflects only its last word.
    places = [place for place, gap in enumerate([*gaps[1:], Gap.SPACE]) if gap != Gap.HYPHEN]
    forms = [_look_up(words[place]) for place in places]
    main, cases = _find_main_noun(forms)
    if main is None:
        return [_inflect_lone_word(words[0], forms[0])] if len(words) == 1 else words
    names = _end_of_names(forms, main, cases, [words[place] for place in places])
    if names - main > 1 and all(not one.parses and one.word.endswith(("ом", "ым")) for one in forms[main:names]):
        cases &= INSTRUMENTAL
    for form in forms[main + 1 : names]:
        cases &= form.name_cases
    noun, cases = _choose_parse(forms[main], cases, alone=len(forms) == 1)
    if cases & NOMINATIVE:
        return words
    for number, (place, form) in enumerate(zip(places[:names], forms, strict=False)):
        tags = MODIFIERS if number < main else NOUNS
        parse = noun if number == main else next(iter(form.tagged(tags, cases)), None)
        words[place] = _to_nominative(words[place], parse, cases)
    first = places[main] - 1
    if first >= 0 and first not in places and noun:
        words[first] = _inflect_first_half(words[first], cases)
    return words


def _drop_stray_capitals(spellings: list[str], gaps: Sequence[int]) -> list[str]:
    words = list(spellings)
    if len(max(words, key=len)) > LONGEST_ACRONYM and all(map(str.isupper, words)):
        words = [_recase(word) for word in words]
    opens_name = len(words) > 1 and words[1].istitle() and _look_up(words[0]).tag in MODIFIERS
    if gaps[0] >= Gap.SENTENCE and words[0].istitle() and _look_up(words[0]).tag != Tag.PROPER_NOUN and not opens_name:
        words[0] = words[0].lower()
    return words


def _recase(word: str) -> str:
    form = _look_up(word.lower())
    if not parse_word(form.word) or "Abbr" in form.parses[0].slot.cells[0].names:
        return word
    return word.capitalize() if form.tag == Tag.PROPER_NOUN else word.lower()


def _find_main_noun(forms: list[_Form]) -> tuple[int | None, int]:
    """The first noun, and the cases that it shares with the adjectives before it."""
    cases = ANY_CASE
    for place, form in enumerate(forms):
        modifying = cases & form.modifier_cases
        following = forms[place + 1] if place + 1 < len(forms) else None
        if (
            following
            and modifying & (following.noun_cases | following.modifier_cases)
            and not _is_noun_before_name(form, following)
        ):
            cases = modifying
        elif cases & form.noun_cases and (form.tag in NOUNS or len(forms) > 1 or _is_also_noun(form)):
            return place, cases & form.noun_cases
        else:
            break
    return None, 0


def _is_noun_before_name(form: _Form, following: _Form) -> bool:
    """Whether a word that agrees with the name after it is a noun all the same, as in «сборной России»."""
    return following.tag == Tag.PROPER_NOUN and (form.tag == Tag.PROPER_NOUN or is_often_noun(form.word))


def _is_also_noun(form: _Form) -> bool:
    """A word that is shown alone is a term, so «стали» is rather steel than a verb."""
    return form.tag in (Tag.VERB, *MODIFIERS) and any(likelihood(form.word, one) > 0.02 for one in form.tagged(NOUNS))


def _end_of_names(forms: list[_Form], main: int, cases: int, words: list[str]) -> int:
    """Where the names that share the main noun's case end. «Дочери Ивана» has none, «президента Ивана» has one."""
    if main + 1 == len(words) or not words[main + 1].istitle():
        return main + 1
    lemmas = {parse.lemma for parse in forms[main].parses}
    named = words[main].istitle() and forms[main].is_person
    if not named and lemmas.isdisjoint(word_list("russian/titles")):
        is_animate = forms[main].tag == Tag.NOUN and "anim" in forms[main].parses[0].slot.cells[0].names
        cases &= ~GENITIVE if is_animate else 0
    end = main + 1
    while end < len(forms) and words[end].istitle() and forms[end].is_person:
        cases &= forms[end].name_cases
        if not cases:
            break
        end += 1
    return end


def _choose_parse(form: _Form, cases: int, alone: bool) -> tuple[Parse | None, int]:
    """The main noun's parse and its cases, all of one gender or all plural."""
    parses = form.tagged(NOUNS, cases)
    if not parses:
        return None, cases
    parse = parses[0]
    cases &= parse.slot.cases
    plural, singular = cases & PLURAL, cases & ~PLURAL
    if plural and singular:
        listed = form.word in word_list("russian/plurals")
        likelier = likelihood(form.word, parse, plural) > likelihood(form.word, parse, singular)
        cases = plural if listed or (likelier and alone and parse.slot.tag == Tag.NOUN) else singular
    return parse, cases


def _to_nominative(word: str, parse: Parse | None, cases: int) -> str:
    if parse:
        return _inflect(word, parse, nominative_of(cases))
    # A name outside the dictionary changes only where the words beside it show it to be a man's.
    if word.istitle() and nominative_of(cases) == MASCULINE_NOMINATIVE:
        for own, ending in _MASCULINE_ENDINGS.items():
            if cases & own:
                return ending.sub("", word)
    return word


def _inflect_first_half(word: str, cases: int) -> str:
    """The first half of «стран-участниц» inflects too; that of «интернет-магазина» does not."""
    form = _look_up(word)
    if form.tag != Tag.NOUN or form.noun_cases & NOMINATIVE & ~PLURAL_NOMINATIVE:
        return word
    parse = form.parses[0]
    own = parse.slot.cases & (PLURAL if cases & PLURAL else ~PLURAL)
    return _inflect(word, parse, nominative_of(own)) if own else word


def _inflect_lone_word(word: str, form: _Form) -> str:
    if form.tag in MODIFIERS:
        return _inflect(word, form.parses[0], MASCULINE_NOMINATIVE)
    return form.parses[0].lemma if form.tag == Tag.VERB and not is_acronym(word) else word


def _inflect(word: str, parse: Parse, cases: int) -> str:
    slot = parse.slot
    if is_acronym(word) or slot.cases & cases or len(word) != len(parse.spelt):
        return word
    inflected = word[: len(word) - len(slot.suffix)] + suffix_for(slot, cases)
    if word.isupper():
        return inflected.upper()
    return inflected.capitalize() if word.istitle() else inflected


@lru_cache(maxsize=1 << 16)
def _look_up(spelling: str) -> _Form:
    word = normalise(spelling)
    parses = parse_word(word)
    if len(parses) > 1:
        ranked = rank_parses(word, parses, spelling[0].isupper())
        parses = [parse for score, parse in ranked if score >= 0 or ranked[0][0] < 0]
    elif not parses and analyse_word(spelling).tag != Tag.PROPER_NOUN:
        slot = guess(word[-4:])
        parses = [Parse(word, word, slot)] if slot and len(word) > len(slot.suffix) + 2 else []
    if not parses:
        return _Form(word, (), noun_cases=ANY_CASE, modifier_cases=0, name_cases=ANY_CASE)
    cases = [_cases(parses, tags) for tags in (NOUNS, MODIFIERS, (Tag.PROPER_NOUN,))]
    return _Form(word, tuple(parses), *cases)


def _cases(parses: list[Parse], tags: tuple[Tag, ...]) -> int:
    cases = 0
    for parse in parses:
        if parse.slot.tag in tags:
            cases |= parse.slot.cases
    return cases
