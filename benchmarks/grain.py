"""How well the top level finds a collection's subjects, however few or many they are.

    python benchmarks/grain.py DATA

Prints the AMI and the number of clusters for each set of DATA/topics whole, for random subsets of its classes and
documents (the mean over the sets), and for all the sets mixed. Plain Leiden on the same graph stands beside it.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from running import analysed, documents_of, name_of, records_of

from analogon.clustering.partitions import find_communities
from analogon.clustering.top_level import top_level
from analogon.evaluation.measures import ami
from analogon.terms.signatures import duplicate_groups, signatures
from analogon.terms.vocabulary import build_vocabulary
from analogon.vectors.features import count_words
from analogon.vectors.space import build_space

SEED = 2
SUBSETS = [(3, 3000), (4, 300), (5, 3000), (5, 120), (7, 1000)]
"""Classes, and documents at most."""
MIXED = 1200


def rows_of(path: Path) -> list[tuple]:
    """The bag, signature, language and class of each document."""
    records = records_of(path)
    corpora = list(analysed(documents_of(records)))
    vocabulary = build_vocabulary(corpora)
    rows = (
        row for one in corpora for row in zip(count_words(one, vocabulary), signatures(one), one.languages, strict=True)
    )
    return [(*row, f"{path.name} {record['label']}") for row, record in zip(rows, records, strict=True)]


def collections(data: str) -> Iterator[tuple[str, list[tuple]]]:
    chance, mixed = np.random.default_rng(SEED), []
    for path in sorted(Path(data, "topics").glob("*.jsonl.xz")):
        rows = rows_of(path)
        yield name_of(path), rows
        for classes, size in SUBSETS:
            chosen = set(chance.choice(sorted({row[-1] for row in rows}), classes, replace=False))
            yield f"{classes} classes, up to {size:,} documents", [row for row in rows if row[-1] in chosen][:size]
        mixed += rows[:MIXED]
    yield "All sets mixed", mixed


def scores(rows: list[tuple]) -> list[float]:
    own_bags, own_signatures, languages, classes = zip(*rows, strict=True)
    space = build_space(own_bags, duplicate_groups(own_signatures), languages)
    graph = space.graph()
    found = (parts[space.originals] for parts in (top_level(graph, space.dense), find_communities(graph, 1)))
    figures = [(ami(classes, parts), len(set(parts))) for parts in found]
    return [len(set(classes)), *figures[0], *figures[1]]


def main(data: str) -> None:
    results = defaultdict(list)
    for name, rows in collections(data):
        results[name].append(scores(rows))
    print("| Collection | Classes | AMI | Clusters | Plain Leiden: AMI | Clusters |\n|---|---|---|---|---|---|")
    for name in sorted(results, key=lambda name: len(results[name])):
        print("| {} | {:.0f} | {:.3f} | {:.0f} | {:.3f} | {:.0f} |".format(name, *np.mean(results[name], axis=0)))


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
