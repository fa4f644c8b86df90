"""Near-duplicates, by a signature of fixed size for each document.

Two documents are duplicates when their words are identical, or when both of these hold:

- Most of their word pairs are shared, as estimated by one-permutation MinHash. Bands of it find the pairs to compare.
- Their openings differ only as copies do, in scattered words. A passage of its own in either means two texts under one
  footer. A short text has too little to tell a copy from a filled-in template, so it is allowed fewer changes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Self

import numpy as np
from numpy.typing import NDArray

from analogon.arrays import Hashes, Ints, Longs, Mask, ranges
from analogon.languages.corpus import Corpus, Tag, joined
from analogon.terms.grouping import components, heads, mixed, numbered

Shorts = NDArray[np.uint16]

_BINS = 64
_OPENING = 128
# A signature's 64-bit words: the digest of all its words, four MinHash bins to a band, four word pairs of the opening.
_DIGEST = 0
_MINHASH = slice(1, 1 + _BINS // 4)
_PAIRS = slice(_MINHASH.stop, _MINHASH.stop + _OPENING // 4)

_MIN_SHARED = 0.62
"""Of word pairs. Changing 5% of the words leaves 0.82, which 64 bins measure to within 0.05."""
_OWN_PASSAGE = 7
_OWN_OPENING = 3
"""So many differing word pairs in a row, anywhere or at the very start, are not an edit."""
_MOST_CHANGED = 0.3
"""Of an opening's word pairs. Changing 5% of the words changes a tenth; more is own text on a common frame."""
_TINY = 15
"""Texts with fewer words must be identical."""
_BRIEF = 25
"""Texts with fewer words may differ only in one date or number."""
_SHORT = 40
"""Texts with fewer words may differ in that, or in stray words that are not both names or both numbers."""
_NUMBER, _NAME = 1, 2
"""The lowest bits of a word pair in the opening."""
_LOOKUP_DEPTH = 8
_CHUNK = 128
_SPREAD = 40503


def signatures(corpus: Corpus) -> list[Hashes]:
    """Each document's signature. It is all zeros for a document with no words, which duplicates nothing."""
    sizes, owners, terms = np.diff(corpus.bounds), corpus.owners, corpus.terms
    starts = corpus.bounds[:-1][sizes > 0]
    before = np.roll(terms, 1)
    before[starts] = before[(corpus.bounds[:-1] + corpus.title_sizes)[sizes > corpus.title_sizes]] = 0
    pairs = mixed(joined(before, terms))

    table = np.zeros((len(corpus), _PAIRS.stop), np.uint64)
    table[sizes > 0, _DIGEST] = np.add.reduceat(pairs, starts) | np.uint64(1)
    least = np.full(len(corpus) * _BINS, np.iinfo(np.uint64).max, np.uint64)
    np.minimum.at(least, owners * np.int64(_BINS) + (pairs & np.uint64(_BINS - 1)).view(np.int64), pairs)
    bins = np.where(least == np.iinfo(np.uint64).max, 0, _nonzero_shorts(least))
    table[:, _MINHASH] = bins.view(np.uint64).reshape(len(corpus), _BINS // 4)
    table[:, _PAIRS] = _openings(corpus, pairs).view(np.uint64)
    return list(table)


def duplicate_groups(signatures: Sequence[Hashes] | Hashes) -> Ints:
    """For each row, the first row of its group. Which rows share a group does not depend on their order."""
    table = _stacked(signatures)
    hashes, kinds = numbered(reduce(joined, table.T))
    distinct = np.empty((len(hashes), table.shape[1]), np.uint64)
    distinct[kinds] = table
    # Each signature meets only its neighbour in a bucket, which keeps a bucket of thousands linear.
    index = SignatureIndex.of(distinct)
    together = np.flatnonzero((index.keys[1:] == index.keys[:-1]) & (index.rows[1:] != index.rows[:-1]))
    left, right = _duplicate_pairs(distinct, index.rows[together], distinct, index.rows[together + 1])
    groups = components(len(distinct), left, right)[kinds]
    rows = np.arange(len(table))
    first = np.full(len(distinct), len(table))
    np.minimum.at(first, groups, rows)
    return np.where(table[:, _DIGEST] == 0, rows, first[groups]).astype(np.int32)


def resemblance(table: Hashes, signature: Hashes) -> Longs:
    """How much of the signature each row has: its digest, MinHash bins and opening word pairs."""
    shared: Longs = np.count_nonzero(table.view(np.uint16) == signature.view(np.uint16), axis=1)
    return shared


@dataclass(frozen=True, slots=True)
class SignatureIndex:
    """Stored signatures, in which later documents find their duplicates."""

    signatures: Hashes
    keys: Hashes
    """The buckets of all signatures, in rising order."""
    rows: Ints

    @classmethod
    def of(cls, signatures: Sequence[Hashes] | Hashes) -> Self:
        table = _stacked(signatures)
        keys, rows = _buckets(table)
        order = np.argsort(keys, kind="stable")
        return cls(table, keys[order], rows[order].astype(np.int32))

    def matches(self, signatures: Sequence[Hashes]) -> tuple[Longs, Longs]:
        """Rows of `signatures`, rising, and rows of the index that they duplicate; of a large group, only some."""
        table = _stacked(signatures)
        keys, rows = _buckets(table)
        starts = np.searchsorted(self.keys, keys)
        sizes = np.minimum(np.searchsorted(self.keys, keys, side="right") - starts, _LOOKUP_DEPTH)
        return _duplicate_pairs(table, np.repeat(rows, sizes), self.signatures, self.rows[ranges(starts, sizes)])


def _stacked(signatures: Sequence[Hashes] | Hashes) -> Hashes:
    return np.asarray(signatures, np.uint64).reshape(len(signatures), _PAIRS.stop)


def _nonzero_shorts(hashes: Hashes) -> Shorts:
    shorts: Shorts = np.maximum((hashes >> np.uint64(8)).astype(np.uint16), 4)
    return shorts


def _openings(corpus: Corpus, pairs: Hashes) -> Shorts:
    """The first word pairs, padded with zeros.

    A title is passed over unless the text is short, as copies often get a headline of their own.
    """
    sizes = np.diff(corpus.bounds)
    skipped = np.where(sizes - corpus.title_sizes > _SHORT, corpus.title_sizes, 0)
    sizes = np.minimum(sizes - skipped, _OPENING)
    tokens = ranges(corpus.bounds[:-1] + skipped, sizes)
    numbers = corpus.tags == Tag.NUMBER.value
    has_number = numbers[tokens] | (numbers[tokens - 1] & (tokens > np.repeat(corpus.bounds[:-1] + skipped, sizes)))
    openings = np.zeros((len(corpus), _OPENING), np.uint16)
    marks = np.where(has_number, _NUMBER, _NAME * (corpus.tags[tokens] == Tag.PROPER_NOUN.value))
    openings[np.arange(_OPENING) < sizes[:, None]] = _nonzero_shorts(pairs[tokens]) >> 2 << 2 | marks
    return openings


def _buckets(table: Hashes) -> tuple[Hashes, Longs]:
    """Keys and their rows. Beside the bands, the digest and the first words serve texts that a footer outweighs."""
    bands = table[:, : _PAIRS.start + 1]
    rows, columns = np.nonzero(bands)
    return mixed(bands[rows, columns]) + columns.astype(np.uint64), rows


def _duplicate_pairs(
    first: Hashes, first_rows: Ints | Longs, second: Hashes, second_rows: Ints | Longs
) -> tuple[Longs, Longs]:
    """Those of the pairs of rows that are duplicates, each once."""
    pairs = np.sort(first_rows.astype(np.int64) << 32 | second_rows)
    pairs = pairs[heads(pairs)]
    left, right = pairs >> 32, pairs & 0xFFFFFFFF
    same = first[left, _DIGEST] == second[right, _DIGEST]
    alike = np.zeros(len(pairs), bool)
    for chunk in _chunks(np.flatnonzero(~same), _CHUNK**2):
        ours, theirs = first[left[chunk], _MINHASH].view(np.uint16), second[right[chunk], _MINHASH].view(np.uint16)
        filled = (ours | theirs) != 0
        alike[chunk] = ((ours == theirs) & filled).sum(axis=1) >= _MIN_SHARED * filled.sum(axis=1)
    for chunk in _chunks(np.flatnonzero(alike), _CHUNK):
        ours, theirs = first[left[chunk], _PAIRS].view(np.uint16), second[right[chunk], _PAIRS].view(np.uint16)
        same[chunk] = _open_as_copies(ours, theirs)
    return left[same], right[same]


def _chunks(rows: Longs, size: int) -> list[Longs]:
    return [rows[start : start + size] for start in range(0, len(rows), size)]


@dataclass(frozen=True, slots=True)
class _Changes:
    """What each opening has that another lacks. Sizes count word pairs without a number, so a date has next to none."""

    places: Longs
    total: Longs
    longest: Longs
    leading: Longs
    """The size of the change that it begins with."""
    marks: Shorts
    fields: Longs
    """The changes that begin with a name or a number."""
    names: Longs
    """Those of them that hold no number, as a date would."""

    @property
    def fill_a_form(self) -> Mask:
        """Mostly names and figures differ, and more of them than a date or two."""
        several: Mask = (self.fields >= 3) | ((self.fields == 2) & (self.names > 0))
        return several & (self.fields >= 0.6 * self.places)

    @classmethod
    def of(cls, ours: Shorts, theirs: Shorts) -> Self:
        missing = _missing(ours, theirs)
        rows, columns = np.nonzero(missing)
        starts = np.flatnonzero(heads(rows, columns - np.arange(len(columns))))
        sizes = np.add.reduceat(ours[rows, columns] & _NUMBER == 0, starts, dtype=np.int64)
        longest, leading = np.zeros((2, len(ours)), np.int64)
        np.maximum.at(longest, rows[starts], sizes)
        np.maximum.at(leading, rows[starts], sizes * (columns[starts] == 0))
        marks = np.bitwise_or.reduce(ours * missing, axis=1) & np.uint16(_NUMBER | _NAME)
        total = (missing & (ours & _NUMBER == 0)).sum(axis=1)
        opening_marks = ours[rows[starts], columns[starts]] & (_NUMBER | _NAME)
        is_name = (opening_marks == _NAME) & (sizes == np.diff(starts, append=len(rows)))
        places, fields, names = (
            np.bincount(rows[chosen], minlength=len(ours))
            for chosen in (starts, starts[opening_marks > 0], starts[is_name])
        )
        return cls(places, total, longest, leading, marks, fields, names)


def _open_as_copies(first: Shorts, second: Shorts) -> Mask:
    words = np.minimum(np.count_nonzero(first, axis=1), np.count_nonzero(second, axis=1))
    ours, theirs = _Changes.of(first, second), _Changes.of(second, first)
    places, longest = np.maximum(ours.places, theirs.places), np.maximum(ours.longest, theirs.longest)
    redated = (places <= 1) & (longest == 0)
    stray = (words >= _BRIEF) & (ours.marks & theirs.marks == 0) & (longest <= 3)
    # A passage in either is enough: else a text that is all footer would join every other that has the footer.
    scattered = (longest < _OWN_PASSAGE) & (np.maximum(ours.leading, theirs.leading) < _OWN_OPENING)
    # One change in twenty words for a short text, rising to one in eight, so that chance does not part longer copies.
    few = places <= np.maximum((words + 10) // 20, (words - 30) // 6)
    few &= np.maximum(ours.total, theirs.total) <= _MOST_CHANGED * words
    few &= ~((words < _OPENING) & ours.fill_a_form & theirs.fill_a_form)
    copies: Mask = (words >= _TINY) & (redated | (few & scattered & (stray | (words >= _SHORT))))
    return copies


def _missing(ours: Shorts, theirs: Shorts) -> Mask:
    """Which of our word pairs their opening has neither in the same place nor, elsewhere, with a neighbour.

    A lone pair elsewhere, such as "of the", is chance.
    """
    ours, theirs = ours >> np.uint16(2), theirs >> np.uint16(2)
    rows = np.arange(len(ours))[:, None]
    held = np.zeros((len(ours), 1 << 16), bool)
    held[rows, theirs[:, :-1] * _SPREAD + theirs[:, 1:]] = True
    shared = held[rows, ours[:, :-1] * _SPREAD + ours[:, 1:]]
    missing = (ours != theirs) & (ours != 0)
    missing[:, :-1] &= ~shared
    missing[:, 1:] &= ~shared
    # Words put in earlier push the last ones out of the other's opening; that is no change, if something was shared.
    pushed_out = np.logical_and.accumulate(missing[:, ::-1], axis=1)[:, ::-1]
    changed: Mask = missing & ~(pushed_out & ~pushed_out[:, :1])
    return changed
