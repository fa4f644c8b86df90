"""The product's default clusters, neighbours and categories against each set's labels, which it never sees.

python benchmarks/quality.py DATA [SET...]
"""

import random
import sys
import tempfile
from pathlib import Path
from statistics import mean

from data_sets import name_of, records_of

import analogon
from analogon.evaluation.measures import ami, macro_f1, precision_at
from analogon.operations.categories import Example, learn

SEEDS = 500
DRAWS = 3
EXAMPLES = 3


def category_score(pile, labels: dict[str, str], draw: int) -> float:
    examples = {}
    for subject in dict.fromkeys(labels.values()):
        members = [name for name, label in labels.items() if label == subject]
        examples |= dict.fromkeys(random.Random(draw).sample(members, min(EXAMPLES, len(members))), subject)
    learn(pile.collection, [Example(name, (subject,)) for name, subject in examples.items()], replace=True)
    rest = [record for record in pile.documents() if record.id not in examples]
    return macro_f1([labels[record.id] for record in rest], [str(record.suggested_category) for record in rest])


def measure(path: Path, folder: str) -> str:
    records, pile = records_of(path), analogon.open(data=folder)
    labels = {record["id"]: record["label"] for record in records}
    pile.add({field: record[field] for field in ("id", "title", "text")} for record in records)
    placed = {record.id: record.cluster or -1 for record in pile.documents()}
    clusters = ami([labels[name] for name in placed], list(placed.values()))
    seeds = list(labels)[:SEEDS]
    found = [[labels[hit.id] for hit in pile.similar(seed)] for seed in seeds]
    similar = precision_at(10, [labels[seed] for seed in seeds], found)
    categories = mean(category_score(pile, labels, draw) for draw in range(DRAWS))
    return f"{name_of(path):16} clusters {clusters:.3f}   similar {similar:.3f}   categories {categories:.3f}"


def main(data: str, *names: str) -> None:
    for path in sorted(Path(data, "topics").glob("*.jsonl.xz")):
        if not names or name_of(path) in names:
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                print(measure(path, folder), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
