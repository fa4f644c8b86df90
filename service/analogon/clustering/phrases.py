"""Which documents have which key phrases, as numbers alone: a model that is kept holds none of their text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from analogon.arrays import Hashes, Ints, Mask
from analogon.terms.description import KeyPhrase
from analogon.vectors.sparse import Matrix


@dataclass(frozen=True, slots=True)
class PhraseTable:
    terms: Hashes
    """Rising; one for each column."""
    bounds: Ints
    columns: Ints
    """Document `d` has the phrases `columns[bounds[d]:bounds[d + 1]]`, best first."""

    @classmethod
    def of(cls, documents: Sequence[Sequence[KeyPhrase]]) -> "PhraseTable":
        sizes = np.fromiter(map(len, documents), np.int32, len(documents))
        return cls._of(np.array([phrase.term for phrases in documents for phrase in phrases], np.uint64), sizes)

    @classmethod
    def _of(cls, entries: Hashes, sizes: Ints) -> "PhraseTable":
        terms, columns = np.unique(entries, return_inverse=True)
        return cls(terms, np.cumulative_sum(sizes, dtype=np.int32, include_initial=True), columns.astype(np.int32))

    def joined(self, other: "PhraseTable") -> "PhraseTable":
        entries = np.concatenate([self.terms[self.columns], other.terms[other.columns]])
        return self._of(entries, np.concatenate([np.diff(self.bounds), np.diff(other.bounds)]))

    def take(self, rows: Ints) -> "PhraseTable":
        taken = self.matrix()[rows]
        return self._of(self.terms[taken.indices], np.diff(taken.indptr))

    def matrix(self) -> Matrix:
        """Documents by phrases, of ones."""
        entries = np.ones(len(self.columns), np.float32), self.columns, self.bounds
        return csr_array(entries, (len(self.bounds) - 1, len(self.terms)))

    def only_in(self, rows: Mask) -> Hashes:
        """The phrases that no other document has."""
        if not rows.any():
            return self.terms[:0]
        elsewhere = np.zeros(len(self.terms), np.bool_)
        elsewhere[self.columns[np.repeat(~rows, np.diff(self.bounds))]] = True
        return self.terms[~elsewhere]

    def first_uses(self, columns: Ints) -> list[tuple[int, int]]:
        """For each of these phrases, the first document that has it and its place in that document's list."""
        firsts = np.full(len(self.terms), len(self.columns))
        np.minimum.at(firsts, self.columns, np.arange(len(self.columns)))
        rows = np.searchsorted(self.bounds, firsts[columns], side="right") - 1
        return list(zip(rows.tolist(), (firsts[columns] - self.bounds[rows]).tolist(), strict=True))
