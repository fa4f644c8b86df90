"""Each document's language: its commonest script, then the votes of its stop words and telltale letters."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from analogon.arrays import Codes, Ints
from analogon.languages import plain
from analogon.languages.characters import Kind, script_name
from analogon.languages.tokens import Tokens
from analogon.languages.words import word_list

UNDETERMINED = "und"


@dataclass(frozen=True, slots=True)
class Script:
    languages: tuple[str, ...]
    """The first is assumed unless the words speak against it. Ties go to the earlier one."""
    telltales: dict[str, str]
    """For a language, the letters that point to it."""


SCRIPTS = {
    Kind.LATIN: Script(
        tuple("en de fr es it pt nl pl tr sv da no fi cs sk ro hu hr sl lt lv et id vi ca sw tl und".split()),
        {"de": "ßäöü", "pl": "łąężś", "tr": "ğış", "cs": "řěů", "ro": "țșă", "hu": "őű", "vi": "ơưạảếệộ", "und": "əʻ"},
    ),
    Kind.CYRILLIC: Script(
        ("ru", "uk", "kk", "bg", "be", "sr", "tg", "und"),
        {"uk": "іїєґ", "kk": "әғқңөұүһі", "be": "ўі", "sr": "ђћџљњј", "tg": "ӣӯҳҷқғ", "und": "җөүңѓќ"},
    ),
    Kind.ARABIC: Script(
        ("ug", "ar", "fa", "ur"),
        {"ug": "ەۆۇۈېۋڭ", "ar": "ةثحذصضطظعأإ", "fa": "یکثحذصضطظع", "ur": "ےںٹڈڑہیک"},
    ),
    Kind.HAN: Script(("zh", "ja"), {"ja": "ぁ-ヿ"}),
}
_SCRIPTS_OF_ONE_LANGUAGE = {
    "HANGUL": "ko",
    "GREEK": "el",
    "HEBREW": "he",
    "DEVANAGARI": "hi",
    "BENGALI": "bn",
    "TAMIL": "ta",
    "GEORGIAN": "ka",
    "ARMENIAN": "hy",
    "TIBETAN": "bo",
    "THAI": "th",
    "LAO": "lo",
    "KHMER": "km",
    "MYANMAR": "my",
}
_OWN_LISTS = {"en": "english_stop", "ug": "uyghur_stop"}
_MIN_VOTES = 2
_MIN_SHARE = 0.15


def writing_systems(tokens: Tokens) -> Codes:
    """Each token's script, with kana counted as Han: they are written together."""
    scripts = tokens.scripts
    scripts[(scripts == Kind.HIRAGANA.value) | (scripts == Kind.KATAKANA.value)] = Kind.HAN
    return scripts


def detect(tokens: Tokens, scripts: Codes, bounds: Ints) -> tuple[list[str], Codes]:
    """The language and the main script of each document."""
    size, width = len(bounds) - 1, max(Kind) + 1
    owners = np.repeat(np.arange(size), np.diff(bounds))
    counts = np.bincount(owners * width + scripts, minlength=size * width).reshape(size, width)
    counts[:, Kind.DIGIT] = 0
    main = counts.argmax(axis=1).astype(np.uint8)
    word_scripts = np.zeros(len(tokens.spellings), np.uint8)
    word_scripts[tokens.words] = scripts
    votes = np.fromiter(map(_votes, tokens.spellings, word_scripts.tolist()), np.uint32)[tokens.words]
    votes *= scripts == main[owners]
    assumed = (votes & 1).astype(np.bool_)
    against = np.bincount(owners[(votes > 0) & ~assumed], minlength=size)
    needed = np.maximum(np.bincount(owners[assumed], minlength=size) + 1, _MIN_SHARE * counts.max(axis=1))
    needed = np.maximum(needed, _MIN_VOTES)

    def language(document: int, script: int) -> str:
        span = slice(bounds[document], bounds[document + 1])
        if script not in SCRIPTS:
            letters = tokens.codes[tokens.starts[span][scripts[span] == script]]
            name = script_name(chr(int(np.median(letters)))) if len(letters) else ""
            return _SCRIPTS_OF_ONE_LANGUAGE.get(name, UNDETERMINED)
        languages = SCRIPTS[Kind(script)].languages
        return languages[_elect(votes[span], needed[document]) if against[document] >= needed[document] else 0]

    return [language(document, script) for document, script in enumerate(main.tolist())], main


def _elect(votes: NDArray[np.uint32], needed: float) -> int:
    """The language with most votes, among those with enough that the assumed language does not share."""
    ballots = np.unpackbits(votes.astype("<u4").view(np.uint8), bitorder="little").reshape(-1, 32)
    enough = ballots[ballots[:, 0] == 0].sum(axis=0) >= needed
    return int((ballots.sum(axis=0) * enough).argmax())


@lru_cache(maxsize=1 << 18)
def _votes(spelling: str, script: int) -> int:
    """One bit for each of the script's languages that the word speaks for."""
    if script not in SCRIPTS or (spelling.isupper() and spelling.isascii()):
        return 0
    stop_words, any_telltale, telltales = _evidence(script)
    word = unicodedata.normalize("NFKC", spelling).lower()
    votes = stop_words.get(word, 0)
    if any_telltale.search(word):
        for bit, letters in telltales:
            if letters.search(word):
                votes |= bit
    return votes


@cache
def _evidence(kind: int) -> tuple[dict[str, int], re.Pattern[str], list[tuple[int, re.Pattern[str]]]]:
    script = SCRIPTS[Kind(kind)]
    bits = {language: 1 << place for place, language in enumerate(script.languages)}
    stop_words: dict[str, int] = {}
    for language, bit in bits.items():
        for word in word_list(_OWN_LISTS[language]) if language in _OWN_LISTS else plain.stop_words(language):
            if len(word) > 1:
                stop_words[word] = stop_words.get(word, 0) | bit
    telltales = [(bits[language], re.compile(f"[{letters}]")) for language, letters in script.telltales.items()]
    return stop_words, re.compile(f"[{''.join(script.telltales.values())}]"), telltales
