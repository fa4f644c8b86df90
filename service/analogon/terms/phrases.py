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
