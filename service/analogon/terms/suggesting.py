"""Autocompletion and spelling correction of queries, from the words and phrases of a vocabulary."""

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
SHORTEST_WITH_TWO_EDITS = 6
_STEM, _ENDING = 3, 3
_HAN = "\u3400-\u9fff"
_TOKEN = re.compile(rf"[{_HAN}]|[^\W{_HAN}]+")
_LATIN_KEYS, _RUSSIAN_KEYS = "qwertyuiop[]asdfghjkl;'zxcvbnm,.`", "йцукенгшщзхъфывапролджэячсмитьбюё"
_OTHER_LAYOUT = str.maketrans(_LATIN_KEYS + _RUSSIAN_KEYS, _RUSSIAN_KEYS + _LATIN_KEYS)


@dataclass(frozen=True, slots=True)
class Completer:
    terms: Hashes
    """The most used first."""
    lines: str
    """One line for each term, with the case-folded words of its surface form, each after a space."""

    @classmethod
    def of(cls, vocabulary: Vocabulary, terms: Hashes, uses: Longs) -> Self:
        rows, spellings = vocabulary.rows(terms), vocabulary.spellings
        known = np.flatnonzero(rows >= 0)
        known = known[spellings.has(rows[known])]
        known = known[np.argsort(-uses[known], kind="stable")[:MOST_PHRASES]]
        starts = spellings.offsets[rows[known]]
        sizes = spellings.offsets[rows[known] + 1] - starts
        words = _decode_words(spellings, spellings.words[ranges(starts, sizes)].tolist())
        lines = (" ".join(words[start:end]) for start, end in pairwise([0, *np.cumsum(sizes).tolist()]))
        return cls(terms[known], _fold_case("".join(f" {line}\n" for line in lines)))

    def candidates(self, typed: str) -> Hashes:
        """Terms that may complete the typed text. Endings are ignored, as the stored form may be inflected."""
        tokens = _TOKEN.findall(_fold_case(typed))
        stems = [re.escape(token[: max(_STEM, len(token) - _ENDING)]) for token in tokens]
        lines = islice(self._find_lines(" " + r"\S* ?".join(stems) + ".*"), CANDIDATES if stems else 0)
        return self.terms[list(lines)]

    def _find_lines(self, pattern: str) -> Iterator[int]:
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
        frequencies = np.zeros(len(spellings.letter_offsets) - 1, np.int32)
        of_their_terms = np.repeat(vocabulary.document_frequencies, np.diff(spellings.offsets))
        np.maximum.at(frequencies, spellings.words, of_their_terms)
        commonest = np.argsort(-frequencies, kind="stable")[:MOST_WORDS].tolist()
        return cls(list(dict.fromkeys(word.lower() for word in _decode_words(spellings, commonest))))

    def candidates(self, word: str, limit: int = 3) -> list[str]:
        """The word retyped on the other keyboard layout (Russian or English), then the nearest by edit distance."""
        word = word.lower()
        if len(word) < SHORTEST_CORRECTED:
            return []
        max_edits = 2 if len(word) >= SHORTEST_WITH_TWO_EDITS else 1
        nearest = process.extract(word, self.words, scorer=OSA.distance, score_cutoff=max_edits, limit=limit)
        switched = word.translate(_OTHER_LAYOUT)
        return [*([switched] if switched != word and switched.isalpha() else []), *(found[0] for found in nearest)]


def completes(phrase: str, typed: str) -> bool:
    """Whether the phrase contains the typed words. The last of them may be unfinished."""
    written, begun = (" " + " ".join(_TOKEN.findall(_fold_case(text))) for text in (phrase, typed))
    return begun in written


def _fold_case(text: str) -> str:
    return text.casefold().replace("ё", "е")


def _decode_words(spellings: Spellings, numbers: list[int]) -> list[str]:
    letters, offsets = spellings.letters.tobytes(), spellings.letter_offsets.tolist()
    return [letters[offsets[number] : offsets[number + 1]].decode() for number in numbers]
