"""Each document's key phrases as hashes, so that a model holds none of their text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analogon.arrays import Hashes, Ints, Longs, ranges
from analogon.terms.description import KeyPhrase
from analogon.vectors.sparse import Matrix, Sparse


@dataclass(frozen=True, slots=True)
class PhraseLists:
    """Document `d` has the phrases `terms[bounds[d]:bounds[d + 1]]`, best first."""

    terms: Hashes
    bounds: Ints

    @classmethod
    def of(cls, documents: Sequence[Sequence[KeyPhrase]]) -> "PhraseLists":
        terms = np.array([phrase.term for phrases in documents for phrase in phrases], np.uint64)
        return cls(terms, _bounds(np.fromiter(map(len, documents), np.int32, len(documents))))

    def concatenate(self, other: "PhraseLists") -> "PhraseLists":
        bounds = np.append(self.bounds, other.bounds[1:] + self.bounds[-1])
        return PhraseLists(np.append(self.terms, other.terms), bounds)

    def take(self, rows: Ints) -> "PhraseLists":
        sizes = self.bounds[rows + 1] - self.bounds[rows]
        return PhraseLists(self.terms[ranges(self.bounds[rows], sizes)], _bounds(sizes))

    def table(self) -> "PhraseTable":
        terms, columns = np.unique(self.terms, return_inverse=True)
        return PhraseTable(terms, self.bounds, columns.astype(np.int32))


@dataclass(frozen=True, slots=True)
class PhraseTable:
    """The same lists with each phrase as a column, for counting."""

    terms: Hashes
    """Sorted; one for each column."""
    bounds: Ints
    columns: Ints

    def lists(self, rows: Ints) -> PhraseLists:
        sizes = self.bounds[rows + 1] - self.bounds[rows]
        return PhraseLists(self.terms[self.columns[ranges(self.bounds[rows], sizes)]], _bounds(sizes))

    def matrix(self) -> Matrix:
        """The binary matrix of documents by phrases."""
        return Sparse(self.bounds, self.columns, np.ones(len(self.columns), np.float32), len(self.terms)).matrix

    def counts(self) -> Longs:
        """Each phrase's document frequency."""
        return np.bincount(self.columns, minlength=len(self.terms))

    def first_documents(self, columns: Ints) -> Longs:
        """The first document that has each of these phrases."""
        firsts = np.full(len(self.terms), len(self.columns))
        np.minimum.at(firsts, self.columns, np.arange(len(self.columns)))
        return np.searchsorted(self.bounds, firsts[columns], side="right") - 1


def text_of(term: int, phrases: Sequence[KeyPhrase]) -> str:
    """The term's text, or "" if the document has been indexed again and no longer has the phrase."""
    return next((phrase.text for phrase in phrases if phrase.term == term), "")


def _bounds(sizes: Ints) -> Ints:
    return np.cumulative_sum(sizes, dtype=np.int32, include_initial=True)
