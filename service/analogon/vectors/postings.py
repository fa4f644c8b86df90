"""Documents' sparse vectors, kept by term so that a query reads only its own terms."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from analogon.arrays import Floats, Hashes, Ints, Longs
from analogon.terms.grouping import heads, rows_in, stably_sorted
from analogon.vectors.sparse import Matrix, Sparse


@dataclass(frozen=True, slots=True)
class ByTerm:
    terms: Hashes
    """Distinct, rising."""
    weights: Sparse
    """Terms by documents."""

    @classmethod
    def of(cls, terms: Hashes, owners: Ints, weights: Floats, documents: int) -> "ByTerm":
        """From an entry for each term of each document."""
        terms, order = stably_sorted(terms)
        firsts = np.flatnonzero(heads(terms))
        bounds = np.append(firsts, len(terms)).astype(np.int32)
        return cls(terms[firsts], Sparse(bounds, owners[order], weights[order], documents))

    @classmethod
    def joined(cls, parts: Sequence["ByTerm"]) -> "ByTerm":
        starts = np.cumsum([0, *(part.weights.width for part in parts)]).tolist()
        return cls.of(
            np.concatenate([part._entry_terms() for part in parts]),
            np.concatenate([part.weights.columns + start for part, start in zip(parts, starts, strict=False)]),
            np.concatenate([part.weights.values for part in parts]),
            starts[-1],
        )

    def take(self, rows: Ints | Longs) -> "ByTerm":
        """Each row may be named once."""
        renumbered = np.full(self.weights.width, -1, np.int32)
        renumbered[rows] = np.arange(len(rows))
        owners = renumbered[self.weights.columns]
        kept = np.flatnonzero(owners >= 0)
        terms = self.terms[np.searchsorted(self.weights.bounds, kept, side="right") - 1]
        return ByTerm.of(terms, owners[kept], self.weights.values[kept], len(rows))

    def postings(self, terms: Hashes) -> Matrix:
        """The weights of these terms (rows) in the documents (columns)."""
        rows = rows_in(self.terms, terms)
        known = Sparse.of(self.weights.matrix[rows[rows >= 0]])
        return replace(known, bounds=known.bounds[np.append(0, np.cumsum(rows >= 0))]).matrix

    def _entry_terms(self) -> Hashes:
        return np.repeat(self.terms, np.diff(self.weights.bounds))
