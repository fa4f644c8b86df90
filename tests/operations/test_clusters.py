import io
from datetime import date

import networkx as nx
import pytest

import analogon
from analogon.errors import InvalidInputError, NotFoundError
from analogon.operations.clusters.browsing import cluster_hits, get_cluster, list_clusters
from analogon.operations.clusters.links import as_graphml, cluster_graph
from analogon.operations.clusters.phrases import phrase_report
from analogon.operations.clusters.trends import trends
from analogon.operations.documents.comparing import list_duplicates
from analogon.operations.search.filters import Filters
from tests.notes import SUBJECTS, note, notes


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    """Sixteen weeks of notes. Orchards and baking share a phrase, and another appears in the last weeks."""
    records = notes(16)
    for record in records:
        subject, week = record["id"].split("-")
        record["date"] = date.fromordinal(date(2024, 1, 3).toordinal() + 7 * int(week)).isoformat()
        if subject in ("orchard", "baking") and int(week) % 2:
            record["title"] = "Village fair"
        if subject == "railway" and int(week) >= 12:
            record["title"] = "Drivers strike"
    pile = analogon.open(data=tmp_path_factory.mktemp("data"))
    pile.add(records)
    pile.add(note("astronomy", 0) | {"id": f"copy-{number}"} for number in range(2))
    return pile


def cluster_of(pile, subject):
    return pile.get(f"{subject}-0").cluster


def test_a_cluster_pages_through_its_documents_with_duplicates_folded(full):
    pages = [get_cluster(full.collection, cluster_of(full, "astronomy"), offset=offset) for offset in (0, 10)]
    documents = {document.id: document.copies for page in pages for document in page.documents}
    assert documents == {f"astronomy-{number}": 0 if number else 2 for number in range(16)}
    assert (pages[0].size, pages[0].total) == (18, 16)
    assert [above.id for above in get_cluster(full.collection, pages[0].children[0].id).ancestors] == [pages[0].id]
    assert list_clusters(full.collection).note is None
    with pytest.raises(NotFoundError):
        get_cluster(full.collection, 9999)
    with pytest.raises(InvalidInputError):
        get_cluster(full.collection, pages[0].id, offset=-1)


def test_the_hits_of_a_search_fall_into_their_subjects(full):
    grouped = cluster_hits(full.collection, "village fair")
    subjects = {
        frozenset(hit.id.partition("-")[0] for hit in cluster.documents): cluster for cluster in grouped.clusters
    }
    assert (grouped.hits, len(grouped.clusters)) == (16, 2)
    for subject in ("orchard", "baking"):
        assert subjects[frozenset([subject])].terms[0].split()[0].lower() in SUBJECTS[subject]
    assert cluster_hits(full.collection, "village", Filters(cluster=(cluster_of(full, "baking"),))).hits == 8
    assert cluster_hits(full.collection, "zanzibar").clusters == []


def test_clusters_are_linked_by_shared_phrases(full):
    network = nx.read_graphml(io.BytesIO(as_graphml(cluster_graph(full.collection))), node_type=int)
    assert dict(network.nodes(data="label")) == {cluster.id: cluster.label for cluster in full.clusters()}
    one, other, link = max(network.edges(data=True), key=lambda edge: edge[2]["weight"])
    assert {one, other} == {cluster_of(full, "orchard"), cluster_of(full, "baking")}
    assert "village" in link["phrases"].lower()
    assert nx.utils.edges_equal(full.cluster_graph().edges(data="phrases"), network.edges(data="phrases"))


def test_sizes_over_time_and_rising_phrases(full):
    found = trends(full.collection)
    assert (found.unit, found.periods[0], found.totals) == ("week", date(2024, 1, 1), [4] * 16)
    assert [series.sizes for series in found.clusters] == [[1] * 16] * 4
    assert found.recent_since == date(2024, 3, 25)
    assert "strike" in " ".join(phrase.text for phrase in found.rising[:3])
    assert trends(full.collection, cluster_of(full, "baking")).totals == [1] * 16


def test_dates_that_are_ages_apart(pile):
    pile.add(note("orchard", number) | {"date": day} for number, day in enumerate(["0001-01-01", "9999-12-31"]))
    found = trends(pile.collection)
    assert (found.unit, found.periods[0], found.periods[-1], sum(found.totals)) == (
        "year",
        date.min,
        date(9999, 1, 1),
        2,
    )


def test_a_phrase_has_documents_contexts_and_related_phrases(full):
    report = phrase_report(full.collection, '"driver strikes', limit=3)
    assert (report.documents, len(report.contexts)) == (4, 3)
    assert [(cluster.id, cluster.size) for cluster in report.clusters] == [(cluster_of(full, "railway"), 4)]
    assert report.related
    assert all(related.text.split()[0].lower() in SUBJECTS["railway"] for related in report.related)
    with pytest.raises(InvalidInputError):
        phrase_report(full.collection, '""')


def test_the_duplicates_report(full):
    report = list_duplicates(full.collection)
    (group,) = report.groups
    assert (report.total, report.copies, group.original.id) == (1, 2, "astronomy-0")
    assert {copy.id for copy in group.copies} == {"copy-0", "copy-1"}


@pytest.mark.parametrize(
    "texts", [[], ["!!! 123"], ["Frost."], ["Frost in the orchard."] * 20, ["Frost.", "Late frost."]]
)
def test_every_report_bears_a_tiny_collection(pile, texts):
    pile.add({"id": str(number), "text": text, "date": "2024-01-01"} for number, text in enumerate(texts))
    collection, frosts = pile.collection, sum("rost" in text for text in texts)
    assert list_clusters(collection).note
    assert cluster_graph(collection).links == trends(collection).rising == []
    assert phrase_report(collection, "frost").documents == frosts
    assert cluster_hits(collection, "frost").hits == frosts - list_duplicates(collection).copies
