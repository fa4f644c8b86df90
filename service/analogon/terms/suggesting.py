"""Completing and correcting what a person types, from the words and phrases of a vocabulary."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Self

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from analogon.arrays import Hashes, Longs, ranges
from analogon.terms.spelling import Spellings
from analogon.terms.vocabulary import Vocabulary

MOST_PHRASES = 60_000
MOST_WORDS = 200_000
CANDIDATES = 80
SHORTEST_CORRECTED = 3
SHORTEST_WITH_TWO_SLIPS = 6
_STEM, _ENDING = 3, 3
_HAN = "\u3400-\u9fff"
_PIECE = re.compile(rf"[{_HAN}]|[^\W{_HAN}]+")
_LATIN_KEYS, _RUSSIAN_KEYS = "qwertyuiop[]asdfghjkl;'zxcvbnm,.`", "йцукенгшщзхъфывапролджэячсмитьбюё"
_OTHER_LAYOUT = str.maketrans(_LATIN_KEYS + _RUSSIAN_KEYS, _RUSSIAN_KEYS + _LATIN_KEYS)


@dataclass(frozen=True, slots=True)
class Completer:
    terms: Hashes
    """The most used first."""
    lines: str
    """A line for each term: its folded words as they stood in a text, each after a space."""

    @classmethod
    def of(cls, vocabulary: Vocabulary, terms: Hashes, uses: Longs) -> Self:
        rows, spellings = vocabulary.rows(terms), vocabulary.spellings
        known = np.flatnonzero(rows >= 0)
        known = known[spellings.has(rows[known])]
        known = known[np.argsort(-uses[known], kind="stable")[:MOST_PHRASES]]
        starts = spellings.offsets[rows[known]]
        sizes = spellings.offsets[rows[known] + 1] - starts
        words = _words(spellings, spellings.words[ranges(starts, sizes)].tolist())
        lines = (" ".join(words[start:end]) for start, end in pairwise([0, *np.cumsum(sizes).tolist()]))
        return cls(terms[known], folded("".join(f" {line}\n" for line in lines)))

    def candidates(self, typed: str) -> Hashes:
        """Terms that may complete it. Endings are ignored, as a text may have had a phrase in another case."""
        pieces = _PIECE.findall(folded(typed))
        stems = [re.escape(piece[: max(_STEM, len(piece) - _ENDING)]) for piece in pieces]
        lines = islice(self._lines_with(" " + r"\S* ?".join(stems) + ".*"), CANDIDATES if stems else 0)
        return self.terms[list(lines)]

    def _lines_with(self, pattern: str) -> Iterator[int]:
        line = counted = 0
        for found in re.finditer(pattern, self.lines):
            line += self.lines.count("\n", counted, found.start())
            counted = found.start()
            yield line


@dataclass(frozen=True, slots=True)
class Corrector:
    words: list[str]
    """In lower case, the commonest first."""

    @classmethod
    def of(cls, vocabulary: Vocabulary) -> Self:
        spellings = vocabulary.spellings
        holders = np.zeros(len(spellings.letter_offsets) - 1, np.int32)
        np.maximum.at(holders, spellings.words, np.repeat(vocabulary.holders, np.diff(spellings.offsets)))
        commonest = np.argsort(-holders, kind="stable")[:MOST_WORDS].tolist()
        return cls(list(dict.fromkeys(word.lower() for word in _words(spellings, commonest))))

    def candidates(self, word: str, limit: int = 3) -> list[str]:
        """The same keys on the other of the Russian and English layouts, then the nearest words, commonest first."""
        word = word.lower()
        if len(word) < SHORTEST_CORRECTED:
            return []
        slips = 2 if len(word) >= SHORTEST_WITH_TWO_SLIPS else 1
        nearest = process.extract(word, self.words, scorer=OSA.distance, score_cutoff=slips, limit=limit)
        switched = word.translate(_OTHER_LAYOUT)
        return [*([switched] if switched != word and switched.isalpha() else []), *(found[0] for found in nearest)]


def completes(phrase: str, typed: str) -> bool:
    """Whether the typed words stand in the phrase, the last of them perhaps unfinished."""
    written, begun = (" " + " ".join(_PIECE.findall(folded(text))) for text in (phrase, typed))
    return begun in written


def folded(text: str) -> str:
    return text.casefold().replace("ё", "е")


def _words(spellings: Spellings, numbers: list[int]) -> list[str]:
    letters, offsets = spellings.letters.tobytes(), spellings.letter_offsets.tolist()
    return [letters[offsets[number] : offsets[number + 1]].decode() for number in numbers]
