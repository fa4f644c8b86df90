import subprocess
import sys
import threading

import psutil
import pytest

from analogon.collection.model_store import Artifacts
from analogon.errors import AnalogonError, ConflictError
from analogon.jobs.registry import list_jobs
from analogon.operations.admin import jobs
from analogon.operations.ingest.importing import import_records
from analogon.pipeline import control
from analogon.pipeline.stages import clustering
from tests.command import Command
from tests.notes import note, notes, write_lines
from tests.waiting import eventually


def await_end_of_work(job):
    eventually(lambda: f"job-{job.id}" not in {thread.name for thread in threading.enumerate()})


@pytest.fixture
def held_before_publishing(monkeypatch):
    """Stops a rebuild when it has read the documents. Gives the events `reached` and `release`."""
    reached, release, build = threading.Event(), threading.Event(), clustering.build_model

    def held(*arguments, **options):
        reached.set()
        assert release.wait(120)
        return build(*arguments, **options)

    def hold():
        monkeypatch.setattr(clustering, "build_model", held)
        return reached, release

    yield hold
    release.set()


@pytest.mark.parametrize("stage", ["analysing", "indexing"])
def test_a_killed_import_is_finished_by_running_it_again(command, pile, tmp_path, stage):
    path = write_lines(tmp_path / "notes.jsonl", notes(250))
    process = command.start("index", path, stderr=subprocess.DEVNULL)
    eventually(lambda: any(job.stage == stage for job in list_jobs(pile.collection.store)))
    for member in [*psutil.Process(process.pid).children(recursive=True), process]:
        member.kill()
    process.wait()
    assert command.json("status")["jobs"][0]["state"] == "interrupted"

    command("index", path)
    status = command.json("status")
    assert (status["documents"], status["model"]["documents"]) == (1000, 1000)
    assert [(job["state"], job["report"]["added"]) for job in status["jobs"]] == [("done", 0), ("done", 1000)]
    assert not [name for name in pile.collection.store.blobs.names("jobs/") if "/scratch/" in name]


def test_a_command_leaves_no_staged_text_behind(command, pile, tmp_path):
    assert command.start("index", write_lines(tmp_path / "notes.jsonl", notes(5))).wait() == 0
    assert pile.collection.store.blobs.names("jobs/") == []


def test_a_rebuild_holds_up_no_write_and_undoes_none(pile, held_before_publishing):
    pile.add(notes(10))
    before = pile.collection.state().model
    reached, release = held_before_publishing()
    rebuild = control.recluster(pile.collection)
    assert reached.wait(120)

    pile.add([note("baking", 77)])
    pile.delete("orchard-0")
    assert pile.collection.state().model == before
    release.set()
    assert control.wait(pile.collection, rebuild).state == "done"

    assert pile.collection.state().model != before
    assert pile.get("baking-77").cluster == pile.get("baking-0").cluster
    assert "orchard-0" not in {hit.id for hit in pile.similar("orchard-1", limit=50)}
    assert sum(cluster.size for cluster in pile.clusters()) == len(pile) == 40


def test_a_cancelled_job_publishes_nothing_and_can_be_retried(pile, held_before_publishing):
    reached, release = held_before_publishing()
    job = import_records(pile.collection, notes(5), "test")
    assert reached.wait(120)
    assert jobs.cancel_job(pile.collection, job.id).state == "cancelled"
    release.set()
    await_end_of_work(job)
    assert pile.collection.state().model is None

    assert control.wait(pile.collection, jobs.retry_job(pile.collection, job.id)).state == "done"
    assert pile.collection.state().model.documents == 20
    with pytest.raises(ConflictError):
        jobs.retry_job(pile.collection, job.id)


def test_a_cancelled_job_cannot_put_its_vocabulary_over_a_later_one(pile, monkeypatch):
    saved, release, save = threading.Event(), threading.Event(), Artifacts.save

    def held(artifacts, value):
        version = save(artifacts, value)
        if not saved.is_set():
            saved.set()
            assert release.wait(120)
        return version

    monkeypatch.setattr(Artifacts, "save", held)
    job = import_records(pile.collection, notes(5), "test")
    assert saved.wait(120)
    jobs.cancel_job(pile.collection, job.id)
    pile.add(notes(5))
    later = pile.collection.state().vocabulary
    release.set()
    await_end_of_work(job)
    assert pile.collection.state().vocabulary == later


def test_a_failed_job_says_where_and_why_and_the_next_import_mends_it(pile, monkeypatch):
    def run_out(*_, **__):
        raise MemoryError("no room")

    with monkeypatch.context() as patch:
        patch.setattr(clustering, "build_model", run_out)
        with pytest.raises(AnalogonError, match=r"while clustering.*no room"):
            pile.add(notes(5))
    assert pile.add(notes(5)).report.unchanged == 20
    assert len(pile.clusters()) == 4


def test_two_imports_at_once_cannot_overwrite_each_other(pile, monkeypatch):
    pile.add(notes(10))
    runner, staged = pile.collection.library.runner, []
    with monkeypatch.context() as patch:
        patch.setattr(runner, "start", staged.append)
        for source in ("first", "second"):
            import_records(pile.collection, [{"id": "same", "text": f"From the {source} source."}], source)
    reports = []
    for job in staged:
        runner.start(job)
        reports.append(control.wait(pile.collection, job).report)
    assert [(report.added, report.rejected) for report in reports] == [(1, 0), (0, 1)]
    assert pile.get("same").text == "From the first source."


FILLING_DISK = """
import os
from analogon.cli import main
from analogon.store.sqlite import database, index

def write_rows(*_):
    open(os.environ["FULL"], "w").close()
    raise OSError(28, "No space left on device")

def writing_until_full(self, begin=database.Database.writing):
    with database.reporting_failures(self.path):
        if os.path.exists(os.environ["FULL"]):
            write_rows()
    return begin(self)

index.write, database.Database.writing = write_rows, writing_until_full
main()
"""


def test_a_disk_too_full_to_record_the_failure_ends_the_command_and_loses_nothing(command, tmp_path):
    path = write_lines(tmp_path / "notes.jsonl", notes(5))
    filling = Command(command.settings | {"FULL": str(tmp_path / "full")})
    process = filling.start("index", path, program=(sys.executable, "-c", FILLING_DISK), stderr=subprocess.PIPE)
    said = process.communicate(timeout=60)[1]
    assert (process.returncode, "is full" in said, "Traceback" in said) == (1, True, False)
    command("index", path)
    assert [job["report"]["added"] for job in command.json("jobs", "list")["jobs"]] == [0, 20]
