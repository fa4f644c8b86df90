"""The top level that a collection's options ask for, by any method on any features."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from analogon.arrays import Ints
from analogon.clustering.kmeans import cosines_to_centres
from analogon.clustering.methods import METHODS, ClusteringGoal
from analogon.clustering.partitions import renumber_by_size
from analogon.clustering.top_level import top_level
from analogon.errors import InvalidInputError
from analogon.messages import message
from analogon.model.options import ClusterOptions
from analogon.terms.composite_terms import TermCounts
from analogon.vectors.pairwise import FeatureSet
from analogon.vectors.projection import reproducible_blas
from analogon.vectors.representation import ChosenTerms, DefaultVectors
from analogon.vectors.space import Space
from analogon.vectors.tfidf import Counts


@dataclass(frozen=True, slots=True)
class Features:
    """Each list has an item for each row of a Space."""

    languages: Sequence[str]
    kinds: Mapping[str, Sequence[TermCounts]]


def partition(space: Space, features: Features, options: ClusterOptions) -> Ints:
    """Return each row's cluster, numbered from the largest; -1 for a document that is unsorted or has no terms.

    If the number of clusters is given, none is unsorted: one that lacks the features is assigned by its default vector.
    """
    default, count = DefaultVectors(space), options.clusters
    options.check_size(len(default.rows), distinct=True)
    documents = build_chosen_terms(space, features, options) if options.mixture else default

    def count_clusters() -> int:
        found = count or int(top_level(*default.build_graph(), options.grain).max()) + 1
        return min(max(found, 1), len(documents.rows))

    labels = np.full(len(space), -1, np.int32)
    goal = ClusteringGoal(options.grain, count, options.threshold, count_clusters)
    with reproducible_blas():
        found = METHODS[options.method].divide(documents, goal)
        labels[documents.rows[found >= 0]] = renumber_by_size(found[found >= 0])
        if count and len(rest := np.setdiff1d(default.rows, documents.rows)):
            closeness = cosines_to_centres(space.dense[rest], space.dense[documents.rows], labels[documents.rows])
            labels[rest] = closeness.argmax(axis=1)
    return labels[space.originals]


def build_chosen_terms(space: Space, features: Features, options: ClusterOptions) -> ChosenTerms:
    rows = DefaultVectors(space).rows
    languages = np.unique(np.array(features.languages)[rows], return_inverse=True)[1].astype(np.int32)
    kinds = []
    for kind, share in options.mixture.items():
        counts = Counts.of([features.kinds[kind][row] for row in rows.tolist()], languages)
        weights = weighting.weigh(counts, options.keep) if (weighting := options.weighting_of(kind)) else counts.tfidf
        kinds.append(FeatureSet(counts.matrix(weights), share))
    documents = ChosenTerms(rows, languages, kinds, options.similarity)
    if len(documents.rows) < max(options.clusters or 0, 2):
        raise InvalidInputError(
            "Only %(count)s documents share any of the chosen terms (%(features)s) with another. %(advice)s",
            count=len(documents.rows),
            features=", ".join(options.mixture),
            advice=message("Ask for fewer clusters, or choose other features or another weighting.")
            if len(documents.rows)
            else message("Add documents, or choose other features or another weighting."),
        )
    return documents
