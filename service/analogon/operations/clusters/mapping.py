"""Every clustered document as a point on a map, and where each cluster's label belongs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from analogon.clustering.layout import lay_out
from analogon.collection.caches import Reports
from analogon.collection.library import Collection
from analogon.errors import InvalidInputError
from analogon.model.view import Cluster
from analogon.operations.listing import MAX_PAGE, DocumentRef, document_refs
from analogon.vectors.projection import reproducible_blas

SIDE = 20_000
MOST_POINTS = 200_000


@dataclass(frozen=True, slots=True)
class Region:
    """A cluster's disc."""

    id: int
    parent: int | None
    label: str
    size: int
    x: int
    y: int
    radius: int


@dataclass(frozen=True, slots=True)
class DocumentMap:
    """The points are parallel lists. Coordinates run from 0 to `side`."""

    side: int
    regions: list[Region]
    """The clusters of every level. Each comes before its sub-clusters."""
    xs: list[int]
    ys: list[int]
    clusters: list[int]
    """The id of each point's top-level cluster."""
    keys: list[str]
    """For `mapped_documents`. They are strings because JavaScript's numbers cannot hold them."""


@dataclass(frozen=True, slots=True)
class MappedDocuments:
    documents: list[DocumentRef]


def document_map(collection: Collection, within: int | None = None) -> DocumentMap:
    """Map the collection, or one cluster. Copies of one text are one point; past 200,000 a sample is drawn."""
    return _maps.get(collection, within)


def mapped_documents(collection: Collection, keys: Sequence[str]) -> MappedDocuments:
    """The documents at some of a map's points, without those that have been deleted since."""
    try:
        numbers = np.array([int(key) for key in keys], np.int64)
    except (ValueError, OverflowError) as error:
        raise InvalidInputError("Give keys as the map lists them.") from error
    if len(numbers) > MAX_PAGE:
        raise InvalidInputError("Ask for at most %(limit)s points at a time.", limit=format(MAX_PAGE, ","))
    return MappedDocuments(document_refs(collection, collection.view(), numbers))


def _build_map(collection: Collection, within: int | None) -> DocumentMap:
    view = collection.view()
    rows = view.rows.order if within is None else view.member_rows(within)
    rows = rows[view.rows.same_text[rows] == rows]
    rows = rows[:: len(rows) // MOST_POINTS + 1]
    paths = view.outline.paths[view.leaves[rows]]
    is_shown = (paths[:, 0] >= 0) & ~view.outline.hidden[paths].any(axis=1)
    rows, paths = rows[is_shown], paths[is_shown, 0 if within is None else len(view.ancestors(within)) :]
    with reproducible_blas():
        layout, keys = lay_out(view.rows.dense(rows), paths), view.rows.keys[rows]
    discs = {int(view.model.ids[node]): disc for node, disc in layout.discs.items()}
    regions = [
        Region(
            cluster.id, parent, cluster.label, cluster.size, *(round(SIDE * n) for n in (disc.x, disc.y, disc.radius))
        )
        for parent, cluster in _walk_tree(view.clusters() if within is None else [view.cluster(within)], None)
        if (disc := discs.get(cluster.id))
    ]
    xs, ys = np.rint(layout.points.T * SIDE).astype(int).tolist()
    return DocumentMap(SIDE, regions, xs, ys, view.top_clusters(keys).tolist(), list(map(str, keys.tolist())))


def _walk_tree(clusters: Sequence[Cluster], parent: int | None) -> Iterator[tuple[int | None, Cluster]]:
    for cluster in clusters:
        yield parent, cluster
        yield from _walk_tree(cluster.children, cluster.id)


_maps = Reports(_build_map)
