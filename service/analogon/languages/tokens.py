"""Cutting a batch's text into words, with array operations over its characters."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import count

import numpy as np

from analogon.arrays import Codes, Ints, Longs, Mask
from analogon.languages import chinese
from analogon.languages.characters import CodePoints, Kind, code_points, kinds_of, text_of

MAX_WORD = 64
"""A longer run of letters is cut into words of this many characters."""

_MARGIN = "\n\n\n"
_ELIDED = code_points("cdjlmnst")


@dataclass(frozen=True, slots=True)
class Tokens:
    """The words of several texts, with offsets into the one string that joins them."""

    codes: CodePoints
    kinds: Codes
    """Of each character. Marks and signs inside a word have the kind of the letter before them."""
    text_starts: Longs
    starts: Longs
    ends: Longs
    spellings: list[str]
    words: Ints
    """Each token's place in `spellings`."""

    @property
    def scripts(self) -> Codes:
        """The kind of each token's letters, or `Kind.DIGIT` for a number."""
        first = self.kinds[self.starts]
        return np.where(first == Kind.DIGIT.value, self.kinds[self.ends - 1], first)


def tokenise(texts: list[str]) -> Tokens:
    # The margins let every rule look a few characters to either side, and keep one text from affecting the next.
    codes = code_points(_MARGIN.join(["", *texts, ""]))
    sizes = np.array([len(text) + len(_MARGIN) for text in texts], np.int64)
    kinds = kinds_of(codes)
    _attach_marks(kinds)
    _attach_signs(codes, kinds)
    inside = kinds >= Kind.DIGIT.value
    starts, ends = _spans(codes, kinds, inside)
    spellings, words = _distinct_words(codes, inside, starts, ends)
    return Tokens(codes, kinds, np.cumsum(sizes) - sizes + len(_MARGIN), starts, ends, spellings, words)


def _attach_marks(kinds: Codes) -> None:
    marks = np.flatnonzero(kinds == Kind.MARK.value)
    if len(marks):
        bases = np.maximum.accumulate(np.where(kinds[marks - 1] == Kind.MARK, 0, marks - 1))
        kinds[marks] = np.where(kinds[bases] >= Kind.DIGIT, kinds[bases], Kind.SPACE)


def _attach_signs(codes: CodePoints, kinds: Codes) -> None:
    """Keep "don't", "U.S", "C++" and "C#" whole, but not the French "l'eau"."""

    def letter(places: Longs) -> Mask:
        found = kinds[places]
        return (found >= Kind.LATIN.value) & (found <= Kind.CYRILLIC.value)

    def outside(places: Longs) -> Mask:
        return kinds[places] < Kind.DIGIT.value

    at = np.flatnonzero(kinds == Kind.APOSTROPHE.value)
    elided = outside(at - 2) & ((codes[at - 1] | 0x20)[:, None] == _ELIDED).any(axis=1)
    apostrophes = at[letter(at - 1) & letter(at + 1) & ~elided]
    at = np.flatnonzero(kinds == Kind.PERIOD.value)
    dots = at[letter(at - 1) & letter(at + 1) & outside(at - 2) & outside(at + 2)]
    at = np.flatnonzero(codes == ord("+"))
    pluses = at[letter(at - 1) & (codes[at + 1] == ord("+")) & ~letter(at + 2)]
    at = np.flatnonzero(codes == ord("#"))
    sharps = at[letter(at - 1) & ~letter(at - 2) & ~letter(at + 1)]
    for places in (apostrophes, dots, sharps, pluses, pluses + 1):
        kinds[places] = kinds[places - 1]


def _spans(codes: CodePoints, kinds: Codes, inside: Mask) -> tuple[Longs, Longs]:
    # Digits and European alphabets mix within a word ("5G"); any other change of script ends it.
    groups = np.maximum(kinds, np.uint8(Kind.OTHER_LETTER)) * inside
    cuts = np.zeros(len(codes), np.bool_)
    np.not_equal(groups[1:], groups[:-1], out=cuts[1:])
    han = np.flatnonzero(kinds == Kind.HAN.value)
    if len(han):
        cuts[chinese.word_starts(codes, han)] = True
    edges = np.flatnonzero(cuts)
    overlong = np.flatnonzero((np.diff(edges) > MAX_WORD) & inside[edges[:-1]])
    if len(overlong):
        for run in overlong.tolist():
            cuts[edges[run] : edges[run + 1] : MAX_WORD] = True
        edges = np.flatnonzero(cuts)
    opening = np.flatnonzero(inside[edges])
    return edges[opening], edges[opening + 1]


def _distinct_words(codes: CodePoints, inside: Mask, starts: Longs, ends: Longs) -> tuple[list[str], Ints]:
    spaced = np.where(inside, codes, np.uint32(ord(" ")))
    touching = starts[1:][starts[1:] == ends[:-1]]
    if len(touching):
        spaced = np.insert(spaced, touching, ord(" "))
    rows: defaultdict[str, int] = defaultdict(count().__next__)
    words = np.fromiter(map(rows.__getitem__, text_of(spaced).split()), np.int32, len(starts))
    return list(rows), words
