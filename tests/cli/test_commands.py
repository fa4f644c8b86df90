import json
import os
import subprocess
import sys

import pytest

from tests.notes import notes, write_lines


@pytest.fixture
def filled(command, tmp_path):
    command("index", write_lines(tmp_path / "notes.jsonl", notes(5)))
    return command


def test_help_imports_nothing_heavy():
    code = "import sys, analogon.cli; analogon.cli.program(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "analogon.cli.commands.searching" in loaded
    assert not {"numpy", "scipy", "flask", "celery", "msgspec", "sqlite3"} & set(loaded)


def test_a_search_loads_no_library_that_only_building_needs(command, pile):
    pile.add(notes(5))
    code = "import sys, analogon; print(analogon.open().search('frost').total > 0, *sys.modules)"
    found, *loaded = subprocess.check_output([sys.executable, "-c", code], env=os.environ | command.settings).split()
    assert found == b"True"
    assert not {b"scipy.sparse", b"sklearn", b"networkx"} & set(loaded)


def test_rejected_input_gives_status_1_and_keeps_the_rest(command, tmp_path):
    good = write_lines(tmp_path / "notes.jsonl", notes(1))
    result = command("index", good, tmp_path / "missing.txt", status=1)
    assert "missing.txt" in result.stderr
    assert (result.stdout, len(command.exported())) == ("", 4)


@pytest.mark.parametrize(
    "arguments",
    [["index"], ["similar"], ["delete"], ["search", "a", "--limt", "3"], ["search", "a", "--range", "x"], ["worker"]],
)
def test_wrong_usage_gives_status_2(command, arguments):
    assert "Usage" in command(*arguments, status=2).stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["similar", "nobody"], "no document 'nobody'"),
        (["delete", "nobody"], "no document 'nobody'"),
        (["search", "a", "--cluster", "999"], "no cluster 999"),
        (["status", "--collection", "../up"], "cannot name a collection"),
        (["jobs", "show", "1"], "no job"),
        (["settings", "--keyphrase-method", "magic"], "textrank"),
    ],
)
def test_a_failure_names_its_cause(filled, arguments, cause):
    assert cause in filled(*arguments, status=1).stderr


def test_a_bad_setting_is_named(command):
    command.settings["ANALOGON_MAX_FILE_MB"] = "plenty"
    assert "ANALOGON_MAX_FILE_MB" in command("status", status=1).stderr


def test_a_query_may_begin_with_an_exclusion(filled):
    assert filled.json("search", "-orchard")["documents"] == 20 - filled.json("search", "orchard")["documents"]


def test_an_exported_record_has_the_fixed_fields(filled):
    record = filled.exported()["orchard-0"]
    fixed = "id title text language metadata keyphrases composite_terms semantic_strings cluster cluster_label"
    assert {*fixed.split(), "duplicate_of", "category", "suggested_category"} <= record.keys()
    assert (record["language"], len(record["keyphrases"]) >= 10) == ("en", True)
    assert set(filled.exported("--cluster", record["cluster"])) == {f"orchard-{number}" for number in range(5)}


def test_a_document_cannot_steer_the_terminal(command):
    record = {"id": "a", "title": "Frost \x1b]0;owned\x07", "text": "Frost \x1b[2J came\r early."}
    command("index", "-", "--format", "jsonl", input=json.dumps(record))
    for arguments in (["search", "frost"], ["show", "a"]):
        assert not {"\x1b", "\x07", "\r"} & set(command(*arguments).stdout)


def test_keyphrases_need_no_collection_and_store_nothing(command, tmp_path):
    path = tmp_path / "news.txt"
    path.write_text(
        "Начался ремонт железной дороги. Работы на железной дороге оплатит министерство транспорта.", "utf-8"
    )
    phrases = command.json("keyphrases", path, "--method", "composite-terms")["keyphrases"]
    assert {"железная дорога": 2, "министерство транспорта": 1}.items() <= {
        p["text"]: p["count"] for p in phrases
    }.items()
    assert not (tmp_path / "data").exists()


def test_the_keyphrase_method_of_a_collection_takes_effect_on_reclustering(filled):
    assert any(" " in phrase for phrase in filled.exported()["orchard-0"]["keyphrases"])
    filled("settings", "--keyphrase-method", "words")
    filled("recluster")
    assert not any(" " in phrase for phrase in filled.exported()["orchard-0"]["keyphrases"])


def test_collections_are_listed_and_deleted(filled, tmp_path):
    filled("--collection", "Other", "index", tmp_path / "notes.jsonl")
    assert [one["name"] for one in filled.json("collections")["collections"]] == ["default", "other"]
    filled("collections", "delete", "other", input="n\n", status=1)
    filled("collections", "delete", "other", "--yes")
    assert filled.json("collections")["collections"] == [{"name": "default", "documents": 20}]
