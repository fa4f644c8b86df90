"""Occurrences gathered into each document's distinct words or phrases."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from analogon.arrays import Ints, Longs, Mask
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

    @classmethod
    def of(cls, spans: Spans, token_owners: Ints) -> Self:
        """The occurrences of any one term must be given in reading order."""
        terms, order = stably_sorted(spans.terms)
        occurrences = Spans(spans.starts[order], spans.sizes[order], terms)
        owners = token_owners[occurrences.starts]
        first = heads(terms, owners)
        offsets = np.flatnonzero(first)
        return cls(occurrences[offsets], owners[offsets], run_sizes(first), occurrences, offsets, order)

    def __len__(self) -> int:
        return len(self.owners)

    @property
    def rows(self) -> Longs:
        """The row of each occurrence."""
        return np.repeat(np.arange(len(self)), self.counts)

    def count(self, chosen: Mask) -> NDArray[Any]:
        """How many of each row's occurrences are chosen."""
        return np.diff(np.cumsum(chosen, dtype=np.int32)[self.offsets + self.counts - 1], prepend=np.int32(0))
