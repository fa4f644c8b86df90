"""Occurrences of words and phrases as spans of tokens, and their grouping by term and document."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from analogon.arrays import Codes, Floats, Hashes, Ints, Longs, Mask, ranges
from analogon.grouping import find_members, mark_run_starts, run_sizes, sort_stably
from analogon.languages.corpus import Corpus, Gap, joined

MAX_WORDS = 12
"""The longest phrase, protected ones included."""


@dataclass(frozen=True, slots=True)
class Spans:
    starts: Longs
    """Each span's first token."""
    sizes: Codes
    terms: Hashes

    @classmethod
    def of_size(cls, starts: Longs, size: int, terms: Hashes) -> Self:
        """Spans of `size` tokens at these starts. `terms` has one item per token of the corpus."""
        return cls(starts, np.full(len(starts), size, np.uint8), phrase_hashes(terms, starts, size))

    @classmethod
    def concatenate(cls, batches: Sequence[Self]) -> Self:
        return cls(
            np.concatenate([np.empty(0, np.int64), *(batch.starts for batch in batches)]),
            np.concatenate([np.empty(0, np.uint8), *(batch.sizes for batch in batches)]),
            np.concatenate([np.empty(0, np.uint64), *(batch.terms for batch in batches)]),
        )

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: Longs | Mask) -> Self:
        return type(self)(self.starts[rows], self.sizes[rows], self.terms[rows])

    @property
    def ends(self) -> Longs:
        """The token after each span's last."""
        return self.starts + self.sizes

    @property
    def tokens(self) -> Longs:
        """The tokens of all spans, end to end."""
        return ranges(self.starts, self.sizes)


def phrase_hashes(hashes: Hashes, starts: Longs, size: int) -> Hashes:
    phrases = hashes[starts]
    for offset in range(1, size):
        phrases = joined(phrases, hashes[starts + offset])
    return phrases


def title_tokens(corpus: Corpus) -> Mask:
    title = np.zeros(len(corpus.words), bool)
    title[ranges(corpus.bounds[:-1], corpus.title_sizes)] = True
    return title


def mark_punctuated(corpus: Corpus, spans: Spans) -> Mask:
    """Whether each span has punctuation between its words."""
    marks = np.cumsum(corpus.gaps >= Gap.PUNCTUATION.value, dtype=np.int32)
    return marks[spans.ends - 1] > marks[spans.starts]


def find(corpus: Corpus, wanted: Hashes, longest: int = MAX_WORDS) -> Spans:
    """Find every occurrence of the `wanted` terms, which must be sorted. None crosses a sentence boundary."""
    found = []
    phrases = terms = corpus.terms
    unbroken = np.ones(len(terms), bool)
    for size in range(1, longest + 1):
        starts, _ = find_members(wanted, phrases)
        found.append(Spans.of_size(starts[unbroken[starts]], size, terms))
        phrases = joined(phrases[:-1], terms[size:])
        unbroken = unbroken[:-1] & (corpus.gaps[size:] < Gap.SENTENCE.value)
    return Spans.concatenate(found)


@dataclass(frozen=True, slots=True)
class Phrases:
    """One row for each distinct term of each document, sorted by term and then by document.

    Row order breaks all ties, and this order is the same for a document whatever else is in its batch.
    """

    firsts: Spans
    """Each row's first occurrence."""
    owners: Ints
    counts: Longs
    occurrences: Spans
    """Every occurrence, grouped by row."""
    offsets: Longs
    """Where each row's occurrences begin."""
    order: Longs
    """Each occurrence's index in the spans that were passed to `of`."""
    repeats: Longs
    """The indices of the occurrences that are not their row's first. Most rows have none."""
    repeated: Longs
    """The row of each item of `repeats`."""

    @classmethod
    def of(cls, spans: Spans, token_owners: Ints) -> Self:
        """The occurrences of any one term must be given in text order."""
        terms, order = sort_stably(spans.terms)
        occurrences = Spans(spans.starts[order], spans.sizes[order], terms)
        owners = token_owners[occurrences.starts]
        first = mark_run_starts(terms, owners)
        offsets = np.flatnonzero(first)
        repeats = np.flatnonzero(~first)
        repeated = repeats - np.arange(1, len(repeats) + 1)
        counts = run_sizes(first)
        return cls(occurrences[offsets], owners[offsets], counts, occurrences, offsets, order, repeats, repeated)

    def __len__(self) -> int:
        return len(self.owners)

    def count(self, chosen: Mask) -> Floats:
        """How many of each row's occurrences are chosen."""
        counts = chosen[self.offsets].astype(np.float32)
        np.add.at(counts, self.repeated[chosen[self.repeats]], np.float32(1))
        return counts


def mark_outranked(phrases: Phrases, scores: Floats, share: float = 1) -> Mask:
    """Mark each phrase that has at least `share` of its occurrences inside a phrase that scores as high."""
    spans = phrases.occurrences
    own_scores = np.repeat(scores, phrases.counts)
    nested = np.zeros(len(spans), bool)
    # For each start token, the best score among the spans of the current size and the longer ones that enclose them.
    best = np.full(spans.starts.max(initial=0) + 1, -np.inf, np.float32)
    for size in range(int(spans.sizes.max(initial=0)), 0, -1):
        best[1:] = np.maximum(best[1:], best[:-1])
        rows = np.flatnonzero(spans.sizes == size)
        around = best[spans.starts[rows]]
        nested[rows] = own_scores[rows] <= around
        best[spans.starts[rows]] = np.maximum(around, own_scores[rows])
    return phrases.count(nested) >= share * phrases.counts
