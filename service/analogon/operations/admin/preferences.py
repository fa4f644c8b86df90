"""A collection's own settings: the methods that it uses unless a run names others."""

from dataclasses import dataclass, replace

from analogon.categories.methods import check_category_method
from analogon.collection.library import Collection
from analogon.model.options import ClusterOptions
from analogon.terms.methods import get_keyphrase_method


@dataclass(frozen=True, slots=True)
class Preferences:
    keyphrase_method: str
    category_method: str
    clustering: ClusterOptions


def get_preferences(collection: Collection) -> Preferences:
    state = collection.state()
    return Preferences(state.keyphrase_method, state.category_method, state.clustering)


def set_preferences(collection: Collection, chosen: Preferences) -> Preferences:
    """Stored documents follow the new methods from the next reclustering on, and the category method at once."""
    get_keyphrase_method(chosen.keyphrase_method)
    chosen.clustering.check()
    check_category_method(chosen.category_method)
    collection.library.collection(collection.name, create=True).change_state(
        lambda state: replace(
            state,
            keyphrase_method=chosen.keyphrase_method,
            category_method=chosen.category_method,
            clustering=chosen.clustering,
        )
    )
    return chosen
