"""Documents to a `Corpus`. Each distinct word is analysed once per process; all else is done on arrays."""

import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from analogon.arrays import Codes, Ints, Longs
from analogon.documents import Document
from analogon.languages import chinese, english, plain, russian, uyghur
from analogon.languages.characters import Kind
from analogon.languages.corpus import Corpus, Grammar, Lexicon, term_of
from analogon.languages.detection import SCRIPTS, UNDETERMINED, detect
from analogon.languages.gaps import gaps_of
from analogon.languages.tokens import tokenise
from analogon.languages.words import Context, Word

Reader = Callable[[str], Word]

_READERS: dict[str, tuple[Grammar, Reader]] = {
    "en": (Grammar.ENGLISH, english.read),
    "ru": (Grammar.RUSSIAN, russian.read),
    "zh": (Grammar.CHINESE, chinese.read),
    "ug": (Grammar.UYGHUR, uyghur.read),
}
_SECOND_READINGS = (
    (russian.hidden_nouns, russian.read_as_noun),
    (russian.hidden_prepositions, russian.read_as_preposition),
)
"""Which Russian words their neighbours show to have been misread, and how to read them instead."""
_CONTEXT_RULES: dict[Grammar, Callable[[Context], Codes]] = {
    Grammar.ENGLISH: english.retag,
    Grammar.UYGHUR: uyghur.retag,
}
_CACHED_WORDS = 1 << 18

# Words are cached as packed records, so that a batch's columns come from one join.
_RECORD = struct.Struct("<QiBB?B")
_COLUMNS = np.dtype(
    [("term", "<u8"), ("traits", "<i4"), ("tag", "u1"), ("grammar", "u1"), ("stop", "?"), ("readings", "u1")]
)


@dataclass(frozen=True, slots=True)
class _Rows:
    """A lexicon in the making."""

    spellings: list[str]
    entries: list[tuple[str, bytes, bytes]]

    def add(self, spellings: list[str], grammar: Grammar, read: Reader) -> None:
        self.spellings.extend(spellings)
        self.entries.extend(map(_entry, spellings, repeat(grammar.value), repeat(read)))

    def columns(self) -> NDArray[np.void]:
        return np.frombuffer(b"".join([entry[1] for entry in self.entries]), _COLUMNS)

    def lexicon(self, columns: NDArray[np.void]) -> Lexicon:
        return Lexicon(
            spellings=self.spellings,
            lemmas=[entry[0] for entry in self.entries],
            terms=columns["term"].copy(),
            stop=columns["stop"].copy(),
            grammars=columns["grammar"].copy(),
            traits=columns["traits"].copy(),
            reading_counts=columns["readings"].copy(),
            readings=np.frombuffer(b"".join([entry[2] for entry in self.entries]), "<u8"),
        )


def analyse(documents: Sequence[Document]) -> Corpus:
    """A stated language wins over the detected one. Words in other scripts go to those scripts' analysers."""
    tokens = tokenise([document.full_text for document in documents])
    bounds = np.append(np.searchsorted(tokens.starts, tokens.text_starts), len(tokens.starts)).astype(np.int32)
    text_starts = tokens.text_starts + np.array([document.text_start for document in documents], np.int64)
    detected, main_scripts = detect(tokens, bounds)
    languages = [document.language or found for document, found in zip(documents, detected, strict=True)]
    rows, words = _read_words(
        tokens.spellings, tokens.words, *_word_languages(tokens.scripts, bounds, languages, main_scripts)
    )
    gaps = gaps_of(tokens)
    _reread(rows, words, gaps)
    columns = rows.columns()
    origins = np.repeat(tokens.text_starts, np.diff(bounds))
    return Corpus(
        languages=languages,
        bounds=bounds,
        title_sizes=(np.searchsorted(tokens.starts, text_starts) - bounds[:-1]).astype(np.int32),
        lexicon=rows.lexicon(columns),
        words=words,
        starts=(tokens.starts - origins).astype(np.int32),
        ends=(tokens.ends - origins).astype(np.int32),
        tags=_tags_in_context(columns, words, gaps),
        gaps=gaps,
    )


def _word_languages(scripts: Codes, bounds: Ints, languages: list[str], main_scripts: Codes) -> tuple[list[str], Longs]:
    """Some languages, and for each token which of them it is read in."""
    assumed = {kind: script.languages[0] for kind, script in SCRIPTS.items()}
    assumed |= dict.fromkeys((Kind.HIRAGANA, Kind.KATAKANA), "ja")
    languages = [language.partition("-")[0].lower() for language in languages]
    names = list(dict.fromkeys([UNDETERMINED, *assumed.values(), *languages]))
    table = np.zeros((len(languages), max(Kind) + 1), np.int64)
    for document, (language, script) in enumerate(zip(languages, main_scripts.tolist(), strict=True)):
        table[document, script] = 0 if language in _READERS else names.index(language)
    plain_documents = np.array([language not in _READERS for language in languages], np.bool_)
    for kind, language in assumed.items():
        # Han words are always folded and tagged as Chinese, which also serves Japanese better than nothing.
        table[~(plain_documents & (main_scripts == kind.value)) | (kind == Kind.HAN), kind] = names.index(language)
    return names, table[np.repeat(np.arange(len(languages)), np.diff(bounds)), scripts]


def _read_words(spellings: list[str], words: Ints, languages: list[str], choices: Longs) -> tuple[_Rows, Ints]:
    """One row for each distinct pair of a spelling and a language, and each token's row."""
    pairs = choices * len(spellings) + words
    used = np.zeros(len(languages) * len(spellings), np.bool_)
    used[pairs] = True
    rows = _Rows([], [])
    for language, present in zip(languages, used.reshape(len(languages), len(spellings)), strict=True):
        rows.add([spellings[row] for row in np.flatnonzero(present).tolist()], *_reader(language))
    return rows, (np.cumsum(used, dtype=np.int32) - 1)[pairs]


def _reread(rows: _Rows, words: Ints, gaps: Codes) -> None:
    columns = rows.columns()
    if not (columns["grammar"] == Grammar.RUSSIAN.value).any():
        return
    context = _context(Grammar.RUSSIAN, columns, words, gaps)
    for misread, read in _SECOND_READINGS:
        at = misread(context)
        distinct, places = np.unique(words[at], return_inverse=True)
        words[at] = len(rows.spellings) + places
        rows.add([rows.spellings[row] for row in distinct.tolist()], Grammar.RUSSIAN, read)


def _tags_in_context(columns: NDArray[np.void], words: Ints, gaps: Codes) -> Codes:
    tags: Codes = columns["tag"][words]
    for grammar, retag in _CONTEXT_RULES.items():
        own = columns["grammar"] == grammar.value
        if own.any():
            tags = np.where(own[words], retag(_context(grammar, columns, words, gaps)), tags)
    return tags


def _context(grammar: Grammar, columns: NDArray[np.void], words: Ints, gaps: Codes) -> Context:
    own = columns["grammar"] == grammar.value
    return Context((columns["tag"] * own)[words], (columns["traits"] * own)[words], gaps)


@lru_cache(maxsize=256)
def _reader(language: str) -> tuple[Grammar, Reader]:
    return _READERS.get(language) or (Grammar.PLAIN, partial(plain.read, language=language))


@lru_cache(maxsize=_CACHED_WORDS)
def _entry(spelling: str, grammar: int, read: Reader) -> tuple[str, bytes, bytes]:
    """A word's lemma, its record and the terms of its further readings."""
    lemma, tag, stop, traits, readings = read(spelling)
    record = _RECORD.pack(term_of(lemma), traits, tag, grammar, stop, len(readings))
    return lemma, record, b"".join([term_of(other).to_bytes(8, "little") for other in readings]) if readings else b""
