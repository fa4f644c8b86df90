"""Different documents never stand in for each other, and one document is never stored twice."""

import json

import pytest

from analogon.operations.clusters.edits import move_document
from analogon.operations.documents.stored import original_file
from analogon.operations.ingest.importing import ClashError, ImportOptions, import_files
from analogon.readers.listing import wrap_upload
from tests.notes import note, notes, write_lines
from tests.operations.acts import correct, counts, finished, given, id_of, texts, upload
from tests.readers.making import write, write_csv, write_docx, write_xlsx, zipped

FROST, TRAIN, RAIN, BREAD, COMET = ANSWERS = [
    "Frost damaged the apple orchard in the valley",
    "The night train arrived late again",
    "Heavy rain fell on the harbour",
    "Fresh bread is sold at the corner",
    "A comet was seen from the hill",
]


def answers(path, rows):
    return write_csv(path, [["text"], *([row] for row in rows)])


def numbered(rows):
    return [["id", "text"], *([number, row] for number, row in enumerate(rows, 1))]


def test_two_uploads_of_one_name_are_two_sources(any_pile, tmp_path):
    first, second = write_docx(tmp_path / "1.docx", FROST), write_docx(tmp_path / "2.docx", TRAIN)
    upload(any_pile, first, "report.docx")
    assert counts(upload(any_pile, first, "report.docx")) == {"unchanged": 1}
    assert counts(upload(any_pile, second, "report.docx")) == {"rejected": 1}
    with pytest.raises(ClashError):
        upload(any_pile, second, "report.docx", ask=True)

    for outcome in ("added", "unchanged"):
        assert counts(upload(any_pile, second, "report.docx", keep_both=[0])) == {outcome: 1}
    assert original_file(any_pile.collection, id_of(any_pile, FROST)) == ("report.docx", first.read_bytes())
    assert original_file(any_pile.collection, id_of(any_pile, TRAIN)) == ("report (2).docx", second.read_bytes())


def test_a_stranger_that_replaces_a_document_does_not_inherit_its_category(pile, tmp_path):
    upload(pile, write(tmp_path / "a.txt", FROST))
    pile.learn({"upload/a.txt": "weather"})
    upload(pile, write(tmp_path / "a.txt", f"{FROST} again"), replace=True)
    assert given(pile) == {f"{FROST} again": "weather"}
    assert upload(pile, write(tmp_path / "a.txt", TRAIN), replace=True).replaced == ["upload/a.txt"]
    assert given(pile) == {}


@pytest.mark.parametrize("table", [numbered, lambda rows: [["text"], *([row] for row in rows)]])
@pytest.mark.parametrize("way_on", [{"id_prefix": "b-"}, {"keep_both": [0]}])
def test_a_second_export_of_one_name_is_kept_beside_the_first(pile, tmp_path, table, way_on):
    upload(pile, write_csv(tmp_path / "export.csv", table([FROST, TRAIN])))
    second = write_csv(tmp_path / "export.csv", table([FROST, RAIN, BREAD]))
    assert upload(pile, second).rejections
    upload(pile, second, **way_on)
    assert texts(pile) == sorted([FROST, TRAIN, FROST, RAIN, BREAD])


def test_an_uploaded_table_without_ids_may_grow_or_be_replaced(pile, tmp_path):
    upload(pile, answers(tmp_path / "a.csv", [FROST, TRAIN]))
    assert counts(upload(pile, answers(tmp_path / "a.csv", [RAIN, FROST, TRAIN]))) == {"added": 1, "unchanged": 2}
    job = upload(pile, answers(tmp_path / "a.csv", [TRAIN, COMET]), replace=True)
    assert (counts(job), texts(pile)) == ({"added": 1, "unchanged": 1, "removed": 2}, [COMET, TRAIN])


def test_the_id_of_a_deleted_document_brings_another_no_category(pile, tmp_path):
    pile.index(write_csv(tmp_path / "jan.csv", numbered([FROST])))
    pile.learn({"1": "weather"})
    pile.delete("1")
    pile.index(write_csv(tmp_path / "feb.csv", numbered([TRAIN])))
    assert (texts(pile), given(pile)) == ([TRAIN], {})


def test_answering_replace_touches_only_the_files_that_were_asked_about(pile, tmp_path):
    kept = write(tmp_path / "kept.txt", FROST)
    upload(pile, kept)
    upload(pile, write(tmp_path / "a.txt", TRAIN))
    correct(pile, "upload/kept.txt", text="Mended.")
    files = [wrap_upload(path, f"upload/{path.name}") for path in (kept, write(tmp_path / "a.txt", RAIN))]
    finished(pile, import_files(pile.collection, files, ImportOptions(), overwrite=[1]))
    assert texts(pile) == [RAIN, "Mended."]


def test_two_pipes_are_two_sources(command):
    first, second = (json.dumps({"id": 1, "text": text}) for text in (FROST, TRAIN))
    command("index", "-", input=first)
    command("index", "-", input=first)
    assert "--id-prefix" in command("index", "-", input=second, status=1).stderr
    assert command.exported()["1"]["text"] == FROST


def test_the_same_answer_from_another_file_replaces_nobody(any_pile, tmp_path):
    for month, name in (("jan", "Ann"), ("feb", "Bob")):
        job = any_pile.index(write_csv(tmp_path / f"{month}.csv", [["id", "text", "who"], [1, "No comment", name]]))
    assert (counts(job), any_pile.get("1").metadata) == ({"rejected": 1}, {"who": "Ann"})


@pytest.mark.parametrize("suffix", ["jsonl", "csv"])
def test_a_collection_takes_its_own_export_as_unchanged(command, pile, tmp_path, suffix):
    pile.index(write(tmp_path / "a.txt", FROST), write_lines(tmp_path / "b.jsonl", notes(1)))
    command("export", "--format", suffix, "--output", tmp_path / f"all.{suffix}")
    assert counts(pile.index(tmp_path / f"all.{suffix}")) == {"unchanged": 5}


def test_a_row_without_an_id_is_known_by_its_content(any_pile, tmp_path):
    path = answers(tmp_path / "survey.csv", [FROST, TRAIN, RAIN])
    any_pile.index(path)
    any_pile.learn({f"{path}#1": "weather", f"{path}#2": "travel"})

    assert counts(any_pile.index(answers(path, [BREAD, FROST, TRAIN, RAIN]))) == {"added": 1, "unchanged": 3}
    job = any_pile.index(answers(path, [BREAD, TRAIN, RAIN]))
    assert (counts(job), texts(any_pile)) == ({"unchanged": 3}, sorted([BREAD, FROST, TRAIN, RAIN]))
    assert "--prune" in job.notes[-1]
    assert counts(any_pile.index(answers(path, [RAIN, FROST, TRAIN, BREAD]))) == {"unchanged": 4}
    assert given(any_pile) == {FROST: "weather", TRAIN: "travel"}

    mended = TRAIN.replace("late", "later")
    job = any_pile.index(answers(path, [RAIN, COMET, mended, BREAD]), prune=True)
    assert counts(job) == {"added": 1, "replaced": 1, "unchanged": 2, "removed": 1}
    assert given(any_pile) == {mended: "travel"}


def test_equal_answers_stay_separate_documents(pile, tmp_path):
    path = answers(tmp_path / "survey.csv", ["No comment", FROST, "No comment", "No comment"])
    pile.index(path)
    assert counts(pile.index(answers(path, [FROST, "No comment", "No comment"]), prune=True))["removed"] == 1
    assert {record.id for record in pile.documents()} == {f"{path}#{row}" for row in (2, 3, 4)}
    assert [counts(pile.add(["Yes", "Yes", "Yes"])) for _ in range(2)] == [{"added": 3}, {"unchanged": 3}]


def test_a_respondent_who_leaves_is_not_the_one_who_comes(pile, tmp_path):
    rows = [["No comment", "Ann"], [FROST, "Bob"], [TRAIN, "Eve"], ["No comment", "Joe"]]
    pile.index(write_csv(tmp_path / "a.csv", [["text", "who"], *rows[:3]]))
    assert counts(pile.index(write_csv(tmp_path / "a.csv", [["text", "who"], *rows[1:]]))) == {
        "added": 1,
        "unchanged": 2,
    }


def test_a_new_column_or_other_options_double_no_row(pile, tmp_path):
    path = write_csv(tmp_path / "a.csv", [["text", "why"], [FROST, RAIN], [TRAIN, BREAD]])
    pile.index(path)
    write_csv(path, [["text", "why", "stars"], [FROST, RAIN, 1], [TRAIN, BREAD, 5]])
    assert counts(pile.index(path)) == counts(pile.index(path, text_columns=("why",))) == {"replaced": 2}
    assert texts(pile) == [BREAD, RAIN]


@pytest.mark.parametrize("replace", [False, True])
def test_sheets_that_each_count_from_one_are_all_kept(any_pile, tmp_path, replace):
    path = write_xlsx(tmp_path / "a.xlsx", Jan=numbered([FROST, TRAIN]), Feb=numbered([FROST, RAIN, BREAD]))
    assert counts(any_pile.index(path, replace=replace)) == {"added": 5}
    ids = {"1": FROST, "2": TRAIN, "Feb#1": FROST, "Feb#2": RAIN, "Feb#3": BREAD}
    assert {record.id: record.text for record in any_pile.documents()} == ids

    write_xlsx(path, Dec=numbered([COMET]), Feb=numbered([FROST, RAIN, BREAD]), Jan=numbered([FROST, TRAIN, RAIN]))
    assert counts(any_pile.index(path, replace=replace)) == {"added": 2, "unchanged": 5}
    assert {record.id: record.text for record in any_pile.documents()} == ids | {"3": RAIN, "Dec#1": COMET}


def test_ids_that_no_other_table_has_stay_as_they_are(pile, tmp_path):
    path = write_xlsx(
        tmp_path / "a.xlsx", Open=[["id", "text"], [1, FROST], [2, TRAIN]], Done=[["id", "text"], [3, RAIN]]
    )
    pile.index(path)
    write_xlsx(path, Open=[["id", "text"], [1, FROST]], Done=[["id", "text"], [2, f"{TRAIN}!"], [3, RAIN]])
    assert counts(pile.index(path)) == {"replaced": 1, "unchanged": 2}


def test_tables_in_one_archive_are_kept_apart_too(pile, tmp_path):
    members = {name: f"id,text\n1,{text}\n" for name, text in (("jan.csv", FROST), ("feb.csv", TRAIN))}
    pile.index(write(tmp_path / "a.zip", zipped(members)))
    assert {record.id: record.text for record in pile.documents()} == {"1": FROST, "feb.csv#1": TRAIN}


def test_a_prefix_that_settles_a_clash_doubles_nothing_and_is_remembered(any_pile, tmp_path):
    folder = tmp_path / "files"
    write_csv(folder / "a.csv", numbered([FROST]))
    second = write_csv(folder / "b.csv", numbered([TRAIN, RAIN, BREAD]))
    assert counts(any_pile.index(folder)) == {"added": 3, "rejected": 1}
    any_pile.learn({"2": "weather"})

    assert counts(any_pile.index(second, id_prefix="b-")) == {"added": 1, "moved": 2}
    for options in ({"prune": True}, {"replace": True}):
        assert counts(any_pile.index(folder, **options)) == {"unchanged": 4}
    assert {record.id for record in any_pile.documents()} == {"1", "b-1", "b-2", "b-3"}
    assert given(any_pile) == {RAIN: "weather"}


def test_a_prefix_with_no_clash_makes_a_copy(pile, tmp_path):
    path = write_csv(tmp_path / "a.csv", numbered([FROST]))
    pile.index(path)
    assert (counts(pile.index(path, id_prefix="b-")), len(pile)) == ({"added": 1}, 2)


@pytest.mark.parametrize("prune", [False, True])
def test_renamed_files_take_along_all_that_people_did(any_pile, tmp_path, prune):
    old, new = tmp_path / "files/old", tmp_path / "files/new"
    any_pile.add(notes(10))
    write(old / "a.txt", note("orchard", 50)["text"])
    write(old / "gone.txt", COMET)
    answers(old / "b.csv", [TRAIN, RAIN, BREAD])
    write_csv(old / "c.csv", numbered([FROST]))
    any_pile.index(old.parent)
    any_pile.learn({f"{old}/a.txt": "fruit", f"{old}/b.csv#1": "travel"})
    correct(any_pile, f"{old}/a.txt", title="Mended")
    any_pile.delete(f"{old}/b.csv#2", f"{old}/gone.txt")
    move_document(any_pile.collection, f"{old}/a.txt", any_pile.get("baking-0").cluster)
    before = texts(any_pile), given(any_pile)

    old.rename(new)
    assert counts(any_pile.index(new.parent, prune=prune)) == {"moved": 4, "unchanged": 2}
    assert (texts(any_pile), given(any_pile)) == before
    moved = any_pile.get(f"{new}/a.txt")
    assert (moved.title, moved.metadata["source"], moved.cluster) == (
        "Mended",
        moved.id,
        any_pile.get("baking-0").cluster,
    )
    assert counts(any_pile.index(write_csv(new / "c.csv", numbered([COMET])))) == {"replaced": 1}


def test_a_copy_of_a_file_takes_nothing_from_it(pile, tmp_path):
    first = write(tmp_path / "a.txt", FROST)
    pile.index(first)
    assert counts(pile.index(write(tmp_path / "b.txt", FROST))) == {"added": 1}
    pile.delete(str(first))
    assert counts(pile.index(write(tmp_path / "c.txt", FROST))) == {"added": 1}
