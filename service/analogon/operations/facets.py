"""Counts of a result's documents by cluster, category, language, key phrase and metadata."""

from dataclasses import dataclass

from analogon.arrays import Keys
from analogon.model.view import View
from analogon.operations.collection import Collection
from analogon.operations.filters import viewed_keys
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


def surveyed(
    collection: Collection, view: View, selection: Selection, keys: Keys | None
) -> tuple[Keys, dict[str, list[FacetValue]]]:
    """The keys of all matches, unless they are given, and their facets with the largest counts first.

    A facet has the name of the filter that it leads to; metadata is `metadata.<name>`.
    """
    keys = viewed_keys(view, selection) if keys is None else keys
    if keys is None:
        keys, stored = collection.index.survey(selection, FACET_SIZE)
    else:
        stored = collection.index.facets(Selection(keys=keys) if len(keys) <= FEW_KEYS else selection, FACET_SIZE)
    facets = {
        "cluster": [FacetValue(*counted) for counted in view.top_counts(keys)],
        "category": [FacetValue(name, name, count) for name, count in sorting_of(collection, view).counts(keys)],
        "language": [],
        "keyphrase": [],
    }
    for name, values in stored.items():
        facets["keyphrase" if name == "keyphrases" else name] = [FacetValue(text, text, n) for text, n in values]
    return keys, facets
