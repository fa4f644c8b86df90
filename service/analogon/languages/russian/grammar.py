"""The likeliest lemma of each form, its alternatives, and the rules of case that bind a noun phrase."""

import re

from analogon.arrays import Mask
from analogon.languages.characters import fold
from analogon.languages.corpus import Gap, Tag
from analogon.languages.language import Context, Word, word_list
from analogon.languages.russian.dictionary import (
    ACCUSATIVE,
    ANY_CASE,
    GENITIVE,
    INSTRUMENTAL,
    NOMINATIVE,
    PERSON,
    Parse,
    forms_of,
    guess,
    likelihood,
    parse_word,
)

# A word's traits are the bits of its cases, followed by these flags.
_CAN_BE_NOUN = ANY_CASE + 1
_OFTEN_NOUN = _CAN_BE_NOUN << 1
_NOT_A_PERSON = _CAN_BE_NOUN << 2
_IDIOM_SHIFT = 27

_IDIOMS = (
    "в во течение ходе рамках связи результате качестве частности целом случае время соответствии отношении итоге "
    "числе виде целях отличие зависимости основном принципе",
    "по словам данным мнению поводу сравнению итогам отношению причине сути информации мере",
    "с со помощью точки целью учетом",
    "за на счет основе основании протяжении фоне примере",
)
"""Prepositions, each with the nouns that after it are only part of a longer preposition."""
_IDIOM_TRAITS = {word: 1 << _IDIOM_SHIFT + number for number, words in enumerate(_IDIOMS) for word in words.split()}

NOUNS = (Tag.NOUN, Tag.PROPER_NOUN)
MODIFIERS = (Tag.ADJECTIVE, Tag.PARTICIPLE)
_FUNCTION_WORDS = (Tag.FUNCTION, Tag.PREPOSITION)
_ENDING = re.compile(
    r"(?<=...)(?:[ое]в|[аяоеиы]м|[аяиы]х|[оеи]й|[иеь])??"
    r"(?:[аяыи]ми|[ое]го|[ое]му|[аяыи]х|[аяоеыи]м|[оеыи]й|[ая]я|[оеыи]е|[ую]ю|[ое]в|[аяуюеиыоьй])$"
)
_LATIN_LOOKALIKES = str.maketrans("aceopxykmthb", "асеорхукмтнв")
_CYRILLIC_WORD = re.compile("[а-я]+")
LONGEST_ACRONYM = 5


def normalise(spelling: str) -> str:
    """Also mends the Latin lookalikes that typists and OCR leave in Russian words."""
    if _CYRILLIC_WORD.fullmatch(word := spelling.lower()):
        return word
    word = fold(spelling)
    mended = word.translate(_LATIN_LOOKALIKES)
    return mended if _CYRILLIC_WORD.fullmatch(mended) else word


def is_acronym(spelling: str) -> bool:
    return spelling.isupper() and len(spelling) <= LONGEST_ACRONYM


def analyse_word(spelling: str, as_noun: bool = False) -> Word:
    word = normalise(spelling)
    parses = parse_word(word)
    if not parses:
        return _analyse_unknown(word, spelling)
    if len(parses) == 1:
        best = parses[0]
        traits, others = best.slot.cases, []
    else:
        ranked = rank_parses(word, parses, spelling[0].isupper())
        if ranked[0][1].slot.tag == Tag.VERB and is_acronym(spelling):
            # «СИЗО» is a prison, though «сизо» is likelier a form of «сизый».
            as_noun = any(one.slot.tag == Tag.NOUN for one in parses)
        best = next(one for _, one in ranked if not as_noun or one.slot.tag == Tag.NOUN)
        traits = _traits(best, ranked)
        others = list(dict.fromkeys([one.lemma for one in parses if one.lemma != best.lemma]))
    tag = best.slot.tag
    traits |= _IDIOM_TRAITS.get(word, 0)
    if tag == Tag.PROPER_NOUN and PERSON.isdisjoint(best.slot.cells[0].names):
        traits |= _NOT_A_PERSON
    stop = tag in _FUNCTION_WORDS or len(word) == 1 or best.lemma in word_list("russian/stop")
    if stop and len(word) <= 2 and spelling[1:] == word[1:]:
        others = []  # «в» and «и» can be abbreviated nouns, but nobody searches for them so.
    return Word(best.lemma, tag, stop, traits, tuple(others))


def analyse_as_preposition(spelling: str) -> Word:
    return analyse_word(spelling)._replace(tag=Tag.PREPOSITION, stop=True, traits=0)


def rank_parses(word: str, parses: list[Parse], capital: bool) -> list[tuple[float, Parse]]:
    """Likeliest first, by OpenCorpora's counts. A capital speaks for a name, and the lack of one against."""

    def score(parse: Parse) -> float:
        share = likelihood(word, parse)
        if parse.slot.tag != Tag.PROPER_NOUN:
            return share + 0.0001 * (parse.lemma in word_list("russian/preferred"))
        return share * 3 + 0.001 if capital else -1.0

    return sorted([(score(parse), parse) for parse in parses], key=lambda pair: -pair[0])


def is_often_noun(spelling: str) -> bool:
    word = analyse_word(spelling)
    return word.tag == Tag.NOUN or bool(word.traits & _OFTEN_NOUN)


def variants(spelling: str) -> list[str]:
    """The lemmas under which a text may hold a form of this word: «сталь» is under «стать» wherever it is «стали»."""
    word = analyse_word(spelling)
    lemmas = [word.lemma, *word.alternatives]
    for parse in [] if word.stop else parse_word(normalise(spelling)):
        if parse.lemma == word.lemma and parse.slot.tag in (*NOUNS, Tag.ADJECTIVE):
            forms = (form.capitalize() if spelling[0].isupper() else form for form in forms_of(parse))
            lemmas += [other.lemma for other in map(analyse_word, forms)]
    return list(dict.fromkeys(lemmas))


def find_hidden_nouns(context: Context) -> Mask:
    """The words that their neighbours show to be nouns: «из стали», «нержавеющей стали», «сборной России»."""
    cases = context.traits & ANY_CASE
    modifier = context.tagged(*MODIFIERS)
    agrees_obliquely = (context.previous(cases * modifier) & cases & ~(NOMINATIVE | ACCUSATIVE)) != 0
    opened = context.previous(context.tagged(Tag.PREPOSITION)) | agrees_obliquely
    alone = (context.following(cases * context.tagged(*NOUNS, *MODIFIERS)) & cases) == 0
    alone |= context.following(context.tagged(Tag.PROPER_NOUN) & context.has(GENITIVE))
    hidden: Mask = context.tagged(Tag.VERB) & context.has(_CAN_BE_NOUN) & opened
    hidden |= modifier & context.has(_OFTEN_NOUN) & alone & (context.following(context.gaps) != Gap.HYPHEN.value)
    return hidden & ~find_hidden_prepositions(context)


def find_hidden_prepositions(context: Context) -> Mask:
    """The nouns of «в течение», «по словам» and the like, which say nothing of a text's subject."""
    preposition = context.tagged(Tag.PREPOSITION)
    shared = context.previous(context.traits * preposition) & context.traits
    hidden: Mask = (shared >> _IDIOM_SHIFT != 0) & ~preposition
    return hidden


def governed(context: Context) -> Mask:
    """Whether each word can continue a noun phrase: by agreement, or by its case after a noun."""
    agrees = (context.previous(context.traits) & context.traits & ANY_CASE) != 0
    name = context.tagged(Tag.PROPER_NOUN)
    person = name & ~context.has(_NOT_A_PERSON)
    after_noun = context.previous(context.tagged(Tag.NOUN))
    result: Mask = agrees & context.previous(context.tagged(*MODIFIERS))
    result |= agrees & person & (after_noun | context.previous(person))
    result |= after_noun & (context.has(GENITIVE) | (context.has(INSTRUMENTAL) & ~name))
    return result


def _traits(best: Parse, ranked: list[tuple[float, Parse]]) -> int:
    traits = 0
    for score, (_, lemma, slot) in ranked:
        if lemma == best.lemma and slot.tag == best.slot.tag:
            traits |= slot.cases
        elif slot.tag == Tag.NOUN:
            # A verb has no cases of its own, so it carries those that it would have as a noun.
            traits |= _CAN_BE_NOUN | (slot.cases if best.slot.tag == Tag.VERB else 0)
            if score >= ranked[0][0] / 5:
                traits |= _OFTEN_NOUN
    return traits


def _analyse_unknown(word: str, spelling: str) -> Word:
    """Guessed lemmas differ between the forms of one name, so a word outside the dictionary only loses its ending."""
    stem = _ENDING.sub("", word)
    slot = guess(word[-4:])
    if not slot or is_acronym(spelling):
        return Word(stem, Tag.PROPER_NOUN, False, ANY_CASE | _NOT_A_PERSON)
    if spelling[0].isupper() and not (slot.tag == Tag.ADJECTIVE and "ск" in word[-5:]):
        return Word(stem, Tag.PROPER_NOUN, False, ANY_CASE)
    return Word(stem, Tag.NOUN if slot.tag in NOUNS else slot.tag, False, slot.cases)
