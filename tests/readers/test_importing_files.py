"""Files that trip other tools, through the command line."""

import csv
import io
import os
from pathlib import Path

import openpyxl
import pytest

from tests.readers.making import (
    lock,
    needs_tesseract,
    scan,
    write,
    write_csv,
    write_docx,
    write_pdf,
    write_xlsx,
)

RUSSIAN = [["заголовок", "текст"], ["Лёд", "На озёрах появился зелёный лёд; рыбаки, впрочем, довольны."]]
CHINESE = [["标题", "正文"], ["图书馆", "市图书馆延长开放时间，读者可以在晚上借书。"]]
LONG = [["title", "text"], ["Long", 'A line with a comma, and a "quote".\n' * 30_000]]


def found(command, query):
    return [hit["id"] for hit in command.json("search", query)["hits"]]


def test_tables_in_any_encoding_keep_their_text(command, tmp_path):
    folder = tmp_path / "tables"
    expected = {
        write_csv(folder / "cp1251.csv", RUSSIAN, "cp1251", delimiter=";"): RUSSIAN,
        write_csv(folder / "gbk.csv", CHINESE, "gbk"): CHINESE,
        write_csv(folder / "unicode.txt", RUSSIAN, "utf-16", delimiter="\t"): RUSSIAN,
        write_csv(folder / "bom.csv", CHINESE, "utf-8-sig"): CHINESE,
        write_csv(folder / "titled.csv", [["Сводка за март", ""], [], *RUSSIAN]): RUSSIAN,
        write_csv(folder / "long.csv", LONG): LONG,
    }
    assert "Took the text from “正文”, the title from “标题”" in command("index", folder).stderr
    stored = {name: [record["title"], record["text"]] for name, record in command.exported().items()}
    assert stored == {f"{path.resolve()}#1": rows[1] for path, rows in expected.items()}


def test_words_broken_across_lines_of_a_pdf_are_whole(command, tmp_path):
    lines = [
        "Городское водо-",
        "снабжение остановили из-",
        "за аварии. The city reser-",
        "voir is empty. 市图书",
        "馆关闭了。",
    ]
    command("index", write_pdf(tmp_path / "water.pdf", ["A title page"], lines))
    for word in ("водоснабжение", "из-за", "reservoir", "图书馆"):
        assert [hit["page"] for hit in command.json("search", word)["hits"]] == [2], word
    for fragment in ("водо", "снабжение", "reser", "voir"):
        assert not found(command, fragment), fragment
    (record,) = command.exported().values()
    assert "водоснабжение остановили из-за аварии. The city reservoir is empty. 市图书馆关闭了。" in record["text"]


@needs_tesseract
def test_a_scan_is_read_by_ocr(command, tmp_path):
    command("index", scan(write_pdf(tmp_path / "typed.pdf", ["The reservoir is nearly empty."]), tmp_path / "scan.pdf"))
    assert found(command, "reservoir")


def test_without_tesseract_a_scan_is_reported(command, tmp_path):
    path = scan(write_pdf(tmp_path / "typed.pdf", ["The reservoir is nearly empty."]), tmp_path / "scan.pdf")
    command.settings["PATH"] = os.pathsep.join(
        str(_without_tesseract(folder, tmp_path)) for folder in os.get_exec_path()
    )
    assert "scan.pdf: The PDF has no text" in command("index", path, status=1).stderr
    assert not command.exported()


def _without_tesseract(folder, elsewhere):
    return elsewhere if any(os.access(f"{folder}/tesseract{end}", os.X_OK) for end in ("", ".exe")) else folder


def test_bad_files_are_named_and_the_rest_are_kept(command, tmp_path):
    folder = tmp_path / "mixed"
    good = [write(folder / f"note-{number}.txt", f"Frost in orchard number {number}.") for number in range(16)]
    good += [write_docx(folder / f"letter-{number}.docx", f"Letter {number} on water.") for number in range(2)]
    good += [write_pdf(folder / f"paper-{number}.pdf", [f"Paper {number} on ice."]) for number in range(2)]
    write(folder / "cut.pdf", good[-1].read_bytes()[:1500])
    lock(write_docx(folder / "locked.docx", "A secret."))
    write(folder / "empty.txt", "")
    write(folder / ".DS_Store", b"\0\0\0\1Bud1")
    write(folder / "~$letter-0.docx", b"\5owner")

    job = command.json("index", folder, good[0], status=1)
    assert [job["report"][count] for count in ("added", "rejected", "skipped")] == [20, 3, 2]
    reasons = {Path(rejection["source"]).name: rejection["reason"] for rejection in job["rejections"]}
    assert "cut short" in reasons["cut.pdf"]
    assert "password" in reasons["locked.docx"]
    assert "empty" in reasons["empty.txt"]
    assert set(command.exported()) == {str(path.resolve()) for path in good}


def test_nothing_is_overwritten(command, tmp_path):
    write(tmp_path / "in/a/report.txt", "The first report.")
    write(tmp_path / "in/b/report.txt", "The second report.")
    command("index", tmp_path / "in", write_csv(tmp_path / "one.csv", [["id", "text"], [1, "Ice"], [2, "Snow"]]))
    second = write_xlsx(tmp_path / "two.xlsx", rows=[["ID", "Text"], [1, "Sand"], [2, "Dust"]])

    message = command("index", second, status=1).stderr
    assert "--replace" in message
    assert "--id-prefix" in message
    assert "two.xlsx#rows:3" in message
    command("index", second, "--id-prefix", "two-")
    texts = {name: record["text"] for name, record in command.exported().items()}
    assert [texts.pop(name) for name in ("1", "2", "two-1", "two-2")] == ["Ice", "Snow", "Sand", "Dust"]
    assert sorted(texts.values()) == ["The first report.", "The second report."]


def test_scripts_and_formulas_stay_text_in_exports(command, tmp_path):
    command("index", write_csv(tmp_path / "in.csv", [["title", "text"], ["<script>alert(1)</script>", "=SUM(A1)"]]))
    (row,) = csv.DictReader(io.StringIO(command("export", "--format", "csv").stdout_bytes.decode("utf-8-sig")))
    assert (row["title"], row["text"]) == ("<script>alert(1)</script>", "'=SUM(A1)")
    sheet = openpyxl.load_workbook(io.BytesIO(command("export", "--format", "xlsx").stdout_bytes)).active
    assert [(cell.value, cell.data_type) for cell in sheet[2][1:3]] == [(row["title"], "s"), ("=SUM(A1)", "s")]


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "xlsx"])
def test_an_export_imports_again(command, tmp_path, suffix):
    rows = [["id", "text", "category", "zip", "day"], ["007", "-5 degrees of frost", "weather", "01234", "31.01.2024"]]
    command("index", write_csv(tmp_path / "in.csv", rows), write_pdf(tmp_path / "in.pdf", ["One page"], ["Two pages"]))
    export = write(tmp_path / f"out.{suffix}", command("export", "--format", suffix).stdout_bytes)
    command("index", export, "--collection", "copy")
    assert command.exported("--collection", "copy") == command.exported()
    assert command.exported()["007"]["metadata"] == {"category": "weather", "zip": "01234", "day": "2024-01-31"}


def test_each_piped_input_is_kept(command):
    command("index", "-", input="A first note on frost.")
    command("index", "-", input="title,text\nIce,A second note\nSnow,A third note\n")
    command("index", "-", input='{"text": "A fourth note"}\n')
    assert sorted(record["title"] for record in command.exported().values()) == ["", "", "Ice", "Snow"]


def test_pruning_removes_what_is_gone_and_keeps_what_is_skipped(command, tmp_path):
    folder = tmp_path / "in"
    kept, gone = write(folder / "kept.txt", "Frost."), write(folder / "gone.txt", "Rain.")
    named = write(folder / "notes.log", "Snow.")
    command("index", folder)
    command("index", named, "--format", "txt")
    gone.unlink()
    report = command.json("index", folder, "--prune")["report"]
    assert [report[count] for count in ("unchanged", "removed", "skipped")] == [1, 1, 1]
    assert set(command.exported()) == {str(kept.resolve()), str(named.resolve())}
