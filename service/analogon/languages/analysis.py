"""Documents to a `Corpus`. Each distinct word is analysed once per process; all else is done on arrays."""

import struct
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from analogon.arrays import Codes, Ints, Longs
from analogon.documents import Document
from analogon.languages import chinese, english, plain, russian, uyghur
from analogon.languages.characters import Kind
from analogon.languages.corpus import Corpus, Grammar, Lexicon, term_of
from analogon.languages.detection import SCRIPTS, UNDETERMINED, detect, writing_systems
from analogon.languages.gaps import gaps_of
from analogon.languages.tokens import Tokens, tokenise
from analogon.languages.words import Context, Word

_READERS: dict[str, tuple[Grammar, Callable[[str], Word]]] = {
    "en": (Grammar.ENGLISH, english.read),
    "ru": (Grammar.RUSSIAN, russian.read),
    "zh": (Grammar.CHINESE, chinese.read),
    "ug": (Grammar.UYGHUR, uyghur.read),
}
_CONTEXT_RULES: dict[Grammar, Callable[[Context], Codes]] = {
    Grammar.ENGLISH: english.retag,
    Grammar.RUSSIAN: russian.retag,
}
_CACHED_WORDS = 1 << 18

# Words are cached as packed records, so that a batch's columns come from one join.
_RECORD = struct.Struct("<QiBB?B")
_COLUMNS = np.dtype(
    [("term", "<u8"), ("traits", "<i4"), ("tag", "u1"), ("grammar", "u1"), ("stop", "?"), ("readings", "u1")]
)


def analyse(documents: Sequence[Document]) -> Corpus:
    """A document's stated language wins over the detected one. Words in other scripts go to those scripts' analysers."""
    tokens = tokenise([document.full_text for document in documents])
    bounds = np.append(np.searchsorted(tokens.starts, tokens.text_starts), len(tokens.starts)).astype(np.int32)
    text_starts = tokens.text_starts + np.array([document.text_start for document in documents], np.int64)
    scripts = writing_systems(tokens)
    detected, main_scripts = detect(tokens, scripts, bounds)
    languages = [document.language or found for document, found in zip(documents, detected, strict=True)]
    lexicon, words, tags = _read_words(tokens, *_word_languages(scripts, bounds, languages, main_scripts))
    gaps = gaps_of(tokens)
    origins = np.repeat(tokens.text_starts, np.diff(bounds))
    return Corpus(
        languages=languages,
        bounds=bounds,
        title_sizes=(np.searchsorted(tokens.starts, text_starts) - bounds[:-1]).astype(np.int32),
        lexicon=lexicon,
        words=words,
        starts=(tokens.starts - origins).astype(np.int32),
        ends=(tokens.ends - origins).astype(np.int32),
        tags=_tags_in_context(lexicon, words, tags, gaps),
        gaps=gaps,
    )


def context_of(grammar: Grammar, lexicon: Lexicon, words: Ints, tags: Codes, gaps: Codes) -> Context:
    own = (lexicon.grammars == grammar.value)[words]
    return Context(tags * own, lexicon.traits[words] * own, gaps)


def _word_languages(scripts: Codes, bounds: Ints, languages: list[str], main_scripts: Codes) -> tuple[list[str], Longs]:
    """Some languages, and for each token which of them it is read in."""
    assumed = {kind: script.languages[0] for kind, script in SCRIPTS.items()}
    names = list(dict.fromkeys([UNDETERMINED, *assumed.values(), *languages]))
    table = np.zeros((len(languages), max(Kind) + 1), np.int64)
    for document, (language, script) in enumerate(zip(languages, main_scripts.tolist(), strict=True)):
        table[document, script] = 0 if language in _READERS else names.index(language)
    for kind, language in assumed.items():
        # Han words are always folded and tagged as Chinese, which also serves Japanese better than nothing.
        foreign = (main_scripts == kind.value) & np.array([name not in _READERS for name in languages], np.bool_)
        table[~foreign | (kind == Kind.HAN), kind] = names.index(language)
    return names, table[np.repeat(np.arange(len(languages)), np.diff(bounds)), scripts]


def _read_words(tokens: Tokens, languages: list[str], choices: Longs) -> tuple[Lexicon, Ints, Codes]:
    """The lexicon, and each token's row in it and tag."""
    size = len(tokens.spellings)
    pairs = choices * size + tokens.words
    used = np.zeros(len(languages) * size, np.bool_)
    used[pairs] = True
    words = (np.cumsum(used, dtype=np.int32) - 1)[pairs]
    spellings: list[str] = []
    entries: list[tuple[str, bytes, bytes]] = []
    for language, present in zip(languages, used.reshape(len(languages), size), strict=True):
        own = [tokens.spellings[row] for row in np.flatnonzero(present).tolist()]
        spellings += own
        entries += map(_entry, own, [language] * len(own))
    columns = np.frombuffer(b"".join([entry[1] for entry in entries]), _COLUMNS)
    lexicon = Lexicon(
        spellings=spellings,
        lemmas=[entry[0] for entry in entries],
        terms=columns["term"].copy(),
        stop=columns["stop"].copy(),
        grammars=columns["grammar"].copy(),
        traits=columns["traits"].copy(),
        reading_counts=columns["readings"].copy(),
        readings=np.frombuffer(b"".join([entry[2] for entry in entries]), "<u8"),
    )
    return lexicon, words, columns["tag"][words]


@lru_cache(maxsize=_CACHED_WORDS)
def _entry(spelling: str, language: str) -> tuple[str, bytes, bytes]:
    """A word's lemma, its record and the terms of its further readings."""
    if language in _READERS:
        grammar, read = _READERS[language]
        word = read(spelling)
    else:
        grammar, word = Grammar.PLAIN, plain.read(spelling, language)
    record = _RECORD.pack(term_of(word.lemma), word.traits, word.tag, grammar, word.stop, len(word.readings))
    readings = b"".join([term_of(lemma).to_bytes(8, "little") for lemma in word.readings]) if word.readings else b""
    return word.lemma, record, readings


def _tags_in_context(lexicon: Lexicon, words: Ints, tags: Codes, gaps: Codes) -> Codes:
    for grammar, retag in _CONTEXT_RULES.items():
        own = lexicon.grammars == grammar.value
        if own.any():
            tags = np.where(own[words], retag(context_of(grammar, lexicon, words, tags, gaps)), tags)
    return tags
