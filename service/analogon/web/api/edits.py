"""Users' edits, which outlast reclustering and can be undone."""

from dataclasses import dataclass

from analogon.collection.library import Collection
from analogon.operations.clusters import edits
from analogon.web.access import admin, reader
from analogon.web.api.parameters import ClusterId
from analogon.web.api.routes import COLLECTION, Topic

topic = Topic("Edits")

CLUSTER = f"{COLLECTION}/clusters/{{cluster_id}}"


@dataclass(frozen=True, slots=True)
class NewLabel:
    label: str


@dataclass(frozen=True, slots=True)
class MergeTarget:
    into: ClusterId


@dataclass(frozen=True, slots=True)
class MovedDocument:
    id: str


@dataclass(frozen=True, slots=True)
class Phrases:
    phrases: tuple[str, ...]


@topic.route("POST", f"{CLUSTER}/rename", admin)
def rename_cluster(collection: Collection, cluster_id: ClusterId, body: NewLabel) -> edits.Edited:
    """Rename a cluster."""
    return edits.rename_cluster(collection, cluster_id, body.label)


@topic.route("POST", f"{CLUSTER}/merge", admin)
def merge_clusters(collection: Collection, cluster_id: ClusterId, body: MergeTarget) -> edits.Edited:
    """Merge a cluster into another."""
    return edits.merge_clusters(collection, cluster_id, body.into)


@topic.route("POST", f"{CLUSTER}/split", admin)
def split_cluster(collection: Collection, cluster_id: ClusterId) -> edits.Edited:
    """Put a cluster's sub-clusters in its place."""
    return edits.split_cluster(collection, cluster_id)


@topic.route("POST", f"{CLUSTER}/hide", admin)
def hide_cluster(collection: Collection, cluster_id: ClusterId) -> edits.Edited:
    """Hide a cluster. Its documents can still be found."""
    return edits.hide_cluster(collection, cluster_id)


@topic.route("POST", f"{CLUSTER}/documents", admin)
def move_document(collection: Collection, cluster_id: ClusterId, body: MovedDocument) -> edits.Edited:
    """Move a document, with its duplicates, into this cluster."""
    return edits.move_document(collection, body.id, cluster_id)


@topic.route("POST", f"{COLLECTION}/stop-words", admin)
def add_stop_words(collection: Collection, body: Phrases) -> edits.Edited:
    """Keep words out of labels, key phrases and vectors. This starts a reclustering."""
    return edits.add_stop_words(collection, body.phrases)


@topic.route("POST", f"{COLLECTION}/protected-phrases", admin)
def protect_phrases(collection: Collection, body: Phrases) -> edits.Edited:
    """Keep phrases whole. This starts a reclustering."""
    return edits.protect_phrases(collection, body.phrases)


@topic.route("GET", f"{COLLECTION}/edits", reader)
def list_edits(collection: Collection) -> edits.EditList:
    """List the edits, newest first."""
    return edits.list_edits(collection)


@topic.route("DELETE", f"{COLLECTION}/edits/{{number}}", admin)
def undo_edit(collection: Collection, number: int) -> edits.Edited:
    """Undo an edit. Later ones stay."""
    return edits.undo_edit(collection, number)
