"""Building a model from the documents' profiles."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from analogon.arrays import Ints
from analogon.clustering.identity import Change
from analogon.clustering.labels import Name, name_clusters
from analogon.clustering.phrases import PhraseLists, PhraseTable, text_of
from analogon.clustering.top_level import top_level
from analogon.clustering.tree import Tree, grow_tree
from analogon.model.last_run import LastRun, changes_since, top_ids
from analogon.model.model import Model, dates_of
from analogon.model.options import ClusterOptions
from analogon.model.profile import Profile
from analogon.model.view import View
from analogon.terms.signatures import SignatureIndex, duplicate_groups
from analogon.vectors.projection import reproducible_blas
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
    counted = np.flatnonzero(has_terms & (space.originals == np.arange(len(keys)))).astype(np.int32)
    last = LastRun.of(previous, keys[counted])
    is_warm = not fresh and options == previous.model.options and bool(last.known.any())
    grown = _grown(space, counted, partition, options.grain, last if is_warm else None)
    leaves = np.full(len(keys), -1, np.int32)
    leaves[counted] = grown.leaves
    once, tree = Tree(grown.parents, leaves), Tree(grown.parents, leaves[space.originals])

    ids = last.inherited_ids(grown)
    earlier = {} if fresh else {node: previous.name(cluster) for node, cluster in enumerate(ids.tolist())}
    newcomers, subjects = ids < 0, last.new_subjects(grown, ids)
    ids[newcomers] = first_id + np.arange(newcomers.sum())

    named = name_clusters(once, phrases, partial(_spelt, profiles, phrases), earlier)
    names = dict(zip(ids.tolist(), named, strict=True))
    changes = changes_since(previous.model, keys, top_ids(tree, ids))
    sizes = np.diff(tree.members().indptr)
    changes += [Change("new", int(ids[node]), 0, int(sizes[node])) for node in subjects]
    former = {change.cluster: previous.name(change.cluster) for change in changes if change.cluster not in names}
    return Model(
        options,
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
        last.unchanged if is_warm and last.is_binding else 1,
    )


def _grown(space: Space, rows: Ints, partition: Partition | None, grain: float, last: LastRun | None) -> Tree:
    graph = space.graph()[rows][:, rows]
    if partition:
        top = partition(space)[rows]
    else:
        with reproducible_blas():
            top = top_level(graph, space.dense[rows], grain, last.start() if last else None)
    return grow_tree(graph, top, last.paths if last else np.empty((len(rows), 0), np.int32))


def _spelt(profiles: Sequence[Profile], phrases: PhraseTable, columns: Ints) -> list[str]:
    uses = zip(phrases.terms[columns].tolist(), phrases.first_holders(columns).tolist(), strict=True)
    return [text_of(term, profiles[row].keyphrases) for term, row in uses]


def _still_used(name: Name, phrases: PhraseTable) -> Name:
    terms = np.array(name.terms, np.uint64)
    return name.without(set(terms[~np.isin(terms, phrases.terms)].tolist()))
