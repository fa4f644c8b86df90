"""A collection that is larger than the sample on which it is fitted."""

import io
from dataclasses import replace

import pytest

from analogon.notebook import Analogon
from analogon.operations.admin import jobs
from analogon.operations.admin.backup import backup
from analogon.operations.admin.restoring import restore
from analogon.operations.categories import Example, learn
from analogon.operations.clusters.history import history
from analogon.operations.documents.stored import delete_documents
from analogon.operations.opening import open_library
from analogon.pipeline import control
from analogon.pipeline.sampling import LEAST_WORDS
from analogon.pipeline.stages import clustering
from tests.notes import SUBJECTS, note, notes
from tests.store.stores import KINDS, settings_for

SAMPLE = 60


def sampling(kind, folder):
    with settings_for(kind, folder / "data") as settings:
        pile = Analogon(open_library(replace(settings, sample_words=SAMPLE * LEAST_WORDS)))
        copies = [note("orchard", 0) | {"id": f"orchard-copy-{number}"} for number in range(9)]
        pile.add([*notes(45), *copies])
        yield pile


@pytest.fixture(params=KINDS)
def on_either_store(request, tmp_path):
    yield from sampling(request.param, tmp_path)


@pytest.fixture
def sampled(tmp_path):
    yield from sampling(KINDS[0], tmp_path)


def subject_of(document):
    return document.id.partition("-")[0]


def test_every_document_is_in_its_subjects_cluster_and_none_counts_as_changed(on_either_store):
    pile = on_either_store
    assert len(pile.collection.view().model.space) == SAMPLE
    assert len({(subject_of(one), one.cluster) for one in pile.documents()}) == len(pile.clusters()) == len(SUBJECTS)
    assert sorted(cluster.size for cluster in pile.clusters()) == [45, 45, 45, 54]
    assert history(pile.collection).drift.share == 0


def test_all_documents_are_seeds_and_hits_and_copies_fold_wherever_they_are(sampled):
    for seed in ("railway-1", "railway-2", "railway-3", "railway-4"):
        assert {hit.id for hit in sampled.similar(seed, limit=44)} == {f"railway-{n}" for n in range(45)} - {seed}
    sampled.add(note("orchard", 0) | {"id": "orchard-later-copy"})
    assert sorted(hit.copies for hit in sampled.similar("orchard-1", limit=44)) == [0] * 43 + [10]


def test_categories_reach_the_documents_beyond_the_sample(sampled):
    learn(sampled.collection, [Example(f"{subject}-{n}", (subject,)) for subject in SUBJECTS for n in (1, 2, 3)])
    assert all(one.category == subject_of(one) for one in sampled.documents())


def test_reclustering_keeps_the_ids_and_reports_sizes_of_the_whole(sampled):
    before = {one.id: one.cluster for one in sampled.documents()}
    delete_documents(sampled.collection, [f"baking-{number}" for number in range(45)])
    control.wait(sampled.collection, control.recluster(sampled.collection))
    assert all(one.cluster == before[one.id] for one in sampled.documents())
    changes = history(sampled.collection).runs[0].changes
    assert [(change.id, change.size_before, change.size) for change in changes] == [(before["baking-0"], 45, 0)]


def test_a_backup_carries_the_placed_documents(sampled):
    copy = Analogon(open_library(replace(sampled.collection.library.settings, collection="copy")))
    restore(copy.collection, io.BytesIO(b"".join(backup(sampled.collection))))
    assert list(copy.similar("baking-7", limit=44)) == list(sampled.similar("baking-7", limit=44))


def test_a_job_that_stood_still_does_not_publish_over_a_newer_model(sampled, monkeypatch):
    collection = sampled.collection
    with monkeypatch.context() as patch:
        patch.setattr(clustering, "complete_model", lambda *_: 1 / 0)
        stopped = control.wait(collection, control.recluster(collection))
    assert (stopped.state, stopped.stage) == ("failed", "publishing")
    control.wait(collection, control.recluster(collection))
    newer = collection.state().model
    assert control.wait(collection, jobs.retry_job(collection, stopped.id)).state == "done"
    assert collection.state().model == newer
