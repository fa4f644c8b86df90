"""Building a model from the documents' profiles, continuing the clusters of the last run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce

import numpy as np

from analogon.arrays import Ints, Keys, Longs, Mask
from analogon.clustering.identity import Change, changes_between, match_clusters
from analogon.clustering.labels import Name, name_clusters, name_in_each_language, terms_of
from analogon.clustering.phrases import PhraseLists, PhraseTable, text_of
from analogon.clustering.top_level import PreviousTopLevel, top_level
from analogon.clustering.tree import UNSORTED, Tree, grow_tree
from analogon.model.model import Model, Placed, dates_of, embedded_of, text_hashes_of
from analogon.model.options import ClusterOptions
from analogon.model.profile import Profile
from analogon.model.view import View
from analogon.terms.signatures import SignatureIndex, duplicate_groups
from analogon.vectors.projection import reproducible_blas
from analogon.vectors.space import Space, build_space

WARM_START_SHARE = 0.9
FEW_CHANGES = 50
LEAST_NEW_SUBJECT = 10
OLD_SHARE = 0.25
"""A cluster is a new subject if it has under this share of the old documents that chance would give it."""
_NEWLY_EMBEDDED = 0.1

Partition = Callable[[Space], Ints]
"""Another method's top level: a number for each row of the Space, or -1 for a document that it leaves out."""


@dataclass(frozen=True, slots=True)
class LastRun:
    """The last model's tree, without edits, over the new run's documents."""

    view: View
    tree: Tree
    familiar: Mask
    """The documents that fit its clusters. Those on a new subject do not: they were put in the least bad one."""
    is_old: Mask
    """The documents whose keys were in the last model."""

    @classmethod
    def of(cls, view: View, keys: Keys) -> "LastRun":
        rows = view.rows.find(keys)
        leaves = np.append(view.rows.leaves, np.int32(-1))[rows]
        familiar = (leaves > UNSORTED) & ~np.append(view.rows.unfamiliar, True)[rows]
        return cls(view, Tree(view.model.tree.parents, leaves), familiar, np.isin(keys, view.model.keys))

    @property
    def known(self) -> Mask:
        return self.familiar & self.is_old

    @property
    def paths(self) -> Ints:
        return self.tree.paths[self.tree.leaves]

    @property
    def unchanged_share(self) -> float:
        """The value of `Model.unchanged` for the new run, if that keeps the top level."""
        earlier = self.view.model
        distinct = int(earlier.space.is_original.sum())
        return earlier.unchanged * int(self.is_old.sum()) / max(len(self.known), distinct, 1)

    @property
    def keeps_top_level(self) -> bool:
        """A warm start must end, or a top level that was chosen for a few documents would stay as they grow many."""
        is_few = (1 - self.unchanged_share) * len(self.is_old) < FEW_CHANGES
        return self.unchanged_share >= (0.5 if is_few else WARM_START_SHARE)

    def new_subjects(self, tree: Tree, ids: Longs) -> list[int]:
        """The highest nodes below the top that have no id yet and are made of new documents far beyond chance."""
        members = tree.members()
        sizes, old = np.diff(members.indptr), members @ self.is_old.astype(np.float32)
        has_few_old = old * len(self.is_old) < OLD_SHARE * sizes * self.is_old.sum()
        is_new = (ids < 0) & (sizes >= LEAST_NEW_SUBJECT) & has_few_old
        return np.flatnonzero(is_new & (tree.parents >= 0) & ~is_new[tree.parents]).tolist()

    def inherited_ids(self, tree: Tree) -> Longs:
        """The id that each node of the new tree takes over, or -1 if it continues no cluster."""
        ids = self.view.model.ids
        if not len(ids):
            return np.full(len(tree.parents), -1, np.int64)
        edited = [cluster for edit in self.view.edits.entries for cluster in (edit.cluster, edit.into) if cluster]
        named = set(np.flatnonzero(np.isin(ids, edited)).tolist())
        return np.append(ids, -1)[match_clusters(self.tree, tree, (self.known, self.familiar), named)]


def top_ids(tree: Tree, ids: Longs) -> Longs:
    """The id of each document's top-level cluster; -1 if it has none or is unsorted."""
    nodes = tree.paths[tree.leaves, 0]
    return np.where(nodes > UNSORTED, np.append(ids, -1)[nodes], -1)


def changes_since(model: Model, keys: Keys, tops: Longs) -> list[Change]:
    """Compare the model's top level with `tops`, the new cluster id of each key. A first run has no changes."""
    if not len(model.keys):
        return []
    earlier = top_ids(model.tree, model.ids)
    ids, sizes = np.unique(earlier[earlier >= 0], return_counts=True)
    places = np.searchsorted(model.keys, keys).clip(max=len(model.keys) - 1)
    before = np.where(model.keys[places] == keys, earlier[places], -1)
    return changes_between(before, tops, dict(zip(ids.tolist(), sizes.tolist(), strict=True)))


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
    fitted = _cluster_documents(space, counted, partition, options.grain, last if is_warm else None)
    leaves = np.full(len(keys), -1, np.int32)
    leaves[counted] = fitted.leaves
    distinct_tree, tree = Tree(fitted.parents, leaves), Tree(fitted.parents, leaves[space.originals])

    ids = last.inherited_ids(fitted)
    earlier = {} if fresh else {node: previous.name(cluster) for node, cluster in enumerate(ids.tolist())}
    newcomers, subjects = ids < 0, last.new_subjects(fitted, ids)
    ids[newcomers] = first_id + np.arange(newcomers.sum())

    spell = partial(_spell_phrases, profiles, phrases)
    named = name_clusters(distinct_tree, phrases, spell, earlier)
    if space.alignment and len(set(languages)) > 1:
        named = name_in_each_language(named, distinct_tree, phrases, spell, languages)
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
        last.unchanged_share if is_warm and last.keeps_top_level else 1,
        encoder=encoder,
        text_hashes=text_hashes_of(profiles),
    )
    return _record_changes(model, previous, subjects)


def complete_model(fitted: Model, rest: Sequence[Placed], previous: View | None) -> Model:
    """Add the remaining documents to a model that was fitted on a sample. Keys must ascend across the blocks."""
    blocks: list[Model | Placed] = [fitted, *rest]
    originals = duplicate_groups(np.concatenate([block.signatures.signatures for block in blocks]))
    leaves = np.concatenate([fitted.tree.leaves, *(block.leaves for block in rest)])
    phrases = fitted.phrases.lists(np.arange(len(fitted.keys), dtype=np.int32))
    model = replace(
        fitted,
        keys=np.concatenate([block.keys for block in blocks]),
        revisions=np.concatenate([block.revisions for block in blocks]),
        dates=np.concatenate([block.dates for block in blocks]),
        embedded=np.concatenate([block.embedded for block in blocks]),
        text_hashes=np.concatenate([block.text_hashes for block in blocks]),
        originals=originals,
        phrases=reduce(PhraseLists.concatenate, (block.phrases for block in rest), phrases).table(),
        tree=Tree(fitted.tree.parents, leaves[originals]),
        names={cluster: fitted.names[cluster] for cluster in fitted.ids.tolist()},
        rest=tuple(rest),
    )
    new = [change.cluster for change in fitted.changes if change.kind == "new"]
    subjects = np.flatnonzero(np.isin(fitted.ids, new) & (fitted.tree.parents >= 0)).tolist()
    return _record_changes(model, previous or View.of(None), subjects)


def _has_other_vectors(last: Model, encoder: str | None, embedded: Mask) -> bool:
    """Whether the embeddings have changed. A warm start from clusters by terms would keep the languages apart."""
    last_share, share = (mask.sum() / max(len(mask), 1) for mask in (last.embedded, embedded))
    return encoder != last.encoder or bool(share - last_share > _NEWLY_EMBEDDED)


def _record_changes(model: Model, previous: View, subjects: Sequence[int]) -> Model:
    """Note what changed since the previous model. `subjects` are the new nodes below the top level."""
    changes = changes_since(previous.model, model.keys, top_ids(model.tree, model.ids))
    if subjects:
        sizes = np.diff(model.tree.members().indptr)
        changes += [Change("new", int(model.ids[node]), 0, int(sizes[node])) for node in subjects]
    gone = (change.cluster for change in changes if change.cluster not in model.names)
    former = {cluster: _drop_unused_phrases(previous.name(cluster), model.phrases) for cluster in gone}
    return replace(model, names=model.names | former, changes=changes)


def _cluster_documents(
    space: Space, rows: Ints, partition: Partition | None, grain: float, last: LastRun | None
) -> Tree:
    graph = space.graph()[rows][:, rows]
    if partition:
        top = partition(space)[rows]
    else:
        start = PreviousTopLevel(last.paths[:, 0], last.known) if last and last.keeps_top_level else None
        with reproducible_blas():
            top = top_level(graph, space.dense[rows], grain, start)
    return grow_tree(graph, top, last.paths if last else np.empty((len(rows), 0), np.int32))


def _spell_phrases(profiles: Sequence[Profile], phrases: PhraseTable, columns: Ints) -> list[str]:
    uses = zip(phrases.terms[columns].tolist(), phrases.first_documents(columns).tolist(), strict=True)
    return [text_of(term, profiles[row].keyphrases) for term, row in uses]


def _drop_unused_phrases(name: Name, phrases: PhraseTable) -> Name:
    terms = terms_of([name])
    return name.without(set(terms[~np.isin(terms, phrases.terms)].tolist()))
