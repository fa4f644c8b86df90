"""What the vectors cost, how near the neighbours are at scale, and find-similar for documents that came later.

    python benchmarks/neighbours.py DATA [topics | scale]

Times are processor seconds, so that other work on the machine matters less.
"""

import sys
import time
from pathlib import Path

import numpy as np
from running import analysed, documents_of, name_of, records_of

from analogon.arrays import pack, unpack
from analogon.terms.signatures import duplicate_groups, signatures
from analogon.terms.vocabulary import build_vocabulary
from analogon.vectors.bag import Bag
from analogon.vectors.features import count_words
from analogon.vectors.similarity import rank_similar
from analogon.vectors.space import Space, build_space

QUERIES = 200
NEWCOMERS = 40


def recall(space: Space) -> tuple[float, float]:
    """The share of the true 20 nearest that are found, and the share of their summed cosines."""
    queries = space.sparse.matrix[np.unique(space.originals)[:QUERIES]]
    found = space.index.nearest(queries, 31)[1][:, 1:21]
    best = -np.sort(-(queries @ space.index.by_term.matrix).toarray())[:, 1:21]
    return (found >= best[:, -1:] - 1e-6).mean(), found.sum() / best.sum()


def later_precision(every: list[Bag], languages: np.ndarray, labels: np.ndarray, unseen: str) -> list[float]:
    """Precision at 10 for later documents of the subjects that the Space has, and of one that it never saw."""
    rest, newcomers = np.flatnonzero(labels != unseen), np.flatnonzero(labels == unseen)[:NEWCOMERS]
    old, familiar = np.split(rest, [len(rest) * 9 // 10])
    space = build_space([every[row] for row in old], np.arange(len(old)), languages[old])
    later = space.transform([every[row] for row in (*familiar, *newcomers)])
    rows = np.concatenate([old, familiar, newcomers])

    def precision(seed: int) -> float:
        hits = rank_similar((space, later), [every[seed]], [], rows != seed, rows, 10, len(space))
        return sum(labels[rows[hit.row]] == labels[seed] for hit in hits) / 10

    return [np.mean(list(map(precision, seeds))) for seeds in (familiar[:QUERIES], newcomers)]


def report(path: Path) -> None:
    records = records_of(path)
    corpora = list(analysed(documents_of(records)))
    vocabulary = build_vocabulary(corpora)
    groups = duplicate_groups([signature for corpus in corpora for signature in signatures(corpus)])
    languages = np.array([language for corpus in corpora for language in corpus.languages])
    every = [bag for corpus in corpora for bag in count_words(corpus, vocabulary)]

    started = time.process_time()
    packed = pack(build_space(every, groups, languages))
    built = time.process_time()
    space = unpack(packed, Space)
    for row in range(QUERIES):
        rank_similar((space,), [row], [], groups != groups[row], groups, 10)
    query = (time.process_time() - built) / QUERIES
    line = f"{name_of(path)}: built in {built - started:.1f} s, {len(packed) / 2**20:.0f} MB"
    line += f", {1000 * query:.1f} ms a query"
    line += ", recall {:.2f}, of cosines {:.2f}".format(*recall(space))
    if "label" in records[0]:
        labels = np.array([record["label"] for record in records])
        precisions = [later_precision(every, languages, labels, unseen) for unseen in np.unique(labels)[:3]]
        line += ", later {:.2f}, on a new subject {:.2f}".format(*np.mean(precisions, axis=0))
    print(line, flush=True)


def main(data: str, *folders: str) -> None:
    for folder in folders or ("topics", "scale"):
        for path in sorted(Path(data, folder).glob("*.xz")):
            report(path)


if __name__ == "__main__":
    main(*sys.argv[1:])
