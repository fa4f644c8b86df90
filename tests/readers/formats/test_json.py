import json

import pytest

from analogon.settings import Settings
from tests.readers.making import outcome, write

RECORDS = [{"id": 1, "text": "Лёд"}, {"id": 2, "text": "图书馆"}]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (LINES, "utf-8"),
        (LINES, "utf-8-sig"),
        (LINES.replace("\n", "\r\n\r\n"), "utf-16"),
        (LINES.replace("\n", "\r"), "utf-8"),
        (json.dumps(RECORDS), "utf-8"),
        (json.dumps(RECORDS, indent=2), "utf-16"),
        ("\n".join(json.dumps(record, indent=2) for record in RECORDS), "utf-8"),
        (json.dumps({"message": "ok", "links": [{"to": 2}], "items": RECORDS, "total": 2}, indent=2), "utf-8"),
    ],
)
def test_every_usual_shape_gives_the_same_documents(tmp_path, name, content, encoding):
    result = outcome(write(tmp_path / name, content, encoding))
    assert [(document.id, document.text) for document in result.documents] == [("1", "Лёд"), ("2", "图书馆")]
    assert not result.rejections


def test_one_record_with_a_list_in_it_is_one_document(tmp_path):
    record = {"authors": [{"name": "Ann"}], "text": "Frost"}
    assert outcome(write(tmp_path / "a.json", json.dumps(record))).only.metadata == {"authors": [{"name": "Ann"}]}


def test_a_bad_line_costs_only_itself(tmp_path):
    bad = [b"{broken", b"[1]", b'{"title": "x"}', b'{"text": "\xff"}', b'{"a":' + b"[" * 100_000, b"x" * 600_000]
    path = write(tmp_path / "a.jsonl", b"\n".join([b'{"text": "first"}', *bad, b'{"text": "last"}']))
    result = outcome(path, settings=Settings(max_document_characters=1000))
    assert (result.texts, result.lines) == (["first", "last"], [1, 8])
    expected = ["not valid JSON", "JSON object", "no text", "UTF-8", "nested", "longer than 1,000"]
    for line, (rejection, reason) in enumerate(zip(result.rejections, expected, strict=True), 2):
        assert (rejection.line, reason in rejection.reason) == (line, True)


def test_a_long_list_is_read_across_blocks_up_to_where_it_is_cut(tmp_path):
    records = [{"text": "слово " * (number % 900) + ".", "n": number} for number in range(1000)]
    result = outcome(write(tmp_path / "a.json", json.dumps(records, indent=1)[:-20]))
    assert result.texts == [record["text"] for record in records[:-1]]
    assert result.lines[-1] == 2 + 4 * 998
    assert "not valid JSON" in result.rejections[0].reason


def test_keys_are_found_by_name_record_by_record(tmp_path):
    records = [{"Содержание": "Лёд", "date": "15.03.2024", "zip": "101000"}] * 300 + [{"text": "Ice", "TITLE": "Late"}]
    result = outcome(write(tmp_path / "a.jsonl", "\n".join(map(json.dumps, records))))
    assert result.documents[0].metadata == {"date": "2024-03-15", "zip": "101000"}
    assert (result.documents[-1].title, result.documents[-1].text) == ("Late", "Ice")
    assert "Took the text from “Содержание”" in result.notes
