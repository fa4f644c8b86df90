"""When a write shows in the views of other threads and processes."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from analogon.collection import snapshots
from analogon.documents import Document, key_of
from analogon.languages.analysis import analyse
from analogon.notebook import Analogon
from analogon.operations.clusters.browsing import cluster_hits
from analogon.operations.clusters.phrases import phrase_report
from analogon.operations.documents.comparing import compare
from analogon.operations.opening import open_library
from analogon.pipeline.stages.indexing import next_revision, write_batch
from analogon.pipeline.staging import Staged
from tests.notes import note, notes
from tests.waiting import eventually


def test_a_write_that_has_returned_is_in_every_later_view_while_others_read(pile):
    pile.add(notes(30))
    collection, done = pile.collection, threading.Event()

    def read():
        while not done.wait(0.001):
            collection.view()

    with ThreadPoolExecutor(4) as pool:
        readers = [pool.submit(read) for _ in range(4)]
        try:
            for number in range(100, 108):
                pile.add(note("baking", number))
                assert key_of(f"baking-{number}") in collection.view().keys
        finally:
            done.set()
    assert [reader.exception() for reader in readers] == [None] * 4


@pytest.fixture
def pair(any_pile):
    """A writer and, as if in another process, a reader that has already seen the model."""
    any_pile.add(notes(30))
    reader = in_another_process(any_pile)
    reader.collection.view()
    return any_pile, reader


def in_another_process(pile):
    return Analogon(open_library(pile.collection.library.settings))


def write_unannounced(pile, record):
    """As a running import does."""
    document = Document(record["id"], record["text"], title=record["title"])
    write_batch(pile.collection, [Staged(document, next_revision(None))], analyse([document]))
    return document.key


def set_clocks(monkeypatch, fresh=600, stale=600):
    monkeypatch.setattr(snapshots, "FRESH_SECONDS", fresh)
    monkeypatch.setattr(snapshots, "STALE_SECONDS", stale)


def test_another_process_sees_each_write_that_has_returned(pair, monkeypatch):
    set_clocks(monkeypatch)
    writer, reader = pair
    writer.add(note("baking", 100))
    assert reader.get("baking-100").cluster == reader.get("baking-0").cluster
    writer.add(note("railway", 100) | {"id": "baking-100"})
    assert reader.get("baking-100").cluster == reader.get("railway-0").cluster
    writer.delete("baking-100", "baking-0")
    assert reader.search().documents == 119


def test_an_import_that_finds_nothing_to_write_announces_what_an_earlier_one_did_not(pair, monkeypatch):
    set_clocks(monkeypatch)
    writer, reader = pair
    key = write_unannounced(writer, note("baking", 100))
    assert writer.add(note("baking", 100)).report.unchanged == 1
    assert key in reader.collection.view().keys


def test_a_running_import_holds_up_no_answer_and_its_documents_can_be_used(pair, monkeypatch):
    set_clocks(monkeypatch)
    writer, reader = pair
    writer.learn({"baking-0": "food", "railway-0": "travel"})
    reader.collection.view()
    key = write_unannounced(writer, note("baking", 100) | {"title": "Zwieback"})

    assert [(hit.id, hit.cluster) for hit in reader.search("zwieback").hits] == [("baking-100", None)]
    assert (reader.get("baking-100").cluster, reader.categories_of("baking-100").suggested) == (None, None)
    assert reader.similar("baking-100")[0].id.startswith("baking")
    assert compare(reader.collection, "baking-100", "baking-1").duplicates is False
    assert cluster_hits(reader.collection, "zwieback").hits == 0
    assert phrase_report(reader.collection, "zwieback").documents == 1
    assert key not in reader.collection.view().keys

    reader.learn({"baking-100": "rusks"})
    assert reader.get("baking-100").category == "rusks"


@pytest.mark.parametrize("clocks", [{"fresh": 0}, {"stale": 0}])
def test_unannounced_writes_are_taken_in_once_no_queries_wait(pair, monkeypatch, clocks):
    set_clocks(monkeypatch, **clocks)
    writer, reader = pair
    key = write_unannounced(writer, note("baking", 100))
    with monkeypatch.context() as crowd:
        crowd.setattr(snapshots, "is_crowded", lambda: True)
        assert key not in reader.collection.view().keys
    assert eventually(lambda: key in reader.collection.view().keys)


def test_an_export_has_unannounced_documents_too(pair, monkeypatch):
    set_clocks(monkeypatch)
    writer, reader = pair
    write_unannounced(writer, note("baking", 100))
    assert len(list(reader.documents())) == 121
