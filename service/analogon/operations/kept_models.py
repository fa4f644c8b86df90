"""Storing a model so that a deleted document's text can be taken out of it.

A model's only text is its clusters' names. They are kept in a small blob of their own, which no disk caches and
which is rewritten when a phrase loses its last document.
"""

import time
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from analogon.arrays import Hashes, pack, unpack
from analogon.clustering.identity import Change
from analogon.clustering.labels import Name, terms_of
from analogon.clustering.tree import UNSORTED
from analogon.model.model import Model, Placed
from analogon.operations.artifacts import Artifacts
from analogon.operations.state import ModelInfo

if TYPE_CHECKING:
    from analogon.operations.collection import Collection


@dataclass(frozen=True, slots=True)
class Summary:
    """All that the history shows of a model."""

    names: dict[int, Name]
    changes: list[Change]
    clusters: int
    terms: Hashes
    """Those of all the names."""

    @classmethod
    def of(cls, names: dict[int, Name], changes: list[Change], clusters: int) -> Self:
        return cls(names, changes, clusters, terms_of(names.values()))


@dataclass(frozen=True, slots=True)
class _Named:
    """The part of a Summary that every deletion reads. Its names would take thirty times as long."""

    terms: Hashes


def save_model(artifacts: Artifacts, model: Model, cursor: str) -> ModelInfo:
    """Without its `rest`, whose parts were saved by those who placed them."""
    summary = Summary.of(model.names, model.changes, int((model.tree.parents[UNSORTED + 1 :] < 0).sum()))
    versions = artifacts.save(replace(model, names={}, changes=[], rest=())), artifacts.save(summary)
    return ModelInfo(*versions, time.time(), len(model.keys), model.options, cursor, model.next_id, (), model.encoder)


def load_model(artifacts: Artifacts, info: ModelInfo) -> Model:
    summary = load_summary(artifacts, info)
    rest = tuple(artifacts.load(version, Placed) for version in info.rest)
    return replace(artifacts.load(info.version, Model), names=summary.names, changes=summary.changes, rest=rest)


def load_summary(artifacts: Artifacts, info: ModelInfo) -> Summary:
    """Empty for a model that has just stopped being kept."""
    data = artifacts.blobs.get(artifacts.prefix + info.summary)
    return unpack(data, Summary) if data else Summary.of({}, [], 0)


def forget_deleted(collection: "Collection") -> None:
    """Take the phrases that no document has any more out of every kept model."""
    blobs = collection.artifacts.blobs
    for info in collection.state().history:
        blob = collection.artifacts.prefix + info.summary
        # Looking again after a write catches what it put back of a deletion that ran at the same time.
        while (data := blobs.get(blob)) and (lost := collection.view().rows.unused(unpack(data, _Named).terms)):
            summary = unpack(data, Summary)
            names = {cluster: name.without(lost) for cluster, name in summary.names.items()}
            blobs.put(blob, pack(Summary.of(names, summary.changes, summary.clusters)))
