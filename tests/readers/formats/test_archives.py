import gzip
import io
import lzma
import tarfile
import tempfile

import pytest

from analogon.settings import Settings
from tests.readers.making import outcome, write, zipped


def names(result, archive):
    return [document.id.removeprefix(f"{archive.resolve()}/") for document in result.documents]


@pytest.mark.parametrize(
    ("name", "encoding"), [("папка/отчёт.txt", "cp866"), ("文件夹/报告.txt", "gbk"), ("Größe.txt", "cp437")]
)
def test_names_as_windows_writes_them(tmp_path, name, encoding):
    # zipfile marks any name but an ASCII one as UTF-8, so the bytes are put in afterwards.
    raw = name.encode(encoding)
    archive = write(tmp_path / "a.zip", zipped({"Q" * len(raw): "Frost."}).replace(b"Q" * len(raw), raw))
    assert names(outcome(archive), archive) == [name]


def test_containers_within_containers(tmp_path):
    inner = io.BytesIO()
    with tarfile.open(fileobj=inner, mode="w:gz") as tar:
        tar.add(write(tmp_path / "c.txt", "Hail."), "c.txt")
    members = {
        "a.jsonl.xz": lzma.compress(b'{"text": "Frost."}'),
        "b.txt.gz": gzip.compress(b"Rain."),
        "c.tgz": inner.getvalue(),
        "cut.txt.gz": gzip.compress(b"Snow." * 999)[:-12],
        "__MACOSX/b.txt": "litter",
        "photo.png": "litter",
    }
    archive = write(tmp_path / "a.zip", zipped(members))
    result = outcome(archive)
    assert result.texts == ["Frost.", "Rain.", "Hail."]
    assert names(result, archive) == ["a.jsonl.xz/a.jsonl#1", "b.txt.gz/b.txt", "c.tgz/c.txt"]
    assert {document.source for document in result.documents} == {str(archive.resolve())}
    assert [rejection.source[-10:] for rejection in result.rejections] == ["cut.txt.gz"]
    assert len(result.skipped) == 2


def test_nothing_is_written_outside_the_scratch_folder_or_left_in_it(tmp_path, monkeypatch):
    scratch = tmp_path / "deep/scratch"
    scratch.mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    archive = write(tmp_path / "a.zip", zipped({"../../up.txt": "Frost.", str(tmp_path / "whole.txt"): "Rain."}))
    assert outcome(archive).texts == ["Frost.", "Rain."]
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [archive]


def test_depth_is_limited(tmp_path):
    content = zipped({"4.txt": "Four."})
    for level in (3, 2, 1):
        content = zipped({f"{level}.txt": f"Level {level}.", "inner.zip": content})
    result = outcome(write(tmp_path / "a.zip", content))
    assert result.texts == ["Level 1.", "Level 2.", "Level 3."]
    assert "ANALOGON_MAX_ARCHIVE_DEPTH" in result.rejections[0].reason


def test_the_unpacked_size_is_limited_and_the_rest_goes_on(tmp_path):
    write(tmp_path / "a.zip", zipped({"big.txt": "x" * 2_000_000, "small.txt": "Frost."}))
    write(tmp_path / "b.txt.gz", gzip.compress(b"x" * 2_000_000))
    write(tmp_path / "c.zip", zipped({f"{number}.txt.gz": gzip.compress(b" " * 400_000) for number in range(50)}))
    write(tmp_path / "d.txt", "Rain.")
    result = outcome(tmp_path, settings=Settings(max_unpacked_mb=1))
    assert result.texts == ["Frost.", "Rain."]
    for name in ("big.txt", "b.txt.gz", "c.zip"):
        assert "ANALOGON_MAX_UNPACKED_MB" in result.of(name).refusal


def test_the_size_of_a_file_is_limited_but_not_of_a_table(tmp_path):
    write(tmp_path / "a.txt", "Frost. " * 200_000)
    write(tmp_path / "b.csv", "text\n" + ("Frost. " * 1000 + "\n") * 200)
    result = outcome(tmp_path, settings=Settings(max_file_mb=1))
    assert "ANALOGON_MAX_FILE_MB" in result.of("a.txt").refusal
    assert len(result.of("b.csv").documents) == 200
