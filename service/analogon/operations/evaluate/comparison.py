"""Comparing methods on documents that carry their own labels or keywords. Nothing is kept."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from analogon.categories import methods as category_methods
from analogon.clustering import methods as clustering_methods
from analogon.clustering.methods import AUTO, GREEDY
from analogon.documents import Document
from analogon.errors import InvalidInputError
from analogon.evaluation.results import Comparison, Evaluation
from analogon.model.options import ClusterOptions
from analogon.operations.evaluate import scoring
from analogon.operations.evaluate.scoring import CATEGORIES, CLUSTERS, KEYPHRASES, SIMILAR
from analogon.operations.evaluate.scratch import ScratchCollection
from analogon.pipeline.partitions import values_of
from analogon.store.metadata import fields_of
from analogon.terms import methods as keyphrase_methods
from analogon.vectors.features import METADATA

METHODS: dict[str, Iterable[str]] = {
    CLUSTERS: clustering_methods.METHODS,
    SIMILAR: [AUTO],
    CATEGORIES: category_methods.METHODS,
    KEYPHRASES: keyphrase_methods.METHODS,
}
LABEL_NAMES = "label", "labels", "category", "class", "topic"
KEYWORD_NAMES = "keywords", "keyword", "tags"
_SEPARATORS = re.compile("[;；؛|\n]"), re.compile("[,，،、]")


@dataclass(frozen=True, slots=True)
class Experiment:
    """What to compare. Every combination of the lists is tried, and an empty list leaves the default."""

    label_column: str | None = None
    keyword_column: str | None = None
    tasks: Sequence[str] = ()
    methods: Sequence[str] = ()
    features: Sequence[str] = ()
    weighting: Sequence[str] = ()
    similarity: Sequence[str] = ()
    keep: Sequence[float] = ()
    clusters: Sequence[int] = ()
    threshold: Sequence[float] = ()
    examples: int = 3
    at: int = 10

    def __post_init__(self) -> None:
        if unknown := set(self.tasks) - METHODS.keys():
            raise InvalidInputError(
                "There is no task %(unknown)s. Choose from %(choices)s.",
                unknown=repr(min(unknown)),
                choices=", ".join(METHODS),
            )
        known = dict.fromkeys(name for task in self.tasks or METHODS for name in METHODS[task])
        if unknown := set(self.methods) - known.keys():
            raise InvalidInputError(
                "There is no method %(unknown)s here. Choose from %(known)s.",
                unknown=repr(min(unknown)),
                known=", ".join(known),
            )
        self.clusterings()

    def methods_of(self, task: str) -> list[str]:
        """Those of the task that were named, or else all."""
        return [name for name in dict.fromkeys(self.methods) if name in METHODS[task]] or list(METHODS[task])

    def vectors(self) -> list[ClusterOptions]:
        return _vary_options(ClusterOptions(), self._lists("features", "weighting", "similarity", "keep"))

    def clusterings(self) -> list[ClusterOptions]:
        return [
            options
            for method, vectors in product(self.methods_of(CLUSTERS), self.vectors())
            for options in _vary_options(
                replace(vectors, method=method), self._lists("clusters", *["threshold"] * (method == GREEDY))
            )
        ]

    def implied_tasks(self) -> list[str]:
        """Those that were named, or else those that the methods and options belong to."""
        if self.tasks:
            return [task for task in METHODS if task in self.tasks]
        implied = {task for task in METHODS if set(self.methods).intersection(METHODS[task]) - {AUTO}}
        if self._lists("features", "weighting", "similarity", "keep"):
            implied |= {CLUSTERS} if CLUSTERS in implied else {CLUSTERS, SIMILAR}
        if self.clusters or self.threshold:
            implied.add(CLUSTERS)
        return [task for task in METHODS if task in implied]

    def _lists(self, *names: str) -> dict[str, Sequence[Any]]:
        return {name: getattr(self, name) for name in names if getattr(self, name)}


def evaluate(documents: Iterable[Document], plan: Experiment, report: Callable[[str], None]) -> Evaluation:
    """Of documents with one id the last counts, as in an import. `report` is told what is being worked on."""
    ordered = sorted({document.id: document for document in documents}.values(), key=lambda document: document.key)
    if len(ordered) < 2:
        raise InvalidInputError("There are too few documents to compare methods on. Give a file with one in each row.")
    label = _column(ordered, plan.label_column, LABEL_NAMES)
    keyword = _column(ordered, plan.keyword_column, KEYWORD_NAMES)
    tasks = _tasks(plan, label, keyword)
    if label and any(METADATA + label in options.mixture for options in plan.vectors()):
        raise InvalidInputError(
            "The column %(label)s holds the answers, so it cannot be a feature. Leave it out.", label=repr(label)
        )

    labels = ["; ".join(sorted(filter(None, map(str.strip, values_of(one, label or ""))))) for one in ordered]
    keywords = [_keywords(values_of(one, keyword or "")) for one in ordered]
    report(f"Analysing {len(ordered):,} documents")
    scratch = ScratchCollection([_without(document, label) for document in ordered])
    comparisons: dict[str, Callable[[], Comparison]] = {
        CLUSTERS: lambda: scoring.compare_clusters(scratch, labels, plan.clusterings()),
        SIMILAR: lambda: scoring.compare_similar(scratch, labels, plan.vectors(), plan.at),
        CATEGORIES: lambda: scoring.compare_categories(scratch, labels, plan.methods_of(CATEGORIES), plan.examples),
        KEYPHRASES: lambda: scoring.compare_keyphrases(scratch, keywords, plan.methods_of(KEYPHRASES), plan.at),
    }
    results = []
    for task in tasks:
        report(f"Comparing methods: {task}")
        results.append(comparisons[task]())
    return Evaluation(len(ordered), results)


def _vary_options(options: ClusterOptions, lists: dict[str, Sequence[Any]]) -> list[ClusterOptions]:
    return [replace(options, **dict(zip(lists, values, strict=True))) for values in product(*lists.values())]


def _column(documents: Sequence[Document], named: str | None, usual: Sequence[str]) -> str | None:
    """The field that was named, or else one with a usual name; in any letter case."""
    filled = sorted(
        {field.name for one in documents for field in fields_of(one.metadata) if "".join(field.texts).strip()}
    )
    wanted = [named] if named else usual
    found = (name for one in wanted for name in (one, *filled) if name in filled and name.casefold() == one.casefold())
    column = next(found, None)
    if named and not column:
        raise InvalidInputError(
            "No document has a value in the column %(named)s; the columns beside the id, the title and the text "
            "are: %(filled)s. If it was read as one of those three, name the right one, as with --text-column or "
            "--title-column.",
            named=repr(named),
            filled=", ".join(filled) or "none",
        )
    return column


def _tasks(plan: Experiment, label: str | None, keyword: str | None) -> list[str]:
    columns = {task: keyword if task == KEYPHRASES else label for task in METHODS}
    named = {task: plan.keyword_column if task == KEYPHRASES else plan.label_column for task in METHODS}
    tasks = plan.implied_tasks() or [task for task in METHODS if named[task]] or [t for t in METHODS if columns[t]]
    if not tasks:
        raise InvalidInputError("Name the column with the right answers, by --label-column or --keyword-column.")
    for task in tasks:
        if not columns[task]:
            option = "--keyword-column" if task == KEYPHRASES else "--label-column"
            raise InvalidInputError(
                "The task %(task)s needs the right answers. Name their column by %(option)s.", task=task, option=option
            )
    return tasks


def _keywords(values: Sequence[str]) -> list[str]:
    """A list is taken as it is. One cell is cut at semicolons or, if it has none, at commas."""
    if len(values) == 1:
        values = next((parts for separator in _SEPARATORS if len(parts := separator.split(values[0])) > 1), values)
    return [value.strip() for value in values if value.strip()]


def _without(document: Document, name: str | None) -> Document:
    return replace(document, metadata={one.name: one.texts for one in fields_of(document.metadata) if one.name != name})
