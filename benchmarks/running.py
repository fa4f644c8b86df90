"""Running `analogon` from outside, on a collection that is removed afterwards."""

import json
import os
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

PROGRAM = [sys.executable, "-m", "analogon"]


@dataclass(frozen=True)
class Scratch:
    folder: Path
    name: str
    settings: dict[str, str]

    def run(self, *arguments: object) -> str:
        words = [*PROGRAM, *map(str, arguments)]
        return subprocess.run(words, env=self.settings, capture_output=True, check=True, encoding="utf-8").stdout

    def file_of(self, records: Sequence[dict]) -> Path:
        """Without their labels."""
        path = self.folder / f"{uuid.uuid4().hex}.jsonl"
        lines = (json.dumps({key: one[key] for key in ("id", "title", "text")}, ensure_ascii=False) for one in records)
        path.write_text("\n".join(lines), encoding="utf-8")
        return path

    @contextmanager
    def started(self, *arguments: object) -> Iterator[psutil.Popen]:
        words = [*PROGRAM, *map(str, arguments)]
        process = psutil.Popen(words, env=self.settings, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        try:
            yield process
        finally:
            with suppress(psutil.NoSuchProcess):
                process.terminate()
            process.wait()


@contextmanager
def scratch(**settings: str) -> Iterator[Scratch]:
    """Other ANALOGON_* settings pass through, so the same script measures either store."""
    with tempfile.TemporaryDirectory() as folder:
        name = f"benchmark-{uuid.uuid4().hex[:8]}"
        own = {"ANALOGON_DATA": f"{folder}/data", "ANALOGON_COLLECTION": name, "ANALOGON_ADMIN_PASSWORD": ""}
        place = Scratch(Path(folder), name, os.environ | own | settings)
        try:
            yield place
        finally:
            with suppress(subprocess.CalledProcessError):
                place.run("collections", "delete", name, "--yes")


def timed(action, *arguments):
    started = time.perf_counter()
    result = action(*arguments)
    return time.perf_counter() - started, result
