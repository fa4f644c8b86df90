"""The time of `analogon index`, beside scikit-learn's bare TF-IDF and k-means on the same file.

    python benchmarks/whole_job.py DATA [SET...]

Sets are named as in `topics/ru-rt`; the default is all of DATA/topics. With ANALOGON_ELASTICSEARCH_URL and
ANALOGON_REDIS_URL set, it also starts workers of one and of two processes, and compares them with the embedded default.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

from running import EMBEDDED, Scratch, name_of, records_of, scratch, timed

BASELINE = r"""
import json, sys
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline

with open(sys.argv[1], encoding="utf-8") as file:
    texts = ["{title}\n\n{text}".format_map(json.loads(line)) for line in file]
words = r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]{2,}"
make_pipeline(
    TfidfVectorizer(token_pattern=words, ngram_range=(1, 2), min_df=2, max_df=0.5, sublinear_tf=True),
    KMeans(n_clusters=20, max_iter=20, tol=0, random_state=0),
).fit(texts)
"""


def index(place: Scratch, records: list[dict]) -> tuple[float, dict[str, float]]:
    """Seconds in all, and in each stage."""
    seconds, job = timed(place.run, "index", place.file_of(records), "--json")
    return seconds, json.loads(job)["seconds"]


def on_workers(records: list[dict], processes: int) -> tuple[float, dict[str, float]]:
    """The second import of a worker's life, as its dictionaries are loaded only once."""
    with scratch() as warming, scratch() as place, place.started("worker", "--concurrency", processes):
        index(warming, records[: len(records) // 4])
        return index(place, records)


def main(data: Path, names: list[str]) -> None:
    for path in [data / f"{name}.jsonl.xz" for name in names] or sorted(data.glob("topics/*.xz")):
        records = records_of(path)
        with scratch(**EMBEDDED) as place:
            seconds, stages = index(place, records)
            baseline, _ = timed(subprocess.check_call, [sys.executable, "-c", BASELINE, place.file_of(records)])
        shares = ", ".join(
            f"{stage} {spent / seconds:.0%}" for stage, spent in stages.items() if spent > 0.02 * seconds
        )
        print(
            f"{name_of(path):16} {seconds:6.1f} s, {seconds / baseline:.2f} times the baseline ({shares})", flush=True
        )
        if os.environ.get("ANALOGON_REDIS_URL"):
            (_, alone), (together, paired) = on_workers(records, 1), on_workers(records, 2)
            gain = alone["analysing"] / paired["analysing"]
            print(
                f"{'':16} on two worker processes {together / seconds:.2f} times that; "
                f"analysis {gain:.2f} times as fast as on one"
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
