"""Times the stores on one set, and compares their matches and rankings.

python benchmarks/stores.py DATA/topics/en-20newsgroups.jsonl.xz [ENGINE_URL]
"""

import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from running import analysed, documents_of, records_of

from analogon.pipeline.stages.indexing import entries_of
from analogon.pipeline.staging import Staged
from analogon.searching.parsing import parse_query
from analogon.searching.query import Query
from analogon.settings import Settings
from analogon.store.opening import open_store
from analogon.store.protocol import Entry, Index, Selection
from analogon.terms.vocabulary import build_vocabulary

QUERIES = 200
HITS = 10


def batches_of(path: Path) -> list[list[Entry]]:
    documents = documents_of(records_of(path))
    corpora = list(analysed(documents))
    vocabulary, waiting = build_vocabulary(corpora), iter(documents)
    return [
        entries_of([Staged(next(waiting), 1) for _ in corpus.languages], corpus, vocabulary, "auto")
        for corpus in corpora
    ]


def selections_of(entries: Sequence[Entry]) -> dict[str, list[Selection]]:
    sample = entries[:: max(len(entries) // QUERIES, 1)]
    titles = [Selection(parse_query(entry.document.title)) for entry in sample]
    phrases = [
        Selection(parse_query(entry.description.keyphrases[0].text)) for entry in sample if entry.description.keyphrases
    ]
    words, counts = np.unique(np.concatenate([np.unique(entry.postings.terms) for entry in sample]), return_counts=True)
    half = int(words[np.abs(counts - len(sample) / 2).argmin()])
    return {
        "title": [selection for selection in titles if selection.query.wanted],
        "key phrase": phrases,
        "word in half": [Selection(Query(wanted=(((half,),),)))] * 5,
        "empty": [Selection()] * 5,
    }


def answer(index: Index, selection: Selection) -> None:
    index.get(index.search(selection, HITS).keys.tolist())
    index.survey(selection, HITS)


def timed(work: Callable[..., object], *arguments: object) -> tuple[float, float]:
    """Seconds on the clock, and of this process's CPU."""
    clock, cpu = time.perf_counter(), time.process_time()
    work(*arguments)
    return time.perf_counter() - clock, time.process_time() - cpu


def report(name: str, index: Index, batches: list[list[Entry]], kinds: dict[str, list[Selection]]) -> None:
    clock, cpu = np.sum([timed(index.put, batch, {}) for batch in batches], axis=0)
    print(f"{name:7} write, one process: {clock:.1f} s (CPU {cpu:.1f} s)")
    for kind, selections in kinds.items():
        times = 1000 * np.array([timed(answer, index, selection) for selection in selections])
        (clock, cpu), (worst_clock, worst_cpu) = np.median(times, axis=0), times.max(axis=0)
        print(f"{name:7} {kind}: median {clock:.1f} ms (CPU {cpu:.1f}), worst {worst_clock:.1f} (CPU {worst_cpu:.1f})")


def compare(first: Index, second: Index, kinds: dict[str, list[Selection]]) -> None:
    for kind in ("title", "key phrase"):
        same_matches, same_best, shared = [], [], []
        for selection in kinds[kind]:
            same_matches.append(np.array_equal(first.select(selection), second.select(selection)))
            ours, theirs = (index.search(selection, HITS).keys for index in (first, second))
            if len(ours) > 1:
                same_best.append(ours[0] == theirs[0])
            if len(ours) == HITS:
                shared.append(np.isin(ours, theirs).mean())
        print(
            f"{kind}: same matches {np.mean(same_matches):.3f}, same best hit {np.mean(same_best):.3f}, "
            f"shared of the top ten {np.mean(shared):.3f}"
        )


def main(path: Path, url: str | None = None) -> None:
    batches = batches_of(path)
    kinds = selections_of([entry for batch in batches for entry in batch])
    with tempfile.TemporaryDirectory() as folder:
        store = open_store(Settings(data=folder))
        report("SQLite", store.index("timed"), batches, kinds)
        if url:
            settings = Settings(elasticsearch_url=url, elasticsearch_prefix=f"benchmark-{uuid.uuid4().hex}")
            engine = open_store(settings).index("timed")
            try:
                report("engine", engine, batches, kinds)
                compare(store.index("timed"), engine, kinds)
            finally:
                engine.drop()
        store.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
