import csv
import io
import json

import pytest


@pytest.mark.parametrize(
    ("path", "params", "words"),
    [
        ("search", {"q": "apple trees", "limit": 3}, ["search", "apple trees", "--limit", 3]),
        ("documents/orchard-1", {}, ["show", "orchard-1"]),
        ("clusters", {}, ["clusters"]),
        ("status", {}, ["status"]),
        ("jobs", {}, ["jobs", "list"]),
        ("settings", {}, ["settings"]),
        ("schedule", {}, ["schedule", "show"]),
        ("edits", {}, ["edits"]),
        ("history", {}, ["clusters", "history"]),
        ("duplicates", {}, ["duplicates"]),
    ],
)
def test_the_command_line_prints_the_same_body(api, open_site, path, params, words):
    assert api.read(path, **params) == open_site.command.json(*words)


def test_search_marks_any_form_of_a_word_and_pages(api):
    results = api.read("search", q="telescopes", limit=4)
    assert len(results["hits"]) == 4 < results["total"]
    assert all("<mark>telescope</mark>" in hit["snippet"].lower() for hit in results["hits"])
    assert api.read("search", q="telescopes", limit=2, offset=2)["hits"] == results["hits"][2:]


def test_every_facet_leads_to_a_filter_with_that_count(api):
    facets = api.read("search")["facets"]
    assert {"cluster", "language", "keyphrase", "metadata.shelf"} <= facets.keys()
    for name, values in facets.items():
        for value in values[:2]:
            assert api.read("search", **{name: value["value"]})["documents"] == value["count"], name


def test_ranges_and_sorting(api):
    assert len(api.found(**{"min.date": "2024-02-01", "max.date": "2024-03-15"})) == 10
    assert api.read(f"documents/{api.found(sort='-date')[0]}")["metadata"]["date"] == "2024-12-15"


def test_similar_by_ids_or_text_under_filters(api, open_site):
    by_id = api.post("similar", json={"ids": ["baking-1"], "limit": 5}, status=200).json()
    assert by_id == open_site.command.json("similar", "baking-1", "--limit", 5)
    assert [hit["id"].split("-")[0] for hit in by_id["hits"]] == ["baking"] * 5

    body = {"text": "A comet and a freight wagon", "filters": {"metadata": {"shelf": ["b"]}}}
    hits = api.post("similar", json=body, status=200).json()["hits"]
    assert {hit["id"].split("-")[0] for hit in hits} == {"railway"}
    assert all(hit["shared_terms"] for hit in hits)


def test_similar_to_a_file(api):
    page = {"file": ("sky.html", "<p>A <b>comet</b> crossed the nebula.</p>")}
    hits = api.post("similar-to-file?limit=3", files=page, status=200).json()["hits"]
    assert [hit["id"].split("-")[0] for hit in hits] == ["astronomy"] * 3


def test_the_aids_to_searching(api):
    assert all("tele" in phrase for phrase in api.read("search/suggestions", q="tele")["phrases"] or [""])
    assert api.read("search/spelling", q="telescpoe") == {"query": "telescope"}
    assert sum(cluster["size"] for cluster in api.read("search/clusters")["clusters"]) == 60
    assert api.read("comparison", left="baking-1", right="baking-2")["shared_terms"]


def test_key_phrases_of_a_text(api):
    body = {"text": "The night train is back. There are beds on a night train.", "limit": 2}
    phrases = api.post("keyphrases", json=body, status=200).json()["keyphrases"]
    assert (phrases[0]["text"], phrases[0]["count"], len(phrases)) == ("night train", 2, 2)


def test_export_downloads_a_search(api):
    lines = api.get("export", params={"q": "yeast"}, status=200)
    assert lines.headers["Content-Disposition"] == "attachment; filename=default.jsonl"
    assert {json.loads(line)["id"] for line in lines.content.splitlines()} == set(api.found("yeast"))
    table = api.get("export", params={"format": "csv"}, status=200)
    assert len(list(csv.DictReader(io.StringIO(table.content.decode("utf-8-sig"))))) == 60
