import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analogon.errors import InvalidInputError
from analogon.readers.building import document_from
from analogon.settings import Settings
from tests.readers.making import outcome, write

ANY_TEXT = st.text(st.characters(exclude_categories=()))
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | ANY_TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(ANY_TEXT, inner, max_size=3),
    max_leaves=8,
)


def document(record, **limits):
    return document_from(record, "api", "generated", Settings(**limits))


@pytest.mark.parametrize(
    ("given_id", "kept"), [(7, "7"), (7.0, "7"), (0, "0"), ("007", "007"), (" a ", " a "), (None, "generated")]
)
def test_an_id_is_kept_as_it_is(given_id, kept):
    assert document({"id": given_id, "text": "Frost"}).id == kept


def test_other_keys_become_metadata():
    others = {"category": "news", "name": "Ann", "summary": "Cold", "cluster": 3, "number": 5}
    assert document({"Text": "Frost", "metadata": {"year": 2024}, **others}).metadata == {**others, "year": 2024}


@pytest.mark.parametrize(
    ("value", "language"),
    [
        ("ru", "ru"),
        ("zh-Hant-TW", "zh"),
        ("Uyghur", "ug"),
        ("русский", "ru"),
        ("de", "de"),
        ("Python", None),
        (7, None),
    ],
)
def test_only_a_real_language_is_the_language(value, language):
    result = document({"text": "Frost", "language": value})
    assert (result.language, result.metadata) == (language, {} if language else {"language": value})


@pytest.mark.parametrize(
    ("record", "reason"),
    [
        (["Frost"], "JSON object"),
        ({"title": "Frost"}, "no text"),
        ({"text": " \n"}, "empty"),
        ({"text": 5}, "must be a string"),
        ({"text": "Frost", "id": [1]}, "The id must be"),
        ({"text": "Frost", "id": "я" * 1001}, "2,000 bytes"),
        ({"text": "Frost" * 30}, "ANALOGON_MAX_DOCUMENT_CHARACTERS"),
        ({"text": "Frost", "deep": json.loads("[" * 40 + "]" * 40)}, "nested"),
        ({"body": "Frost", "content": "Rain"}, "“body”, “content”"),
    ],
)
def test_a_bad_record_names_its_fault(record, reason):
    with pytest.raises(InvalidInputError, match=reason):
        document(record, max_document_characters=100)


@given(ANY_TEXT, ANY_JSON)
def test_any_record_can_be_stored_and_is_read_alike_from_a_file(tmp_path_factory, text, value):
    record = {"id": "a", "text": f"Frost {text}", "value": [value]}
    line = json.dumps(record)
    made = document(json.loads(line))
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(made.metadata)) == made.metadata
    for name, content in (("any.jsonl", line), ("any.json", f"[{line}]")):
        assert outcome(write(tmp_path_factory.getbasetemp() / name, content)).only.digest == made.digest
