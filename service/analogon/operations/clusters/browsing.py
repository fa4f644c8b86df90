"""The tree of clusters, one cluster, and the clusters of a search."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from analogon.arrays import Keys
from analogon.clustering.labels import name_clusters
from analogon.clustering.top_level import top_level_of_vectors
from analogon.clustering.tree import UNSORTED, Tree
from analogon.collection.library import Collection
from analogon.model.view import UNSORTED_LABEL, Cluster, View
from analogon.operations.listing import DocumentRef, check_page, document_refs, fetch_ref_groups, make_speller
from analogon.operations.search.by_words import rank
from analogon.operations.search.filters import Filters
from analogon.operations.search.requests import SearchRequest

GROUPED_HITS = 1000
FEW_DOCUMENTS = 10

Shortage = Literal["empty", "unclustered", "wordless", "duplicates", "few", "one-subject"]
_NOTES: dict[Shortage | None, str] = {
    "empty": "The collection has no documents. Import some with `analogon index PATH`.",
    "unclustered": "The documents have not been clustered yet. If no import is under way, run `analogon recluster`.",
    "wordless": "The documents have no words that could tell subjects apart.",
    "duplicates": "Nearly all the documents are duplicates or have no words, which leaves too few to show subjects.",
    "few": f"There are too few documents to show subjects; that takes at least {FEW_DOCUMENTS}.",
    "one-subject": (
        "The documents do not fall into separate subjects. `analogon recluster --grain 2` looks for finer ones."
    ),
}


@dataclass(frozen=True, slots=True)
class ClusterRef:
    id: int
    label: str


@dataclass(frozen=True, slots=True)
class ClusterList:
    clusters: list[Cluster]
    shortage: Shortage | None
    """Why there is little to show."""
    note: str | None
    """The same in words."""
    hidden: list[ClusterRef]
    new: list[int]
    """The ids of the top-level clusters, and of the new subjects within others, that the last run added."""


@dataclass(frozen=True, slots=True)
class ClusterDetails(Cluster):
    ancestors: list[ClusterRef]
    """From the top down."""
    hidden: bool
    renamed: bool
    documents: list[DocumentRef]
    """Most typical first, one for each distinct text."""
    total: int
    """The number of distinct texts, over all pages."""


@dataclass(frozen=True, slots=True)
class HitCluster:
    label: str
    size: int
    terms: list[str]
    documents: list[DocumentRef]
    """Best match first."""


@dataclass(frozen=True, slots=True)
class HitClusters:
    hits: int
    """How many were grouped."""
    clusters: list[HitCluster]


def list_clusters(collection: Collection) -> ClusterList:
    view = collection.view()
    clusters, changes = view.clusters(), view.model.changes
    hidden = [ClusterRef(cluster, view.label(cluster)) for cluster in view.hidden_clusters()]
    new = [change.cluster for change in changes if change.kind == "new"]
    shortage = _diagnose_shortage(view, len(clusters) + len(hidden))
    return ClusterList(clusters, shortage, _NOTES.get(shortage), hidden, new)


def get_cluster(collection: Collection, cluster_id: int, *, limit: int = 10, offset: int = 0) -> ClusterDetails:
    check_page(limit, offset)
    view = collection.view()
    cluster, members = view.cluster(cluster_id), view.members(cluster_id)
    members = members[view.representatives(members) == members]
    return ClusterDetails(
        *(cluster.id, cluster.label, cluster.size, cluster.terms, cluster.children, cluster.labels),
        ancestors=[ClusterRef(above.id, above.label) for above in view.ancestors(cluster.id)],
        hidden=cluster.id in view.hidden_clusters(),
        renamed=cluster.id in view.outline.labels,
        documents=document_refs(collection, view, members[offset : offset + limit]),
        total=len(members),
    )


def cluster_hits(collection: Collection, query: str, filters: Filters | None = None) -> HitClusters:
    """Group the best hits of a search by subject. Nothing is stored, so these clusters have no ids."""
    view = collection.view()
    ranked: Keys = rank(collection, view, SearchRequest(query, filters or Filters(), GROUPED_HITS)).best.keys
    found = view.rows.find(ranked)
    ranked, found = ranked[found >= 0], found[found >= 0]
    rows = np.sort(found)
    nodes = top_level_of_vectors(view.rows.dense(rows)) + 1
    tree = Tree(np.full(nodes.max(initial=UNSORTED) + 1, -1, np.int32), nodes)
    table = view.rows.phrases(rows)
    names = name_clusters(tree, table, make_speller(collection, view.rows.keys[rows], table), {})
    node_of_hit, clusters = nodes[np.searchsorted(rows, found)], []
    listed = [*range(UNSORTED + 1, len(names)), UNSORTED]
    members = fetch_ref_groups(collection, view, [ranked[node_of_hit == node] for node in listed])
    for node, documents in zip(listed, members, strict=True):
        if documents:
            label = UNSORTED_LABEL if node == UNSORTED else names[node].label_for(node)
            clusters.append(HitCluster(label, len(documents), names[node].texts, documents))
    return HitClusters(sum(cluster.size for cluster in clusters), clusters)


def _diagnose_shortage(view: View, clusters: int) -> Shortage | None:
    if not len(view.keys):
        return "empty"
    if not len(view.model.keys):
        return "unclustered"
    distinct = int((view.leaves[view.rows.distinct] >= 0).sum())
    if not distinct:
        return "wordless"
    if distinct < FEW_DOCUMENTS <= len(view.keys):
        return "duplicates"
    if distinct < FEW_DOCUMENTS:
        return "few"
    if clusters < 2:
        return "one-subject"
    return None
