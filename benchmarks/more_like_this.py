"""Find-similar on the engine, beside that engine's own `more_like_this`, seed by seed in one run.

    python benchmarks/more_like_this.py DATA [SET...]

It needs ANALOGON_ELASTICSEARCH_URL, an engine with its usual analysers and no sign-in. Analogon is asked through its
API, and returns titles, clusters and shared terms; the engine is asked directly, for ids alone.
"""

import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import requests
from running import name_of, records_of, scratch, spread, timed

from analogon.evaluation.measures import precision_at

SEEDS = 500
WARMING = 300
ANALYSERS = {"en": "english", "ru": "russian", "zh": "cjk"}
TUNING = {"min_term_freq": 1, "min_doc_freq": 2, "max_query_terms": 50, "minimum_should_match": "1"}


@contextmanager
def peer(index: str, language: str, records: list[dict]) -> Iterator[Callable[[str], list[str]]]:
    http, url = requests.Session(), f"{os.environ['ANALOGON_ELASTICSEARCH_URL']}/{index}"
    http.trust_env = False

    def similar(seed: str) -> list[str]:
        query = {"more_like_this": TUNING | {"like": [{"_id": seed}], "fields": ["body"]}}
        reply = http.post(f"{url}/_search", json={"_source": False, "query": query}).json()
        return [hit["_id"] for hit in reply["hits"]["hits"]]

    body = {"type": "text", "term_vector": "yes", "analyzer": ANALYSERS.get(language, "standard")}
    http.put(url, json={"mappings": {"properties": {"body": body}}}).raise_for_status()
    try:
        for start in range(0, len(records), 1000):
            lines = "".join(
                json.dumps({"create": {"_id": one["id"]}}) + "\n" + json.dumps({"body": text}) + "\n"
                for one in records[start : start + 1000]
                for text in ["{title}\n\n{text}".format_map(one)]
            )
            http.post(f"{url}/_bulk", data=lines, headers={"Content-Type": "application/x-ndjson"}).raise_for_status()
        http.post(f"{url}/_refresh").raise_for_status()
        yield similar
    finally:
        http.delete(url)


def compare(path: Path) -> str:
    records = records_of(path)
    labels = {one["id"]: one.get("label") for one in records}
    with scratch(ANALOGON_REDIS_URL="") as place, peer(place.name, path.name[:2], records) as theirs:
        place.run("index", place.file_of(records))
        with place.served() as site:

            def ours(seed: str) -> list[str]:
                return [hit["id"] for hit in site.post("/similar", {"ids": [seed]}).json()["hits"]]

            # The engine compiles what runs often, so both first answer seeds that are not timed.
            seeds = [*list(labels)[-WARMING:], *list(labels)[:SEEDS]]
            results = [[timed(ask, seed) for ask in (ours, theirs)] for seed in seeds][WARMING:]
    cells, medians = [], []
    for name, answers in zip(("Analogon", "more_like_this"), zip(*results, strict=True), strict=True):
        found = [[labels[hit] for hit in hits] for _, hits in answers]
        precision = precision_at(10, [labels[seed] for seed in seeds[WARMING:]], found)
        medians.append(spread([seconds for seconds, _ in answers])[0])
        cells.append(f"{name} {f'{precision:.3f} in ' if 'label' in records[0] else ''}{medians[-1]:.1f} ms")
    return f"{name_of(path):16} {'   '.join(cells)}   {medians[0] / medians[1]:.2f} times its time"


if __name__ == "__main__":
    data = Path(sys.argv[1])
    for path in [data / f"{name}.jsonl.xz" for name in sys.argv[2:]] or sorted(data.glob("topics/*.xz")):
        print(compare(path), flush=True)
