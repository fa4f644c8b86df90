"""Russian: lemmas, parts of speech and cases from pymorphy3's dictionary.

The dictionary is asked directly, and what depends only on a paradigm is worked out once. That is several times as
fast as `MorphAnalyzer.parse`, which would otherwise take most of an import's time.
"""

import re
from functools import cache, lru_cache
from typing import Any, NamedTuple

from analogon.arrays import Codes, Mask
from analogon.languages.characters import fold
from analogon.languages.corpus import Gap, Tag
from analogon.languages.words import Context, Word, word_list

# A word's traits have one bit for each case in each of: masculine, feminine, neuter, plural.
_CASES = {"nomn": 0, "voct": 0, "gent": 1, "gen2": 1, "datv": 2, "accs": 3, "acc2": 3, "ablt": 4, "loct": 5, "loc2": 5}
_GENDERS = {"masc": 1, "femn": 1 << 6, "neut": 1 << 12}
_SINGULAR = sum(_GENDERS.values())
_PLURAL = 1 << 18
_GENITIVE = (_SINGULAR | _PLURAL) << _CASES["gent"]
_INSTRUMENTAL = (_SINGULAR | _PLURAL) << _CASES["ablt"]
_ANY_FORM = (1 << 24) - 1
_CAN_BE_NOUN = 1 << 24

_TAGS = {
    "NOUN": Tag.NOUN,
    "ADJF": Tag.ADJECTIVE,
    "PRTF": Tag.PARTICIPLE,
    **dict.fromkeys(("VERB", "INFN", "GRND", "PRTS", "ADJS"), Tag.VERB),
    **dict.fromkeys(("ADVB", "COMP", "PRED"), Tag.ADVERB),
    "NUMR": Tag.NUMBER,
    "PREP": Tag.PREPOSITION,
}
NAME_GRAMMEMES = frozenset({"Name", "Surn", "Patr", "Geox", "Orgn", "Trad"})
_ENDING = re.compile(
    r"(?<=...)(?:[ое]в|[аяоеиы]м|[аяиы]х|[оеи]й|[иеь])??"
    r"(?:[аяыи]ми|[ое]го|[ое]му|[аяыи]х|[аяоеыи]м|[оеыи]й|[ая]я|[оеыи]е|[ую]ю|[ое]в|[аяуюеиыоьй])$"
)
_LATIN_LOOKALIKES = str.maketrans("aceopxykmthb", "асеорхукмтнв")
_CYRILLIC_WORD = re.compile("[а-я]+")
_LONGEST_ACRONYM = 5


class Form(NamedTuple):
    """One cell of a paradigm."""

    tag: Tag
    cases: int
    grammemes: str
    prefix_size: int
    suffix_size: int
    lemma_prefix: str
    lemma_suffix: str


@cache
def morphology() -> Any:
    import pymorphy3

    return pymorphy3.MorphAnalyzer()


def normalise(spelling: str) -> str:
    """Also mends the Latin lookalikes that typists and OCR leave in Russian words."""
    word = fold(spelling)
    if _CYRILLIC_WORD.fullmatch(word):
        return word
    mended = word.translate(_LATIN_LOOKALIKES)
    return mended if _CYRILLIC_WORD.fullmatch(mended) else word


def read(spelling: str) -> Word:
    word = normalise(spelling)
    acronym = 1 < len(spelling) <= _LONGEST_ACRONYM and spelling.isupper()
    readings = _readings(word)
    if not readings:
        return _unknown(word, spelling[0].isupper(), acronym)
    return _choose(word, readings, spelling[0].isupper())


def variants(spelling: str) -> list[str]:
    """The lemmas under which a text may hold a form of this word: «сталь» is under «стать» wherever it is «стали»."""
    word = read(spelling)
    lemmas = [word.lemma, *word.readings]
    parse = morphology().parse(normalise(spelling))[0]
    if word.tag in (Tag.NOUN, Tag.PROPER_NOUN, Tag.ADJECTIVE) and not word.stop:
        forms = dict.fromkeys(form.word for form in parse.lexeme)
        lemmas += [other.lemma for other in map(read, forms) if word.lemma in other.readings]
    return list(dict.fromkeys(lemmas))


def retag(context: Context) -> Codes:
    """An adjective with no noun to agree with is a noun where it can be one: «данные», «рабочий»."""
    modifier = context.tagged(Tag.ADJECTIVE, Tag.PARTICIPLE)
    agreeing = (context.following(context.traits) & context.traits & _ANY_FORM) != 0
    tags = context.tags.copy()
    tags[modifier & context.has(_CAN_BE_NOUN) & ~agreeing] = Tag.NOUN
    return tags


def governed(context: Context) -> Mask:
    """Whether each word can continue a noun phrase: by agreeing with an adjective, or by its case after a noun."""
    agrees = (context.previous(context.traits) & context.traits & _ANY_FORM) != 0
    name = context.tagged(Tag.PROPER_NOUN)
    after_noun = context.previous(context.tagged(Tag.NOUN))
    after_modifier = context.previous(context.tagged(Tag.ADJECTIVE, Tag.PARTICIPLE))
    result: Mask = (after_modifier & agrees) | (after_noun & context.has(_GENITIVE | _INSTRUMENTAL))
    result |= (context.previous(name) & name) | (context.gaps == Gap.HYPHEN.value)
    return result


def _readings(word: str) -> list[tuple[str, str, Form]]:
    """The dictionary's spelling, the lemma and the form, for each way to read a word."""
    analyser = morphology()
    found = []
    for spelt, places in analyser.dictionary.words.similar_items(word, analyser.char_substitutes):
        for place in places:
            form = _form(place)
            stem = word[form.prefix_size : len(word) - form.suffix_size]
            found.append((spelt, form.lemma_prefix + stem + form.lemma_suffix, form))
    return found


def _choose(word: str, readings: list[tuple[str, str, Form]], capital: bool) -> Word:
    _, lemma, form = readings[0]
    tag, cases, others = form.tag, 0, ()
    for _, other_lemma, other in readings:
        if other_lemma != lemma or other.tag != tag:
            lemma, tag, cases, others = _likeliest(word, readings, capital)
            break
        cases |= other.cases
    stop = tag in (Tag.FUNCTION, Tag.PREPOSITION) or len(word) == 1 or lemma in word_list("russian_stop")
    return Word(lemma, tag, stop, cases, others)


def _likeliest(
    word: str, readings: list[tuple[str, str, Form]], capital: bool
) -> tuple[str, Tag, int, tuple[str, ...]]:
    """The lemma and tag that OpenCorpora's counts favour; failing those, a name for a capital and none without."""
    probability = morphology().prob_estimator.p_t_given_w.prob
    scores: dict[tuple[str, Tag], float] = {}
    for spelt, lemma, form in readings:
        score = max(probability(word, form.grammemes), probability(spelt, form.grammemes) if spelt != word else 0)
        scores[lemma, form.tag] = scores.get((lemma, form.tag), 0.0) + score
    for lemma, tag in scores:
        if tag == Tag.PROPER_NOUN:
            scores[lemma, tag] = scores[lemma, tag] * 3 + 0.001 if capital else -1.0
    best, tag = max(scores, key=scores.__getitem__)
    cases = 0
    for _, lemma, form in readings:
        if form.tag == tag and lemma == best:
            cases |= form.cases
        elif form.tag == Tag.NOUN:
            cases |= _CAN_BE_NOUN
    if tag in (Tag.FUNCTION, Tag.PREPOSITION) and len(word) <= 2:
        return best, tag, cases, ()
    return best, tag, cases, tuple(dict.fromkeys(lemma for lemma, _ in scores if lemma != best))


def _unknown(word: str, capital: bool, acronym: bool) -> Word:
    """Guessed lemmas differ between the forms of one name, so a word outside the dictionary only loses its ending."""
    stem = _ENDING.sub("", word)
    if acronym or not word.isalpha():
        return Word(stem, Tag.PROPER_NOUN, False, _ANY_FORM)
    tag, cases = _guess(word[-4:])
    if capital and not (tag == Tag.ADJECTIVE and "ск" in word[-5:]):
        return Word(stem, Tag.PROPER_NOUN, False, cases if tag == Tag.NOUN else _ANY_FORM)
    return Word(stem, tag, False, cases)


@lru_cache(maxsize=1 << 15)
def _guess(ending: str) -> tuple[Tag, int]:
    """The part of speech and cases of most dictionary words that end so."""
    places = morphology().dictionary.prediction_suffixes_dawgs[0].get(ending)
    if not places:
        return _guess(ending[1:]) if len(ending) > 1 else (Tag.NOUN, _ANY_FORM)
    tags: dict[Tag, int] = {}
    for _, paradigm, cell in sorted(places, reverse=True):
        form = _form((paradigm, cell))
        tag = Tag.NOUN if form.tag == Tag.PROPER_NOUN else form.tag
        tags[tag] = tags.get(tag, 0) | form.cases
    return next(iter(tags.items()))


@cache
def _form(place: tuple[int, int]) -> Form:
    dictionary = morphology().dictionary
    # A paradigm is three equal rows: the suffix, the tag and the prefix of each cell. Cell 0 is the lemma.
    paradigm, cell = dictionary.paradigms[place[0]], place[1]
    size = len(paradigm) // 3
    return Form(
        *_grammar_of(paradigm[size + cell]),
        prefix_size=len(dictionary.paradigm_prefixes[paradigm[2 * size + cell]]),
        suffix_size=len(dictionary.suffixes[paradigm[cell]]),
        lemma_prefix=dictionary.paradigm_prefixes[paradigm[2 * size]],
        lemma_suffix=dictionary.suffixes[paradigm[0]].replace("ё", "е"),
    )


@cache
def _grammar_of(tag_number: int) -> tuple[Tag, int, str]:
    text = str(morphology().dictionary.gramtab[tag_number])
    grammemes = text.replace(" ", ",").split(",")
    tag = _TAGS.get(grammemes[0], Tag.FUNCTION)
    if tag == Tag.NOUN and not NAME_GRAMMEMES.isdisjoint(grammemes):
        tag = Tag.PROPER_NOUN
    elif "Apro" in grammemes:
        tag = Tag.FUNCTION
    genders = _PLURAL if "plur" in grammemes else sum(_GENDERS.get(name, 0) for name in grammemes) or _SINGULAR
    return tag, sum(genders << _CASES[name] for name in grammemes if name in _CASES), text
