import json
from dataclasses import replace

import pytest
import requests

from analogon.store.elasticsearch import foreign
from tests.command import Command
from tests.store.elasticsearch.stand_in import HANG_UP, standing_in
from tests.store.stores import settings_for, variables_of

FIELDS = ("--title-field", "head.line", "--text-field", "story")


class Theirs:
    """A user's own index, and Analogon reaching the engine through a stand-in that records each request."""

    def __init__(self, settings, stand_in):
        self.name, self.stand_in = f"{settings.elasticsearch_prefix}-news", stand_in
        self.url = f"{settings.elasticsearch_url}/{self.name}"
        self.command = Command(variables_of(replace(settings, elasticsearch_url=stand_in.url)))

    def put(self, id, /, routing=None, **content):
        parameters = {"refresh": "true", "routing": routing}
        requests.put(f"{self.url}/_doc/{id}", params=parameters, json=content).raise_for_status()

    def taken(self, *options, status=0):
        """The import's counts, and the ids whose contents it fetched."""
        self.stand_in.seen.clear()
        job = self.command.json("index", "--from-index", self.name, *options, status=status)
        asked = [request for request in self.stand_in.seen if self.name in request.target]
        assert all(
            request.method == "GET" or request.target.split("/")[2][:5] in ("_sear", "_mget") for request in asked
        )
        fetched = [each["_id"] for one in asked if "_mget" in one.target for each in json.loads(one.body)["docs"]]
        return {outcome: count for outcome, count in job["report"].items() if count}, sorted(fetched)


@pytest.fixture
def theirs(tmp_path, monkeypatch):
    monkeypatch.setattr(foreign, "PAGE", 2)
    with settings_for("elasticsearch", tmp_path) as settings, standing_in(settings.elasticsearch_url) as stand_in:
        yield Theirs(settings, stand_in)


def test_later_runs_take_only_what_changed(theirs):
    requests.put(theirs.url, json={"settings": {"number_of_shards": 2}})
    theirs.put("a", head={"line": "Frost", "by": "Ann"}, story="Frost in the orchard.", id=7, vector=[0.5] * 64)
    theirs.put("b", routing="elsewhere", story=["A train.", "A station."])
    theirs.put("c", story="Rain at sea.")
    assert theirs.taken(*FIELDS) == ({"added": 3}, ["a", "b", "c"])
    stored = theirs.command.exported()
    assert (stored["a"]["title"], stored["a"]["metadata"]) == ("Frost", {"head.by": "Ann", "id": 7})
    assert stored["b"]["text"] == "A train.\nA station."
    assert theirs.taken(*FIELDS) == ({"unchanged": 3}, [])

    theirs.put("a", story="Thaw in the orchard.")
    theirs.put("d", story="Snow.")
    requests.delete(f"{theirs.url}/_doc/c?refresh=true")
    assert theirs.taken(*FIELDS) == ({"added": 1, "replaced": 1, "unchanged": 1}, ["a", "d"])
    theirs.command("delete", "d")
    assert theirs.taken(*FIELDS, "--prune") == ({"unchanged": 3, "removed": 1}, ["d"])
    assert theirs.command.exported().keys() == {"a", "b"}

    requests.post(f"{theirs.url}/_delete_by_query?refresh=true", json={"query": {"match_all": {}}}).raise_for_status()
    assert theirs.taken(*FIELDS, "--prune", status=1)[0] == {"rejected": 1}
    assert theirs.taken(*FIELDS, "--prune", "--force")[0] == {"removed": 2}


def test_an_index_made_anew_is_read_anew(theirs):
    theirs.put("a", text="Frost.")
    theirs.taken()
    requests.delete(theirs.url)
    theirs.put("a", text="Thaw.")
    assert theirs.taken() == ({"replaced": 1}, ["a"])


def test_bad_input_is_named(theirs, command):
    assert "ANALOGON_ELASTICSEARCH_URL" in command("index", "--from-index", "news", status=1).stderr
    command("index", "--from-index", "news", "file.txt", status=2)
    assert "has no index" in theirs.command("index", "--from-index", theirs.name, status=1).stderr
    theirs.put("a", story="Frost.")
    said = theirs.command("index", "--from-index", theirs.name, status=1).stderr
    assert f"{theirs.name}/a" in said and "--text-field" in said
    everything = theirs.name.removesuffix("-news") + "*"
    assert "own indices" in theirs.command("index", "--from-index", everything, status=1).stderr


def test_a_lost_page_fails_the_import_instead_of_going_unnoticed(theirs):
    for id in "abcde":
        theirs.put(id, text="Frost.")
    losses = [HANG_UP]
    theirs.stand_in.meddle = lambda request, forward: (
        forward(request) and losses.pop() if losses and request.target == "/_search/scroll" else None
    )
    assert "left out 2 documents" in theirs.command("index", "--from-index", theirs.name, status=1).stderr
