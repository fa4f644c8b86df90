import csv
import datetime
import gzip
from decimal import Decimal

import odfdo
import pyarrow
import pyarrow.parquet
import pytest
import rispy
import xlwt
from hypothesis import given
from hypothesis import strategies as st

from analogon.errors import InvalidInputError
from analogon.readers.items import ReadOptions
from analogon.readers.listing import wrap_upload
from analogon.readers.previewing import preview, table_rows
from analogon.settings import Settings
from tests.readers.making import lock, outcome, write, write_csv, write_xlsx

PROSE = "The reservoir is low this year, and farmers worry."


@pytest.mark.parametrize(
    "header",
    [("ID", "Title", "TEXT"), ("№", "Название", "Содержание"), ("编号", "题目", "内容"), ("نومۇر", "ماۋزۇ", "مەزمۇن")],
)
def test_columns_are_found_by_their_usual_names(tmp_path, header):
    document = outcome(write_csv(tmp_path / "a.csv", [header, ["7", "Ice", "Frost"]])).only
    assert (document.id, document.title, document.text, document.metadata) == ("7", "Ice", "Frost", {})


def test_the_only_prose_is_the_text_and_two_are_listed(tmp_path):
    one = write_csv(tmp_path / "a.csv", [["who", "link", "said"], ["Ann Lee", "https://a.example/" + "x" * 90, PROSE]])
    assert outcome(one).only.text == PROSE
    two = write_csv(tmp_path / "b.csv", [["asked", "said", "key"], [PROSE, PROSE.upper(), "k1"]])
    assert outcome(two).refusal == "The text could be in any of “asked”, “said”. Name the text with --text-column."
    chosen = outcome(two, text_columns=("SAID", "asked"), id_column="key").only
    assert (chosen.id, chosen.text) == ("k1", f"{PROSE.upper()}\n\n{PROSE}")
    assert "no column “code”. The columns are “asked”" in outcome(two, text_columns=("said",), id_column="code").refusal


def test_a_number_that_repeats_is_no_id(tmp_path):
    result = outcome(write_csv(tmp_path / "a.csv", [["номер", "текст"], [5, "Лёд"], [5, "Снег"]]))
    assert [document.id[-2:] for document in result.documents] == ["#1", "#2"]


@pytest.mark.parametrize(
    "content",
    [
        "text\nIce, snow, and rain\nFrost; hail, too\n",
        'sep=|\ntext|n\n"Ice, snow, and rain"|1\nFrost; hail, too|2\n',
        'Weather, by month\n\n,n,text\n,1,"Ice, snow, and rain"\n,,\n,n,text\n,2,"Frost; hail, too",\n',
        'n, text\r1, "Ice, snow, and rain"\r2, "Frost; hail, too"',
        "1\tIce, snow, and rain\n2\tFrost; hail, too\n",
    ],
)
def test_untidy_tables_give_the_same_rows(tmp_path, content):
    result = outcome(write(tmp_path / "a.csv", content))
    assert (result.texts, result.rejections) == (["Ice, snow, and rain", "Frost; hail, too"], [])


def test_a_bad_row_costs_only_itself(tmp_path):
    long_cell = "line\n" * 300_000
    content = f'id,text\n1,"two\nlines"\n2,"never closed\n3,"Up" and away\n4,too,many\n5,"{long_cell}"\n6,\n7,last\n'
    result = outcome(write(tmp_path / "a.csv", content), settings=Settings(max_document_characters=100))
    assert (result.texts, result.lines) == (["two\nlines", '"Up" and away', "last"], [2, 5, 300_009])
    assert [rejection.line for rejection in result.rejections] == [4, 6, 7, 300_008]


def test_prose_with_tabs_is_no_table(tmp_path):
    text = "\tFirst paragraph.\n\tSecond paragraph.\n\tThird paragraph."
    assert outcome(write(tmp_path / "a.txt", text, "utf-16")).only.text == text


CELLS = st.text('ab я书,;|\t"\n', max_size=12).map("x{}x".format)


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=5), st.sampled_from(",;\t|"), st.booleans())
def test_what_a_csv_writer_wrote_is_read_back(tmp_path_factory, rows, delimiter, quote_all):
    dialect = {"delimiter": delimiter, "quoting": csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL}
    path = write_csv(tmp_path_factory.getbasetemp() / "any.csv", [("title", "text"), *rows], **dialect)
    assert [(document.title, document.text) for document in outcome(path).documents] == rows


@pytest.fixture(scope="module")
def binary_tables(tmp_path_factory):
    folder, day = tmp_path_factory.mktemp("tables"), datetime.date(2024, 3, 15)
    rows = [["id", "text", "day", "price", "count"], [7, "Лёд", day, 1.5, 3]]
    write_xlsx(
        folder / "a.xlsx", report=[[], [None, "Weather"], [], *([None, *row] for row in rows)], sums=[["n"], [4]]
    )
    write_xlsx(folder / "serial.xlsx", rows=[["title", "text", "date"], ["Ice", "Frost", 45366], ["Total"]])
    lock(write_xlsx(folder / "locked.xlsx", rows=rows))
    write_csv(folder / "misnamed.xls", rows, delimiter="\t")

    old = xlwt.Workbook()
    sheet = old.add_sheet("rows")
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell, xlwt.easyxf(num_format_str="DD.MM.YYYY" if cell is day else "General"))
    old.save(folder / "a.xls")

    spreadsheet, table = odfdo.Document("spreadsheet"), odfdo.Table("rows")
    table.set_values(rows)
    spreadsheet.body.clear()
    spreadsheet.body.append(table)
    spreadsheet.save(folder / "a.ods")

    columns = {name: [value] for name, value in zip(*rows, strict=True)}
    pyarrow.parquet.write_table(pyarrow.table(columns), folder / "a.parquet")
    richer = {
        "text": pyarrow.array(["Ice"]).dictionary_encode(),
        "at": pyarrow.array([datetime.datetime(2024, 3, 15, 9, 30)], pyarrow.timestamp("ns", "UTC")),
        "tags": [["a", "b"]],
        "place": [{"city": "Tomsk"}],
        "sum": [Decimal("1.25")],
        "gap": [float("nan")],
        "picture": [b"\xff"],
    }
    pyarrow.parquet.write_table(pyarrow.table(richer), folder / "rich.parquet", compression="zstd")

    reference = {"type_of_reference": "JOUR", "title": "Лёд", "abstract": PROSE, "authors": ["Lee, A"], "year": "2020"}
    write(folder / "a.ris", rispy.dumps([reference]) + "\nTY  - JOUR\nTI  - Cut short\n")
    write(
        folder / "a.bib",
        '@string{j = "Ice"}\n@article{lee20, title={{Caf\\\'e} ice}, author={Lee, A and M{\\"u}ller, B}, journal=j,\n'
        " year=2020, abstract={Down 5% in\n  a year.}}\n@book{broken, title={never closed,\n@misc{last, title={Snow}}",
    )
    return outcome(folder)


@pytest.mark.parametrize("name", ["a.xlsx", "a.xls", "a.ods", "a.parquet", "misnamed.xls"])
def test_every_table_format_gives_the_same_document(binary_tables, name):
    document = binary_tables.of(name).only
    assert (document.id, document.text) == ("7", "Лёд")
    assert repr(document.metadata) == repr({"day": "2024-03-15", "price": 1.5, "count": 3})


def test_workbooks_name_rows_and_sheets(binary_tables):
    assert binary_tables.of("a.xlsx").lines == [5]
    assert binary_tables.of("a.xlsx").skipped[0].source.endswith("a.xlsx#sums")
    assert binary_tables.of("serial.xlsx").documents[0].metadata == {"date": "2024-03-15"}
    assert "a title and no text were kept: 1, first in line 3" in binary_tables.of("serial.xlsx").notes
    assert "password" in binary_tables.of("locked.xlsx").refusal


def test_parquet_types_become_json(binary_tables):
    assert binary_tables.of("rich.parquet").only.metadata == {
        "at": "2024-03-15T09:30:00+00:00",
        "tags": ["a", "b"],
        "place": {"city": "Tomsk"},
        "sum": 1.25,
        "gap": None,
    }


def test_references(binary_tables):
    ris, bib = binary_tables.of("a.ris"), binary_tables.of("a.bib")
    assert [(document.title, document.text, document.metadata) for document in ris.documents] == [
        ("Лёд", PROSE, {"type": "JOUR", "author": ["Lee, A"], "year": 2020})
    ]
    assert (ris.lines, ris.rejections[0].line) == ([2], 9)
    assert "cut short" in ris.rejections[0].reason
    first, last = bib.documents
    assert (first.id, first.title, first.text, last.title) == ("lee20", "Café ice", "Down 5% in a year.", "Snow")
    assert first.metadata == {"author": ["Lee, A", "Müller, B"], "journal": "Ice", "year": 2020, "type": "article"}
    assert [rejection.line for rejection in bib.rejections] == [5]


def test_a_preview_shows_the_columns_and_the_problem(tmp_path):
    file = wrap_upload(write_csv(tmp_path / "1", [["asked", "said"], [PROSE, PROSE]]), "a.csv")
    unsure = preview(file, ReadOptions(), Settings())
    assert (unsure.names, unsure.rows, unsure.text_columns) == (["asked", "said"], [[PROSE, PROSE]], ())
    assert "could be in any of" in unsure.problem
    chosen = preview(file, ReadOptions(text_columns=("said",)), Settings())
    assert (chosen.text_columns, chosen.problem) == (("said",), None)
    assert preview(wrap_upload(write(tmp_path / "2", PROSE), "a.txt"), ReadOptions(), Settings()) is None


def test_rows_come_under_the_names_that_were_asked_for(tmp_path):
    path = write(tmp_path / "a.csv.gz", gzip.compress(b"ID;Category;note\n007; ice ;x\n8;;y\n"))
    assert list(table_rows(path, Settings(), ("id", "category"))) == [
        (2, {"id": "007", "category": "ice", "note": "x"}),
        (3, {"id": "8", "category": "", "note": "y"}),
    ]
    with pytest.raises(InvalidInputError, match=r"a\.csv\.gz: There is no column “label”"):
        list(table_rows(path, Settings(), ("id", "label")))
