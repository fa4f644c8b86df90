"""Building a model from the documents' profiles."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, reduce

import numpy as np

from analogon.arrays import Ints, Mask
from analogon.clustering.identity import Change
from analogon.clustering.labels import Name, in_each_language, name_clusters, terms_of
from analogon.clustering.phrases import PhraseLists, PhraseTable, text_of
from analogon.clustering.top_level import top_level
from analogon.clustering.tree import Tree, grow_tree
from analogon.model.last_run import LastRun, changes_since, top_ids
from analogon.model.model import Model, Placed, dates_of, embedded_of, text_hashes_of
from analogon.model.options import ClusterOptions
from analogon.model.profile import Profile
from analogon.model.view import View
from analogon.terms.signatures import SignatureIndex, duplicate_groups
from analogon.vectors.projection import reproducible_blas
from analogon.vectors.space import Space, build_space

_NEWLY_EMBEDDED = 0.1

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
    encoder: str | None = None,
) -> Model:
    """Clusters that continue those of `previous` keep their ids; the others are numbered from `first_id`.

    The run starts from `previous` unless it is `fresh`, when its clusters and labels depend on the profiles alone.
    """
    profiles = sorted(profiles, key=lambda profile: profile.key)
    previous = previous or View.of(None)
    keys = np.array([profile.key for profile in profiles], np.int64)
    signatures = [profile.signature for profile in profiles]
    bags, languages = [profile.bag_for(encoder) for profile in profiles], [profile.language for profile in profiles]
    space = build_space(bags, duplicate_groups(signatures), languages)
    phrases = PhraseLists.of([profile.keyphrases for profile in profiles]).table()

    has_terms = np.array([len(bag.terms) > 0 for bag in bags], np.bool_)
    counted = np.flatnonzero(has_terms & space.is_original).astype(np.int32)
    last = LastRun.of(previous, keys[counted])
    embedded = embedded_of(profiles, encoder)
    fresh = fresh or _has_other_vectors(previous.model, encoder, embedded)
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
    if space.frame and len(set(languages)) > 1:
        named = in_each_language(named, once, phrases, partial(_spelt, profiles, phrases), languages)
    names = dict(zip(ids.tolist(), named, strict=True))
    model = Model(
        options,
        keys,
        np.array([profile.revision for profile in profiles], np.int64),
        dates_of(profiles),
        embedded,
        space.originals,
        SignatureIndex.of(signatures),
        space,
        phrases,
        tree,
        ids,
        first_id + int(newcomers.sum()),
        names,
        [],
        last.unchanged if is_warm and last.is_binding else 1,
        encoder=encoder,
        text_hashes=text_hashes_of(profiles),
    )
    return _with_changes(model, previous, subjects)


def completed(fitted: Model, rest: Sequence[Placed], previous: View | None) -> Model:
    """The model of a sample, with the other documents in it. Their keys must go on rising."""
    parts: list[Model | Placed] = [fitted, *rest]
    originals = duplicate_groups(np.concatenate([part.signatures.signatures for part in parts]))
    leaves = np.concatenate([fitted.tree.leaves, *(part.leaves for part in rest)])
    phrases = fitted.phrases.lists(np.arange(len(fitted.keys), dtype=np.int32))
    model = replace(
        fitted,
        keys=np.concatenate([part.keys for part in parts]),
        revisions=np.concatenate([part.revisions for part in parts]),
        dates=np.concatenate([part.dates for part in parts]),
        embedded=np.concatenate([part.embedded for part in parts]),
        text_hashes=np.concatenate([part.text_hashes for part in parts]),
        originals=originals,
        phrases=reduce(PhraseLists.joined, (part.phrases for part in rest), phrases).table(),
        tree=Tree(fitted.tree.parents, leaves[originals]),
        names={cluster: fitted.names[cluster] for cluster in fitted.ids.tolist()},
        rest=tuple(rest),
    )
    new = [change.cluster for change in fitted.changes if change.kind == "new"]
    subjects = np.flatnonzero(np.isin(fitted.ids, new) & (fitted.tree.parents >= 0)).tolist()
    return _with_changes(model, previous or View.of(None), subjects)


def _has_other_vectors(last: Model, encoder: str | None, embedded: Mask) -> bool:
    """Starting from clusters that terms alone gave would keep the languages apart."""
    last_share, share = (mask.sum() / max(len(mask), 1) for mask in (last.embedded, embedded))
    return encoder != last.encoder or bool(share - last_share > _NEWLY_EMBEDDED)


def _with_changes(model: Model, previous: View, subjects: Sequence[int]) -> Model:
    """`subjects` are the nodes below the top that are new."""
    changes = changes_since(previous.model, model.keys, top_ids(model.tree, model.ids))
    if subjects:
        sizes = np.diff(model.tree.members().indptr)
        changes += [Change("new", int(model.ids[node]), 0, int(sizes[node])) for node in subjects]
    gone = (change.cluster for change in changes if change.cluster not in model.names)
    former = {cluster: _still_used(previous.name(cluster), model.phrases) for cluster in gone}
    return replace(model, names=model.names | former, changes=changes)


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
    terms = terms_of([name])
    return name.without(set(terms[~np.isin(terms, phrases.terms)].tolist()))
