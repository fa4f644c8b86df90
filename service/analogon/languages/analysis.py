"""Documents to a `Corpus`. Each distinct word is analysed once per process; all else is done on arrays."""

import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from analogon.arrays import Codes, Ints, Longs
from analogon.documents import Document
from analogon.languages.characters import Kind
from analogon.languages.corpus import Corpus, Grammar, Lexicon, term_of
from analogon.languages.detection import detect
from analogon.languages.language import Context, Word
from analogon.languages.plain import UNDETERMINED, plain_language, primary_code
from analogon.languages.table import BY_SCRIPT, LANGUAGES
from analogon.languages.tokens import gaps_of, tokenise

_CACHED_WORDS = 1 << 18

# Words are cached as packed records, so that a batch's columns come from one join.
_RECORD = struct.Struct("<QiBB?B")
_COLUMNS = np.dtype(
    [("term", "<u8"), ("traits", "<i4"), ("tag", "u1"), ("grammar", "u1"), ("stop", "?"), ("alternatives", "u1")]
)


@dataclass(frozen=True, slots=True)
class _LexiconBuilder:
    spellings: list[str]
    entries: list[tuple[str, bytes, bytes]]

    def add(self, spellings: list[str], grammar: Grammar, analyse_word: Callable[[str], Word]) -> None:
        self.spellings.extend(spellings)
        self.entries.extend(map(_entry, spellings, repeat(grammar.value), repeat(analyse_word)))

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
            reading_counts=columns["alternatives"].copy(),
            readings=np.frombuffer(b"".join([entry[2] for entry in self.entries]), "<u8"),
        )


def analyse(documents: Sequence[Document]) -> Corpus:
    """A stated language wins over the detected one. Words in other scripts go to those scripts' analysers."""
    tokens = tokenise([document.full_text for document in documents])
    bounds = np.append(np.searchsorted(tokens.starts, tokens.text_starts), len(tokens.starts)).astype(np.int32)
    text_starts = tokens.text_starts + np.array([document.text_start for document in documents], np.int64)
    detected, main_scripts = detect(tokens, bounds)
    languages = [document.language or found for document, found in zip(documents, detected, strict=True)]
    rows, words = _analyse_words(
        tokens.spellings, tokens.words, *_word_languages(tokens.scripts, bounds, languages, main_scripts)
    )
    gaps = gaps_of(tokens)
    _correct_lemmas(rows, words, gaps)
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
    """A list of language codes, and for each token the place in it of the language that analyses it."""
    assumed = {script: language.code for script, language in BY_SCRIPT.items()}
    assumed |= dict.fromkeys((Kind.HIRAGANA, Kind.KATAKANA), "ja")
    languages = list(map(primary_code, languages))
    names = list(dict.fromkeys([UNDETERMINED, *assumed.values(), *languages]))
    table = np.zeros((len(languages), max(Kind) + 1), np.int64)
    for document, (language, script) in enumerate(zip(languages, main_scripts.tolist(), strict=True)):
        table[document, script] = 0 if language in LANGUAGES else names.index(language)
    plain_documents = np.array([language not in LANGUAGES for language in languages], np.bool_)
    for kind, language in assumed.items():
        # Han words are always folded and tagged as Chinese, which also serves Japanese better than nothing.
        table[~(plain_documents & (main_scripts == int(kind))) | (kind == Kind.HAN), kind] = names.index(language)
    return names, table[np.repeat(np.arange(len(languages)), np.diff(bounds)), scripts]


def _analyse_words(spellings: list[str], words: Ints, codes: list[str], choices: Longs) -> tuple[_LexiconBuilder, Ints]:
    """One row for each distinct pair of a spelling and a language, and each token's row."""
    pairs = choices * len(spellings) + words
    used = np.zeros(len(codes) * len(spellings), np.bool_)
    used[pairs] = True
    rows = _LexiconBuilder([], [])
    for code, present in zip(codes, used.reshape(len(codes), len(spellings)), strict=True):
        language = LANGUAGES.get(code) or plain_language(code)
        rows.add([spellings[row] for row in np.flatnonzero(present).tolist()], language.grammar, language.analyse_word)
    return rows, (np.cumsum(used, dtype=np.int32) - 1)[pairs]


def _correct_lemmas(rows: _LexiconBuilder, words: Ints, gaps: Codes) -> None:
    """Point the tokens that their neighbours show to have another lemma at new rows."""
    for language in LANGUAGES.values():
        if language.corrections and ((columns := rows.columns())["grammar"] == language.grammar.value).any():
            context = _context(language.grammar, columns, words, gaps)
            for find_tokens, analyse_word in language.corrections:
                at = find_tokens(context)
                distinct, places = np.unique(words[at], return_inverse=True)
                words[at] = len(rows.spellings) + places
                rows.add([rows.spellings[row] for row in distinct.tolist()], language.grammar, analyse_word)


def _tags_in_context(columns: NDArray[np.void], words: Ints, gaps: Codes) -> Codes:
    tags: Codes = columns["tag"][words]
    for language in LANGUAGES.values():
        if language.retag and (own := columns["grammar"] == language.grammar.value).any():
            tags = np.where(own[words], language.retag(_context(language.grammar, columns, words, gaps)), tags)
    return tags


def _context(grammar: Grammar, columns: NDArray[np.void], words: Ints, gaps: Codes) -> Context:
    own = columns["grammar"] == grammar.value
    return Context((columns["tag"] * own)[words], (columns["traits"] * own)[words], gaps)


@lru_cache(maxsize=_CACHED_WORDS)
def _entry(spelling: str, grammar: int, analyse_word: Callable[[str], Word]) -> tuple[str, bytes, bytes]:
    """A word's lemma, its record and the terms of its alternative lemmas."""
    lemma, tag, stop, traits, others = analyse_word(spelling)
    record = _RECORD.pack(term_of(lemma), traits, tag, grammar, stop, len(others))
    return lemma, record, b"".join([term_of(other).to_bytes(8, "little") for other in others]) if others else b""
