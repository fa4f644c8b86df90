"""Each everyday call through each interface, in milliseconds and in times the Python call's.

    python benchmarks/interfaces.py DATA SET [DOCUMENTS]

SET is named as in `scale/en-reuters`. It runs on the store that the ANALOGON_* settings name.
"""

import os
import statistics
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import requests
from data_sets import records_of
from running import Scratch, scratch, timed

import analogon

CALLS = 100
COMMANDS = 3
"""Each starts cold, so fewer tell as much."""

Call = Callable[[dict], object]


def features(place: Scratch, url: str) -> dict[str, dict[str, Call]]:
    pile, http = analogon.open(), requests.Session()
    api = f"{url}/api/v1/collections/{place.name}"
    language = pile.search().facets["language"][0].value

    def get(path: str, **query: object) -> None:
        http.get(api + path, params=query, timeout=600).raise_for_status()

    def post(path: str, body: object) -> None:
        http.post(api + path, json=body, timeout=600).raise_for_status()

    def word(record: dict) -> str:
        return max(record["title"].split() or record["text"].split(), key=len)

    def added(record: dict, interface: str) -> dict:
        return {"id": f"{interface}-{record['id']}", "title": "", "text": " ".join(record["text"].split()[::-1])}

    return {
        "search by title": {
            "Python": lambda one: pile.search(one["title"]),
            "API": lambda one: get("/search", q=one["title"]),
            "command": lambda one: place.run("search", "--", one["title"]),
        },
        "one word, filtered": {
            "Python": lambda one: pile.search(word(one), language=language),
            "API": lambda one: get("/search", q=word(one), language=language),
            "command": lambda one: place.run("search", "--language", language, "--", word(one)),
        },
        "similar to a document": {
            "Python": lambda one: pile.similar(one["id"]),
            "API": lambda one: post("/similar", {"ids": [one["id"]]}),
            "command": lambda one: place.run("similar", one["id"]),
        },
        "similar to a text": {
            "Python": lambda one: pile.similar(text=one["text"][:2000]),
            "API": lambda one: post("/similar", {"text": one["text"][:2000]}),
            "command": lambda one: place.run("similar", "--text", one["text"][:2000]),
        },
        "list the clusters": {
            "Python": lambda _: pile.clusters(),
            "API": lambda _: get("/clusters"),
            "command": lambda _: place.run("clusters"),
        },
        "add one document": {
            "API": lambda one: post("/documents", added(one, "api")),
            "Python": lambda one: pile.add(added(one, "python")),
            "command": lambda one: place.run("index", place.file_of([added(one, "command")])),
        },
    }


def milliseconds(call: Call, records: Sequence[dict]) -> tuple[float, float]:
    """The median and the 95th percentile."""
    times = [1000 * timed(call, record)[0] for record in records]
    return statistics.median(times), statistics.quantiles(times, n=20, method="inclusive")[-1]


def main(path: Path, size: int | None) -> None:
    records = records_of(path)[:size]
    with scratch() as place:
        file = place.file_of(records)
        first, again, recluster = (
            timed(place.run, *words)[0] for words in (["index", file], ["index", file], ["recluster"])
        )
        print(
            f"{len(records):,} documents: index {first:.1f} s; "
            f"unchanged {again / first:.2f} of that; recluster {recluster / first:.2f}"
        )
        os.environ.update(place.settings)
        with place.started("serve", "--port", 0) as server:
            url = server.stdout.readline().split()[-1].rstrip("/")
            for number, (feature, calls) in enumerate(features(place, url).items()):
                # Every feature meets documents that no cache has seen.
                sample = records[number * CALLS :][:CALLS] or records[:CALLS]
                figures = {
                    name: milliseconds(call, sample[: COMMANDS if name == "command" else CALLS])
                    for name, call in calls.items()
                }
                cells = (
                    f"{name} {median:.0f} / {slow:.0f} ms ({median / figures['Python'][0]:.1f}x)"
                    for name, (median, slow) in sorted(figures.items())
                )
                print(f"{feature:22}", *cells, sep="   ", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]) / f"{sys.argv[2]}.jsonl.xz", int(sys.argv[3]) if len(sys.argv) > 3 else None)
