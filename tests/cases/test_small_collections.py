"""Collections that are tiny, degenerate or changing."""

import pytest

from tests.notes import note, notes, write_lines


@pytest.mark.parametrize(
    ("texts", "documents"),
    [
        ([], 0),
        (["Frost in the orchard."], 1),
        (["Frost in the orchard.", "A late train."], 1),
        (["Frost in the orchard.", "A late train.", "Fresh bread.", "A new comet.", "Frost on the rails."], 2),
        (["Frost came to the orchard in the night, and the blossom fell."] * 20, 20),
        (["!!! 123"], 0),
    ],
)
def test_little_to_work_with(command, tmp_path, texts, documents):
    if texts:
        command("index", write_lines(tmp_path / "few.jsonl", [{"id": n, "text": t} for n, t in enumerate(texts)]))
        command("similar", "0")
        command("recluster")
    assert command.json("search", "frost")["documents"] == documents
    assert command.json("status")["documents"] == len(command.exported()) == len(texts)
    assert command("clusters").stderr.strip(), "it must say why there is little to show"


def test_three_untitled_notes(pile):
    texts = ["Frost damaged the apple orchards.", "Growers protect orchards from frost.", "The train was late."]
    pile.add({"id": str(number), "text": text} for number, text in enumerate(texts))
    (hit,) = pile.similar("0")
    assert hit.id == "1"
    assert sorted(term.lower().removesuffix("s") for term in hit.shared_terms) == ["frost", "orchard"]


def test_two_seeds_bring_back_both_subjects_and_neither_seed(pile):
    pile.add(notes(15))
    found = {hit.id for hit in pile.similar("orchard-0", "railway-0")}
    assert {name.partition("-")[0] for name in found} == {"orchard", "railway"}
    assert not found & {"orchard-0", "railway-0"}


def test_everything_agrees_after_each_change(command, tmp_path):
    def agree(total, with_quince):
        assert command.json("status")["documents"] == total
        assert sum(cluster["size"] for cluster in command.json("clusters")["clusters"]) == total
        assert command.json("search", "")["documents"] == len(command.exported()) == total
        assert {hit["id"] for hit in command.json("search", "quince")["hits"]} == with_quince
        assert {hit["id"] for hit in command.json("similar", "--text", "quince")["hits"]} == with_quince

    command("index", write_lines(tmp_path / "base.jsonl", notes(10)))
    agree(40, set())
    extra = write_lines(tmp_path / "extra.jsonl", [note("orchard", 99) | {"id": "x", "title": "Quince"}])
    for _ in range(2):
        command("index", extra)
        agree(41, {"x"})
    assert command.exported()["x"]["cluster"] == command.exported()["orchard-0"]["cluster"]

    command("index", write_lines(extra, [note("railway", 99) | {"id": "x"}]))
    agree(41, set())
    assert command.exported()["x"]["cluster"] == command.exported()["railway-0"]["cluster"]
    command("delete", "x")
    agree(40, set())
    assert "x" not in {hit["id"] for hit in command.json("similar", "railway-0", "--limit", 50)["hits"]}
