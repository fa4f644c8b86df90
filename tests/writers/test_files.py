import csv
import io

import openpyxl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from analogon.readers.building import document_from
from analogon.readers.catalogue import FORMATS as READERS
from analogon.readers.items import ReadOptions
from analogon.settings import Settings
from analogon.writers import FORMATS, files
from tests.readers.making import write

TEXT = st.text("aя书😀 \t\r\n\x01'\"=+-@,;_x0D<>/r7.[]", max_size=12)
VALUE = (
    st.none() | st.booleans() | st.integers(-(2**62), 2**62) | st.floats(allow_nan=False, allow_infinity=False) | TEXT
)


def record(**fields):
    own = {"id": "a", "title": "", "text": "Frost", "language": "en", "metadata": {}, "pages": ()}
    return own | {"keyphrases": ["ice", "snow"], "composite_terms": [], "semantic_strings": [], "cluster": 3} | fields


def written(name, records):
    return b"".join(FORMATS[name](iter(records)))


def read_back(name, records, folder):
    path = write(folder / f"export.{name}", written(name, records))
    tables = READERS[name].load()(path, ReadOptions(), Settings())
    return [document_from(fields, "", "", Settings()) for table in tables for _, fields in table.records()]


@pytest.mark.parametrize("name", FORMATS)
@given(title=TEXT, text=TEXT, metadata=st.dictionaries(TEXT, VALUE | st.lists(VALUE, max_size=2), max_size=3))
@example(title="<r>&</r>", text="_x000D_", metadata={"zip": "007", "n": "7", "text": "true", "a  b ": 1.0})
def test_any_record_is_read_back(tmp_path_factory, name, title, text, metadata):
    original = record(id="007", title=title, text=f"{text}.", metadata=metadata, pages=(0, 1))
    (document,) = read_back(name, [original], tmp_path_factory.getbasetemp())
    assert (document.id, document.title, document.text, document.pages) == ("007", title, f"{text}.", (0, 1))
    assert repr(sorted(document.metadata.items())) == repr(sorted(metadata.items()))


@pytest.mark.parametrize("name", ["csv", "xlsx"])
def test_long_text_goes_on_in_further_columns(tmp_path, name):
    texts = ["Short", "=" * 70_000, "😀" * 40_000]
    assert [document.text for document in read_back(name, [record(text=text) for text in texts], tmp_path)] == texts


def test_no_cell_is_too_long_for_excel():
    header, row = openpyxl.load_workbook(io.BytesIO(written("xlsx", [record(text="😀" * 40_000)]))).active.values
    assert header[-2:] == ("text [part 2]", "text [part 3]")
    assert max(len(str(cell).encode("utf-16-le")) // 2 for cell in row) <= 32_767


def test_csv_is_as_excel_needs_it():
    content = written("csv", [record(title=" =1+1", metadata={"t": -5}), record(text="a;=1", metadata={"by": "@me"})])
    assert content.startswith(b"\xef\xbb\xbf")
    assert b'"a;=1"' in content
    first, second = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert (first["title"], first["metadata.t"], first["keyphrases"]) == ("' =1+1", "-5", "ice; snow")
    assert second["metadata.by"] == "'@me"


def test_rows_past_a_full_sheet_go_on_in_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "SHEET_ROWS", 3)
    assert [document.id for document in read_back("xlsx", [record(id=name) for name in "abcde"], tmp_path)] == [
        *"abcde"
    ]
    assert len(openpyxl.load_workbook(tmp_path / "export.xlsx").sheetnames) == 3


def test_json_lines_start_before_the_records_end():
    records = (record() for _ in range(10_000))
    assert next(FORMATS["jsonl"](records)).startswith(b'{"id":"a"')
    assert next(records, None)
