import os

import pytest

from analogon.readers.items import ReadOptions
from analogon.readers.listing import list_files, wrap_upload
from analogon.readers.reading import read_files
from analogon.settings import Settings
from tests.readers.making import outcome, write, write_docx, zipped


def test_an_id_does_not_depend_on_how_the_file_was_named(tmp_path, monkeypatch):
    path = write(tmp_path / "a/report.txt", "Frost.")
    monkeypatch.chdir(tmp_path)
    spellings = [tmp_path, path, path.relative_to(tmp_path), tmp_path / "a/../a"]
    assert {outcome(spelling).only.id for spelling in spellings} == {str(path.resolve())}
    assert outcome(*spellings, id_prefix="x-").only.id == f"x-{path.resolve()}"


def test_litter_is_skipped_and_counted(tmp_path):
    for name in (".DS_Store", "~$a.docx", "Thumbs.db", "._a.txt", ".git/config", "photo.jpg", "a.txt~"):
        write(tmp_path / name, "litter")
    write(tmp_path / "minutes 12.03.2024", "Frost.")
    result = outcome(tmp_path)
    assert (result.only.text, len(result.skipped)) == ("Frost.", 7)


def test_a_named_file_is_never_passed_over_in_silence(tmp_path):
    assert "--format" in outcome(write(tmp_path / "a.log", "Frost.")).refusal
    assert outcome(tmp_path / "a.log", format="txt").only.text == "Frost."
    assert "no format “text2”" in outcome(tmp_path / "a.log", format="text2").refusal
    assert "--encoding" in outcome(tmp_path / "a.log", format="txt", encoding="utf-99").refusal
    assert "--format" in outcome(write_docx(tmp_path / "letter", "Frost.")).refusal
    assert "binary" in outcome(write(tmp_path / "program", bytes(range(256)))).refusal
    assert outcome(tmp_path / "missing.txt").rejections[0].source.endswith("missing.txt")


@pytest.mark.skipif(os.name == "nt", reason="Making links needs a privilege on Windows")
def test_a_link_is_followed_only_when_named(tmp_path):
    write(tmp_path / "outside.txt", "Private.")
    (tmp_path / "in").mkdir()
    (tmp_path / "in/link.txt").symlink_to(tmp_path / "outside.txt")
    (tmp_path / "in/loop").symlink_to(tmp_path / "in")
    assert (outcome(tmp_path / "in").texts, len(outcome(tmp_path / "in").skipped)) == ([], 2)
    assert outcome(tmp_path / "in/link.txt").texts == ["Private."]


def test_each_file_has_an_end(tmp_path):
    write(tmp_path / "a.jsonl", '{"text": "Frost"}\nbroken\n')
    write(tmp_path / "b.txt", "Rain.")
    files = list_files([tmp_path / "a.jsonl", tmp_path / "missing", tmp_path / "b.txt"], ReadOptions())
    kinds = [type(item).__name__ for item in read_files(files, ReadOptions(), Settings())]
    assert kinds == ["Found", "Rejection", "FileEnd", "Rejection", "Found", "FileEnd"]


def test_an_upload_does_not_show_its_scratch_path(tmp_path):
    path = write(tmp_path / "scratch", zipped({"a.txt": "Frost.", "b.docx": "broken", "c.xlsx": "broken"}))
    *items, _ = read_files([wrap_upload(path, "upload/in.zip")], ReadOptions(), Settings())
    assert (items[0].document.id, items[0].document.source) == ("upload/in.zip/a.txt", "upload/in.zip")
    assert len(items) == 3
    assert "scratch" not in repr(items)
    assert "analogon-" not in repr(items)
