"""Each fault strikes an import while it writes, and a rebuild while it clusters."""

import time

import psutil
import pytest

import analogon
from analogon.jobs.broker import Broker
from tests import services
from tests.notes import note, notes, write_lines
from tests.workers.deployment import ended, kill
from tests.workers.faulty_worker import POISON

EACH = 110
"""Enough notes for two batches."""


def assert_whole(deployment, records):
    pile = deployment.pile
    assert sorted(record.id for record in pile.documents()) == sorted(record["id"] for record in records)
    assert len(pile) == sum(cluster.size for cluster in pile.clusters()) == len(records)
    assert pile.collection.state().model is not None
    assert {job.state for job in deployment.jobs()} == {"done"}


def strike_twice(deployment, fault):
    """`fault` runs while a stage is held, and calls what it is given to let that go on."""
    records = notes(EACH)
    deployment.hold("indexing")
    deployment.hold("clustering")
    importing = deployment.start("index", write_lines(deployment.folder / "notes.jsonl", records))
    for stage in ("indexing", "clustering"):
        deployment.await_held(stage)
        fault(lambda stage=stage: deployment.release(stage))
    assert ended(importing)["report"]["added"] == len(records)
    assert_whole(deployment, records)


def test_workers_give_what_the_embedded_default_gives(deployment, tmp_path):
    deployment.start_worker()
    path = write_lines(tmp_path / "notes.jsonl", notes(EACH))
    deployment.command("index", path)
    embedded = analogon.open(data=tmp_path / "embedded")
    embedded.index(path)
    assert list(deployment.pile.documents()) == list(embedded.documents())
    assert deployment.pile.similar("orchard-1") == embedded.similar("orchard-1")


def test_with_no_worker_nothing_waits_in_silence(deployment, tmp_path, monkeypatch):
    monkeypatch.setattr("analogon.pipeline.control.START_SECONDS", 0)
    refusal = deployment.command("index", write_lines(tmp_path / "notes.jsonl", notes(1)), status=1)
    assert "No worker is running" in refusal.stderr
    health = deployment.command.json("status")["health"]
    assert {name: part["ok"] for name, part in health.items()} == {"store": True, "broker": True, "workers": False}
    assert deployment.jobs() == []


def test_a_worker_killed_whole_and_then_one_of_its_processes(deployment):
    workers = [deployment.start_worker()]

    def fault(release):
        if len(workers) == 1:
            kill(workers[0])
            workers.append(deployment.start_worker())
        else:
            (claim,) = deployment.jobs()[0].claims.values()
            psutil.Process(claim.process).kill()
        release()

    strike_twice(deployment, fault)


def test_redis_restarted_empty(deployment):
    deployment.start_worker()

    def fault(release):
        with services.redis().stopped():
            release()
            time.sleep(1)

    strike_twice(deployment, fault)


def test_the_engine_stopped_and_started(deployment, own_engine):
    deployment.start_worker()

    def fault(release):
        with own_engine.stopped():
            release()

    strike_twice(deployment, fault)


def test_tasks_delivered_again(deployment):
    deployment.start_worker()
    broker = Broker(deployment.pile.collection.library.settings)

    def fault(release):
        job = deployment.jobs()[0]
        for queue in broker.queues * 3:
            broker.app.send_task("analogon.work", (job.collection, job.id), queue=queue)
        release()

    strike_twice(deployment, fault)


def test_a_document_that_kills_its_worker_every_time(deployment):
    deployment.start_worker()
    records = notes(5)
    path = write_lines(deployment.folder / "notes.jsonl", [*records, {"id": "deadly", "text": f"Some {POISON}."}])
    job = ended(deployment.start("index", path), status=1)
    assert [(one["id"], one["line"]) for one in job["rejections"]] == [("deadly", 21)]
    assert (job["report"]["added"], job["report"]["rejected"]) == (20, 1)
    assert_whole(deployment, records)


def test_two_imports_at_once(deployment):
    deployment.start_worker()
    halves = notes(30), notes(30, start=20)
    paths = [write_lines(deployment.folder / f"{number}.jsonl", half) for number, half in enumerate(halves)]
    for process in [deployment.start("index", path) for path in paths]:
        assert ended(process)["rejections"] == []
    assert_whole(deployment, notes(50))
    assert len(deployment.pile.clusters()) == 4


@pytest.mark.parametrize("stage", ["indexing", "clustering"])
def test_a_delete_during_a_rebuild(deployment, stage):
    deployment.start_worker()
    pile, records = deployment.pile, notes(10)
    pile.add(records)
    pile.delete(records.pop()["id"])
    deployment.hold(stage)
    rebuild = deployment.start("recluster", "--fresh")
    deployment.await_held(stage)
    assert pile.delete(records.pop()["id"]).deleted == 1
    if stage == "clustering":
        records.append(note("baking", 77))
        assert pile.add(records[-1:]).report.added == 1
    deployment.release(stage)
    ended(rebuild)
    assert_whole(deployment, records)
