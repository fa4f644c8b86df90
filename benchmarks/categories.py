"""The category methods on the topic sets: their scores from three examples, their cost, and what `auto` adds.

    python benchmarks/categories.py DATA [SET...]

Prints the tables of docs/figures.md.
"""

import csv
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import paper_costs
from running import name_of, records_of
from vectors import DRAWS, draw_examples, f1_of_the_rest

import analogon
from analogon.categories.active_learning import select_informative, uncertainties
from analogon.categories.labels import CONFIDENCE_THRESHOLD, Labels
from analogon.categories.methods import METHODS
from analogon.categories.mixture import ROUNDS, learn_mixture
from analogon.collection.predictions import categorise
from analogon.documents import key_of
from analogon.vectors.space import Space

ADVISED_ROUNDS = 2
ADVISED_EACH = 10


def learn_by_command(folder: Path, method: str, rows: list[tuple[str, str]]) -> tuple[int, int]:
    """The processor seconds and peak megabytes of `analogon categories learn`."""
    with (folder / "examples.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "category"), *rows])
    return paper_costs.measured(folder, "categories", "learn", "--replace", "--method", method, file.name)


def judged(
    space: Space, labels: np.ndarray, examples: np.ndarray, rounds: int = ROUNDS
) -> tuple[np.ndarray, np.ndarray]:
    """Each document's guess, and its confidences."""
    shown = Labels.of([[label] for label in labels[examples]])
    predictions = learn_mixture(space, space.take(examples), shown, rounds).predict(space)
    return np.array(shown.names)[predictions.guesses], predictions.confidences


def about_auto(space: Space, labels: np.ndarray, draw: int) -> Iterator[tuple[str, float]]:
    """`labels` are of the Space's rows."""

    def f1(examples: np.ndarray, rounds: int = ROUNDS) -> float:
        return f1_of_the_rest(labels, judged(space, labels, examples, rounds)[0], examples)

    three = draw_examples(labels, draw)
    yield "F1 from 3 examples", f1(three)
    yield "the same, with no unlabelled documents", f1(three, 0)
    yield "F1 from 30 examples", f1(draw_examples(labels, draw, 30))

    guesses, confidences = judged(space, labels, three)
    sure = np.delete(confidences.max(axis=1) > CONFIDENCE_THRESHOLD, three)
    yield "given a category, from 3 examples", sure.mean()
    yield "right, of those", np.delete(guesses == labels, three)[sure].mean()

    five, taught = draw_examples(labels, draw, 5), np.isin(labels, np.unique(labels)[draw % 2 :: 2])
    sure = judged(space, labels, five[taught[five]])[1].max(axis=1) > CONFIDENCE_THRESHOLD
    yield "5 examples of half the classes: theirs given a category", sure[taught].mean()
    yield "the other classes' left without", 1 - sure[~taught].mean()

    advised, chooser = three, np.random.default_rng(draw)
    for _ in range(ADVISED_ROUNDS):
        free = np.delete(np.arange(len(labels)), advised)
        doubt = uncertainties(judged(space, labels, advised)[1][free])
        advised = np.append(advised, free[select_informative(space.dense[free], doubt, ADVISED_EACH)])
    at_random = chooser.choice(np.delete(np.arange(len(labels)), three), len(advised) - len(three), replace=False)
    yield "F1 with 20 more examples, suggested", f1(advised)
    yield "F1 with 20 more examples, at random", f1(np.append(three, at_random))


def measured(path: Path, folder: Path) -> dict[str, str]:
    records, pile = records_of(path), analogon.open(data=folder)
    pile.add({name: record[name] for name in ("id", "title", "text")} for record in records)
    ids, labels = (np.array([record[name] for record in records]) for name in ("id", "label"))
    view, keys = pile.collection.view(), np.array(list(map(key_of, ids)))
    figures, scores = {}, defaultdict(list)
    for method in METHODS:
        examples = draw_examples(labels, 0)
        seconds, peak = learn_by_command(folder, method, list(zip(ids[examples], labels[examples], strict=True)))
        guesses = np.array([guess for _, guess in categorise(pile.collection, view).categories_of(keys)])
        figures[f"`{method}`"] = f"{f1_of_the_rest(labels, guesses, examples):.2f} ({seconds:.0f} s, {peak:.0f} MB)"
    for draw in range(DRAWS):
        for name, score in about_auto(view.model.space, labels[np.argsort(keys)], draw):
            scores[name].append(score)
    return figures | {name: f"{np.mean(drawn):.2f}" for name, drawn in scores.items()}


def main(data: str, *chosen: str) -> None:
    columns = {}
    for path in sorted(Path(data, "topics").glob("*.xz")):
        if not chosen or name_of(path) in chosen:
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                columns[name_of(path)] = measured(path, Path(folder))
    print("| |", " | ".join(columns), "|")
    for name in next(iter(columns.values())):
        print(f"| {name} |", " | ".join(column[name] for column in columns.values()), "|")


if __name__ == "__main__":
    main(*sys.argv[1:])
