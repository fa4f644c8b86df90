"""Each document's language: its commonest script, then the votes of its stop words and telltale letters."""

import re
import unicodedata
from functools import cache
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from analogon.arrays import Codes, Ints
from analogon.languages.characters import CharacterTable, Kind, code_points, kind_of, script_name
from analogon.languages.language import word_list
from analogon.languages.plain import UNDETERMINED, stop_words
from analogon.languages.table import BY_SCRIPT, LANGUAGES
from analogon.languages.tokens import Tokens

_OTHER_LANGUAGES: dict[int, str] = {
    Kind.LATIN: "de fr es it pt nl pl tr sv da no fi cs sk ro hu hr sl lt lv et id vi ca sw tl und",
    Kind.CYRILLIC: "uk kk bg be sr tg und",
    Kind.ARABIC: "ar fa ur",
    Kind.HAN: "ja",
}
_CANDIDATES = {script: [own.code, *_OTHER_LANGUAGES.get(script, "").split()] for script, own in BY_SCRIPT.items()}
"""A script's first language is assumed unless the words speak against it. Ties go to the earlier one."""
_TELLTALES = (
    {"de": "ßäöü", "pl": "łąężś", "tr": "ğış", "cs": "řěů", "ro": "țșă", "hu": "őű", "vi": "ơưạảếệộ"}
    | {"uk": "іїєґ", "kk": "әғқңөұүһі", "be": "ўі", "sr": "ђћџљњј", "tg": "ӣӯҳҷқғ", "und": "əʻҗөүңѓќ"}
    | {"ar": "ةثحذصضطظعأإ", "fa": "یکثحذصضطظع", "ur": "ےںٹڈڑہیک", "ja": "ぁ-ヿ"}
    | {code: language.detection_letters for code, language in LANGUAGES.items()}
)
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
_KANA_AS_HAN = dict.fromkeys((Kind.HIRAGANA, Kind.KATAKANA), Kind.HAN)
"""Kana count as Han, since they are written together."""
_NO_LANGUAGE = 1 << 31
"""Set in every letter's votes, since a `CharacterTable` cannot hold 0."""
_MIN_VOTES = 2
_MIN_SHARE = 0.15


def detect(tokens: Tokens, bounds: Ints) -> tuple[list[str], Codes]:
    """The language and the main script of each document."""
    scripts = tokens.scripts
    for kana, han in _KANA_AS_HAN.items():
        scripts[scripts == kana.value] = han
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
        if script not in _CANDIDATES:
            letters = tokens.codes[tokens.starts[span][scripts[span] == script]]
            name = script_name(chr(int(np.median(letters)))) if len(letters) else ""
            return _SCRIPTS_OF_ONE_LANGUAGE.get(name, UNDETERMINED)
        winner = _elect(votes[span], needed[document]) if against[document] >= needed[document] else 0
        return _CANDIDATES[script][winner]

    return [language(document, script) for document, script in enumerate(main.tolist())], main


def _elect(votes: NDArray[np.uint32], needed: float) -> int:
    """The language with most votes. It must have `needed` of them from words that the assumed language lacks."""
    ballots = np.unpackbits(votes.astype("<u4").view(np.uint8), bitorder="little").reshape(-1, 32)
    enough = ballots[ballots[:, 0] == 0].sum(axis=0) >= needed
    return int((ballots.sum(axis=0) * enough).argmax())


def _votes(spellings: list[str]) -> NDArray[np.uint32]:
    """For each word, one bit for each of its script's languages that it speaks for."""
    sizes = np.fromiter(map(len, spellings), np.int64, len(spellings))
    by_letters = np.bitwise_or.reduceat(_letter_votes(code_points("".join(spellings))), np.cumsum(sizes) - sizes)
    by_stop_words = np.fromiter(map(_stop_word_votes().get, spellings, repeat(0)), np.uint32, len(spellings))
    return by_letters & ~np.uint32(_NO_LANGUAGE) | by_stop_words


def _votes_of_letter(character: str) -> int:
    letters = unicodedata.normalize("NFKC", character).lower()
    votes = _NO_LANGUAGE
    for place, code in enumerate(_CANDIDATES.get(_KANA_AS_HAN.get(kind := kind_of(character), kind), ())):
        if _TELLTALES.get(code) and re.search(f"[{_TELLTALES[code]}]", letters):
            votes |= 1 << place
    return votes


_letter_votes = CharacterTable(_votes_of_letter, np.uint32)


@cache
def _stop_word_votes() -> dict[str, int]:
    """Words in capitals have no vote, since they are as likely to be acronyms."""
    votes: dict[str, int] = {}
    for codes in _CANDIDATES.values():
        for place, code in enumerate(codes):
            own_list = LANGUAGES[code].detection_words if code in LANGUAGES else None
            for word in word_list(own_list) if own_list else stop_words(code):
                if len(word) > 1:
                    votes[word] = votes.get(word, 0) | 1 << place
    return votes | {word.capitalize(): bits for word, bits in votes.items()}
