"""Clusters joined by the key phrases that they share, as in Figure 1 of Barakhnin and Tkachev, 2010."""

import io
import re
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from analogon.arrays import Ints
from analogon.collection.caches import Reports
from analogon.collection.library import Collection
from analogon.operations.listing import clusters_under, make_speller

if TYPE_CHECKING:
    import networkx as nx

PHRASES_PER_CLUSTER = 100
LINKS_PER_CLUSTER = 3
PHRASES_PER_LINK = 5
_NOT_XML = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class ClusterNode:
    id: int
    label: str
    size: int


@dataclass(frozen=True, slots=True)
class Link:
    source: int
    target: int
    weight: float
    """The shared part of their commonest key phrases: |A ∩ B| / max(|A|, |B|)."""
    phrases: list[str]


@dataclass(frozen=True, slots=True)
class ClusterGraph:
    clusters: list[ClusterNode]
    links: list[Link]
    """The three strongest of each cluster, strongest first."""


def cluster_graph(collection: Collection, within: int | None = None) -> ClusterGraph:
    """Link the top-level clusters, or one cluster's sub-clusters."""
    return _graphs.get(collection, within)


def _build_graph(collection: Collection, within: int | None) -> ClusterGraph:
    view = collection.view()
    clusters, rows, owners = clusters_under(view, within)
    table = view.rows.phrases(rows)
    uses = table.matrix()
    ranks = [_rank_by_frequency(uses[np.flatnonzero(owners == place)].indices) for place in range(len(clusters))]
    shared = {
        (one, other): sorted(common, key=lambda column: (max(ranks[one][column], ranks[other][column]), column))
        for one, other in combinations(range(len(clusters)), 2)
        if (common := ranks[one].keys() & ranks[other].keys())
    }
    weights = {pair: len(columns) / max(len(ranks[place]) for place in pair) for pair, columns in shared.items()}
    kept = _select_strongest(weights, len(clusters))
    columns = sorted({column for pair in kept for column in shared[pair][:PHRASES_PER_LINK]})
    spell = make_speller(collection, view.rows.keys[rows], table)
    texts = dict(zip(columns, spell(np.array(columns, np.int32)), strict=True))
    links = [
        Link(
            clusters[one].id,
            clusters[other].id,
            weights[one, other],
            [text for column in shared[one, other][:PHRASES_PER_LINK] if (text := texts[column])],
        )
        for one, other in kept
    ]
    return ClusterGraph([ClusterNode(cluster.id, cluster.label, cluster.size) for cluster in clusters], links)


def as_networkx(graph: ClusterGraph) -> "nx.Graph":
    """Nodes are cluster ids, with `label` and `size`; edges have `weight` and `phrases`."""
    import networkx as nx

    network = nx.Graph()
    for cluster in graph.clusters:
        network.add_node(cluster.id, label=_NOT_XML.sub(" ", cluster.label), size=cluster.size)
    for link in graph.links:
        network.add_edge(
            link.source, link.target, weight=link.weight, phrases=_NOT_XML.sub(" ", "; ".join(link.phrases))
        )
    return network


def as_graphml(graph: ClusterGraph) -> bytes:
    import networkx as nx

    file = io.BytesIO()
    nx.write_graphml(as_networkx(graph), file)
    return file.getvalue()


def _rank_by_frequency(uses: Ints) -> dict[int, int]:
    """Map each of the most frequent columns to its rank."""
    columns, counts = np.unique(uses, return_counts=True)
    best = columns[np.argsort(-counts, kind="stable")[:PHRASES_PER_CLUSTER]]
    return {column: rank for rank, column in enumerate(best.tolist())}


def _select_strongest(weights: dict[tuple[int, int], float], clusters: int) -> list[tuple[int, int]]:
    seen, kept = [0] * clusters, []
    for one, other in sorted(weights, key=lambda pair: (-weights[pair], pair)):
        if min(seen[one], seen[other]) < LINKS_PER_CLUSTER:
            kept.append((one, other))
        seen[one] += 1
        seen[other] += 1
    return kept


_graphs = Reports(_build_graph)
