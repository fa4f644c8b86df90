"""Each task's methods, run on a scratch collection and scored against answers that it has never seen."""

import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, fields
from typing import TypeVar

import numpy as np

from analogon.errors import InvalidInputError
from analogon.evaluation import measures
from analogon.evaluation.measures import matching_form
from analogon.evaluation.results import Comparison, Result
from analogon.model.options import ClusterOptions
from analogon.operations.evaluate.scratch import ScratchCollection

T = TypeVar("T")
Figures = tuple[dict[str, float], dict[str, int]]
Answers = Sequence[str]
"""A label for each document; empty where it has none."""

CLUSTERS, SIMILAR, CATEGORIES, KEYPHRASES = "clusters", "similar", "categories", "keyphrases"
SAMPLE = 1000
"""Find-similar and categories are scored on up to this many documents."""
DRAWS = 3
_SPARE_PHRASES = 5
"""For when some of the first phrases turn out to match one another."""


def compare_clusters(scratch: ScratchCollection, labels: Answers, methods: Iterable[ClusterOptions]) -> Comparison:
    rows = _rows_with_answers(labels)
    truth = [labels[row] for row in rows]

    def score(options: ClusterOptions) -> Figures:
        every = scratch.clusters(options)
        clusters = every[rows]
        pairs, error = measures.pair_measures(truth, clusters)
        scores = {"ami": measures.ami(truth, clusters), "best_match_f": measures.best_match_f(truth, clusters)}
        scores |= {f"pair_{name}": value for name, value in (asdict(pairs) | {"error": error}).items()}
        return scores, {"clusters": int(every.max()) + 1, "unsorted": int(np.sum(every < 0))}

    return _score_methods(CLUSTERS, len(rows), methods, score, scratch.features)


def compare_similar(
    scratch: ScratchCollection, labels: Answers, methods: Iterable[ClusterOptions], k: int
) -> Comparison:
    """Neighbours with no label are passed over."""
    rows = _rows_with_answers(labels)
    seeds, depth = np.array(_sample(rows)), min(round(k * (len(labels) / len(rows)) ** 2), len(labels))

    def score(options: ClusterOptions) -> Figures:
        found = [[labels[row] for row in line if labels[row]] for line in scratch.neighbours(options, seeds, depth)]
        return {f"precision_at_{k}": measures.precision_at(k, [labels[row] for row in seeds], found)}, {}

    return _score_methods(SIMILAR, len(seeds), methods, score, scratch.features)


def compare_categories(
    scratch: ScratchCollection, labels: Answers, methods: Iterable[str], examples: int
) -> Comparison:
    """The mean over seeded draws of examples, which are the same for every method and are never scored."""
    draws = [draw_examples(labels, draw, examples) for draw in range(DRAWS)]
    scored = [_sample([row for row in _rows_with_answers(labels) if row not in shown]) for shown in draws]

    def score(method: str) -> Figures:
        if len(set(draws[0].values())) < 2:
            raise InvalidInputError("Categories need two labels that have two documents each. Label more documents.")
        each = []
        for shown, rows in zip(draws, scored, strict=True):
            truth, guesses = [labels[row] for row in rows], scratch.categories(method, shown, np.array(rows))
            each.append((measures.accuracy(truth, guesses), measures.macro_f1(truth, guesses)))
        accuracy, macro_f1 = np.mean(each, axis=0).tolist()
        return {"accuracy": accuracy, "macro_f1": macro_f1}, {"examples": len(draws[0])}

    return _score_methods(CATEGORIES, len(scored[0]), methods, score)


def compare_keyphrases(
    scratch: ScratchCollection, keywords: Sequence[Sequence[str]], methods: Iterable[str], k: int
) -> Comparison:
    rows = _rows_with_answers(keywords)

    def forms(lists: Sequence[Sequence[str]]) -> list[list[str]]:
        each = ((matching_form(phrase, scratch.languages[row]) for phrase in lists[row]) for row in rows)
        return [list(filter(None, line)) for line in each]

    wanted = forms(keywords)

    def score(method: str) -> Figures:
        agreement = measures.agreement_at(k, wanted, forms(scratch.keyphrases(method, k + _SPARE_PHRASES)))
        return {f"{name}_at_{k}": value for name, value in asdict(agreement).items()}, {}

    return _score_methods(KEYPHRASES, len(rows), methods, score)


def draw_examples(labels: Answers, draw: int, each: int) -> dict[int, str]:
    """By row. At least half of a label's documents are left to be scored."""
    members = defaultdict(list)
    for row in _rows_with_answers(labels):
        members[labels[row]].append(row)
    chance = random.Random(draw)
    return {row: name for name, rows in members.items() for row in chance.sample(rows, min(each, len(rows) // 2))}


def name_of(options: ClusterOptions, task: str = CLUSTERS) -> str:
    """The method, then each option that is not the default."""
    usual = ClusterOptions(method=options.method)
    values = ((field.name, getattr(options, field.name)) for field in fields(options))
    others = [f"{name}={value}" for name, value in values if value != getattr(usual, name)]
    return " ".join(others if others and task == SIMILAR else [options.method, *others])


def _score_methods(
    task: str,
    documents: int,
    methods: Iterable[T],
    score: Callable[[T], Figures],
    prepare: Callable[[T], object] | None = None,
) -> Comparison:
    results = []
    for method in methods:
        name = name_of(method, task) if isinstance(method, ClusterOptions) else str(method)
        try:
            if prepare:
                prepare(method)
            started = time.process_time()
            results.append(Result(name, *score(method), round(time.process_time() - started, 2)))
        except InvalidInputError as error:
            results.append(Result(name, {}, {}, 0, str(error)))
    return Comparison(task, documents, results)


def _rows_with_answers(answers: Sequence[object]) -> list[int]:
    return [row for row, answer in enumerate(answers) if answer]


def _sample(rows: list[int]) -> list[int]:
    return sorted(random.Random(0).sample(rows, min(len(rows), SAMPLE)))
