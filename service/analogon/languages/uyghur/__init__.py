"""Uyghur in the Arabic script: a suffix stemmer that undoes vowel weakening, and the rules of a noun phrase.

A word that begins with a listed stem and goes on with well-formed suffixes has that stem. Any other word loses only
the suffixes that can be told from a stem's own ending, and then its last vowel, which suffixes would change.

The rules use a transcription with one Latin letter for each Arabic one, since right-to-left patterns are unreadable:
c is ch, x is kh, ş is sh, ğ is gh, ŋ is ng, and ' is the hamza that carries a syllable's first vowel.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from analogon.arrays import Codes, Mask
from analogon.languages.characters import Kind, fold, kind_of
from analogon.languages.corpus import Grammar, Tag
from analogon.languages.language import Context, Language, Word, word_list

_HAS_CASE = 1
_IS_OBJECT = 2
_CAN_BE_NOUN = 4

# The glyphs of heh are shared: isolated and final they draw the vowel e, initial and medial the consonant h.
_GLYPHS = str.maketrans({"\ufee9": "ە", "\ufeea": "ە", "\ufeeb": "ھ", "\ufeec": "ھ"})
_BORROWED_LETTERS = str.maketrans("یکہة", "ىكەە")
_HEH_AS_CONSONANT = re.compile("^ه|ه(?=[اەوۇۆۈېىه])|(?<=[اەوۇۆۈېى])ه")
_ENDS_LIKE_A_LOAN = re.compile("(?:[^اەوۇۆۈېى][^اەوۇۆۈېىچ]|ى[كنم])ى$")
_NORMAL = re.compile("[ئاەبپتجچخدرزژسشغفقكگڭلمنھوۇۆۈۋېىي]+")

_ARABIC = "ئاەبپتجچخدرزژسشغفقكگڭلمنھوۇۆۈۋېىي"
_LATIN = "'aebptjcxdrzžsşğfqkgŋlmnhouöüwéiy"
_TO_LATIN = str.maketrans(_ARABIC, _LATIN)
_TO_ARABIC = str.maketrans(_LATIN, _ARABIC)

_V, _C = "[aeéiouöü]", "[^aeéiouöü]"
_VOICELESS = "(?<=[ptcxsşfqkhbdgğ])"
_CASE = (
    rf"(?P<case>(?:niŋ(?:ki)?|ni|(?<=şi)ce|(?:d|{_VOICELESS}t)(?:in|ek|a|e|iki(?:ler|ni|ge|din)?)|(?:[ğg]|{_VOICELESS}[qk])(?:a|e|ice))?"
    "(?:mu)?)"
)
_AFTER_LISTED_NOUN = re.compile(
    rf"(?P<plural>l[ae]r|lir(?=i))?(?P<owner>(?<={_V})si|(?<={_C})i|[iuü]?(?:m|ŋ|miz|ŋiz|ŋlar))?{_CASE}"
)
_ANY_NOUN = re.compile(
    r"(?P<stem>.{3,}?)"
    rf"(?P<plural>l[ae]r|lir(?=i))?(?P<owner>(?:(?<=...[ioüe])|(?<=[ğq]u))si|(?<=lir)i[mŋ]?|(?<=..{_C})[iuü](?:miz|ŋiz|ŋlar))?"
    rf"(?!(?<=[aouü])(?<![ğq]u)ni(?:mu)?$){_CASE}"
)
_MOOD = "(?:[iuü]?w[aeéi][tlr])?(?:y?[ae]l[aei]?(?=[my]))?(?:m[aei])?"
_PARTICIPLE = rf"(?:[iy]diğ|[ğqgk])(?:[ae]n|in(?=.))(?:li[qk]i?|i|idi|ken|l[ae]r|liri)?{_CASE}"
_VERBAL_NOUN = rf"(?P<noun>[iuü]?ş(?:l[ae]r|liri|i|imiz|iŋiz)?|m[ae]sli[qk]i?){_CASE.replace('case', 'noun_case')}"
_PRESENT = "(?:[iy](?:du|diken|siler|tti)|[ae]m(?:du|siz|sen))"
_AFTER_LISTED_VERB = re.compile(
    rf"(?:[iuü]?[lnş])??{_MOOD}(?:{_VERBAL_NOUN}|{_PARTICIPLE}|{_PRESENT}|[iy](?:men|miz|sen|siz)"
    r"|[dt][iuü](?:[mŋqk]|ŋiz|ŋlar|ki)?(?:mu)?"
    r"|[iuü]?p(?:t[ui](?:men|miz|siz|ken)?|la|mu)?|s[aei](?:[mŋqk]|ŋiz)?(?:mu)?|m[ae](?:[qk](?:ci|t[ae])?|y|s(?:tin)?)"
    r"|[ğqgk](?:[uü]ce|[ae]c(?:q[ae]|ke)?|ili)|[ae]?yli|sun|[iuü]?ŋlar|[ae]tti)"
)
_ANY_VERB = re.compile(
    rf"(?P<stem>{_C}*{_V}{_C}.*?){_MOOD}(?:(?<=....)(?=[iuü]ş|(?<=l[ae])ş|m){_VERBAL_NOUN}"
    rf"|(?![ğqgk]in[^il]){_PARTICIPLE}|{_PRESENT}|(?<=[lr])[iuü]p|(?<=é.)ip|(?<=[oöuü].)[uü]p|(?<=...[nştyz])[iuü]p|(?<=l[ae])p|[iuü]ptu"
    r"|(?<=..[lnr]|.[lmr]i)d(?:i|im)|(?<=..[şt])t(?:i|uq|im)|m[ae][qk](?:ci|t[ae])|(?<=....)m[ae][qky])"
)
_VERB_SIGNS = re.compile(r"[iuüae]ş|[ğqgk][aei]n|[iy]d[ui]|m[ae][qkys]|(?:p|ptu|[dt]im?|tuq|mdu|ms[ie][zn]|siler)$")
"""Every match of the slow pattern above has one of these."""
_DOUBTFUL_ENDING = re.compile(rf"(.*{_V}.*{_V}{_C}+)[iuü][mŋ]|(.{{3,}}[aouü])[ns]i")
_LONGEST_LISTED_STEM = 13
_LAST_LOW_VOWEL = re.compile(rf"{_C}*{_V}.*([ae]){_C}+")
_RAISED_SYLLABLE = re.compile(rf"({_C}*)é({_C})i")
_OPEN_FIRST_SYLLABLE = re.compile(rf"{_C}*[ae]{_C}[aei]")
_LOW_MONOSYLLABLE = re.compile(rf"({_C}*)[ae]({_C})")
_ADJECTIVE_ENDING = re.compile(rf"{_V}.*(?:iy|siz|wi|r[ae][qk]|(?<!ci)l[iuü][qk])$")
_LOSE_A_VOWEL = {"'oğul", "'orun", "burun", "köŋül", "'isim", "'eqil", "pikir", "şekil", "'éğiz", "sinip", "qisim"}


class _Stem(NamedTuple):
    lemma: str
    tag: Tag
    bare: str = ""
    """The word without its case, if that can be spelt with certainty."""
    case: str = ""
    alternatives: tuple[str, ...] = ()


def normalise(spelling: str) -> str:
    """Presentation forms, and the Arabic and Persian letters that stand in on other keyboards, as Uyghur letters."""
    if _NORMAL.fullmatch(spelling):
        return spelling
    word = fold(spelling.translate(_GLYPHS)).translate(_BORROWED_LETTERS)
    return _HEH_AS_CONSONANT.sub("ھ", word).replace("ه", "ە")


def analyse_word(spelling: str) -> Word:
    word = normalise(spelling)
    stem = _find_stem(word.translate(_TO_LATIN))
    lemma = stem.lemma.translate(_TO_ARABIC)
    alternatives = tuple(other.translate(_TO_ARABIC) for other in stem.alternatives)
    if len(word) < 2 or word in word_list("uyghur/stop"):
        return Word(lemma, Tag.FUNCTION, True, 0, alternatives)
    traits = _HAS_CASE * bool(stem.case) | _IS_OBJECT * (stem.case in ("ni", "ğa", "ge", "qa", "ke"))
    traits |= _CAN_BE_NOUN * (stem.lemma.endswith(("q", "k")) and word not in word_list("uyghur/adjectives"))
    return Word(lemma, stem.tag, stem.lemma in _light_verbs(), traits, alternatives)


def variants(spelling: str) -> list[str]:
    word = analyse_word(spelling)
    return [word.lemma, *word.alternatives]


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


def display(words: list[str], gaps: Sequence[int]) -> list[str]:
    shown = [normalise(word) if kind_of(word[0]) == Kind.ARABIC else word for word in words]
    if kind_of(words[-1][0]) == Kind.ARABIC:
        shown[-1] = _strip_case(shown[-1], in_phrase=len(words) > 1)
    return shown


@lru_cache(maxsize=1 << 15)
def _strip_case(spelling: str, in_phrase: bool) -> str:
    """The last noun of a phrase keeps its plural and its possessive; a listed noun alone loses those too."""
    word = normalise(spelling)
    stem = _find_stem(word.translate(_TO_LATIN))
    if word in word_list("uyghur/stop"):
        return word
    if not in_phrase and stem.tag == Tag.NOUN and stem.lemma.translate(_TO_ARABIC) in word_list("uyghur/nouns"):
        return stem.lemma.translate(_TO_ARABIC)
    if stem.bare or not stem.case:
        return stem.bare.translate(_TO_ARABIC) if stem.case else word
    # An i before the case is a possessive or a weakened vowel. Only a lone word that ends like a loan is in doubt.
    uninflected = word[: -len(stem.case)]
    return word if not in_phrase and _ENDS_LIKE_A_LOAN.search(uninflected) else uninflected


@cache
def _light_verbs() -> frozenset[str]:
    return frozenset(f"{stem}-" for stem in _transcribe_list("uyghur/light_verbs"))


def _find_stem(word: str) -> _Stem:
    """For a word in transcription. A verb's lemma ends in a hyphen, since "yaz" is summer and "yaz-" is to write."""
    nouns, verbs = _nouns(), _verbs()
    for size in range(min(len(word), _LONGEST_LISTED_STEM), 1, -1):
        stem = word[:size]
        if stem in nouns and (tail := _AFTER_LISTED_NOUN.fullmatch(word, size)):
            base, tag = nouns[stem]
            suffixed = tail["plural"] or tail["owner"]
            bare = word[: tail.start("case")] if suffixed else base
            return _Stem(base, Tag.NOUN if suffixed or tail["case"] else tag, bare, tail["case"])
        if stem in verbs and (tail := _AFTER_LISTED_VERB.fullmatch(word, size)):
            return _verb(verbs[stem], word, tail)
    if _VERB_SIGNS.search(word, 2) and (tail := _ANY_VERB.fullmatch(word)):
        verb = _verb(_verb_key(tail["stem"]), word, tail)
        # «تەلەپ» only looks like a converb; its other forms would be stemmed as a noun's.
        return verb._replace(alternatives=(_unlisted_noun(word).lemma,)) if tail["noun"] or word[-1] in "pi" else verb
    return _unlisted_noun(word)


def _verb(stem: str, word: str, tail: re.Match[str]) -> _Stem:
    if tail["noun"]:
        return _Stem(f"{stem}-", Tag.VERBAL_NOUN, word[: tail.end("noun")], tail["noun_case"])
    return _Stem(f"{stem}-", Tag.VERB)


def _unlisted_noun(word: str) -> _Stem:
    match = _ANY_NOUN.fullmatch(word)
    if not match:
        return _Stem(_noun_key(word), Tag.NOUN)
    stem, case = match["stem"], match["case"]
    bare = word[: match.start("case")]
    if case and bare == stem and stem.endswith("i"):
        bare = stem[:-1] + "e" if stem.endswith("iyi") else ""
    # The innermost suffix may be the stem's own ending, and a stem may end in a suffix too short to be sure of.
    innermost = match["owner"] if not match["plural"] else ""
    doubtful = [stem + (innermost or case)] if innermost == "si" or (bare in ("", stem) and len(case) == 2) else []
    if stem.endswith(("m", "ŋ", "ni", "si")) and (shorter := _DOUBTFUL_ENDING.fullmatch(stem)):
        doubtful.append(shorter[1] or shorter[2])
    lemma = _noun_key(stem)
    alternatives = dict.fromkeys(key for key in map(_noun_key, doubtful) if key != lemma)
    tag = Tag.ADJECTIVE if stem == word and _ADJECTIVE_ENDING.search(word) else Tag.NOUN
    return _Stem(lemma, tag, bare, case, tuple(alternatives))


@lru_cache(maxsize=1 << 15)
def _noun_key(stem: str) -> str:
    """What a stem has in common with its weakened forms."""
    if _OPEN_FIRST_SYLLABLE.fullmatch(stem):
        return stem[:-1] + "i"  # Had this i been a suffix, it would have raised the vowel before it.
    if raised := _RAISED_SYLLABLE.fullmatch(stem):
        return _lower_vowel(*raised.groups())
    if len(stem) > 3 and stem[-1] in "aei":
        stem = stem[:-1]
    return _weaken_vowel(stem)


def _verb_key(stem: str) -> str:
    if raised := _RAISED_SYLLABLE.fullmatch(f"{stem}i"):
        return _lower_vowel(*raised.groups())
    return _weaken_vowel(stem.rstrip("aeiuü"))


def _weaken_vowel(stem: str) -> str:
    low = _LAST_LOW_VOWEL.fullmatch(stem)
    return f"{stem[: low.start(1)]}i{stem[low.end(1) :]}" if low else stem


def _lower_vowel(onset: str, coda: str) -> str:
    """The é of a suffixed monosyllable was an e beside k or g, and more often an a elsewhere."""
    return onset + ("e" if {"k", "g"} & {*onset, coda} else "a") + coda


def _shapes(base: str) -> list[str]:
    """How a stem is spelt before suffixes."""
    if low := _LOW_MONOSYLLABLE.fullmatch(base):
        return [base, low.expand(r"\1é\2")]
    if base[-1] in "ae":
        return [base, base[:-1] + ("i" if len(base) > 2 else "é")]
    return [base, base[:-2] + base[-1] if base in _LOSE_A_VOWEL else _weaken_vowel(base)]


def _transcribe_list(name: str) -> list[str]:
    return sorted(word.translate(_TO_LATIN) for word in word_list(name))


@cache
def _nouns() -> dict[str, tuple[str, Tag]]:
    bases = dict.fromkeys(_transcribe_list("uyghur/nouns"), Tag.NOUN)
    bases |= dict.fromkeys(_transcribe_list("uyghur/adjectives"), Tag.ADJECTIVE)
    weakened = {shape: (base, tag) for base, tag in bases.items() for shape in _shapes(base)}
    return weakened | {base: (base, tag) for base, tag in bases.items()}


@cache
def _verbs() -> dict[str, str]:
    """Where two stems weaken alike, as "bar" and "ber" do, the one with e is taken."""
    bases = _transcribe_list("uyghur/verbs") + _transcribe_list("uyghur/light_verbs")
    return {shape: base for base in sorted(bases) for shape in _shapes(base)} | {base: base for base in bases}


UYGHUR = Language(
    code="ug",
    grammar=Grammar.UYGHUR,
    script=Kind.ARABIC,
    analyse_word=analyse_word,
    pattern="[ANPG]*[NPG]",
    never_appended=(Tag.ADJECTIVE, Tag.VERB),
    governed=governed,
    retag=retag,
    variants=variants,
    display=display,
    detection_words="uyghur/stop",
    detection_letters="ەۆۇۈېۋڭ",
)
