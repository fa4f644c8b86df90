"""Building a model from the documents' profiles."""

from collections.abc import Callable, Sequence

import numpy as np

from analogon.arrays import Ints, Keys, Longs
from analogon.clustering.identity import changes_between, forebears
from analogon.clustering.labels import Name, name_clusters
from analogon.clustering.phrases import PhraseLists, PhraseTable, text_of
from analogon.clustering.top_level import top_level
from analogon.clustering.tree import UNSORTED, Tree, grow_tree
from analogon.model.model import Model, dates_of
from analogon.model.options import ClusterOptions
from analogon.model.profile import Profile
from analogon.model.view import View
from analogon.terms.signatures import SignatureIndex, duplicate_groups
from analogon.vectors.space import Space, build_space

Partition = Callable[[Space], Ints]
"""Another method's top level: a number for each row of the Space, or -1 for a document that it leaves out."""


def build_model(
    profiles: Sequence[Profile],
    previous: View | None,
    options: ClusterOptions,
    first_id: int,
    *,
    fresh: bool = False,
    partition: Partition | None = None,
) -> Model:
    """Clusters that continue those of `previous` keep their ids; the others are numbered from `first_id`.

    The run starts from `previous` unless it is `fresh`, when its clusters and labels depend on the profiles alone.
    """
    profiles = sorted(profiles, key=lambda profile: profile.key)
    previous = previous or View.of(None)
    keys = np.array([profile.key for profile in profiles], np.int64)
    signatures = [profile.signature for profile in profiles]
    bags, languages = [profile.bag for profile in profiles], [profile.language for profile in profiles]
    space = build_space(bags, duplicate_groups(signatures), languages)
    phrases = PhraseLists.of([profile.keyphrases for profile in profiles]).table()

    has_terms = np.array([len(bag.terms) > 0 for bag in bags], np.bool_)
    counted = np.flatnonzero(has_terms & (space.originals == np.arange(len(keys))))
    graph = space.graph()[counted][:, counted]
    top = partition(space)[counted] if partition else top_level(graph, options.grain)
    top = np.where(np.diff(graph.indptr) > 0, top, -1) if not partition else top
    grown = grow_tree(graph, top)
    leaves = np.full(len(keys), -1, np.int32)
    leaves[counted] = grown.leaves
    once, tree = Tree(grown.parents, leaves), Tree(grown.parents, leaves[space.originals])

    ids = _inherited_ids(once, keys, previous)
    earlier = {} if fresh else {node: previous.name(cluster) for node, cluster in enumerate(ids.tolist())}
    newcomers = ids < 0
    ids[newcomers] = first_id + np.arange(newcomers.sum())

    def spell(columns: Ints) -> list[str]:
        uses = zip(phrases.terms[columns].tolist(), phrases.first_holders(columns).tolist(), strict=True)
        return [text_of(term, profiles[row].keyphrases) for term, row in uses]

    names = dict(zip(ids.tolist(), name_clusters(once, phrases, spell, earlier), strict=True))
    changes = changes_between(_top_ids(previous.model, keys), _tops(tree, ids), _top_sizes(previous.model))
    changes = changes if len(previous.model.keys) else []
    former = {change.cluster: previous.name(change.cluster) for change in changes if change.cluster not in names}
    return Model(
        keys,
        np.array([profile.revision for profile in profiles], np.int64),
        dates_of(profiles),
        SignatureIndex.of(signatures),
        space,
        phrases,
        tree,
        ids,
        first_id + int(newcomers.sum()),
        names | {cluster: _still_used(name, phrases) for cluster, name in former.items()},
        changes,
    )


def _inherited_ids(tree: Tree, keys: Keys, previous: View) -> Longs:
    """-1 for a node that continues none."""
    model = previous.model
    if not len(model.ids):
        return np.full(len(tree.parents), -1, np.int64)
    rows = previous.rows.find(keys)
    known = (rows >= 0) & (tree.leaves >= 0) & np.isin(keys, model.keys)
    before = Tree(model.tree.parents, np.where(known, np.append(previous.rows.leaves, UNSORTED)[rows], -1))
    named = np.flatnonzero(np.isin(model.ids, list(previous.outline.labels)))
    return np.append(model.ids, -1)[forebears(before, tree, set(named.tolist()))]


def _tops(tree: Tree, ids: Longs) -> Longs:
    nodes = tree.paths[tree.leaves, 0]
    return np.where(nodes > UNSORTED, np.append(ids, -1)[nodes], -1)


def _top_ids(model: Model, keys: Keys) -> Longs:
    places = np.searchsorted(model.keys, keys)
    return np.where(np.append(model.keys, -1)[places] == keys, np.append(_tops(model.tree, model.ids), -1)[places], -1)


def _top_sizes(model: Model) -> dict[int, int]:
    tops = _tops(model.tree, model.ids)
    ids, sizes = np.unique(tops[tops >= 0], return_counts=True)
    return dict(zip(ids.tolist(), sizes.tolist(), strict=True))


def _still_used(name: Name, phrases: PhraseTable) -> Name:
    terms = np.array(name.terms, np.uint64)
    return name.without(set(terms[~np.isin(terms, phrases.terms)].tolist()))
