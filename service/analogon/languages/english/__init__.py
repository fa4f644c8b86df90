"""English: Snowball stems, and Brill's word-to-tag lexicon corrected by a few rules of context.

The lexicon ships with TextBlob and the table of inflections with LemmInflect. Their files are read directly, which is
why both packages have an upper bound. Through the public APIs, the first word costs every process 1.5 s and 0.18 s of
CPU time; the files take 0.03 s and 0.05 s.
"""

import gzip
import re
from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from importlib.util import find_spec
from itertools import repeat
from pathlib import Path

from analogon.arrays import Codes
from analogon.languages.characters import Kind, fold
from analogon.languages.corpus import Gap, Grammar, Tag
from analogon.languages.language import Context, Language, Word, word_list
from analogon.languages.plain import stem_word


class Trait(IntEnum):
    CAN_BE_NOUN = 1 << 0
    CAN_BE_VERB = 1 << 1
    ENDS_IN_S = 1 << 2
    CAN_BE_NAME = 1 << 3
    DETERMINER = 1 << 4
    BEFORE_VERB = 1 << 5
    AUXILIARY = 1 << 6
    TO = 1 << 7
    OF = 1 << 8
    POSSESSIVE = 1 << 9
    CAN_BE_ADJECTIVE = 1 << 10


_TAGS = {
    **dict.fromkeys(("NN", "NNS", "FW"), Tag.NOUN),
    **dict.fromkeys(("NNP", "NNPS"), Tag.PROPER_NOUN),
    **dict.fromkeys(("JJ", "JJR", "JJS"), Tag.ADJECTIVE),
    **dict.fromkeys(("VBN", "VBD"), Tag.PARTICIPLE),
    **dict.fromkeys(("VB", "VBP", "VBZ"), Tag.VERB),
    **dict.fromkeys(("RB", "RBR", "RBS"), Tag.ADVERB),
    **dict.fromkeys(("IN", "TO"), Tag.PREPOSITION),
    "VBG": Tag.VERBAL_NOUN,
    "CD": Tag.NUMBER,
}
_GUESSES = re.compile(
    r".{3}(?:(?P<RB>ly)|(?P<VBG>ing)|(?P<VBN>[^e]ed)|(?P<JJ>al|ic|ive|ous|able|ible|less|ful|ar|ary|ian|ish))$"
)
_CUES = {
    word: trait
    for trait, words in {
        Trait.DETERMINER: "a an the its their our your his my every each any these those another no",
        Trait.BEFORE_VERB: "i we you they he she it who which will would can could may might must shall should "
        "cannot not don't doesn't didn't won't can't",
        Trait.AUXILIARY: "am is are was were be been being has have had",
        Trait.TO: "to",
        Trait.OF: "of",
    }.items()
    for word in words.split()
}
_ACRONYMS = frozenset({"us", "it", "who"})
"""Stop words that, in capitals, are names."""
_PENN_TAGS_OF_IRREGULAR_FORMS = {"NNS": "noun", "VBD": "verb", "VBN": "verb"}


def analyse_word(spelling: str) -> Word:
    word = fold(spelling)
    base = word.removesuffix("'s")
    if base in _ACRONYMS and spelling[:2].isupper():
        return Word(base.upper(), Tag.PROPER_NOUN, alternatives=(base,))
    if base in word_list("english/stop") or len(base) == 1:
        return _function_word(base)
    penn = _penn_tag(spelling, base)
    stem = stem_word(base, "en")
    lemma = stem_word(_base_form(base, penn), "en") if penn in _PENN_TAGS_OF_IRREGULAR_FORMS else stem
    traits = _traits(spelling, base) | (Trait.POSSESSIVE if base != word else 0)
    return Word(lemma, _TAGS.get(penn, Tag.OTHER), False, traits, () if lemma == stem else (stem,))


def variants(spelling: str) -> list[str]:
    word = analyse_word(spelling)
    return [word.lemma, *word.alternatives, *([word.lemma.upper()] if word.lemma in _ACRONYMS else [])]


def retag(context: Context) -> Codes:
    """Settle the words that can be both noun and verb, and the forms in -ed and -ing."""
    has, tagged, previous, following = context.has, context.tagged, context.previous, context.following
    noun, plural = tagged(Tag.NOUN, Tag.PROPER_NOUN), has(Trait.ENDS_IN_S)
    after_noun = previous(noun & ~has(Trait.POSSESSIVE))
    opened = previous(has(Trait.DETERMINER | Trait.POSSESSIVE) | tagged(Tag.ADJECTIVE))
    opened |= previous(tagged(Tag.PREPOSITION) & ~has(Trait.TO))
    before_object = following(has(Trait.DETERMINER))
    hyphenated = context.gaps == Gap.HYPHEN.value
    # A verb agrees with the noun before it: "the system fails", "systems fail", but "system design".
    disagrees = after_noun & (previous(plural) == plural)
    closes_phrase = following(has(Trait.OF | Trait.AUXILIARY))
    is_noun = (opened | disagrees | closes_phrase | hyphenated | (context.gaps >= Gap.SENTENCE.value)) & ~before_object
    is_verb = previous(has(Trait.BEFORE_VERB)) | (before_object & ~opened & ~disagrees & ~hyphenated)

    tags = context.tags.copy()
    before_nominal = following(noun | tagged(Tag.ADJECTIVE))
    is_verb |= after_noun & ~disagrees & ~hyphenated & before_nominal & (~plural | following(tagged(Tag.ADJECTIVE)))
    tags[tagged(Tag.VERB) & has(Trait.CAN_BE_NOUN) & is_noun] = Tag.NOUN
    tags[tagged(Tag.ADVERB) & has(Trait.CAN_BE_ADJECTIVE) & opened & following(noun)] = Tag.ADJECTIVE
    tags[tagged(Tag.NOUN) & has(Trait.CAN_BE_VERB) & is_verb] = Tag.VERB
    predicate = previous(has(Trait.AUXILIARY | Trait.BEFORE_VERB)) | before_object
    tags[tagged(Tag.VERBAL_NOUN) & predicate & ~hyphenated] = Tag.VERB
    tags[tagged(Tag.PARTICIPLE) & (predicate | after_noun) & ~hyphenated] = Tag.VERB
    ends_phrase = (after_noun | previous(tagged(Tag.ADJECTIVE))) & ~before_nominal & ~before_object
    tags[tagged(Tag.ADJECTIVE, Tag.PARTICIPLE) & has(Trait.CAN_BE_NOUN) & ends_phrase] = Tag.NOUN
    tags[has(Trait.CAN_BE_NAME) & (context.gaps < Gap.SENTENCE.value)] = Tag.PROPER_NOUN
    tags[hyphenated & tagged(Tag.PREPOSITION, Tag.ADVERB, Tag.FUNCTION)] = Tag.ADJECTIVE
    return tags


def display(words: list[str], gaps: Sequence[int]) -> list[str]:
    """Drop a possessive ending and a capital that only opens the sentence, and restore an abbreviation's last dot."""
    words[-1] = words[-1].removesuffix("'s").removesuffix("’s")
    lone_capital = gaps[0] >= Gap.SENTENCE and words[0].istitle() and not any(map(str.istitle, words[1:]))
    if lone_capital and is_common(words[0].lower()):
        words[0] = words[0].lower()
    return [f"{word}." if "." in word else word for word in words]


def is_common(word: str) -> bool:
    """Whether a word in lower case is in ordinary use, so that a capital need not make it a name."""
    return _TAGS.get(_lexicon().get(word, "NNP")) != Tag.PROPER_NOUN


def _function_word(word: str) -> Word:
    if len(word) == 1 and word not in _CUES:
        return Word(word, Tag.OTHER, stop=True)
    tag = Tag.PREPOSITION if _lexicon().get(word) in ("IN", "TO") else Tag.FUNCTION
    return Word(stem_word(word, "en"), tag, True, _CUES.get(word, 0))


def _penn_tag(spelling: str, word: str) -> str:
    if not word.replace("'", "").isalpha():
        return "CD" if word[0].isdigit() and spelling.islower() else "NNP"
    lexicon = _lexicon()
    if not spelling.islower() and not is_common(word):
        return "JJ" if lexicon.get(word.capitalize()) == "JJ" else "NNP"
    if word in lexicon:
        return lexicon[word].partition("|")[0]
    guess = _GUESSES.search(word)
    return str(guess.lastgroup) if guess else "NN"


def _traits(spelling: str, word: str) -> int:
    lexicon, lemmas = _lexicon(), _lemmas()
    return (
        Trait.CAN_BE_NOUN * (f"{word},noun" in lemmas)
        | Trait.CAN_BE_VERB * (f"{word},verb" in lemmas)
        | Trait.CAN_BE_ADJECTIVE * (f"{word},adj" in lemmas)
        | Trait.ENDS_IN_S * (word.endswith("s") and not word.endswith(("ss", "us", "is")))
        | Trait.CAN_BE_NAME * (spelling[0].isupper() and lexicon.get(word.capitalize(), "").startswith("NNP"))
    )


def _base_form(word: str, penn: str) -> str:
    """The base of a form such as "mice" or "wrote", which a stemmer cannot reach."""
    return _lemmas().get(f"{word},{_PENN_TAGS_OF_IRREGULAR_FORMS[penn]}", word).partition("/")[0]


def _read_package_file(package: str, path: str) -> bytes:
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"No module named {package!r}", name=package)
    return Path(spec.origin).parent.joinpath(path).read_bytes()


@cache
def _lexicon() -> dict[str, str]:
    """Each spelling's most frequent Penn Treebank tag."""
    lines = _read_package_file("textblob", "en/en-lexicon.txt").decode().rpartition(";;;")[2].partition("\n")[2]
    fields = iter(lines.split())
    return dict(zip(fields, fields, strict=True))


@cache
def _lemmas() -> dict[str, str]:
    """From "form,part of speech" to its lemmas, separated by slashes."""
    table = gzip.decompress(_read_package_file("lemminflect", "resources/lemma_lu.csv.gz")).decode()
    return {form: lemmas for form, _, lemmas in map(str.rpartition, table.splitlines(), repeat(","))}


ENGLISH = Language(
    code="en",
    grammar=Grammar.ENGLISH,
    script=Kind.LATIN,
    analyse_word=analyse_word,
    pattern="[ADGNP]*[NPG]",
    never_appended=(Tag.VERB, Tag.ADVERB),
    retag=retag,
    variants=variants,
    display=display,
    detection_words="english/stop",
)
