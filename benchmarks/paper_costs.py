"""The processor time and memory of each clustering and key phrase method, through the command line, for papers.py."""

import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil

AT_ONCE = 4
"""Neither processor time nor memory depends much on what else runs."""
RANKINGS = "graph", "textrank"
"""The other key phrase methods are parts of the work that every import does."""
EVERY_KIND = "words,composite-terms,semantic-strings,lz78"
RECLUSTERINGS = [
    "--clusters 20",
    "--method greedy",
    "--method greedy --threshold 0.99",
    "--method kmeans",
    "--method max-margin",
    "--method greedy --similarity scales",
    "--method kmeans --weighting k-mixture",
    "--method max-margin --weighting variance",
    "--method kmeans --weighting fusion --keep 0.5",
    f"--features {EVERY_KIND}",
    f"--features {EVERY_KIND} --method greedy --clusters 20",
    f"--features {EVERY_KIND} --method kmeans --clusters 20",
    f"--features {EVERY_KIND} --method max-margin --clusters 20",
]


def measured(folder: Path, *words: str) -> tuple[int, int]:
    """The processor seconds and peak megabytes of a command, with all the processes that it starts."""
    command, settings = [sys.executable, "-m", "analogon", *words], os.environ | {"ANALOGON_DATA": str(folder)}
    process = psutil.Popen(command, env=settings, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    seconds, peak, family, polls = {}, 0, [], 0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            # Finding the children reads every process of the machine.
            family = family if polls % 10 else [process, *process.children(recursive=True)]
            seconds |= {member.pid: sum(member.cpu_times()[:2]) for member in family}
            peak = max(peak, sum(member.memory_info().rss for member in family))
        polls += 1
        time.sleep(0.1)
    if process.returncode:
        sys.exit(f"analogon {' '.join(words)} failed")
    cost = round(sum(seconds.values())), round(peak / 2**20)
    print(*words, *cost, file=sys.stderr)
    return cost


def costs(records: list[dict], folder: Path) -> list[tuple[str, int, int]]:
    file = folder / "documents.jsonl"
    lines = (json.dumps({name: record[name] for name in ("id", "title", "text")}) for record in records)
    file.write_text("\n".join(lines), "utf-8")

    def index(method: str) -> tuple[str, int, int]:
        measured(folder / method, "settings", "--keyphrase-method", method)
        return f"`index`, with key phrases by `{method}`", *measured(folder / method, "index", str(file))

    def recluster(options: str) -> tuple[str, int, int]:
        copy = shutil.copytree(folder / RANKINGS[0], folder / str(RECLUSTERINGS.index(options)))
        cost = measured(copy, "recluster", *options.split())
        shutil.rmtree(copy)
        return f"`recluster {options.replace(EVERY_KIND, 'ALL')}`", *cost

    with ThreadPoolExecutor(AT_ONCE) as pool:
        return list(pool.map(index, RANKINGS)) + list(pool.map(recluster, RECLUSTERINGS))
