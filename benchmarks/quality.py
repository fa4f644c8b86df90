"""The product's default clusters, neighbours and categories against each set's labels, which it never sees.

python benchmarks/quality.py DATA [SET...]
"""

import random
import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from statistics import mean

from running import name_of, records_of

from analogon.collection.library import delete_collection
from analogon.evaluation.measures import ami, macro_f1, precision_at
from analogon.notebook import Analogon
from analogon.operations.categories import Example, learn
from analogon.operations.opening import open_library
from analogon.settings import load_settings

SEEDS = 500
DRAWS = 3
EXAMPLES = 3


def guesses(pile: Analogon, labels: dict[str, str], draw: int) -> dict[str, str]:
    """For every other document, after learning from a few of those that have these labels."""
    examples = {}
    for subject in dict.fromkeys(labels.values()):
        members = [name for name, label in labels.items() if label == subject]
        examples |= dict.fromkeys(random.Random(draw).sample(members, min(EXAMPLES, len(members))), subject)
    learn(pile.collection, [Example(name, (subject,)) for name, subject in examples.items()], replace=True)
    return {record.id: str(record.suggested_category) for record in pile.documents() if record.id not in examples}


def category_score(labels: dict[str, str], guessed: dict[str, str]) -> float:
    names = [name for name in guessed if name in labels]
    return macro_f1([labels[name] for name in names], [guessed[name] for name in names])


@contextmanager
def filled(records: list[dict], **settings) -> Iterator[Analogon]:
    """A collection of the records without their labels, removed afterwards."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        own = load_settings(data=folder, collection=f"benchmark-{uuid.uuid4().hex[:8]}")
        pile = Analogon(open_library(replace(own, **settings)))
        pile.add({field: record[field] for field in ("id", "title", "text")} for record in records)
        try:
            yield pile
        finally:
            delete_collection(pile.collection)


def scores(pile: Analogon, records: list[dict]) -> str:
    labels = {record["id"]: record["label"] for record in records}
    placed = {record.id: record.cluster or -1 for record in pile.documents()}
    clusters = ami([labels[name] for name in placed], list(placed.values()))
    seeds = list(labels)[:SEEDS]
    found = [[labels[hit.id] for hit in pile.similar(seed)] for seed in seeds]
    similar = precision_at(10, [labels[seed] for seed in seeds], found)
    categories = mean(category_score(labels, guesses(pile, labels, draw)) for draw in range(DRAWS))
    return f"clusters {clusters:.3f}   similar {similar:.3f}   categories {categories:.3f}"


def main(data: str, *names: str) -> None:
    for path in sorted(Path(data, "topics").glob("*.jsonl.xz")):
        if not names or name_of(path) in names:
            with filled(records := records_of(path)) as pile:
                print(f"{name_of(path):16} {scores(pile, records)}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
