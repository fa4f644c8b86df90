"""What a person did outlasts any import, and only an act that names its target destroys anything."""

import os
import shutil
import sys

import openpyxl
import pytest

from analogon.errors import InvalidInputError, NotFoundError
from analogon.operations.admin.jobs import cancel_job, job_details, retry_job
from analogon.operations.admin.status import dashboard
from analogon.operations.documents import exporting
from analogon.operations.documents.stored import delete_matching, original_file
from analogon.operations.ingest.importing import ImportOptions, import_paths
from analogon.operations.search.filters import Filters
from tests.notes import note, notes, write_lines
from tests.operations.acts import correct, counts, finished, id_of, texts, unstarted, upload
from tests.readers.making import write, write_docx, write_xlsx, zipped


@pytest.mark.parametrize("with_ids", [True, False])
def test_edits_last_until_their_own_records_change(any_pile, tmp_path, with_ids):
    rows = [row if with_ids else {"title": row["title"], "text": row["text"]} for row in notes(1)]
    path = write_lines(tmp_path / "a.jsonl", rows)
    any_pile.index(path)
    correct(any_pile, id_of(any_pile, rows[0]["text"]), text="Mended.")
    any_pile.delete(id_of(any_pile, rows[1]["text"]))
    edited = texts(any_pile)

    job = any_pile.index(path)
    assert (counts(job), texts(any_pile)) == ({"unchanged": 4}, edited)
    assert "1 correction and 1 deletion" in job.notes[0]
    assert counts(any_pile.index(write_lines(path, [{"text": "A new first row."}, *rows]))) == {
        "added": 1,
        "unchanged": 4,
    }
    assert texts(any_pile) == sorted([*edited, "A new first row."])

    for row in rows[:2]:
        row["text"] += " It has changed."
    any_pile.index(write_lines(path, [{"text": "A new first row."}, *rows]))
    assert texts(any_pile) == sorted(["A new first row.", *(row["text"] for row in rows)])


def test_replace_undoes_edits(any_pile, tmp_path):
    path = write_lines(tmp_path / "a.jsonl", notes(1))
    any_pile.index(path)
    correct(any_pile, "orchard-0", text="Mended.")
    any_pile.delete("railway-0")
    assert counts(any_pile.index(path, replace=True)) == {"added": 1, "replaced": 1, "unchanged": 2}
    assert texts(any_pile) == sorted(row["text"] for row in notes(1))


def test_a_record_that_is_sent_again_keeps_its_correction_but_asks_for_a_deleted_document(pile):
    pile.add(notes(1))
    correct(pile, "orchard-0", title="Mended")
    pile.delete("railway-0")
    assert counts(pile.add(notes(1))) == {"added": 1, "unchanged": 3}
    assert pile.get("orchard-0").title == "Mended"


def test_a_deletion_takes_every_typed_word(any_pile):
    stored = [
        "Approved today",
        "Not approved today",
        "这家店好吃",
        "这家店不好吃",
        "好吃，不贵",
        "AT&T calls",
        "Model T",
    ]
    any_pile.add([{"id": text, "text": text} for text in [*stored, "Связь есть", "Нет связи"]])
    for query, text in [
        ("not approved", stored[1]),
        ("不好吃", stored[3]),
        ("AT&T", stored[5]),
        ("нет связи", "Нет связи"),
    ]:
        assert delete_matching(any_pile.collection, query, Filters(), dry_run=True).would_delete == [text]
    with pytest.raises(InvalidInputError, match="too long"):
        delete_matching(any_pile.collection, "today " * 1000 + "not", Filters())
    assert len(any_pile) == 9


def test_the_command_shows_what_it_would_delete_and_refuses_an_open_range(command, pile):
    pile.add([row | {"date": "2024-01-01"} for row in notes(1)])
    assert command("delete", "--query", "locomotive", "--dry-run").stdout == "railway-0\n"
    assert command.json("delete", "baking-0", "--dry-run")["would_delete"] == ["baking-0"]
    assert "no bound" in command("delete", "--range", "date=..", status=1).stderr
    assert len(pile) == 4


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")
def test_on_a_terminal_it_asks_first(command, pile):
    pile.add(notes(1))
    for answer, status, left in ((b"n\n", 1, 4), (b"y\n", 0, 3)):
        keyboard, terminal = os.openpty()
        os.write(keyboard, answer)
        assert command.start("delete", "--query", "locomotive", stdin=terminal).wait() == status
        assert len(pile) == left
        for end in (keyboard, terminal):
            os.close(end)


def test_a_prune_that_empties_a_folder_or_takes_most_is_refused(any_pile, tmp_path):
    root = tmp_path / "files"
    for number in range(5):
        write(root / f"{number}.txt", note("orchard", number)["text"])
    share = write(root / "share/a.txt", "On the share.").parent
    any_pile.index(root)

    (share / "a.txt").unlink()
    (rejection,) = any_pile.index(root, prune=True).rejections
    assert str(share) in rejection.reason and "--force" in rejection.reason
    share.rmdir()
    assert any_pile.index(root, prune=True).report.removed == 1

    for number in range(3):
        (root / f"{number}.txt").unlink()
    assert "3 of its 5" in any_pile.index(root, prune=True).rejections[0].reason
    shutil.rmtree(root)
    root.mkdir()
    assert (counts(any_pile.index(root, prune=True)), len(any_pile)) == ({"rejected": 1}, 5)
    assert counts(any_pile.index(root, prune=True, force=True)) == {"removed": 5}
    assert counts(any_pile.index(write(root / "4.txt", note("orchard", 4)["text"]))) == {"added": 1}


def test_an_export_replaces_the_last_one_only_when_it_is_whole(command, pile, tmp_path, monkeypatch):
    def interrupted(*_):
        yield b"half"
        raise KeyboardInterrupt

    pile.add(notes(1))
    file = write(tmp_path / "out/all.jsonl", "the last good one")
    assert "no collection" in command("export", "--output", file, "--collection", "mistyped", status=1).stderr
    with monkeypatch.context() as patch:
        patch.setattr(exporting, "export", interrupted)
        command("export", "--output", file, status=1)
    assert ([*file.parent.iterdir()], file.read_text()) == ([file], "the last good one")
    command("export", "--output", file)
    assert len(file.read_text().splitlines()) == 4


def test_every_file_comes_back_as_its_own_bytes(any_pile, tmp_path):
    word = write_docx(tmp_path / "word.docx", "Frost.").read_bytes()
    files = {
        "a.txt": "Мороз в саду.\r\n".encode("cp1251"),
        "b.md": b"# Frost\n\n*Cold*",
        "c.xhtml": b"<p>Rain</p>",
        "d.docm": word,
    }
    for name, content in (
        files | {"e.zip": zipped({f"in/{name}": content for name, content in files.items()})}
    ).items():
        write(tmp_path / "files" / name, content)
    write_lines(tmp_path / "files/rows.jsonl", [note("baking", 0)])
    any_pile.index(tmp_path / "files")
    for folder in ("files", "files/e.zip/in"):
        assert dict(original_file(any_pile.collection, f"{tmp_path}/{folder}/{name}") for name in files) == files
    with pytest.raises(NotFoundError, match="no original"):
        original_file(any_pile.collection, "baking-0")


def test_new_bytes_with_the_same_text_are_stored_and_spare_a_correction(any_pile, tmp_path):
    path = write(tmp_path / "a.html", "<p>Frost.</p><img src=old.png>")
    any_pile.index(path)
    correct(any_pile, str(path), title="Mended")
    assert any_pile.index(write(path, "<p>Frost.</p><img src=new.png>")).replaced == [str(path)]
    assert (original_file(any_pile.collection, str(path))[1], any_pile.get(str(path)).title) == (
        path.read_bytes(),
        "Mended",
    )
    assert len(any_pile.collection.originals.names()) == 1

    upload(any_pile, path)
    assert counts(upload(any_pile, write(path, "<p>Frost.</p><img src=third.png>"))) == {"rejected": 1}


def test_a_cancelled_import_changes_no_original_and_counts_nothing(any_pile, tmp_path):
    path = write(tmp_path / "files/a.html", "<p>Frost.</p>")
    any_pile.index(path)
    write(path, "<p>Trains.</p>")
    write_lines(path.with_name("b.jsonl"), notes(1))
    with unstarted(any_pile):
        job = import_paths(any_pile.collection, [path.parent], ImportOptions())
    cancel_job(any_pile.collection, job.id)
    assert original_file(any_pile.collection, str(path))[1] == b"<p>Frost.</p>"
    assert counts(job_details(any_pile.collection, job.id)) == {}
    assert dashboard(any_pile.collection).timeline.totals == [1]

    assert counts(finished(any_pile, retry_job(any_pile.collection, job.id))) == {"added": 4, "replaced": 1}
    assert original_file(any_pile.collection, str(path))[1] == b"<p>Trains.</p>"


def test_the_report_names_what_was_replaced_and_skipped(command, tmp_path):
    folder = tmp_path / "files"
    command("index", write(folder / "a.txt", "Frost."))
    write(folder / "a.txt", "Rain.")
    write(folder / "photo.jpg", "not read")
    rows = [["text"], ["Fresh bread is sold here"]]
    book = openpyxl.load_workbook(write_xlsx(folder / "b.xlsx", Shown=rows, Secret=rows, Figures=[["n"], [1]]))
    book["Secret"].sheet_state = "hidden"
    book.save(folder / "b.xlsx")

    said = command("index", folder).stderr
    assert f"Replaced {folder}/a.txt" in said
    assert all(
        f"Skipped {folder}/{name}" in said for name in ("photo.jpg", "b.xlsx#Secret: a hidden", "b.xlsx#Figures")
    )
