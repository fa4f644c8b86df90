"""Every clustered document as a point on a map."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analogon.clustering.layout import lay_out
from analogon.errors import InvalidInputError
from analogon.operations.collection import Collection
from analogon.operations.listing import MAX_PAGE, DocumentRef, clusters_under, document_refs

SIDE = 10_000


@dataclass(frozen=True, slots=True)
class Island:
    """A cluster's disc, and its documents as parallel lists. Coordinates run from 0 to the map's `side`."""

    id: int
    label: str
    size: int
    x: int
    y: int
    radius: int
    xs: list[int]
    ys: list[int]
    parts: list[int]
    """The id of the sub-cluster that each is in, or else the cluster's own."""
    keys: list[str]
    """For `mapped_documents`. They are strings because JavaScript's numbers cannot hold them."""


@dataclass(frozen=True, slots=True)
class DocumentMap:
    side: int
    clusters: list[Island]


@dataclass(frozen=True, slots=True)
class MappedDocuments:
    documents: list[DocumentRef]


def document_map(collection: Collection, within: int | None = None) -> DocumentMap:
    """Of the top level, or of one cluster. A group of duplicates is one point."""
    view = collection.view()
    clusters, rows, owners = clusters_under(view, within)
    members = [rows[owners == place] for place in range(len(clusters))]
    members = [own[np.argsort(view.rows.keys[own])] for own in members]
    discs, points = lay_out([view.rows.dense(own) for own in members])
    islands = []
    for cluster, own, disc, spots in zip(clusters, members, discs, points, strict=True):
        x, y, radius = np.rint(disc * SIDE).astype(int).tolist()
        xs, ys = np.rint(spots.T * SIDE).astype(int).tolist()
        parts = view.parts(cluster.id, own).tolist()
        keys = list(map(str, view.rows.keys[own].tolist()))
        islands.append(Island(cluster.id, cluster.label, cluster.size, x, y, radius, xs, ys, parts, keys))
    return DocumentMap(SIDE, islands)


def mapped_documents(collection: Collection, keys: Sequence[str]) -> MappedDocuments:
    """The documents at some of a map's points, without those that have been deleted since."""
    try:
        numbers = np.array([int(key) for key in keys], np.int64)
    except (ValueError, OverflowError) as error:
        raise InvalidInputError("Give keys as the map lists them.") from error
    if len(numbers) > MAX_PAGE:
        raise InvalidInputError(f"Ask for at most {MAX_PAGE:,} points at a time.")
    return MappedDocuments(document_refs(collection, collection.view(), numbers))
