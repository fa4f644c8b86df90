"""Near-duplicate detection, by a fixed-size signature of each document.

Two documents are duplicates when their words are identical, or when both of these hold:

- They share most of their word pairs, as estimated by one-permutation MinHash. LSH bands find the pairs to compare.
- Their openings differ only in scattered words. If either has a whole passage that the other lacks, they are two texts
  with the same footer. A short copy is hard to tell from a filled-in template, so it is allowed fewer changes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Self

import numpy as np
from numpy.typing import NDArray

from analogon.arrays import Hashes, Ints, Longs, Mask, ranges
from analogon.chunks import chunks
from analogon.grouping import connected_components, factorise, mark_run_starts, mix_bits
from analogon.languages.corpus import Corpus, Tag, joined

Shorts = NDArray[np.uint16]

_BINS = 64
_OPENING = 128
# The layout in 64-bit words: a digest of the text, the bands of four MinHash bins, the opening's word pairs in fours.
_DIGEST = 0
_MINHASH = slice(1, 1 + _BINS // 4)
_PAIRS = slice(_MINHASH.stop, _MINHASH.stop + _OPENING // 4)

_MIN_JACCARD = 0.62
"""The share of word pairs in common. Changing 5% of the words leaves 0.82, which 64 bins measure to within 0.05."""
_NEW_PASSAGE_PAIRS = 7
_NEW_OPENING_PAIRS = 3
"""This many differing word pairs in a row, anywhere or at the very start, are new text and not an edit."""
_MOST_CHANGED = 0.3
"""The share of an opening's word pairs that may differ. Changing 5% of the words changes a tenth of the pairs."""
_TINY = 15
"""Texts with fewer words must be identical."""
_BRIEF = 25
"""Texts with fewer words may differ only in one date or number."""
_SHORT = 40
"""Texts with fewer words may also differ in stray words, unless both sides are names or both are numbers."""
_NUMBER, _NAME = 1, 2
"""Flags in the two lowest bits of each word pair of the opening."""
_LOOKUP_DEPTH = 8
_CHUNK = 128
_HASH_MULTIPLIER = 40503


def signatures(corpus: Corpus) -> list[Hashes]:
    """Each document's signature. It is all zeros for a document with no words, which duplicates nothing."""
    sizes, owners, terms = np.diff(corpus.bounds), corpus.owners, corpus.terms
    starts = corpus.bounds[:-1][sizes > 0]
    before = np.roll(terms, 1)
    before[starts] = before[(corpus.bounds[:-1] + corpus.title_sizes)[sizes > corpus.title_sizes]] = 0
    pairs = mix_bits(joined(before, terms))

    table = np.zeros((len(corpus), _PAIRS.stop), np.uint64)
    table[sizes > 0, _DIGEST] = np.add.reduceat(pairs, starts) | np.uint64(1)
    least = np.full(len(corpus) * _BINS, np.iinfo(np.uint64).max, np.uint64)
    np.minimum.at(least, owners * np.int64(_BINS) + (pairs & np.uint64(_BINS - 1)).view(np.int64), pairs)
    bins = np.where(least == np.iinfo(np.uint64).max, 0, _nonzero_shorts(least))
    table[:, _MINHASH] = bins.view(np.uint64).reshape(len(corpus), _BINS // 4)
    table[:, _PAIRS] = _hash_openings(corpus, pairs).view(np.uint64)
    return list(table)


def duplicate_groups(signatures: Sequence[Hashes] | Hashes) -> Ints:
    """For each row, the first row of its group. Which rows share a group does not depend on their order."""
    table = _stack_signatures(signatures)
    hashes, inverse = factorise(reduce(joined, table.T))
    distinct = np.empty((len(hashes), table.shape[1]), np.uint64)
    distinct[inverse] = table
    # Compare each signature only with the next in its bucket, so that a bucket of thousands takes linear time.
    index = SignatureIndex.of(distinct)
    together = np.flatnonzero((index.keys[1:] == index.keys[:-1]) & (index.rows[1:] != index.rows[:-1]))
    left, right = _filter_duplicate_pairs(distinct, index.rows[together], distinct, index.rows[together + 1])
    groups = connected_components(len(distinct), left, right)[inverse]
    rows = np.arange(len(table))
    first = np.full(len(distinct), len(table))
    np.minimum.at(first, groups, rows)
    return np.where(table[:, _DIGEST] == 0, rows, first[groups]).astype(np.int32)


def resemblance(table: Hashes, signature: Hashes) -> Longs:
    """For each row, how many 16-bit fields it shares with the signature: digest, MinHash bins and word pairs."""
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
        table = _stack_signatures(signatures)
        keys, rows = _bucket_keys(table)
        order = np.argsort(keys, kind="stable")
        return cls(table, keys[order], rows[order].astype(np.int32))

    def matches(self, signatures: Sequence[Hashes]) -> tuple[Longs, Longs]:
        """Pairs of a row of `signatures` (sorted) and an indexed row that it duplicates. Large groups are cut short."""
        table = _stack_signatures(signatures)
        keys, rows = _bucket_keys(table)
        starts = np.searchsorted(self.keys, keys)
        sizes = np.minimum(np.searchsorted(self.keys, keys, side="right") - starts, _LOOKUP_DEPTH)
        return _filter_duplicate_pairs(table, np.repeat(rows, sizes), self.signatures, self.rows[ranges(starts, sizes)])


def _stack_signatures(signatures: Sequence[Hashes] | Hashes) -> Hashes:
    return np.asarray(signatures, np.uint64).reshape(len(signatures), _PAIRS.stop)


def _nonzero_shorts(hashes: Hashes) -> Shorts:
    return np.maximum((hashes >> np.uint64(8)).astype(np.uint16), 4)


def _hash_openings(corpus: Corpus, pairs: Hashes) -> Shorts:
    """Hash each document's first word pairs, and pad with zeros.

    The title is skipped unless the text is short, because copies often get a new headline.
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


def _bucket_keys(table: Hashes) -> tuple[Hashes, Longs]:
    """The LSH keys and their rows. The digest and the first words are keys too, for texts that are mostly footer."""
    bands = table[:, : _PAIRS.start + 1]
    rows, columns = np.nonzero(bands)
    return mix_bits(bands[rows, columns]) + columns.astype(np.uint64), rows


def _filter_duplicate_pairs(
    first: Hashes, first_rows: Ints | Longs, second: Hashes, second_rows: Ints | Longs
) -> tuple[Longs, Longs]:
    """Keep the candidate pairs that are true duplicates, each once."""
    pairs = np.sort(first_rows.astype(np.int64) << 32 | second_rows)
    pairs = pairs[mark_run_starts(pairs)]
    left, right = pairs >> 32, pairs & 0xFFFFFFFF
    same = first[left, _DIGEST] == second[right, _DIGEST]
    alike = np.zeros(len(pairs), bool)
    for chunk in chunks(np.flatnonzero(~same), _CHUNK**2):
        ours, theirs = first[left[chunk], _MINHASH].view(np.uint16), second[right[chunk], _MINHASH].view(np.uint16)
        filled = (ours | theirs) != 0
        alike[chunk] = ((ours == theirs) & filled).sum(axis=1) >= _MIN_JACCARD * filled.sum(axis=1)
    for chunk in chunks(np.flatnonzero(alike), _CHUNK):
        ours, theirs = first[left[chunk], _PAIRS].view(np.uint16), second[right[chunk], _PAIRS].view(np.uint16)
        same[chunk] = _mark_copied_openings(ours, theirs)
    return left[same], right[same]


@dataclass(frozen=True, slots=True)
class _Changes:
    """The runs of word pairs that each opening has and its partner lacks.

    Sizes leave out the pairs with a number, so a changed date has a size of about 0.
    """

    places: Longs
    """The number of changes."""
    total: Longs
    longest: Longs
    leading: Longs
    """The size of the change at the very start, if there is one."""
    marks: Shorts
    fields: Longs
    """The number of changes that begin with a name or a number."""
    names: Longs
    """The number of those that contain no number, and so are not dates."""

    @property
    def is_filled_template(self) -> Mask:
        """Whether mostly names and figures differ, and more of them than a date or two would explain."""
        several: Mask = (self.fields >= 3) | ((self.fields == 2) & (self.names > 0))
        return several & (self.fields >= 0.6 * self.places)

    @classmethod
    def of(cls, ours: Shorts, theirs: Shorts) -> Self:
        missing = _mark_missing_pairs(ours, theirs)
        rows, columns = np.nonzero(missing)
        starts = np.flatnonzero(mark_run_starts(rows, columns - np.arange(len(columns))))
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


def _mark_copied_openings(first: Shorts, second: Shorts) -> Mask:
    words = np.minimum(np.count_nonzero(first, axis=1), np.count_nonzero(second, axis=1))
    ours, theirs = _Changes.of(first, second), _Changes.of(second, first)
    places, longest = np.maximum(ours.places, theirs.places), np.maximum(ours.longest, theirs.longest)
    only_date_differs = (places <= 1) & (longest == 0)
    stray = (words >= _BRIEF) & (ours.marks & theirs.marks == 0) & (longest <= 3)
    # A new passage on either side rules out a copy, or a text that is only a footer would match all that have it.
    scattered = (longest < _NEW_PASSAGE_PAIRS) & (np.maximum(ours.leading, theirs.leading) < _NEW_OPENING_PAIRS)
    # Allow one change in twenty words in a short text, rising to one in eight, so that chance separates no long copies.
    few = places <= np.maximum((words + 10) // 20, (words - 30) // 6)
    few &= np.maximum(ours.total, theirs.total) <= _MOST_CHANGED * words
    few &= ~((words < _OPENING) & ours.is_filled_template & theirs.is_filled_template)
    copies: Mask = (words >= _TINY) & (only_date_differs | (few & scattered & (stray | (words >= _SHORT))))
    return copies


def _mark_missing_pairs(ours: Shorts, theirs: Shorts) -> Mask:
    """Mark our word pairs that their opening lacks.

    A pair that has moved counts as present only if an adjacent pair moved with it: a lone "of the" matches by chance.
    """
    ours, theirs = ours >> np.uint16(2), theirs >> np.uint16(2)
    rows = np.arange(len(ours))[:, None]
    present = np.zeros((len(ours), 1 << 16), bool)
    present[rows, theirs[:, :-1] * _HASH_MULTIPLIER + theirs[:, 1:]] = True
    shared = present[rows, ours[:, :-1] * _HASH_MULTIPLIER + ours[:, 1:]]
    missing = (ours != theirs) & (ours != 0)
    missing[:, :-1] &= ~shared
    missing[:, 1:] &= ~shared
    # An insertion pushes the last words out of the other opening. That is no change, unless nothing was shared at all.
    pushed_out = np.logical_and.accumulate(missing[:, ::-1], axis=1)[:, ::-1]
    changed: Mask = missing & ~(pushed_out & ~pushed_out[:, :1])
    return changed
