"""Documents in the forms that the clustering methods take: from the default vectors, or from chosen terms."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Protocol

import numpy as np
import scipy

from analogon.arrays import Floats, Ints, Longs
from analogon.vectors.comparing import Compare, Scale, cosine, holders_of, nearest_of, side_by_side
from analogon.vectors.links import Linker, candidates
from analogon.vectors.projection import fit_projection
from analogon.vectors.recipe import RECIPE
from analogon.vectors.space import Space, smoothed, symmetric
from analogon.vectors.sparse import Matrix
from analogon.vectors.weighted_scales import weighted_scales

COSINE, SCALES = "cosine", "scales"
SIMILARITIES: dict[str, Callable[[Sequence[Scale]], Compare]] = {COSINE: cosine, SCALES: weighted_scales}


class Representation(Protocol):
    @property
    def rows(self) -> Longs:
        """The Space's rows that it covers. All else has one row for each of them."""

    @property
    def matrix(self) -> Matrix:
        """Vectors of unit length."""

    @property
    def projected(self) -> Floats:
        """The same in a few dimensions."""

    @property
    def compare(self) -> Compare: ...

    def linked(self) -> tuple[Matrix, Floats]:
        """The graph of neighbours, and dense vectors that are smoothed over it."""


class DefaultVectors:
    """Of the documents that have any term, without their copies."""

    def __init__(self, space: Space) -> None:
        self._space = space
        self.rows = np.flatnonzero((np.diff(space.sparse.bounds) > 0) & (space.originals == np.arange(len(space))))
        self.projected = space.dense[self.rows]

    @cached_property
    def matrix(self) -> Matrix:
        return scipy.sparse.csr_array(self.projected)

    def compare(self, rows: Longs) -> Floats:
        return (self.projected[rows] @ self.projected.T).clip(0, 1)

    def linked(self) -> tuple[Matrix, Floats]:
        return self._space.graph()[self.rows][:, self.rows], self.projected


class ChosenTerms:
    """Of the documents that share one of the terms with another."""

    def __init__(self, rows: Longs, languages: Ints, scales: Sequence[Scale], similarity: str) -> None:
        self.terms = sum(np.count_nonzero(holders_of(scale.matrix)) for scale in scales)
        matrix = side_by_side(scales)
        covered = np.flatnonzero(np.diff(matrix.indptr))
        self.rows, self.matrix = rows[covered], matrix[covered]
        self._languages = np.unique(languages[covered], return_inverse=True)[1].astype(np.int32)
        self._scales = [Scale(scale.matrix[covered], scale.share) for scale in scales]
        self._similarity = similarity

    @cached_property
    def projected(self) -> Floats:
        return fit_projection(self.matrix, self._languages, RECIPE.dimensions).project(self.matrix)

    @cached_property
    def compare(self) -> Compare:
        return SIMILARITIES[self._similarity](self._scales)

    def linked(self) -> tuple[Matrix, Floats]:
        every = np.arange(len(self.rows))
        found = nearest_of(self.compare, every, candidates(RECIPE))
        graph = symmetric(*Linker.of(found, self._languages, every, RECIPE).links(found, RECIPE))
        return graph, smoothed(self.projected, graph)
