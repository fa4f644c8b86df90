"""Look-ups in pymorphy3's dictionary.

It is asked directly, and what depends only on a paradigm is worked out once. That is several times as fast as
`MorphAnalyzer.parse` and `Parse.inflect`, which would otherwise take most of an import's time.
"""

from functools import cache, lru_cache
from typing import Any, NamedTuple

from analogon.languages.corpus import Tag

# A set of cases has a bit for each case in each of masculine, feminine, neuter and plural. Agreeing words share one.
_CASES = {"nomn": 0, "gent": 1, "gen2": 1, "datv": 2, "accs": 3, "acc2": 3, "ablt": 4, "loct": 5, "loc2": 5}
_GENDERS = {"masc": 1, "femn": 1 << 6, "neut": 1 << 12}
_SINGULAR = sum(_GENDERS.values())
MASCULINE_NOMINATIVE = _GENDERS["masc"]
PLURAL_NOMINATIVE = 1 << 18
NOMINATIVE = _SINGULAR | PLURAL_NOMINATIVE
GENITIVE = NOMINATIVE << _CASES["gent"]
DATIVE = NOMINATIVE << _CASES["datv"]
ACCUSATIVE = NOMINATIVE << _CASES["accs"]
INSTRUMENTAL = NOMINATIVE << _CASES["ablt"]
PLURAL = 0b111111 * PLURAL_NOMINATIVE
ANY_CASE = 0b111111 * NOMINATIVE

PERSON = frozenset({"Name", "Surn", "Patr"})
_NAMES = PERSON | {"Geox", "Orgn", "Trad"}
_TAGS = {
    "NOUN": Tag.NOUN,
    "ADJF": Tag.ADJECTIVE,
    "PRTF": Tag.PARTICIPLE,
    **dict.fromkeys(("VERB", "INFN", "GRND", "PRTS", "ADJS"), Tag.VERB),
    **dict.fromkeys(("ADVB", "COMP", "PRED"), Tag.ADVERB),
    "NUMR": Tag.NUMBER,
    "PREP": Tag.PREPOSITION,
}


class Grammemes(NamedTuple):
    tag: Tag
    cases: int
    text: str
    names: frozenset[str]


class Slot(NamedTuple):
    """The cells of one paradigm that are spelt alike and have one part of speech."""

    tag: Tag
    cases: int
    cells: tuple[Grammemes, ...]
    paradigm: int
    prefix_size: int
    suffix: str
    lemma_prefix: str
    lemma_suffix: str


class Parse(NamedTuple):
    spelt: str
    """As in the dictionary, with ё."""
    lemma: str
    slot: Slot


def parse_word(word: str) -> list[Parse]:
    """Every parse that the dictionary has for a folded word."""
    analyser = _analyser()
    return [
        Parse(
            spelt, slot.lemma_prefix + word[slot.prefix_size : len(word) - len(slot.suffix)] + slot.lemma_suffix, slot
        )
        for spelt, places in analyser.dictionary.words.similar_items(word, analyser.char_substitutes)
        for slot in _slots(tuple(places))
    ]


def likelihood(word: str, parse: Parse, cases: int = 0) -> float:
    """The share of the word's uses in OpenCorpora that are this parse, in these cases if any are given; often 0."""
    share = _analyser().prob_estimator.p_t_given_w.prob
    cells = [cell for cell in parse.slot.cells if not cases or cell.cases & cases]
    return float(sum([share(word, cell.text) or share(parse.spelt, cell.text) for cell in cells]))


@lru_cache(maxsize=1 << 15)
def guess(ending: str) -> Slot | None:
    """The commonest slot among the dictionary's words with this ending."""
    places = _analyser().dictionary.prediction_suffixes_dawgs[0].get(ending)
    if not places:
        return guess(ending[1:]) if len(ending) > 1 else None
    _, paradigm, _ = max(places)
    return _slots(tuple((number, cell) for _, number, cell in places if number == paradigm))[0]


def forms_of(parse: Parse) -> list[str]:
    """Every form of the parse's word."""
    slot = parse.slot
    stem = parse.spelt[slot.prefix_size : len(parse.spelt) - len(slot.suffix)]
    return list(dict.fromkeys(prefix + stem + suffix for prefix, suffix, _ in _cells(slot.paradigm)))


def nominative_of(cases: int) -> int:
    """The nominative that matches the lowest bit of `cases` in gender and number."""
    return 1 << ((cases & -cases).bit_length() - 1) // 6 * 6


@lru_cache(maxsize=1 << 15)
def suffix_for(slot: Slot, cases: int) -> str:
    """The suffix of the slot's closest relative in the given cases: a participle keeps its tense and voice."""
    own = slot.cells[0].names
    fitting = [
        (len((own ^ grammemes.names) - {"V-ey", "V-oy"}), suffix)
        for prefix, suffix, grammemes in _cells(slot.paradigm)
        if grammemes.cases & cases and len(prefix) == slot.prefix_size
    ]
    return min(fitting, key=lambda pair: pair[0], default=(0, slot.suffix))[1]


@cache
def _analyser() -> Any:
    import pymorphy3

    return pymorphy3.MorphAnalyzer()


@cache
def _slots(places: tuple[tuple[int, int], ...]) -> list[Slot]:
    slots: dict[tuple[int, Tag], Slot] = {}
    for paradigm, cell in places:
        prefix, suffix, grammemes = _cell(paradigm, cell)
        cases, cells = grammemes.cases, (grammemes,)
        if known := slots.get((paradigm, grammemes.tag)):
            slots[paradigm, grammemes.tag] = known._replace(cases=known.cases | cases, cells=known.cells + cells)
        else:
            lemma_prefix, lemma_suffix, _ = _cell(paradigm, 0)
            slots[paradigm, grammemes.tag] = Slot(
                grammemes.tag, cases, cells, paradigm, len(prefix), suffix, lemma_prefix, lemma_suffix.replace("ё", "е")
            )
    return list(slots.values())


@cache
def _cells(paradigm: int) -> list[tuple[str, str, Grammemes]]:
    return [_cell(paradigm, cell) for cell in range(len(_analyser().dictionary.paradigms[paradigm]) // 3)]


def _cell(paradigm: int, cell: int) -> tuple[str, str, Grammemes]:
    """A paradigm is three equal rows of numbers: each cell's suffix, tag and prefix. Cell 0 is the lemma."""
    dictionary = _analyser().dictionary
    numbers = dictionary.paradigms[paradigm]
    suffix, tag, prefix = numbers[cell :: len(numbers) // 3]
    return dictionary.paradigm_prefixes[prefix], dictionary.suffixes[suffix], _grammemes(tag)


@cache
def _grammemes(number: int) -> Grammemes:
    text = str(_analyser().dictionary.gramtab[number])
    listed = text.replace(" ", ",").split(",")
    names = frozenset(listed)
    tag = _TAGS.get(listed[0], Tag.FUNCTION)
    if tag == Tag.NOUN and names & _NAMES:
        tag = Tag.PROPER_NOUN
    elif "Apro" in names:
        tag = Tag.FUNCTION
    genders = PLURAL_NOMINATIVE if "plur" in names else sum(_GENDERS.get(name, 0) for name in names) or _SINGULAR
    return Grammemes(tag, sum(genders << _CASES[name] for name in names if name in _CASES), text, names)
