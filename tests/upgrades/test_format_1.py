"""On what the release 78f76e1 stored; see `record_release`."""

import json
import shutil
import sqlite3
import sys
import tarfile
import threading
from collections import Counter
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import pytest
import requests

from analogon.errors import NotFoundError, UpgradingError
from analogon.notebook import Analogon
from analogon.operations.admin import accounts, schedules
from analogon.operations.admin.jobs import list_jobs
from analogon.operations.admin.sessions import sign_in
from analogon.operations.documents.stored import original_file
from analogon.operations.opening import open_library
from analogon.pipeline import upgrading
from analogon.store.protocol import FORMAT_VERSION
from tests.command import Command
from tests.operations.acts import counts, given, texts, upload
from tests.readers.making import write_csv
from tests.store.stores import KINDS, settings_for, variables_of
from tests.upgrades.record_release import ANSWERS, FILES, FOLDER, HERE, PREFIX, SECRET
from tests.web.client import PASSWORD

pytestmark = pytest.mark.skipif(
    FOLDER.resolve() != FOLDER, reason="The recorded ids hold a path that this system lacks."
)


def unpacked(kind, settings):
    shutil.rmtree(FOLDER, ignore_errors=True)
    with tarfile.open(HERE / "format-1.tar.xz") as archive:
        archive.extractall(FOLDER, filter="data")
    shutil.copytree(FOLDER / kind / "data", settings.folder)
    if kind == "elasticsearch":
        indices = (
            (FOLDER / kind / "indices.json").read_text().replace(f'"{PREFIX}.', f'"{settings.elasticsearch_prefix}.')
        )
        for name, index in json.loads(indices).items():
            lines = [line for id, source in index.pop("documents").items() for line in ({"index": {"_id": id}}, source)]
            requests.put(f"{settings.elasticsearch_url}/{name}", json=index).raise_for_status()
            body, headers = "".join(json.dumps(line) + "\n" for line in lines), {"Content-Type": "application/x-ndjson"}
            requests.post(
                f"{settings.elasticsearch_url}/{name}/_bulk?refresh=true", body, headers=headers
            ).raise_for_status()
    shown = json.loads((FOLDER / kind / "shown.json").read_text())
    return SimpleNamespace(
        **shown, settings=settings, command=Command(variables_of(settings)), backup=FOLDER / kind / "backup"
    )


@pytest.fixture(params=KINDS)
def release(request, tmp_path):
    with settings_for(request.param, tmp_path / "data") as settings:
        yield unpacked(request.param, settings)
    shutil.rmtree(FOLDER)


def assert_is_whole(pile, release):
    command = Command(variables_of(pile.collection.library.settings))
    assert list(command.exported().values()) == release.export
    assert command.json("clusters") == release.clusters
    assert "My own name" in json.dumps(release.clusters)
    assert [hit.id for hit in pile.search("Haus").hits] == [f"{FILES}/german.txt"]
    assert pile.collection.state().category_method == "lz78-tree"
    assert schedules.get_schedule(pile.collection).timezone == "Asia/Urumqi"
    for name in (f"{FILES}/report.docx", "upload/report.docx"):
        assert original_file(pile.collection, name) == ("report.docx", (FILES / "report.docx").read_bytes())
    assert b"Green" in original_file(pile.collection, f"{FILES}/redacted.html", even_withheld=True)[1]
    for name in ("redacted.html", "page.html"):
        with pytest.raises(NotFoundError):
            original_file(pile.collection, f"{FILES}/{name}")
    assert [hit.copies for hit in pile.search(f'"{pile.get("copy").text[:60].rpartition(" ")[0]}"').hits] == [1]


def assert_importing_again_doubles_nothing(pile, returning=0):
    before, examples, clusters = Counter(texts(pile)), given(pile), [(one.id, one.label) for one in pile.clusters()]
    write_csv(FILES / "survey.csv", [["text"], *([answer] for answer in ["A new first row", *ANSWERS])])
    job = pile.index(FILES)
    assert (job.report.added, job.report.rejected, job.replaced) == (1 + returning, 0, [f"{FILES}/page.html"])
    assert Counter(texts(pile)) >= before - Counter(["The first page."])
    assert (given(pile), pile.get("orchard-2").title) == (examples, "Mended")
    assert [(one.id, one.label) for one in pile.clusters()] == clusters
    for name in ("memo.txt", "page.html"):
        assert original_file(pile.collection, f"{FILES}/{name}") == (name, (FILES / name).read_bytes())

    assert counts(upload(pile, FILES / "report.docx")) == {"unchanged": 1}
    assert counts(upload(pile, FILES / "survey.csv")) == {"added": 1, "unchanged": 5}
    assert counts(pile.index(FILES, prune=True)).keys() == {"unchanged"}


def files_with_the_secret(release):
    return [
        path for path in release.settings.folder.rglob("*") if path.is_file() and SECRET.encode() in path.read_bytes()
    ]


def test_a_store_opens_whole(release, caplog):
    assert files_with_the_secret(release)
    pile = Analogon(library := open_library(release.settings))
    assert_is_whole(pile, release)
    assert "Upgrading the collection 'default'" in caplog.text
    assert accounts.token_for(library, release.token).name == "robot"
    assert sign_in(library, "ann", PASSWORD, "127.0.0.1")
    assert list(schedules.watched_folders(pile.collection)) == [str(FILES)]
    killed, cancelled, *_ = list_jobs(pile.collection)
    assert (killed.state, counts(killed), cancelled.state, counts(cancelled)) == ("interrupted", {}, "cancelled", {})

    assert_importing_again_doubles_nothing(pile)
    assert original_file(pile.collection, f"{FOLDER}/late.html")[1] == (FOLDER / "late.html").read_bytes()
    assert [counts(job) for job in list_jobs(pile.collection) if job.id == killed.id] == [{"added": 1}]
    assert files_with_the_secret(release) == []


@pytest.mark.parametrize("name", ["default", "other"])
def test_a_backup_opens_whole_also_over_the_upgraded_store(release, name):
    release.command("status")
    release.command("restore", release.backup, "--replace", "--collection", name)
    pile = Analogon(open_library(replace(release.settings, collection=name)))
    assert_is_whole(pile, release)
    # A backup of format 1 has no record of the three deletions.
    assert_importing_again_doubles_nothing(pile, returning=3)


def test_the_release_would_refuse_an_upgraded_store(release):
    release.command("status")
    if url := release.settings.elasticsearch_url:
        indices = requests.get(f"{url}/{release.settings.elasticsearch_prefix}.*/_mapping").json()
        assert {index["mappings"]["_meta"]["format"] for index in indices.values()} == {FORMAT_VERSION}
    for path in release.settings.folder.rglob("*.sqlite3"):
        with closing(sqlite3.connect(path)) as connection:
            assert connection.execute("PRAGMA user_version").fetchone() == (FORMAT_VERSION,)


KILLED_UPGRADE = """
import os, sys
from analogon.cli import main
from analogon.pipeline.upgrading.from_format_1 import Conversion
from analogon.store.elasticsearch.blobs import ElasticsearchBlobs
from analogon.store.sqlite.blobs import FileBlobs

def dying(method, wanted):
    def run(self, *arguments):
        method(self, *arguments)
        if wanted(*arguments):
            os._exit(9)
    return run

moment = os.environ["DIE"]
if moment.endswith("/"):
    for kind in (ElasticsearchBlobs, FileBlobs):
        kind.delete = dying(kind.delete, lambda prefix: prefix.endswith(moment))
else:
    setattr(Conversion, moment, dying(getattr(Conversion, moment), lambda *_: True))
main()
"""


def test_an_upgrade_that_is_killed_at_every_step_still_ends_well(release):
    steps = "convert_jobs", "convert_documents", "convert_tombstones", "convert_models", "write_manifests"
    for moment in (*steps, "originals/", "files/"):
        command = Command(release.command.settings | {"DIE": moment})
        assert command.start("status", program=(sys.executable, "-c", KILLED_UPGRADE)).wait() == 9
    pile = Analogon(open_library(release.settings))
    assert_is_whole(pile, release)
    assert_importing_again_doubles_nothing(pile)


def test_documents_are_analysed_again_where_the_analysis_has_changed(release, monkeypatch):
    monkeypatch.setattr(upgrading, "ANALYSIS_FORMAT", 2)
    pile = Analogon(open_library(release.settings))
    job = list_jobs(pile.collection)[0]
    assert (job.state, "analysing" in job.seconds) == ("done", True)
    assert {one.id for one in pile.clusters()} >= {one["id"] for one in release.clusters["clusters"][:4]}
    assert "My own name" in [one.label for one in pile.clusters()]


def test_a_server_says_how_far_the_upgrade_is(release, monkeypatch):
    go_on, convert = threading.Event(), upgrading.STEPS[2]

    def held(collection):
        for note in convert(collection):
            yield note
            assert go_on.wait(120)

    monkeypatch.setitem(upgrading.STEPS, 2, held)
    monkeypatch.setattr(upgrading, "REQUEST_SECONDS", 1)
    library = open_library(release.settings, serving=True)
    with pytest.raises(UpgradingError, match="Upgrading the collection 'default'"):
        library.collection()
    go_on.set()
    assert len(Analogon(open_library(release.settings))) == library.collection().size() == len(release.export)
