"""Records what a released commit stores, for the tests of upgrading: `python -m tests.upgrades.record_release COMMIT`.

That commit's own code runs, with this environment's libraries and the engine of the tests. The archive has the input
files and, for each store, its data, its backup and what the release showed.
"""

import io
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import requests

from tests import services
from tests.command import Command
from tests.notes import note, notes, write_lines
from tests.readers.making import write, write_csv, write_docx, zipped
from tests.web.client import PASSWORD, Client, encoded
from tests.web.server import serving

HERE = Path(__file__).parent
FOLDER = Path("/tmp/analogon-release")
"""Ids hold the paths of their files, so the tests unpack them to the same place."""
FILES = FOLDER / "files"
PREFIX = "release"
SECRET = "quenwick"
ANSWERS = ["No comment", "The night train was late", "No comment", "Fresh bread is sold here", "A comet was seen"]

UNSTARTED_IMPORT = """
import sys, pathlib, analogon
from analogon.operations import importing, jobs
collection = analogon.open().collection
collection.library.runner.start = lambda job: None
job = importing.import_paths(collection, [pathlib.Path(sys.argv[1])], importing.ImportOptions())
if sys.argv[2] == "cancel":
    jobs.cancel_job(collection, job.id)
"""


def write_files():
    secrets = [{"id": f"secret-{n}", "text": f"{note('orchard', 60 + n)['text']} Ask {SECRET}."} for n in range(2)]
    write_lines(FILES / "notes.jsonl", [*notes(15), *secrets, note("baking", 0) | {"id": "copy"}])
    write_csv(FILES / "survey.csv", [["text"], *([answer] for answer in ANSWERS)])
    write(FILES / "memo.txt", note("railway", 70)["text"])
    write(FILES / "german.txt", "Die alten Häuser der Stadt brauchen nicht viel Strom, wenn es im Winter kalt ist.")
    write(FILES / "page.html", "<p>The first page.</p>")
    write(FILES / "redacted.html", "<p>The informant is Mister Green.</p>")
    write(FILES / "bundle.zip", zipped({"inner.md": "# Frost\n\nIn the orchard."}))
    if not (FILES / "report.docx").exists():
        write_docx(FILES / "report.docx", note("astronomy", 70)["text"])


def use(settings):
    """Returns what the release shows at the end."""
    command = Command(settings)

    def run(*arguments, **options):
        output = command.start(*arguments, stdout=subprocess.PIPE, **options).communicate()[0]
        return [json.loads(line) for line in output.splitlines() if line.startswith("{")]

    write_files()
    run("index", FILES)
    with serving(settings | {"ANALOGON_ADMIN_PASSWORD": PASSWORD}) as url:
        token = run("tokens", "add", "robot", "--role", "admin", "--json")[0]["secret"]
        api = Client(url, token=token)
        api.post("/api/v1/users", json={"name": "ann", "password": PASSWORD, "role": "reader"}).raise_for_status()
        uploads = [("file", (name, (FILES / name).read_bytes())) for name in ("report.docx", "survey.csv")]
        api.post("files", files=uploads, status=200)
        api.add([{"text": "A record without an id."}])
        api.post("recluster", json={}, status=202)
        api.settle()
        largest = api.read("clusters")["clusters"][0]["id"]
        api.post(f"clusters/{largest}/rename", json={"label": "My own name"}).raise_for_status()
        examples = {"orchard-1": "fruit", "railway-1": "travel", f"{FILES}/survey.csv#4": "food"}
        for name, category in examples.items():
            api.put(f"examples/{encoded(name)}", json={"categories": [category]}, status=200)
        api.put("schedule", json={"cron": "30 2 1 1 *", "timezone": "Asia/Urumqi"}, status=200)
        corrections = {"orchard-2": {"title": "Mended"}, f"{FILES}/survey.csv#2": {"text": "The train was on time"}}
        for name, change in (corrections | {f"{FILES}/redacted.html": {"text": "The informant is X."}}).items():
            api.patch(f"documents/{encoded(name)}", json=change, status=200)
        api.post("deletions", json={"ids": ["secret-0", "secret-1", f"{FILES}/survey.csv#1"]}, status=200)
        api.settle()
    run("watch", "add", FILES)
    run(
        "categories",
        "learn",
        write_csv(FOLDER / "examples.csv", [["id", "category"], ["orchard-1", "fruit"]]),
        "--method",
        "lz78-tree",
    )
    unstarted = {"program": (sys.executable, "-c", UNSTARTED_IMPORT)}
    run(write(FILES / "page.html", "<p>The second page.</p>"), "cancel", **unstarted)
    run(write(FOLDER / "late.html", "<p>Acknowledged, and then the process was killed.</p>"), "leave", **unstarted)
    return {"token": token, "export": run("export"), "clusters": run("clusters", "--json")[0]}, run


def dump_engine(url):
    requests.post(f"{url}/{PREFIX}.*/_refresh").raise_for_status()
    indices = requests.get(f"{url}/{PREFIX}.*").json()
    for name, index in indices.items():
        hits = requests.get(f"{url}/{name}/_search", params={"size": 10_000}).json()["hits"]["hits"]
        index |= {"settings": {}, "documents": {hit["_id"]: hit["_source"] for hit in hits}}
    return indices


def main(commit):
    shutil.rmtree(FOLDER, ignore_errors=True)
    with tempfile.TemporaryDirectory() as scratch:
        source = subprocess.run(["git", "archive", commit], check=True, capture_output=True).stdout
        with tarfile.open(fileobj=io.BytesIO(source)) as archive:
            archive.extractall(scratch, filter="data")
        # Jobs record their host's name.
        write(Path(scratch, "service/sitecustomize.py"), "import socket\nsocket.gethostname = lambda: 'host'\n")
        common = {"PYTHONPATH": ":".join(f"{scratch}/{part}" for part in ("service", "workers", "mappings"))}
        engine = {"ANALOGON_ELASTICSEARCH_URL": services.engine_url(), "ANALOGON_ELASTICSEARCH_PREFIX": PREFIX}
        for kind, own in (("sqlite", {}), ("elasticsearch", engine)):
            shown, run = use(common | own | {"ANALOGON_DATA": str(FOLDER / kind / "data")})
            run("backup", FOLDER / kind / "backup")
            (FOLDER / kind / "shown.json").write_text(json.dumps(shown))
        (FOLDER / "elasticsearch/indices.json").write_text(json.dumps(dump_engine(services.engine_url())))
    version = (FOLDER / "sqlite/backup").read_bytes().split(b"\n")[0].split()[-1].decode()
    with tarfile.open(HERE / f"format-{version}.tar.xz", "w:xz") as archive:
        archive.add(FOLDER, ".")


if __name__ == "__main__":
    main(sys.argv[1])
