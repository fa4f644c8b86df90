import csv
import random

import pytest
from PIL import Image, ImageColor

from analogon.categories.methods import METHODS as CATEGORY_METHODS
from analogon.clustering.methods import METHODS as CLUSTERING_METHODS
from analogon.evaluation.plot import BEST
from analogon.operations.evaluate.scoring import draw_examples
from analogon.terms.methods import METHODS as KEYPHRASE_METHODS
from tests.notes import notes, write_lines

RECORDS = [one | {"label": one["id"].partition("-")[0], "keywords": one["title"].split()} for one in notes(12)]


@pytest.fixture
def file(tmp_path):
    return write_lines(tmp_path / "labelled.jsonl", RECORDS)


def results(evaluation):
    return {task["task"]: {one["method"]: one for one in task["results"]} for task in evaluation["comparisons"]}


def test_every_method_is_scored_and_drawn_and_nothing_is_stored(command, file, tmp_path):
    found = results(command.json("evaluate", file, "--plot", tmp_path / "plot.png"))
    assert list(found["clusters"]) == list(CLUSTERING_METHODS)
    assert list(found["categories"]) == list(CATEGORY_METHODS)
    assert list(found["keyphrases"]) == list(KEYPHRASE_METHODS)
    perfect = dict.fromkeys(["ami", "best_match_f", "pair_precision", "pair_recall", "pair_f1"], 1) | {"pair_error": 0}
    assert found["clusters"]["kmeans"]["scores"] == pytest.approx(perfect)
    assert found["similar"]["auto"]["scores"] == {"precision_at_10": 1}
    assert found["categories"]["auto"]["scores"] == {"accuracy": 1, "macro_f1": 1}
    assert found["keyphrases"]["words"]["scores"]["recall_at_10"] > 0.6
    assert found["keyphrases"]["composite-terms"]["scores"]["recall_at_10"] == 0
    with Image.open(tmp_path / "plot.png") as plot:
        pixels = {colour: count for count, colour in plot.convert("RGB").getcolors(1 << 20)}
    assert pixels[ImageColor.getrgb(BEST)] > 10_000
    assert not (tmp_path / "data").exists()


def test_options_combine_and_an_impossible_combination_says_why(command, file):
    options = "--method", "greedy", "--method", "kmeans", "--similarity", "cosine", "--similarity", "scales"
    heading, header, *lines = command("evaluate", file, *options, "--clusters", 4).stdout.strip().splitlines()
    assert heading == "Clusters: 48 documents scored"
    assert header.split()[:3] == ["method", "ami", "best_match_f"]
    assert [line.split("  ")[0] for line in lines[:3]] == [
        "greedy clusters=4",
        "greedy similarity=scales clusters=4",
        "kmeans clusters=4",
    ]
    assert lines[3].startswith("kmeans similarity=scales clusters=4: The method kmeans works by cosine")


def test_labels_that_the_texts_do_not_explain_score_as_chance(command, tmp_path):
    chance = random.Random(0)
    file = write_lines(tmp_path / "random.jsonl", [one | {"label": chance.choice("ab")} for one in notes(25)])
    found = results(command.json("evaluate", file, "--method", "auto", "--features", "auto", "--features", "words"))
    assert [one["counts"]["clusters"] for one in found["clusters"].values()] == [4, 4]
    assert all(one["scores"]["ami"] < 0.1 for one in found["clusters"].values())
    assert all(one["scores"]["precision_at_10"] < 0.6 for one in found["similar"].values())
    categories = results(command.json("evaluate", file, "--task", "categories", "--method", "auto"))["categories"]
    assert categories["auto"]["scores"]["accuracy"] < 0.65


def test_a_table_may_have_its_own_column_names_and_unlabelled_rows(command, tmp_path):
    with (tmp_path / "table.csv").open("w", encoding="utf-8", newline="") as table:
        rows = [
            (one["text"], one["label"] * (place >= 8), "; ".join(one["keywords"])) for place, one in enumerate(RECORDS)
        ]
        csv.writer(table).writerows([("text", "Folder", "Terms"), *rows])
    options = "--label-column", "folder", "--keyword-column", "Terms", "--method", "auto", "--at", 5
    evaluation = command.json("evaluate", table.name, *options)
    scored = {task["task"]: task["documents"] for task in evaluation["comparisons"]}
    assert scored == {"clusters": 40, "similar": 40, "categories": 28, "keyphrases": 48}
    assert results(evaluation)["similar"]["auto"]["scores"]["precision_at_5"] == 1


def test_examples_leave_half_of_a_small_label_to_be_scored():
    assert sorted(draw_examples([*"aaaaaaaabbbc", ""], 0, 3).values()) == list("aaab")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--label-column", "folder"], "keywords, label"),
        (["--label-column", "title"], "--title-column"),
        (["--features", "words,metadata.label"], "holds the answers"),
        (["--method", "dbscan"], "Choose from auto, greedy"),
        (["--task", "keyphrases", "--method", "kmeans"], "Choose from auto, composite-terms"),
        (["--task", "summaries"], "Choose from clusters"),
        (["--weighting", "bm25"], "Choose from auto, tfidf"),
        (["--clusters", "49"], "Ask for fewer"),
        (["--plot", "plot.bmp"], ".png"),
        (["--plot", "nowhere/plot.png"], "no folder"),
    ],
)
def test_what_cannot_be_done_says_what_to_do(command, file, options, message):
    assert message in command("evaluate", file, *options, status=1).output


def test_a_file_without_answers_asks_for_their_column(command, tmp_path):
    assert "--label-column" in command("evaluate", write_lines(tmp_path / "plain.jsonl", notes(2)), status=1).stderr
