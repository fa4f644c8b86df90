"""The top level that a collection's options ask for, by any method on any features."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from analogon.arrays import Ints
from analogon.clustering.kmeans import closeness_to_parts
from analogon.clustering.leiden import by_size
from analogon.clustering.methods import METHODS, Aim
from analogon.clustering.top_level import top_level
from analogon.errors import InvalidInputError
from analogon.model.options import ClusterOptions
from analogon.terms.counting import TermCounts
from analogon.vectors.comparing import Scale
from analogon.vectors.counts import Counts
from analogon.vectors.projection import reproducible_blas
from analogon.vectors.representation import ChosenTerms, DefaultVectors, Representation
from analogon.vectors.space import Space


@dataclass(frozen=True, slots=True)
class Features:
    """Each list has an item for each row of a Space."""

    languages: Sequence[str]
    kinds: Mapping[str, Sequence[TermCounts]]


def partition(space: Space, features: Features, options: ClusterOptions) -> Ints:
    """A part for each row, the largest numbered first; -1 for a document that is unsorted or has no terms.

    With a count of clusters none is unsorted: a document that lacks the features goes by its default vector.
    """
    default, count = DefaultVectors(space), options.clusters
    options.check_size(len(default.rows), "different ")
    documents = chosen_terms(space, features, options) if options.mixture else default

    def subjects() -> int:
        found = count or int(top_level(*default.linked(), options.grain).max()) + 1
        return min(max(found, 1), len(documents.rows))

    parts = np.full(len(space), -1, np.int32)
    with reproducible_blas():
        found = METHODS[options.method].divide(documents, Aim(options.grain, count, options.threshold, subjects))
        parts[documents.rows[found >= 0]] = by_size(found[found >= 0])
        if count and len(rest := np.setdiff1d(default.rows, documents.rows)):
            closeness = closeness_to_parts(space.dense[rest], space.dense[documents.rows], parts[documents.rows])
            parts[rest] = closeness.argmax(axis=1)
    return parts[space.originals]


def chosen_terms(space: Space, features: Features, options: ClusterOptions) -> ChosenTerms:
    rows = DefaultVectors(space).rows
    languages = np.unique(np.array(features.languages)[rows], return_inverse=True)[1].astype(np.int32)
    scales = []
    for kind, share in options.mixture.items():
        counts = Counts.of([features.kinds[kind][row] for row in rows.tolist()], languages)
        weights = weighting.weigh(counts, options.keep) if (weighting := options.weighting_of(kind)) else counts.tfidf
        scales.append(Scale(counts.matrix(weights), share))
    documents = ChosenTerms(rows, languages, scales, options.similarity)
    _check_coverage(documents, options)
    return documents


def _check_coverage(documents: Representation, options: ClusterOptions) -> None:
    if len(documents.rows) < max(options.clusters or 0, 2):
        advice = "Ask for fewer clusters, or choose" if len(documents.rows) else "Add documents, or choose"
        raise InvalidInputError(
            "Only %(rows)s documents share any of the chosen terms (%(mixture)s) with another. %(advice)s other "
            "features or another weighting.",
            rows=len(documents.rows),
            mixture=", ".join(options.mixture),
            advice=advice,
        )
