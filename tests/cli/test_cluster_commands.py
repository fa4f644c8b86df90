import networkx as nx
import pytest

from tests.notes import note, notes


@pytest.fixture
def listed(pile, command):
    dated = [record | {"date": f"2024-0{number // 8 + 1}-01"} for number, record in enumerate(notes(8))]
    pile.add([*dated, note("orchard", 0) | {"id": "copy"}])
    return command.json("clusters")["clusters"]


def test_looking_into_clusters(command, listed, tmp_path):
    first = listed[0]
    assert set(first) == {"id", "label", "size", "terms", "children", "labels"}
    assert first["labels"] == {}
    assert len(command("clusters").stdout.splitlines()) == 4
    assert first["children"][0]["label"] in command("clusters", "--depth", 2).stdout
    assert "(and 1 like it)" in command("clusters", "show", first["id"]).stdout
    assert "orchard-" in command("clusters", "search", "frost").stdout
    assert "each week from 2024-01-01" in command("clusters", "trends").stdout
    assert "Related:" in command("phrase", "frost").stdout
    assert "copy" in command("duplicates").stdout
    command("clusters", "links", "--graphml", tmp_path / "links.graphml")
    assert len(nx.read_graphml(tmp_path / "links.graphml")) == 4
    assert "no cluster 999" in command("clusters", "show", 999, status=1).stderr
    assert "no cluster" in command("clusters", "--collection", "other", "show", first["id"], status=1).stderr


def test_editing_and_going_back(command, listed):
    ids = [cluster["id"] for cluster in listed]
    command("edits", "rename", ids[0], "Fruit")
    command("edits", "merge", ids[1], ids[0])
    command("edits", "hide", ids[2])
    command("edits", "move", "copy", ids[3])
    assert [(cluster["id"], cluster["size"]) for cluster in command.json("clusters")["clusters"]] == [
        (ids[0], 15),
        (ids[3], 10),
    ]
    command("edits", "split", ids[3])
    command("edits", "undo")
    command("edits", "stop-words", "frost")
    assert len(command("edits").stdout.splitlines()) == 5

    oldest = command.json("clusters", "history")["runs"][1]["version"]
    (live,) = (line for line in command("clusters", "go-back", oldest).stdout.splitlines() if "[live]" in line)
    assert live.startswith(oldest)
    assert "Fruit" in command("clusters").stdout
