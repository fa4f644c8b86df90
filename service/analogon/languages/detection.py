"""Each document's language: its commonest script, then the votes of its stop words and telltale letters."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from analogon.arrays import Codes, Ints
from analogon.languages import plain
from analogon.languages.characters import CharacterTable, Kind, code_points, kind_of, script_name
from analogon.languages.tokens import Tokens
from analogon.languages.words import word_list

UNDETERMINED = "und"


@dataclass(frozen=True, slots=True)
class Script:
    languages: tuple[str, ...]
    """The first is assumed unless the words speak against it. Ties go to the earlier one."""
    telltales: dict[str, str]
    """For a language, the letters that point to it."""


_LATIN_LANGUAGES = "en de fr es it pt nl pl tr sv da no fi cs sk ro hu hr sl lt lv et id vi ca sw tl und"
SCRIPTS = {
    Kind.LATIN: Script(
        tuple(_LATIN_LANGUAGES.split()),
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
_KANA_AS_HAN = dict.fromkeys((Kind.HIRAGANA, Kind.KATAKANA), Kind.HAN)
_NO_LANGUAGE = 1 << 31
_MIN_VOTES = 2
_MIN_SHARE = 0.15


def _writing_systems(tokens: Tokens) -> Codes:
    """Each token's script, with kana counted as Han: they are written together."""
    scripts = tokens.scripts
    for kana, han in _KANA_AS_HAN.items():
        scripts[scripts == kana.value] = han
    return scripts


def detect(tokens: Tokens, bounds: Ints) -> tuple[list[str], Codes]:
    """The language and the main script of each document."""
    scripts = _writing_systems(tokens)
    size, width = len(bounds) - 1, max(Kind) + 1
    owners = np.repeat(np.arange(size), np.diff(bounds))
    counts = np.bincount(owners * width + scripts, minlength=size * width).reshape(size, width)
    counts[:, Kind.DIGIT] = 0
    main = counts.argmax(axis=1).astype(np.uint8)
    votes = _votes(tokens.spellings)[tokens.words] * (scripts == main[owners])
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


def _votes(spellings: list[str]) -> NDArray[np.uint32]:
    """For each word, one bit for each of its script's languages that it speaks for."""
    sizes = np.fromiter(map(len, spellings), np.int64, len(spellings))
    by_letters = np.bitwise_or.reduceat(_letter_votes(code_points("".join(spellings))), np.cumsum(sizes) - sizes)
    by_stop_words = np.fromiter(map(_stop_word_votes().get, spellings, repeat(0)), np.uint32, len(spellings))
    votes: NDArray[np.uint32] = by_letters & ~np.uint32(_NO_LANGUAGE) | by_stop_words
    return votes


def _votes_of_letter(character: str) -> int:
    letters = unicodedata.normalize("NFKC", character).lower()
    votes = _NO_LANGUAGE
    if script := SCRIPTS.get(_KANA_AS_HAN.get(kind := kind_of(character), kind)):
        for language, telltales in script.telltales.items():
            if re.search(f"[{telltales}]", letters):
                votes |= 1 << script.languages.index(language)
    return votes


_letter_votes = CharacterTable(_votes_of_letter, np.uint32)


@cache
def _stop_word_votes() -> dict[str, int]:
    """Words in capitals have no vote, since they are as likely to be acronyms."""
    votes: dict[str, int] = {}
    for script in SCRIPTS.values():
        for place, language in enumerate(script.languages):
            for word in word_list(_OWN_LISTS[language]) if language in _OWN_LISTS else plain.stop_words(language):
                if len(word) > 1:
                    votes[word] = votes.get(word, 0) | 1 << place
    return votes | {word.capitalize(): bits for word, bits in votes.items()}
