"""Each reader's time beside its bare library's, on many small files and on a large one; and memory on a huge CSV.

    python benchmarks/readers.py SET.jsonl.xz [FORMAT...]
    python benchmarks/readers.py SET.jsonl.xz --memory

The bare library runs in this process, already imported. Analogon's figures include starting its own processes;
the last column is what starting one of them costs.
"""

import itertools
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from reader_samples import COLLECTIONS, DOCUMENTS, write_csv
from running import records_of

from analogon.documents import Rejection
from analogon.readers.items import ReadOptions
from analogon.readers.reading import read
from analogon.settings import Settings

FILES = {"small": (500, 50), "large": (1, 1)}
TEXTS = {"small": (3, 200), "large": (2000, 10_000)}
"""Each pair is for formats of one document, and for formats of many."""
HUGE_BYTES = 10**9
COUNT = """
import sys, pathlib
from analogon.readers import items, reading
from analogon.settings import Settings
stream = reading.read([pathlib.Path(sys.argv[1])], items.ReadOptions(), Settings())
print(sum(type(item) is items.Found for item in stream))
"""


def records(source):
    """Without the characters that some of the formats cannot hold unescaped."""
    clean = ([re.sub(r"[\x00-\x1f{}\\@]", " ", row[name][:2000]) for name in ("title", "text")] for row in source)
    for number, (title, text) in enumerate(itertools.cycle(clean)):
        date = f"{number % 28 + 1:02}.03.2024"
        yield {"id": f"d{number}", "title": title, "text": text, "date": date, "views": number % 900}


def timed(work):
    """Seconds on the clock, and on all cores together."""
    wall, processor = time.perf_counter(), sum(os.times()[:4])
    work()
    return time.perf_counter() - wall, sum(os.times()[:4]) - processor


def read_all(folder):
    for item in read([folder], ReadOptions(), Settings()):
        if type(item) is Rejection:
            sys.exit(str(item))


def compare(name, size, source, folder):
    write, bare = (DOCUMENTS | COLLECTIONS)[name]
    write(warm := folder / f"warm.{name}", list(itertools.islice(records(source), 1)))
    bare(warm)
    read_all(warm)
    _, start = timed(lambda: read_all(warm))
    warm.unlink()
    first = folder / f"0.{name}"
    write(first, list(itertools.islice(records(source), TEXTS[size][name in COLLECTIONS])))
    for number in range(1, FILES[size][name in COLLECTIONS]):
        shutil.copyfile(first, folder / f"{number}.{name}")
    paths = list(folder.iterdir())
    theirs, ours = timed(lambda: sum(bool(bare(path)) for path in paths)), timed(lambda: read_all(folder))
    megabytes = len(paths) * first.stat().st_size / 1e6
    print(
        f"{name:8}{len(paths):6}{megabytes:8.1f}{theirs[0]:8.2f}{ours[0]:8.2f}{ours[0] / theirs[0]:7.1f}"
        f"{theirs[1]:10.2f}{ours[1]:10.2f}{ours[1] / theirs[1]:7.1f}{start:11.2f}",
        flush=True,
    )


def measure_memory(source, folder):
    path = folder / "huge.csv"
    write_csv(path, itertools.takewhile(lambda _: path.stat().st_size < HUGE_BYTES, records(source)))
    process, peak = psutil.Popen([sys.executable, "-c", COUNT, path], stdout=subprocess.PIPE, text=True), 0
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.01)
    print(f"{path.stat().st_size / 1e6:.0f} MB, {process.stdout.read().strip()} documents, peak {peak / 1e6:.0f} MB")


def main(data, *names):
    source = records_of(Path(data))
    if names == ("--memory",):
        with tempfile.TemporaryDirectory() as folder:
            return measure_memory(source, Path(folder))
    print("format   files      MB  bare s  ours s  ratio  bare CPU  ours CPU  ratio  start CPU")
    for name, size in itertools.product(names or DOCUMENTS | COLLECTIONS, TEXTS):
        with tempfile.TemporaryDirectory() as folder:
            compare(name, size, source, Path(folder))
    return None


if __name__ == "__main__":
    main(*sys.argv[1:])
