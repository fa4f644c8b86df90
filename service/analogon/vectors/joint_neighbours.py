"""Each document's nearest by terms and meaning together, chosen from its nearest by either."""

from dataclasses import dataclass

import numpy as np

from analogon.arrays import Floats, Ints, Mask
from analogon.vectors.meanings import Frame, Meanings, nearest_meanings
from analogon.vectors.neighbours import Finder, Table, best_of
from analogon.vectors.sparse import Matrix

_BLOCK = 500


@dataclass(frozen=True, slots=True)
class Candidates:
    """For each seed, its nearest by terms and then as many by meaning, with both cosines of each."""

    seeds: Meanings
    rows: Ints
    languages: Ints
    cosines: Floats
    products: Floats

    @classmethod
    def of(
        cls, matrix: Matrix, seeds: Meanings, by_terms: Ints, finder: Finder, known: Meanings, findable: Mask
    ) -> "Candidates":
        eligible = np.flatnonzero(findable & (known.languages >= 0)).astype(np.int32)
        by_meaning = nearest_meanings(seeds.vectors, known.vectors[eligible], by_terms.shape[1])
        rows = np.hstack([by_terms, np.append(eligible, np.int32(-1))[by_meaning]])
        cosines, products = np.zeros((2, *rows.shape), np.float32)
        for start in range(0, len(rows), _BLOCK):
            some = slice(start, start + _BLOCK)
            cosines[some] = finder.cosines(matrix[some], rows[some])
            products[some] = np.einsum("ij,ikj->ik", seeds.vectors[some], known.vectors[rows[some]]) * (rows[some] >= 0)
        return cls(seeds, rows, known.languages[rows], cosines, products)

    def without(self, own: Ints) -> "Candidates":
        """Each seed's own row."""
        others = self.rows != own[:, None]
        rows = np.where(others, self.rows, -1)
        return Candidates(self.seeds, rows, self.languages, self.cosines * others, self.products * others)

    def taught(self, frame: Frame) -> Frame:
        half, has_vector = self.rows.shape[1] // 2, self.seeds.languages >= 0
        native = (self.languages == self.seeds.languages[:, None]) & (self.rows >= 0) & has_vector[:, None]
        native[:, :half] = False
        return frame.scaled(self.cosines[has_vector, :half], self.products[native], self.cosines[native])

    def best(self, frame: Frame, count: int) -> Table:
        closeness = frame.closeness(self.seeds, self.cosines, self.products, self.languages)
        order = np.argsort(self.rows, axis=1)
        rows, closeness = np.take_along_axis(self.rows, order, axis=1), np.take_along_axis(closeness, order, axis=1)
        closeness[:, 1:] *= rows[:, 1:] != rows[:, :-1]
        return best_of(rows, closeness, count)
