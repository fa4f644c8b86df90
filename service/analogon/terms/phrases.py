"""Occurrences gathered into each document's distinct words or phrases."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from analogon.arrays import Floats, Ints, Longs, Mask
from analogon.terms.grouping import heads, run_sizes, stably_sorted
from analogon.terms.spans import Spans


@dataclass(frozen=True, slots=True)
class Phrases:
    """One row for each term of each document, by rising term and then by document.

    So a document's rows keep their order, which breaks all ties, whatever else is in the batch.
    """

    firsts: Spans
    """Each row's first occurrence."""
    owners: Ints
    counts: Longs
    occurrences: Spans
    """All of them, row by row."""
    offsets: Longs
    """Where each row's occurrences begin."""
    order: Longs
    """Where each occurrence was in the spans given."""
    repeats: Longs
    """The occurrences after each row's first. Most rows have none."""
    repeated: Longs
    """The row of each of those."""

    @classmethod
    def of(cls, spans: Spans, token_owners: Ints) -> Self:
        """The occurrences of any one term must be given in reading order."""
        terms, order = stably_sorted(spans.terms)
        occurrences = Spans(spans.starts[order], spans.sizes[order], terms)
        owners = token_owners[occurrences.starts]
        first = heads(terms, owners)
        offsets = np.flatnonzero(first)
        repeats = np.flatnonzero(~first)
        repeated = repeats - np.arange(1, len(repeats) + 1)
        return cls(
            occurrences[offsets], owners[offsets], run_sizes(first), occurrences, offsets, order, repeats, repeated
        )

    def __len__(self) -> int:
        return len(self.owners)

    def count(self, chosen: Mask) -> Floats:
        """How many of each row's occurrences are chosen."""
        counts = chosen[self.offsets].astype(np.float32)
        np.add.at(counts, self.repeated[chosen[self.repeats]], np.float32(1))
        return counts


def outranked(phrases: Phrases, scores: Floats, share: float = 1) -> Mask:
    """Whether such a share of each phrase's occurrences stand inside a phrase with as high a score."""
    spans = phrases.occurrences
    own = np.repeat(scores, phrases.counts)
    nested = np.zeros(len(spans), bool)
    # For each start, the best score of the spans of the size at hand and of all that lie around them.
    best = np.full(spans.starts.max(initial=0) + 1, -np.inf, np.float32)
    for size in range(int(spans.sizes.max(initial=0)), 0, -1):
        best[1:] = np.maximum(best[1:], best[:-1])
        rows = np.flatnonzero(spans.sizes == size)
        around = best[spans.starts[rows]]
        nested[rows] = own[rows] <= around
        best[spans.starts[rows]] = np.maximum(around, own[rows])
    enough: Mask = phrases.count(nested) >= share * phrases.counts
    return enough
