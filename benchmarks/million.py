"""A million documents beside 100,000: time, the memory of each process, and answers.

    python benchmarks/million.py DATA [TIMES]

It needs ANALOGON_ELASTICSEARCH_URL and ANALOGON_REDIS_URL, and starts a worker of two processes. The scale set is
recombined into TIMES (10) as many documents.
"""

import json
import re
import sys
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from running import Scratch, milliseconds, records_of, scratch, timed

CALLS = 200
SENTENCE_END = re.compile(r"(?<=[.!?\"])\s+(?=[A-Z\"])")
PARTNER_STEP = 7


def recombined(records: list[dict], times: int) -> Iterator[dict]:
    """Every other sentence is a partner's. Partners are near in order of title, so often on the same subject."""
    ordered = sorted(records, key=lambda one: one["title"])
    places = {one["id"]: place for place, one in enumerate(ordered)}
    yield from records
    for turn in range(1, times):
        for one in records:
            other = ordered[(places[one["id"]] + PARTNER_STEP * turn) % len(ordered)]
            ours, theirs = (SENTENCE_END.split(record["text"]) for record in (one, other))
            pairs = zip(ours[turn % 2 :: 2], theirs[1 - turn % 2 :: 2], strict=False)
            start, end = one["title"].split(), other["title"].split()
            title = " ".join(start[: len(start) // 2] + end[len(end) // 2 :])
            text = " ".join(sentence for pair in pairs for sentence in pair) or one["text"]
            yield {"id": f"{one['id']}-{turn}", "title": title, "text": text}


@contextmanager
def peak_megabytes() -> Iterator[dict[str, int]]:
    """Resident memory, mapped files included, of the largest process of each command."""
    peaks, done = defaultdict[str, int](int), threading.Event()

    def watch() -> None:
        while not done.wait(0.25):
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.Error, IndexError):
                    command = process.cmdline()[3]
                    peaks[command] = max(peaks[command], process.memory_info().rss >> 20)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield peaks
    finally:
        done.set()


def answers(place: Scratch, records: list[dict]) -> None:
    with place.served() as site:
        calls = {
            "similar": lambda one: site.post("/similar", {"ids": [one["id"]]}),
            "similar to a text": lambda one: site.post("/similar", {"text": one["text"]}),
            "search by title": lambda one: site.get("/search", q=one["title"]),
            "search for a word": lambda one: site.get("/search", q=max(one["title"].split(), key=len)),
            "clusters": lambda _: site.get("/clusters"),
        }
        for number, (name, call) in enumerate(calls.items()):
            first, _ = timed(call, records[-1])
            median, slow = milliseconds(call, records[number * CALLS :][:CALLS])
            print(f"  {name:18} median {median:.0f} ms, 95% {slow:.0f} ms, the first {first:.1f} s", flush=True)


def run(documents: Iterable[dict], queries: list[dict]) -> float:
    with scratch() as place, peak_megabytes() as peaks, place.started("worker", "--concurrency", 2):
        seconds, printed = timed(place.run, "index", place.file_of(documents), "--json")
        job = json.loads(printed)
        print(f"{job['report']['added']:,} documents: {seconds:.0f} s {job['seconds']}", flush=True)
        answers(place, queries)
        print(f"  peak MB {dict(peaks)}", flush=True)
    return seconds


def main(data: Path, times: int) -> None:
    records = records_of(data / "scale/en-reuters.jsonl.xz")
    small, large = run(records, records), run(recombined(records, times), records)
    print(f"{times} times the documents took {large / small:.1f} times as long")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 10)
