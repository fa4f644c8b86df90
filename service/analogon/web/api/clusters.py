"""Clusters, and the other views of a collection's model."""

from dataclasses import dataclass
from typing import Annotated

from flask import Response
from msgspec import Meta

from analogon.collection.library import Collection
from analogon.operations.clusters import browsing, history, links, mapping, phrases, trends
from analogon.operations.documents import comparing
from analogon.operations.listing import MAX_PAGE
from analogon.operations.search.requests import Limit, Offset, Query
from analogon.web.access import admin, reader
from analogon.web.api.parameters import ClusterId, Within
from analogon.web.api.routes import COLLECTION, Topic
from analogon.web.transfers import download

topic = Topic("Clusters")

GRAPHML = "application/graphml+xml"


@dataclass(frozen=True, slots=True)
class MapPoints:
    keys: Annotated[tuple[str, ...], Meta(max_length=MAX_PAGE)]


@topic.route("GET", f"{COLLECTION}/clusters", reader)
def list_clusters(collection: Collection) -> browsing.ClusterList:
    """List the clusters, as a tree."""
    return browsing.list_clusters(collection)


@topic.route("GET", f"{COLLECTION}/clusters/{{cluster_id}}", reader)
def get_cluster(
    collection: Collection, cluster_id: ClusterId, limit: Limit = 10, offset: Offset = 0
) -> browsing.ClusterDetails:
    """Show a cluster with its documents, most typical first. One that was merged answers with the one that took it."""
    return browsing.get_cluster(collection, cluster_id, limit=limit, offset=offset)


@topic.route("GET", f"{COLLECTION}/history", reader)
def get_history(collection: Collection) -> history.History:
    """List the kept models with what each run changed, and the drift since the live one."""
    return history.history(collection)


@topic.route("POST", f"{COLLECTION}/history/{{version}}/publish", admin)
def go_back(collection: Collection, version: str) -> history.History:
    """Make a kept model the live one."""
    return history.go_back(collection, version)


@topic.route("GET", f"{COLLECTION}/duplicates", reader)
def list_duplicates(collection: Collection, limit: Limit = 50, offset: Offset = 0) -> comparing.Duplicates:
    """List the groups of near-duplicates."""
    return comparing.list_duplicates(collection, limit=limit, offset=offset)


@topic.route("GET", f"{COLLECTION}/graph", reader)
def get_graph(collection: Collection, within: Within = None) -> links.ClusterGraph:
    """Link clusters by the phrases that they share."""
    return links.cluster_graph(collection, within)


@topic.route("GET", f"{COLLECTION}/graph.graphml", reader, media_types=(GRAPHML,))
def download_graph(collection: Collection, within: Within = None) -> Response:
    """Download the graph of clusters as GraphML."""
    return download(links.as_graphml(links.cluster_graph(collection, within)), f"{collection.name}.graphml", GRAPHML)


@topic.route("GET", f"{COLLECTION}/trends", reader)
def get_trends(collection: Collection, within: Within = None) -> trends.Trends:
    """Show each cluster's size over time, and the phrases that are rising."""
    return trends.trends(collection, within)


@topic.route("GET", f"{COLLECTION}/phrase", reader)
def get_phrase(collection: Collection, q: Query, limit: Limit = 10, offset: Offset = 0) -> phrases.PhraseReport:
    """Show a phrase's contexts, clusters and related phrases."""
    return phrases.phrase_report(collection, q, limit=limit, offset=offset)


@topic.route("GET", f"{COLLECTION}/map", reader)
def get_map(collection: Collection, within: Within = None) -> mapping.DocumentMap:
    """Place every document on a plane, near those that it is like."""
    return mapping.document_map(collection, within)


@topic.route("POST", f"{COLLECTION}/map/documents", reader)
def get_mapped_documents(collection: Collection, body: MapPoints) -> mapping.MappedDocuments:
    """Name the documents at some of the map's points."""
    return mapping.mapped_documents(collection, body.keys)
