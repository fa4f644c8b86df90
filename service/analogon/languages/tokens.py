"""Cutting text into words, sentences and paragraphs, with array operations over a batch's characters."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import count

import numpy as np

from analogon.arrays import Codes, Ints, Longs, Mask, ranges
from analogon.languages.characters import CharacterTable, CodePoints, Kind, code_points, kinds_of, text_of
from analogon.languages.corpus import Gap
from analogon.languages.language import word_list
from analogon.languages.table import BY_SCRIPT

MAX_WORD = 64
"""A longer run of letters is cut into words of this many characters."""

_MARGIN = "\n\n\n"
_ELIDED = code_points("cdjlmnst")
_WRAPPED_LINE = (40, 160)
"""A line of a length outside this range was ended by its writer, not by wrapping."""
_LONGEST_ABBREVIATION = 4
_BREAKS = ("\n\n", "。", ". ", "? ", "! ", "؟ ", "\n", "，", " ")
_LOWER, _NOT_LOWER = 1, 2
_cases = CharacterTable(lambda character: _LOWER if character.islower() else _NOT_LOWER, np.uint8)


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
    for script, language in BY_SCRIPT.items():
        if language.word_starts and len(places := np.flatnonzero(kinds == script)):
            cuts[language.word_starts(codes, places)] = True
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


def gaps_of(tokens: Tokens) -> Codes:
    """The `Gap` before each token."""
    gaps = np.full(len(tokens.starts), Gap.PARAGRAPH, np.uint8)
    previous_ends = tokens.ends[:-1]
    widths = tokens.starts[1:] - previous_ends
    gaps[1:] = widths > 0
    between = tokens.kinds[previous_ends]
    unusual = np.flatnonzero((widths > 1) | ((widths == 1) & (between != Kind.SPACE.value))) + 1
    if len(unusual):
        gaps[unusual] = _classify_gaps(tokens, unusual)
    unspaced = tokens.kinds[tokens.starts] >= Kind.HAN.value
    # Where words are written together, a space does the work of a comma.
    gaps[1:][unspaced[1:] & unspaced[:-1] & (gaps[1:] == Gap.SPACE.value)] = Gap.PUNCTUATION
    return gaps


def _classify_gaps(tokens: Tokens, at: Longs) -> Codes:
    """The gaps before the tokens `at`, which are more than one space."""
    lefts, rights = tokens.ends[at - 1], tokens.starts[at]
    widths = rights - lefts
    offsets = np.cumsum(widths) - widths
    kinds = tokens.kinds[ranges(lefts, widths)]
    present = np.bitwise_or.reduceat(np.left_shift(np.uint8(1), kinds), offsets)
    newlines = np.add.reduceat(kinds == Kind.NEWLINE.value, offsets, dtype=np.int32)

    def has(*wanted: Kind) -> Mask:
        found: Mask = (present & sum(1 << kind for kind in wanted)) != 0
        return found

    lower = _cases(tokens.codes[rights]) == _LOWER
    unspaced = (tokens.kinds[lefts - 1] >= Kind.HAN.value) | (tokens.kinds[rights] >= Kind.HAN.value)
    period = has(Kind.PERIOD) & has(Kind.SPACE, Kind.NEWLINE) & (tokens.kinds[rights - 1] != Kind.PERIOD.value)
    period[period] = ~_is_abbreviation(tokens, at[period] - 1, lower[period])
    ended = period | (has(Kind.TERMINAL) & (~lower | unspaced))
    broken = newlines == 1
    broken[broken] = unspaced[broken] | (~lower[broken] & _ends_unwrapped_line(tokens, lefts[broken]))

    gaps = np.full(len(at), Gap.SPACE, np.uint8)
    gaps[has(Kind.HYPHEN, Kind.PERIOD, Kind.TERMINAL, Kind.APOSTROPHE, Kind.PUNCTUATION)] = Gap.PUNCTUATION
    gaps[has(Kind.HYPHEN) & (widths == 1)] = Gap.HYPHEN
    gaps[ended | broken] = Gap.SENTENCE
    gaps[(newlines > 1) | (ended & broken)] = Gap.PARAGRAPH
    return gaps


def _is_abbreviation(tokens: Tokens, at: Longs, before_lower: Mask) -> Mask:
    """Whether the period after each of the tokens `at` belongs to it."""
    starts, ends = tokens.starts[at], tokens.ends[at]
    sizes, kinds = ends - starts, tokens.kinds[starts]
    dotted = (tokens.kinds[ends] == Kind.PERIOD.value) & (kinds != Kind.DIGIT.value) & (kinds < Kind.HAN.value)
    initials = (sizes == 1) | (tokens.codes[starts + 1] == ord("."))
    abbreviations = word_list("data/abbreviations")
    listed = np.array([tokens.spellings[word].lower() in abbreviations for word in tokens.words[at].tolist()], bool)
    abbreviated: Mask = dotted & (initials | listed | (before_lower & (sizes <= _LONGEST_ABBREVIATION)))
    return abbreviated


def _ends_unwrapped_line(tokens: Tokens, places: Longs) -> Mask:
    """Whether the line that runs up to each place is a heading, an item or a whole paragraph."""
    if not len(places):
        return np.zeros(0, np.bool_)
    newlines = np.flatnonzero(tokens.kinds == Kind.NEWLINE.value)
    lengths = places - newlines[np.searchsorted(newlines, places) - 1]
    return np.logical_or(lengths < _WRAPPED_LINE[0], lengths > _WRAPPED_LINE[1])


def cut_before(text: str, limit: int, reach: int) -> int:
    """Where to cut a long text: after the best break within `reach` characters before `limit`, or else at the limit."""
    places = (at + len(sign) for sign in _BREAKS if (at := text.rfind(sign, max(limit - reach, 0), limit)) >= 0)
    return next(places, limit)
