"""Documents in the forms that the clustering methods take: from the default vectors, or from chosen terms."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Protocol

import numpy as np
import scipy

from analogon.arrays import Floats, Ints, Longs
from analogon.vectors.neighbours import LocalScaling, count_candidates
from analogon.vectors.pairwise import (
    Compare,
    FeatureSet,
    combine_features,
    cosine,
    document_frequencies,
    find_nearest,
    weighted_scales,
)
from analogon.vectors.projection import fit_projection
from analogon.vectors.recipe import RECIPE
from analogon.vectors.space import Space, smooth_vectors, symmetric_graph
from analogon.vectors.sparse import Matrix

COSINE, SCALES = "cosine", "scales"
SIMILARITIES: dict[str, Callable[[Sequence[FeatureSet]], Compare]] = {COSINE: cosine, SCALES: weighted_scales}


class Representation(Protocol):
    @property
    def rows(self) -> Longs:
        """The rows of the Space that it covers. The other members have one row for each of these."""

    @property
    def matrix(self) -> Matrix:
        """Vectors of unit length."""

    @property
    def projected(self) -> Floats:
        """The same vectors, reduced to a few dimensions."""

    @property
    def compare(self) -> Compare: ...

    def build_graph(self) -> tuple[Matrix, Floats]:
        """Build the neighbour graph, and the dense vectors smoothed over it."""


class DefaultVectors:
    """The Space's own dense vectors. Duplicates and documents without terms are left out."""

    def __init__(self, space: Space) -> None:
        self._space = space
        self.rows = np.flatnonzero((np.diff(space.sparse.bounds) > 0) & space.is_original)
        self.projected = space.dense[self.rows]

    @cached_property
    def matrix(self) -> Matrix:
        return scipy.sparse.csr_array(self.projected)

    def compare(self, rows: Longs) -> Floats:
        return (self.projected[rows] @ self.projected.T).clip(0, 1)

    def build_graph(self) -> tuple[Matrix, Floats]:
        return self._space.graph()[self.rows][:, self.rows], self.projected


class ChosenTerms:
    """Vectors of the features that the user chose. A document that shares none with another is left out."""

    def __init__(self, rows: Longs, languages: Ints, kinds: Sequence[FeatureSet], similarity: str) -> None:
        self.terms = sum(np.count_nonzero(document_frequencies(kind.matrix)) for kind in kinds)
        matrix = combine_features(kinds)
        covered = np.flatnonzero(np.diff(matrix.indptr))
        self.rows, self.matrix = rows[covered], matrix[covered]
        self._languages = np.unique(languages[covered], return_inverse=True)[1].astype(np.int32)
        self._kinds = [FeatureSet(kind.matrix[covered], kind.share) for kind in kinds]
        self._similarity = similarity

    @cached_property
    def projected(self) -> Floats:
        return fit_projection(self.matrix, self._languages, RECIPE.dimensions).project(self.matrix)

    @cached_property
    def compare(self) -> Compare:
        return SIMILARITIES[self._similarity](self._kinds)

    def build_graph(self) -> tuple[Matrix, Floats]:
        every = np.arange(len(self.rows))
        found = find_nearest(self.compare, every, count_candidates(RECIPE))
        graph = symmetric_graph(*LocalScaling.of(found, self._languages, every, RECIPE).rescale(found, RECIPE))
        return graph, smooth_vectors(self.projected, graph)
