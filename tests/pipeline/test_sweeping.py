"""After a deletion and the next run, neither the data folder nor a new backup has any of the content."""

import io
import threading

import pytest

from analogon.collection.library import delete_collection
from analogon.errors import AnalogonError, ConflictError
from analogon.operations.admin.backup import backup, decode
from analogon.operations.admin.jobs import cancel_job, list_jobs, retry_job
from analogon.operations.clusters.edits import move_document
from analogon.operations.ingest.importing import ImportOptions, import_paths
from analogon.pipeline import staging
from tests.notes import note, notes, write_lines
from tests.operations.acts import correct, finished, unstarted, upload
from tests.readers.making import write, write_csv
from tests.waiting import eventually

SECRET = "quenwick"


def traces(pile):
    """The files, blobs and parts of a backup that have the secret."""
    collection = pile.collection
    places = {path.name: path.read_bytes() for path in collection.library.settings.folder.rglob("*") if path.is_file()}
    places |= {name: collection.store.blobs.get(name) for name in collection.store.blobs.names("")}
    if collection.exists():
        frames = decode(io.BytesIO(b"".join(backup(collection))))
        places |= {f"frame {number} {frame.name}": frame.value for number, frame in enumerate(frames)}
    return [name for name, content in places.items() if SECRET.encode() in content.lower()]


def secret_text(number):
    return f"{note('orchard', 90 + number)['text']} The {SECRET} report blames the {SECRET} board."


@pytest.fixture
def folder(tmp_path):
    """Three files that have the secret in their texts, names or both, beside others."""
    write_lines(tmp_path / "files/others.jsonl", notes(10))
    write(tmp_path / f"files/{SECRET}.html", f"<p>{secret_text(0)}</p>")
    write(tmp_path / "files/memo.txt", secret_text(1))
    write_csv(tmp_path / f"files/{SECRET}.csv", [["text"], [secret_text(2)]])
    return tmp_path / "files"


def secret_ids(pile):
    return [record.id for record in pile.documents(SECRET)]


@pytest.mark.parametrize("run", ["index", "recluster"])
def test_a_deletion_leaves_no_trace(any_pile, folder, run):
    any_pile.index(folder)
    any_pile.index(write(folder / f"{SECRET}.html", f"<p>{secret_text(3)}</p>"))
    upload(any_pile, folder / f"{SECRET}.csv")
    move_document(any_pile.collection, f"{folder}/{SECRET}.html", any_pile.get("baking-0").cluster)
    assert len(traces(any_pile)) > 4
    model = any_pile.collection.state().model

    assert any_pile.delete(*secret_ids(any_pile)).deleted == 4
    any_pile.index(folder) if run == "index" else any_pile.recluster()
    assert traces(any_pile) == []
    assert run == "recluster" or any_pile.collection.state().model == model
    assert "orchard" in any_pile.similar("orchard-0")[0].id
    assert any_pile.collection.state().leftovers == ""


def test_a_word_stays_while_one_of_its_documents_does(pile, folder):
    pile.index(folder)
    pile.delete(*secret_ids(pile)[1:])
    pile.index(folder)
    assert SECRET.encode() in pile.collection.vocabulary().spellings.letters.tobytes()


def test_replaced_and_corrected_texts_leave_no_trace(pile, tmp_path):
    rows = [{"id": str(number), "text": secret_text(number)} for number in range(2)]
    pile.add([*notes(10), *rows])
    correct(pile, "0", text="Redacted.")
    pile.add([{"id": "1", "text": "Withdrawn."}])
    assert traces(pile) == []


def test_the_next_run_finishes_a_deletion_that_was_cut_short(any_pile, folder, monkeypatch):
    def killed(_):
        raise KeyboardInterrupt

    any_pile.index(folder)
    with monkeypatch.context() as patch:
        patch.setattr(any_pile.collection.store.originals, "remove", killed)
        with pytest.raises(KeyboardInterrupt):
            any_pile.delete(*secret_ids(any_pile))
    assert traces(any_pile)
    any_pile.add([note("baking", 50)])
    assert traces(any_pile) == []


def test_the_next_run_discards_a_cancelled_import(any_pile, folder):
    any_pile.add(notes(1, start=70))
    with unstarted(any_pile):
        job = import_paths(any_pile.collection, [folder / "memo.txt"], ImportOptions())
    cancel_job(any_pile.collection, job.id)
    assert traces(any_pile)
    any_pile.recluster()
    assert traces(any_pile) == []
    with pytest.raises(ConflictError, match="Import or recluster again"):
        retry_job(any_pile.collection, job.id)
    assert any_pile.index(folder / "memo.txt").report.added == 1


def test_a_failed_job_keeps_its_input_but_no_deleted_text(pile, folder, monkeypatch):
    def failing(*_):
        raise MemoryError

    pile.index(folder)
    with monkeypatch.context() as patch:
        patch.setattr("analogon.pipeline.stages.batches.write_batch", failing)
        with pytest.raises(AnalogonError):
            pile.add(notes(15, start=100))
    failed = list_jobs(pile.collection)[0]
    pile.delete(*secret_ids(pile))
    pile.add([note("baking", 50)])
    assert traces(pile) == []
    assert finished(pile, retry_job(pile.collection, failed.id)).report.added == 60
    assert (traces(pile), len(pile)) == ([], 101)


@pytest.mark.parametrize("deleted", ["documents", "collection"])
def test_a_deletion_during_a_job_leaves_no_trace(pile, folder, monkeypatch, deleted):
    reached, release, analyse = threading.Event(), threading.Event(), staging.analyse

    def held(documents):
        reached.set()
        assert release.wait(120)
        return analyse(documents)

    pile.index(folder)
    monkeypatch.setattr(staging, "analyse", held)
    monkeypatch.setattr("analogon.jobs.local.cores", lambda: 1)
    job = import_paths(pile.collection, [write_lines(folder / "more.jsonl", notes(15, start=100))], ImportOptions())
    assert reached.wait(120)
    pile.delete(*secret_ids(pile)) if deleted == "documents" else delete_collection(pile.collection)
    release.set()
    eventually(lambda: f"job-{job.id}" not in {thread.name for thread in threading.enumerate()})
    assert traces(pile) == []
    assert deleted == "documents" or pile.collection.store.blobs.names("") == []
