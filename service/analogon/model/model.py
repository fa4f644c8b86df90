"""The result of one clustering run. It is never changed once built."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from analogon.arrays import Hashes, Ints, Keys, Longs, Mask
from analogon.clustering.identity import Change
from analogon.clustering.labels import Name
from analogon.clustering.phrases import PhraseLists, PhraseTable
from analogon.clustering.tree import Tree
from analogon.model.options import ClusterOptions
from analogon.model.profile import Profile
from analogon.terms.signatures import SignatureIndex
from analogon.vectors.space import Space, Vectors, build_space

Dates = NDArray[np.float64]
"""Seconds since 1970; NaN where a document has no date."""


@dataclass(frozen=True, slots=True)
class Placed:
    """Documents in a model that was not fitted on them."""

    keys: Keys
    revisions: Longs
    dates: Dates
    embedded: Mask
    leaves: Ints
    phrases: PhraseLists
    vectors: Vectors
    signatures: SignatureIndex
    text_hashes: Hashes = field(default_factory=lambda: text_hashes_of([]))


@dataclass(frozen=True, slots=True)
class Model:
    """Rows are documents in order of key. `signatures` and `space` cover the fitted sample, and `rest` the others."""

    options: ClusterOptions
    keys: Keys
    revisions: Longs
    dates: Dates
    embedded: Mask
    """Whether each document has been embedded by `encoder`."""
    originals: Ints
    """The first row among each row's duplicates."""
    signatures: SignatureIndex
    space: Space
    phrases: PhraseTable
    tree: Tree
    ids: Longs
    """The cluster id of each node."""
    next_id: int
    names: dict[int, Name]
    """By cluster id, including the former clusters in `changes`. This is the only text in a model."""
    changes: list[Change]
    unchanged: float = 1
    """The share of the documents that are the same as when the top level was last clustered from scratch."""
    rest: tuple[Placed, ...] = ()
    encoder: str | None = None
    """The id of the sentence model whose embeddings it uses."""
    text_hashes: Hashes = field(default_factory=lambda: text_hashes_of([]))


def dates_of(profiles: Sequence[Profile]) -> Dates:
    return np.array([np.nan if profile.date is None else profile.date for profile in profiles], np.float64)


def text_hashes_of(profiles: Sequence[Profile]) -> Hashes:
    return np.array([profile.text_hash for profile in profiles], np.uint64)


def embedded_of(profiles: Sequence[Profile], encoder: str | None) -> Mask:
    return np.array([profile.embedding_by(encoder) is not None for profile in profiles], np.bool_)


def empty_model() -> Model:
    """The placeholder for a collection that has no model yet."""
    none, no_nodes = np.empty(0, np.int64), np.empty(0, np.int32)
    space, tree = build_space([], no_nodes, []), Tree(no_nodes, no_nodes)
    return Model(
        ClusterOptions(),
        none,
        none,
        dates_of([]),
        embedded_of([], None),
        no_nodes,
        SignatureIndex.of([]),
        space,
        PhraseLists.of([]).table(),
        tree,
        none,
        1,
        {},
        [],
    )
