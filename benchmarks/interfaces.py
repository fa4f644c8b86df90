"""Every feature through each interface, on both stores, on small, large and odd collections.

    python benchmarks/interfaces.py DATA [STORE...] [INPUT...]

The stores are `embedded` and, with ANALOGON_ELASTICSEARCH_URL and ANALOGON_REDIS_URL set, `engine`. The inputs are
`1000`, `100000`, `long`, `short` and `mixed`. Times are the median and 95th percentile in ms, and the median in times
the Python call's. Every document is given a made-up date and shelf to filter by.
"""

import os
import random
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from datetime import date, timedelta
from pathlib import Path

import requests
from features import INTERFACES, changing, finding, surveying, text, title
from running import EMBEDDED, Scratch, Site, milliseconds, records_of, scratch, spread, timed

import analogon

CALLS, COMMANDS = 40, 2
"""Each command starts cold, so fewer tell as much."""
CLIENTS = 16
SHELVES = 5
LONG_PIECES = 200


def inputs(data: Path) -> dict[str, list[dict]]:
    news, sets = records_of(data / "scale/en-reuters.jsonl.xz"), sorted(data.glob("topics/*.xz"))
    pieces = (news[start : start + LONG_PIECES] for start in range(0, 100 * LONG_PIECES, LONG_PIECES))
    return {
        "1000": news[:1000],
        "100000": news,
        "long": [{"title": some[0]["title"], "text": "\n\n".join(one["text"] for one in some)} for some in pieces],
        "short": [{"title": "", "text": one["title"]} for one in news[:20_000] if one["title"].strip()],
        "mixed": [one for path in sets for one in records_of(path)[:400]],
    }


def shelved(records: list[dict]) -> list[dict]:
    chance = random.Random(0)
    return [
        {
            "id": f"n{number}",
            "title": one["title"],
            "text": one["text"],
            "shelf": f"shelf-{chance.randrange(SHELVES)}",
            "date": str(date(2020, 1, 1) + timedelta(chance.randrange(1500))),
        }
        for number, one in enumerate(chance.sample(records, len(records)))
    ]


def whole_jobs(place: Scratch, records: list[dict]) -> str:
    file = place.file_of(records)
    jobs = {"index": ["index", file], "unchanged": ["index", file], "recluster": ["recluster"]}
    jobs |= {"backup": ["backup", place.folder / "backup"]}
    seconds = {name: timed(place.run, *words)[0] for name, words in jobs.items()}
    return ", ".join(f"{name} {spent:.1f} s ({spent / seconds['index']:.2f})" for name, spent in seconds.items())


def features(place: Scratch, site: Site, records: list[dict]) -> Iterator[str]:
    os.environ.update(place.settings)
    pile, chance = analogon.open(), random.Random(1)
    for group in (finding, surveying, changing):
        for feature, calls in group(pile, site, place).items():
            # Every call meets a document that no cache has seen.
            figures = {
                name: milliseconds(call, chance.sample(records, COMMANDS if name == "command" else CALLS))
                for name, call in calls.items()
            }
            cells = {
                name: f"{median:.0f} / {slow:.0f} ({median / figures['Python'][0]:.1f})"
                for name, (median, slow) in figures.items()
            }
            yield f"{feature:32}" + "".join(f"{cells.get(name, ''):24}" for name in INTERFACES)


def crowd(place: Scratch, site: Site, records: list[dict]) -> str:
    """Clients that search and find similar without a pause, for as long as a tenth more is being imported."""
    more = [one | {"id": f"more-{one['id']}", "text": " ".join(one["text"].split()[::-1])} for one in records[::10]]

    def client(number: int) -> tuple[list[float], int]:
        own, chance, times, errors = Site(site.process, site.url, site.collection), random.Random(number), [], 0
        calls = (
            lambda one: own.get("/search", q=title(one)),
            lambda one: own.post("/similar", {"ids": [one["id"]]}),
            lambda one: own.post("/similar", {"text": text(one)}),
        )
        while importing.poll() is None:
            try:
                times.append(timed(chance.choices(calls, (2, 2, 1))[0], chance.choice(records))[0])
            except requests.RequestException:
                errors += 1
        return times, errors

    with place.started("index", place.file_of(more)) as importing, ThreadPoolExecutor(CLIENTS) as pool:
        started = time.perf_counter()
        times, errors = zip(*pool.map(client, range(CLIENTS)), strict=True)
    every = [seconds for own in times for seconds in own]
    median, slow = spread(every)
    return (
        f"{CLIENTS} clients during an import of {time.perf_counter() - started:.0f} s (exit {importing.returncode}): "
        f"{len(every):,} calls, {sum(errors)} errors, {median:.0f} / {slow:.0f} ms"
    )


def measure(settings: dict[str, str], records: list[dict]) -> None:
    with scratch(**settings) as place, place.started("worker") if settings["ANALOGON_REDIS_URL"] else nullcontext():
        print(whole_jobs(place, records))
        print(f"{'':32}" + "".join(f"{name:24}" for name in INTERFACES))
        with place.served() as site:
            site.wait_until_warm()
            for line in features(place, site, records):
                print(line.rstrip(), flush=True)
            print(crowd(place, site, records), flush=True)


def main(data: Path, chosen: set[str]) -> None:
    stores, collections = {"embedded": EMBEDDED}, inputs(data)
    if all(map(os.environ.get, EMBEDDED)):
        stores["engine"] = {name: os.environ[name] for name in EMBEDDED}
    for store in [name for name in stores if name in chosen] or stores:
        for name in [name for name in collections if name in chosen] or collections:
            print(f"\n{store}, {name}: {len(collections[name]):,} documents")
            measure(stores[store], shelved(collections[name]))


if __name__ == "__main__":
    main(Path(sys.argv[1]), set(sys.argv[2:]))
