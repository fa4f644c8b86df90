import os
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import analogon
from analogon.collection.library import delete_collection, list_collections
from analogon.errors import NotFoundError
from analogon.operations.admin.jobs import job_details
from analogon.operations.documents.stored import Correction, correct_document
from analogon.pipeline import staging
from analogon.pipeline.control import wait
from tests.notes import note, notes, write_lines
from tests.operations.acts import counts
from tests.readers.making import write_csv


def rewrite(path, records):
    before = path.stat().st_mtime_ns
    write_lines(path, records)
    os.utime(path, ns=(before, before + 10**9))


def test_a_bad_record_is_named_and_the_rest_are_kept(pile, tmp_path):
    path = tmp_path / "notes.jsonl"
    path.write_text('{"id": "a", "text": "Frost"}\n{"id": "b", "text": \n{"id": "c"}\n{"id": "d", "text": "Rain"}\n')
    job = pile.index(path)
    assert counts(job) == {"added": 2, "rejected": 2}
    assert [(rejection.source, rejection.line) for rejection in job.rejections] == [(str(path), 2), (str(path), 3)]
    assert job_details(pile.collection, job.id).rejections == job.rejections
    assert {record.id for record in pile.documents()} == {"a", "d"}


def test_only_the_same_source_replaces_a_text(any_pile, tmp_path):
    first = write_lines(tmp_path / "first.jsonl", [{"id": 1, "text": "Frost in the orchard"}])
    second = write_lines(tmp_path / "second.jsonl", [{"id": 1, "text": "A late train"}])
    any_pile.index(first)

    (rejection,) = any_pile.index(second).rejections
    assert "--replace" in rejection.reason
    assert "--id-prefix" in rejection.reason
    assert any_pile.get("1").text == "Frost in the orchard"

    rewrite(first, [{"id": 1, "text": "Hail in the orchard"}])
    assert counts(any_pile.index(first)) == {"replaced": 1}
    assert counts(any_pile.index(second, id_prefix="b-")) == {"added": 1}
    assert counts(any_pile.index(second, replace=True)) == {"replaced": 1}
    assert {record.id: record.text for record in any_pile.documents()} == {"1": "A late train", "b-1": "A late train"}


def test_an_id_used_twice_in_one_file_overwrites_nothing(pile, tmp_path):
    rows = [{"id": "a", "text": "Frost"}, {"id": "a", "text": "Frost"}, {"id": "a", "text": "Rain"}]
    path = write_lines(tmp_path / "twice.jsonl", rows)
    job = pile.index(path)
    assert counts(job) == {"added": 1, "unchanged": 1, "rejected": 1}
    assert (job.rejections[0].line, pile.get("a").text) == (3, "Frost")
    pile.index(path, replace=True)
    assert pile.get("a").text == "Rain"


def test_a_file_is_parsed_again_only_when_its_bytes_or_the_options_change(pile, tmp_path):
    path = write_csv(tmp_path / "notes.csv", [["id", "text"], ["a", "Frost"]])
    assert "Took the text" in pile.index(path).notes[0]
    os.utime(path, (1, 1))
    job = pile.index(path)
    assert (counts(job), job.notes) == ({"unchanged": 1}, [])
    assert pile.index(path, encoding="utf-8").notes

    path.write_bytes(path.read_bytes().replace(b"Frost", b"Storm"))
    os.utime(path, (1, 1))
    assert (counts(pile.index(path, encoding="utf-8")), pile.get("a").text) == ({"replaced": 1}, "Storm")


def test_a_correction_outlives_importing_the_unchanged_file(pile, tmp_path):
    path = write_lines(tmp_path / "notes.jsonl", notes(1))
    pile.index(path)
    wait(pile.collection, correct_document(pile.collection, "orchard-0", Correction(title="Mended", language="de")))
    pile.index(path)
    assert (pile.get("orchard-0").title, pile.get("orchard-0").language) == ("Mended", "de")
    assert [hit.id for hit in pile.search("mended").hits] == ["orchard-0"]


def test_pruning_removes_gone_files_and_rows_but_not_a_renamed_file(any_pile, tmp_path):
    folder = tmp_path / "files"
    shrinking = write_lines(folder / "shrinking.jsonl", [note("orchard", 0), note("orchard", 1)])
    renamed = write_lines(folder / "old.jsonl", [note("railway", 0)])
    gone = write_lines(folder / "gone.jsonl", [note("baking", 0)])
    any_pile.index(folder, write_lines(tmp_path / "elsewhere.jsonl", [note("astronomy", 0)]))
    rewrite(shrinking, [note("orchard", 0)])
    renamed.rename(folder / "new.jsonl")
    gone.unlink()

    assert any_pile.index(folder).report.removed == 0
    assert any_pile.index(folder, prune=True).report.removed == 2
    assert any_pile.index(folder, prune=True).report.removed == 0
    assert {record.id for record in any_pile.documents()} == {"orchard-0", "railway-0", "astronomy-0"}


def test_pruning_spares_what_could_not_be_read(pile, tmp_path):
    folder = tmp_path / "files"
    path = write_lines(folder / "notes.jsonl", notes(1))
    pile.index(folder)
    path.write_text('{"id": "orchard-0", "te')
    assert pile.index(folder, prune=True).report.removed == 0
    path.unlink()
    folder.rmdir()
    assert counts(pile.index(folder, prune=True)) == {"rejected": 1}
    assert len(pile) == 4


def test_the_model_is_rebuilt_only_after_a_fifth_has_changed(pile):
    pile.add(notes(10))
    first = pile.collection.state().model
    pile.add(notes(2, start=10))
    assert pile.collection.state().model == first
    assert pile.get("orchard-11").cluster == pile.get("orchard-0").cluster
    pile.add(notes(1, start=12))
    assert pile.collection.state().model.documents == 52


def test_a_first_build_depends_on_neither_order_nor_batches_nor_store(any_pile, tmp_path, monkeypatch):
    reference = analogon.open(data=tmp_path / "reference")
    reference.add(notes(15))
    monkeypatch.setattr(staging, "SMALLEST_BATCH", 9000)
    any_pile.add(random.Random(1).sample(notes(15), 60))
    assert list(any_pile.documents()) == list(reference.documents())
    assert any_pile.clusters() == reference.clusters()


def test_a_fresh_reclustering_equals_a_first_build(pile, tmp_path):
    reference = analogon.open(data=tmp_path / "reference")
    reference.add(notes(12))
    pile.add([*notes(11), {"id": "stray", "text": "Nothing of the kind"}])
    pile.add(notes(1, start=11))
    pile.delete("stray")
    pile.recluster(fresh=True)
    grown, built = ([(one.id, one.cluster_label, one.keyphrases) for one in p.documents()] for p in (pile, reference))
    assert grown == built


def test_collections_are_apart_and_one_can_be_deleted(tmp_path):
    first, second = (analogon.open(name, data=tmp_path) for name in ("notes", "notes-2"))
    first.add(notes(1))
    second.add(notes(2))
    delete_collection(first.collection)
    assert [(one.name, one.documents) for one in list_collections(second.collection.library)] == [("notes-2", 8)]
    assert (first.search("orchard").total, first.clusters()) == (0, [])
    with pytest.raises(NotFoundError):
        first.recluster()
    first.add([note("baking", 5)])
    assert [record.id for record in first.documents()] == ["baking-5"]


_IDS = st.sampled_from("abcde")
_STEPS = st.lists(st.tuples(_IDS, st.none() | st.sampled_from(["orchard", "railway", "baking"])), max_size=8)


@settings(max_examples=8)
@given(_STEPS)
def test_every_view_agrees_after_any_writes_and_deletions(tmp_path_factory, steps):
    pile = analogon.open(data=tmp_path_factory.mktemp("steps"))
    pile.add([note("astronomy", number) for number in range(10)])
    expected = {}
    for number, (name, subject) in enumerate(steps):
        if subject:
            pile.add([note(subject, number) | {"id": name, "title": f"{subject} marker"}])
            expected[name] = subject
        else:
            assert pile.delete(name).deleted == (expected.pop(name, None) is not None)
        assert {hit.id: hit.title.split()[0] for hit in pile.search("marker").hits} == expected
        assert len(pile) == sum(cluster.size for cluster in pile.clusters()) == 10 + len(expected)
        assert {hit.id for hit in pile.similar(text="marker", limit=20)} == expected.keys()
