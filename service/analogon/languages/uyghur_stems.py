"""A suffix stemmer for Uyghur that undoes vowel weakening.

A word that begins with a listed stem and goes on with well-formed suffixes has that stem. Any other word loses only
the suffixes that can be told from a stem's own ending, and then its last vowel, which suffixes would change.

The rules use a transcription with one Latin letter for each Arabic one, since right-to-left patterns are unreadable:
c is ch, x is kh, ş is sh, ğ is gh, ŋ is ng, and ' is the hamza that carries a syllable's first vowel.
"""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from analogon.languages.corpus import Tag
from analogon.languages.words import word_list

_ARABIC = "ئاەبپتجچخدرزژسشغفقكگڭلمنھوۇۆۈۋېىي"
_LATIN = "'aebptjcxdrzžsşğfqkgŋlmnhouöüwéiy"
TO_LATIN = str.maketrans(_ARABIC, _LATIN)
TO_ARABIC = str.maketrans(_LATIN, _ARABIC)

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


class Analysis(NamedTuple):
    lemma: str
    tag: Tag
    bare: str = ""
    """The word without its case, if that can be spelt with certainty."""
    case: str = ""
    readings: tuple[str, ...] = ()


def analyse(word: str) -> Analysis:
    """For a word in transcription. A verb's lemma ends in a hyphen, since "yaz" is summer and "yaz-" is to write."""
    nouns, verbs = _nouns(), _verbs()
    for size in range(min(len(word), _LONGEST_LISTED_STEM), 1, -1):
        stem = word[:size]
        if stem in nouns and (tail := _AFTER_LISTED_NOUN.fullmatch(word, size)):
            base, tag = nouns[stem]
            suffixed = tail["plural"] or tail["owner"]
            bare = word[: tail.start("case")] if suffixed else base
            return Analysis(base, Tag.NOUN if suffixed or tail["case"] else tag, bare, tail["case"])
        if stem in verbs and (tail := _AFTER_LISTED_VERB.fullmatch(word, size)):
            return _verb(verbs[stem], word, tail)
    if _VERB_SIGNS.search(word, 2) and (tail := _ANY_VERB.fullmatch(word)):
        verb = _verb(_verb_key(tail["stem"]), word, tail)
        # «تەلەپ» only looks like a converb; its other forms would be stemmed as a noun's.
        return verb._replace(readings=(_unlisted_noun(word).lemma,)) if tail["noun"] or word[-1] in "pi" else verb
    return _unlisted_noun(word)


def _verb(stem: str, word: str, tail: re.Match[str]) -> Analysis:
    if tail["noun"]:
        return Analysis(f"{stem}-", Tag.VERBAL_NOUN, word[: tail.end("noun")], tail["noun_case"])
    return Analysis(f"{stem}-", Tag.VERB)


def _unlisted_noun(word: str) -> Analysis:
    parts = _ANY_NOUN.fullmatch(word)
    if not parts:
        return Analysis(_noun_key(word), Tag.NOUN)
    stem, case = parts["stem"], parts["case"]
    bare = word[: parts.start("case")]
    if case and bare == stem and stem.endswith("i"):
        bare = stem[:-1] + "e" if stem.endswith("iyi") else ""
    # The innermost suffix may be the stem's own ending, and a stem may end in a suffix too short to be sure of.
    innermost = parts["owner"] if not parts["plural"] else ""
    doubtful = [stem + (innermost or case)] if innermost == "si" or (bare in ("", stem) and len(case) == 2) else []
    if stem.endswith(("m", "ŋ", "ni", "si")) and (shorter := _DOUBTFUL_ENDING.fullmatch(stem)):
        doubtful.append(shorter[1] or shorter[2])
    lemma = _noun_key(stem)
    readings = dict.fromkeys(key for key in map(_noun_key, doubtful) if key != lemma)
    tag = Tag.ADJECTIVE if stem == word and _ADJECTIVE_ENDING.search(word) else Tag.NOUN
    return Analysis(lemma, tag, bare, case, tuple(readings))


@lru_cache(maxsize=1 << 15)
def _noun_key(stem: str) -> str:
    """What a stem has in common with its weakened forms."""
    if _OPEN_FIRST_SYLLABLE.fullmatch(stem):
        return stem[:-1] + "i"  # Had this i been a suffix, it would have raised the vowel before it.
    if raised := _RAISED_SYLLABLE.fullmatch(stem):
        return _lowered(*raised.groups())
    if len(stem) > 3 and stem[-1] in "aei":
        stem = stem[:-1]
    return _weakened(stem)


def _verb_key(stem: str) -> str:
    if raised := _RAISED_SYLLABLE.fullmatch(f"{stem}i"):
        return _lowered(*raised.groups())
    return _weakened(stem.rstrip("aeiuü"))


def _weakened(stem: str) -> str:
    low = _LAST_LOW_VOWEL.fullmatch(stem)
    return f"{stem[: low.start(1)]}i{stem[low.end(1) :]}" if low else stem


def _lowered(onset: str, coda: str) -> str:
    """The é of a suffixed monosyllable was an e beside k or g, and more often an a elsewhere."""
    return onset + ("e" if {"k", "g"} & {*onset, coda} else "a") + coda


def _shapes(base: str) -> list[str]:
    """How a stem is spelt before suffixes."""
    if low := _LOW_MONOSYLLABLE.fullmatch(base):
        return [base, low.expand(r"\1é\2")]
    if base[-1] in "ae":
        return [base, base[:-1] + ("i" if len(base) > 2 else "é")]
    return [base, base[:-2] + base[-1] if base in _LOSE_A_VOWEL else _weakened(base)]


def transcribed(name: str) -> list[str]:
    return sorted(word.translate(TO_LATIN) for word in word_list(name))


@cache
def _nouns() -> dict[str, tuple[str, Tag]]:
    bases = dict.fromkeys(transcribed("uyghur_nouns"), Tag.NOUN)
    bases |= dict.fromkeys(transcribed("uyghur_adjectives"), Tag.ADJECTIVE)
    weakened = {shape: (base, tag) for base, tag in bases.items() for shape in _shapes(base)}
    return weakened | {base: (base, tag) for base, tag in bases.items()}


@cache
def _verbs() -> dict[str, str]:
    """Where two stems weaken alike, as "bar" and "ber" do, the one with e is taken."""
    bases = transcribed("uyghur_verbs") + transcribed("uyghur_light_verbs")
    return {shape: base for base in sorted(bases) for shape in _shapes(base)} | {base: base for base in bases}
