"""What each run changed, how far the collection has drifted from the live one, and going back to an earlier one."""

from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np

from analogon.clustering.identity import ChangeKind
from analogon.clustering.labels import NAMELESS, terms_of
from analogon.collection.library import Collection
from analogon.collection.model_store import load_summary
from analogon.collection.state import CollectionState, ModelInfo
from analogon.errors import NotFoundError
from analogon.messages import Remedy
from analogon.model.options import ClusterOptions
from analogon.model.view import View
from analogon.operations.clusters.browsing import ClusterRef


@dataclass(frozen=True, slots=True)
class ClusterChange:
    kind: ChangeKind
    id: int
    label: str
    size_before: int
    size: int
    into: list[ClusterRef]
    """Where the documents of a split or merged cluster went."""


@dataclass(frozen=True, slots=True)
class Run:
    version: str
    built: datetime
    live: bool
    documents: int
    clusters: int
    options: ClusterOptions
    changes: list[ClusterChange]
    """How the top level differs from that of the run that it started from."""


@dataclass(frozen=True, slots=True)
class Drift:
    """The changes to the documents since the live model was built."""

    added: int
    replaced: int
    deleted: int
    share: float
    """The share of the collection that has changed."""
    unfamiliar: int
    """Added and replaced documents that are unlike the model's. Well over one in twenty suggests a new subject."""


@dataclass(frozen=True, slots=True)
class History:
    runs: list[Run]
    """Newest first."""
    drift: Drift


def history(collection: Collection) -> History:
    state, view = collection.state(), collection.view()
    runs = [_describe_run(collection, view, info, info == state.model) for info in state.history[::-1]]
    return History(runs, measure_drift(view))


def go_back(collection: Collection, version: str) -> History:
    """Make a kept model the live one. The documents stay as they are now, and the later models stay kept."""

    def publish(state: CollectionState) -> CollectionState:
        info = next((info for info in state.history if info.version == version), None)
        if info is None:
            raise NotFoundError("No model %(version)s is kept.", Remedy.LIST_MODELS, version=repr(version))
        return state.with_model(info)

    collection.change_state(publish)
    return history(collection)


def measure_drift(view: View) -> Drift:
    rows, size = view.rows, len(view.model.keys)
    left, came = view.model.keys[~rows.live[:size]], rows.later.keys[rows.live[size:]]
    replaced = len(np.intersect1d(left, came))
    share = view.change_count / max(size + len(came) - replaced, 1)
    return Drift(len(came) - replaced, replaced, len(left) - replaced, share, int(rows.unfamiliar[rows.live].sum()))


def _describe_run(collection: Collection, view: View, info: ModelInfo, live: bool) -> Run:
    summary = load_summary(collection.artifacts, info)
    given = {edit.cluster: edit.label for edit in view.edits.entries if edit.kind == "rename"}

    def label(cluster: int) -> str:
        name = summary.names.get(cluster, NAMELESS)
        return given.get(cluster) or name.without(view.rows.unused_phrases(terms_of([name]))).label_for(cluster)

    changes = [
        ClusterChange(
            change.kind,
            change.cluster,
            label(change.cluster),
            change.size_before,
            change.size,
            [ClusterRef(target, label(target)) for target in change.into],
        )
        for change in summary.changes
    ]
    built = datetime.fromtimestamp(info.built, UTC)
    return Run(info.version, built, live, info.documents, summary.clusters, info.options, changes)
