"""Counts of a result's documents by cluster, category, language, key phrase and metadata."""

from dataclasses import dataclass

import numpy as np

from analogon.arrays import Keys
from analogon.model.view import View
from analogon.operations.collection import Collection
from analogon.operations.sorting import sorting_of
from analogon.store.protocol import Selection

FACET_SIZE = 12
FEW_KEYS = 1000
"""Up to this many, naming the documents is quicker than running the query again."""


@dataclass(frozen=True, slots=True)
class FacetValue:
    value: str | int
    """What to filter by."""
    label: str
    count: int


def facets_of(collection: Collection, view: View, selection: Selection, keys: Keys) -> dict[str, list[FacetValue]]:
    """By the name of the filter that each leads to; metadata as `metadata.<name>`. The largest counts come first."""
    ids, counts = np.unique(view.top_clusters(keys), return_counts=True)
    clusters = sorted(zip((-counts).tolist(), ids.tolist(), strict=True))
    facets = {
        "cluster": [FacetValue(cluster, view.label(cluster), -count) for count, cluster in clusters if cluster >= 0],
        "category": [FacetValue(name, name, count) for name, count in sorting_of(collection, view).counts(keys)],
        "language": [],
        "keyphrase": [],
    }
    stored = collection.index.facets(
        Selection(keys=keys) if len(keys) <= FEW_KEYS else selection, FACET_SIZE, len(keys)
    )
    for name, values in stored.items():
        facets["keyphrase" if name == "keyphrases" else name] = [FacetValue(text, text, n) for text, n in values]
    return facets
