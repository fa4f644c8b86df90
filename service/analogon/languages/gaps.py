"""What stands between words: where phrases, sentences and paragraphs end."""

import numpy as np

from analogon.arrays import Codes, Longs, Mask, ranges
from analogon.languages.characters import CharacterTable, Kind
from analogon.languages.corpus import Gap
from analogon.languages.tokens import Tokens
from analogon.languages.words import word_list

_WRAPPED_LINE = (40, 160)
"""A line of a length outside this range was ended by its writer, not by wrapping."""
_LONGEST_ABBREVIATION = 4

_LOWER, _NOT_LOWER = 1, 2
_cases = CharacterTable(lambda character: _LOWER if character.islower() else _NOT_LOWER, np.uint8)


def gaps_of(tokens: Tokens) -> Codes:
    """The `Gap` before each token."""
    gaps = np.full(len(tokens.starts), Gap.PARAGRAPH, np.uint8)
    previous_ends = tokens.ends[:-1]
    widths = tokens.starts[1:] - previous_ends
    gaps[1:] = widths > 0
    between = tokens.kinds[previous_ends]
    unusual = np.flatnonzero((widths > 1) | ((widths == 1) & (between != Kind.SPACE.value))) + 1
    if len(unusual):
        gaps[unusual] = _classify(tokens, unusual)
    unspaced = tokens.kinds[tokens.starts] >= Kind.HAN.value
    # Where words are written together, a space does the work of a comma.
    gaps[1:][unspaced[1:] & unspaced[:-1] & (gaps[1:] == Gap.SPACE.value)] = Gap.PUNCTUATION
    return gaps


def _classify(tokens: Tokens, at: Longs) -> Codes:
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
    period[period] = ~_abbreviated(tokens, at[period] - 1, lower[period])
    ended = period | (has(Kind.TERMINAL) & (~lower | unspaced))
    broken = newlines == 1
    broken[broken] = unspaced[broken] | (~lower[broken] & _unwrapped(tokens, lefts[broken]))

    gaps = np.full(len(at), Gap.SPACE, np.uint8)
    gaps[has(Kind.HYPHEN, Kind.PERIOD, Kind.TERMINAL, Kind.APOSTROPHE, Kind.PUNCTUATION)] = Gap.PUNCTUATION
    gaps[has(Kind.HYPHEN) & (widths == 1)] = Gap.HYPHEN
    gaps[ended | broken] = Gap.SENTENCE
    gaps[(newlines > 1) | (ended & broken)] = Gap.PARAGRAPH
    return gaps


def _abbreviated(tokens: Tokens, at: Longs, before_lower: Mask) -> Mask:
    """Whether the period after each of the tokens `at` belongs to it."""
    starts, ends = tokens.starts[at], tokens.ends[at]
    sizes, kinds = ends - starts, tokens.kinds[starts]
    dotted = (tokens.kinds[ends] == Kind.PERIOD.value) & (kinds != Kind.DIGIT.value) & (kinds < Kind.HAN.value)
    initials = (sizes == 1) | (tokens.codes[starts + 1] == ord("."))
    abbreviations = word_list("abbreviations")
    listed = np.array([tokens.spellings[word].lower() in abbreviations for word in tokens.words[at].tolist()], bool)
    abbreviated: Mask = dotted & (initials | listed | (before_lower & (sizes <= _LONGEST_ABBREVIATION)))
    return abbreviated


def _unwrapped(tokens: Tokens, places: Longs) -> Mask:
    """Whether the line that runs up to each place is a heading, an item or a whole paragraph."""
    if not len(places):
        return np.zeros(0, np.bool_)
    newlines = np.flatnonzero(tokens.kinds == Kind.NEWLINE.value)
    lengths = places - newlines[np.searchsorted(newlines, places) - 1]
    return np.logical_or(lengths < _WRAPPED_LINE[0], lengths > _WRAPPED_LINE[1])
