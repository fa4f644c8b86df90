"""What the benchmarks share: the data sets, and running and timing the product."""

import json
import lzma
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import psutil
import requests

from analogon.documents import Document
from analogon.languages.analysis import analyse
from analogon.languages.corpus import Corpus

BATCH_CHARACTERS = 1_500_000
PROGRAM = [sys.executable, "-m", "analogon"]
LABELS = "label", "keywords"
EMBEDDED = {"ANALOGON_ELASTICSEARCH_URL": "", "ANALOGON_REDIS_URL": ""}


def records_of(path: Path) -> list[dict]:
    with lzma.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def documents_of(records: Sequence[dict]) -> list[Document]:
    return [Document(record["id"], record["text"], record["title"]) for record in records]


def analysed(documents: Sequence[Document]) -> Iterator[Corpus]:
    """In batches of the size that an import uses."""
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        size += len(document.text)
        if size >= BATCH_CHARACTERS:
            yield analyse(batch)
            batch, size = [], 0
    if batch:
        yield analyse(batch)


def name_of(path: Path) -> str:
    return path.name.partition(".")[0]


@dataclass(frozen=True)
class Scratch:
    folder: Path
    name: str
    settings: dict[str, str]

    def run(self, *arguments: object) -> str:
        words = [*PROGRAM, *map(str, arguments)]
        return subprocess.run(words, env=self.settings, capture_output=True, check=True, encoding="utf-8").stdout

    def file_of(self, records: Iterable[dict]) -> Path:
        """Without their labels."""
        path = self.folder / f"{uuid.uuid4().hex}.jsonl"
        with path.open("w", encoding="utf-8") as file:
            for one in records:
                print(json.dumps({key: one[key] for key in one if key not in LABELS}, ensure_ascii=False), file=file)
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
    def served(self) -> Iterator["Site"]:
        with self.started("serve", "--port", 0) as server:
            yield Site(server, server.stdout.readline().split()[-1].rstrip("/"), self.name)


class Site:
    """One client of a server."""

    def __init__(self, process: psutil.Popen, url: str, collection: str) -> None:
        self.process, self.url, self.collection = process, url, collection
        self._http = requests.Session()
        # Looking for a proxy would take longer than some of the answers.
        self._http.trust_env = False

    def get(self, path: str, **query: object) -> requests.Response:
        return self.call("GET", path, params=query)

    def post(self, path: str, body: object) -> requests.Response:
        return self.call("POST", path, json=body)

    def call(self, method: str, path: str, **options: object) -> requests.Response:
        return self._checked(method, f"/api/v1/collections/{self.collection}{path}", **options)

    def page(self, path: str, **query: object) -> requests.Response:
        return self._checked("GET", f"/c/{self.collection}{path}", params=query)

    def wait_until_warm(self) -> None:
        self._checked("GET", "/healthz")

    def submit(self, path: str, file: Path | None = None, **fields: str) -> requests.Response:
        """A form, and the page that it leads to."""
        form = fields | {"csrf_token": self._form_token, "back": f"/c/{self.collection}/"}
        files = file and {"file": (file.name, file.read_bytes())}
        answer = self._checked("POST", f"/c/{self.collection}{path}", data=form, files=files)
        if 'role="alert"' in answer.text:
            raise RuntimeError(f"The form of {path} was refused.")
        return answer

    @cached_property
    def _form_token(self) -> str:
        return re.search(r'name="csrf_token" value="([^"]+)"', self.page("/upload").text)[1]

    def _checked(self, method: str, path: str, **options: object) -> requests.Response:
        answer = self._http.request(method, self.url + path, timeout=600, **options)
        answer.raise_for_status()
        return answer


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


def spread(seconds: list[float]) -> tuple[float, float]:
    """The median and the 95th percentile, in milliseconds."""
    slow = statistics.quantiles(seconds, n=20, method="inclusive")[-1] if len(seconds) > 1 else seconds[0]
    return 1000 * statistics.median(seconds), 1000 * slow


def milliseconds(call: Callable[[dict], object], records: Iterable[dict]) -> tuple[float, float]:
    return spread([timed(call, record)[0] for record in records])
