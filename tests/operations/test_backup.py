import hashlib
import io
import json
import sys
from dataclasses import replace

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analogon.collection.state import CollectionState
from analogon.errors import ConflictError, InvalidInputError, StoreFullError
from analogon.jobs.registry import create_job
from analogon.notebook import Analogon
from analogon.operations import categories
from analogon.operations.admin import schedules
from analogon.operations.admin.backup import Frame, Kind, backup, decode, encode
from analogon.operations.admin.restoring import restore
from analogon.operations.clusters import edits
from analogon.operations.documents.stored import Correction, correct_document, original_file
from analogon.operations.ingest.importing import import_records
from analogon.operations.opening import open_library
from analogon.pipeline import control
from analogon.settings import Settings
from analogon.store.protocol import FORMAT_VERSION
from tests.command import Command
from tests.notes import write_lines
from tests.readers.making import write
from tests.store.stores import settings_for, variables_of

SUBJECTS = {
    "orchard": "frost apple blossom orchard harvest tree branch gardener",
    "railway": "train station railway ticket platform engine driver timetable",
}
RECORDS = [
    {"id": f"{name}-{number}", "text": " ".join((words.split() * 2)[number : number + 5 + number % 3]), "n": number}
    for name, words in SUBJECTS.items()
    for number in range(8)
]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """With a model, an edit, categories, a schedule, and documents that changed after the model."""
    collection = open_library(Settings(data=str(tmp_path_factory.mktemp("data")))).collection()
    control.wait(collection, import_records(collection, RECORDS, "tests"))
    edits.rename_cluster(collection, collection.view().clusters()[0].id, "My own name")
    control.wait(collection, import_records(collection, [{"id": "late", "text": "Frost in the orchard."}], "tests"))
    Command(variables_of(collection.library.settings))("delete", "railway-0")
    for name in SUBJECTS:
        categories.set_categories(collection, f"{name}-1", [name])
    schedules.set_schedule(collection, "30 2 1 1 *", "Asia/Urumqi")
    return collection


@pytest.fixture(scope="module")
def saved(original):
    return b"".join(backup(original))


def appearance(command):
    return (
        command.exported(),
        command.json("clusters"),
        command.json("similar", "late"),
        sorted(hit["id"] for hit in command.json("search", "frost", "--limit", 50)["hits"]),
    )


@pytest.mark.parametrize("kind", ["sqlite", "elasticsearch"])
def test_a_collection_goes_to_another_store_and_back_whole(original, kind, tmp_path, command, pile):
    source = Command(variables_of(original.library.settings))
    expected = appearance(source)
    assert "My own name" in json.dumps(expected[1])
    assert expected[0]["railway-2"]["suggested_category"] == "railway"
    source("backup", tmp_path / "first")
    with settings_for(kind, tmp_path / "other") as settings:
        other = Command(variables_of(replace(settings, collection="moved")))
        assert "16 documents" in other("restore", tmp_path / "first").stderr
        assert appearance(other) == expected
        other("recluster")
        expected, piped = appearance(other), other("backup", "-").stdout_bytes
    command("restore", "-", input=piped)
    assert appearance(command) == expected
    assert schedules.get_schedule(pile.collection).timezone == "Asia/Urumqi"


def test_originals_corrections_and_deletions_go_along(any_pile, pile, tmp_path):
    folder = tmp_path / "files"
    text, table = write(folder / "a.txt", b"Frost.\r\n"), write_lines(folder / "b.jsonl", RECORDS)
    source = Analogon(open_library(replace(pile.collection.library.settings, collection="source")))
    source.index(text, table)
    control.wait(source.collection, correct_document(source.collection, "orchard-1", Correction(title="Mended")))
    source.delete("orchard-2")

    restore(any_pile.collection, io.BytesIO(b"".join(backup(source.collection))))
    assert original_file(any_pile.collection, str(text)) == ("a.txt", b"Frost.\r\n")
    write_lines(table, [*RECORDS, {"id": "new", "text": "Rain."}])
    assert any_pile.index(folder).report.added == 1
    assert (any_pile.get("orchard-1").title, len(any_pile)) == ("Mended", 17)


def test_restore_overwrites_only_when_told_to(saved, command, pile):
    pile.add([{"id": "mine", "text": "Something else."}])
    assert pile.search("else").total == 1
    assert "--replace" in command("restore", "-", input=saved, status=1).stderr
    assert list(command.exported()) == ["mine"]
    command("restore", "-", "--replace", input=saved)
    assert (len(pile), pile.search("else").total, len(pile.collection.view().keys)) == (16, 0, 16)


def test_restore_is_refused_while_a_job_runs(saved, pile):
    create_job(pile.collection.store, "default", "import", "reading")
    with pytest.raises(ConflictError, match="job is running"):
        restore(pile.collection, io.BytesIO(saved), overwrite=True)


def test_any_damage_is_refused_before_anything_changes(original, saved):
    @given(st.integers(0, len(saved) - 1), st.integers(1, 255))
    def refused(place, bits):
        flipped = saved[:place] + bytes([saved[place] ^ bits]) + saved[place + 1 :]
        for data in (flipped, saved[:place], saved + bytes([bits])):
            with pytest.raises(InvalidInputError):
                restore(original, io.BytesIO(data), overwrite=True)

    refused()
    assert b"".join(backup(original)) == saved


def with_a_path_for_a_model(frames):
    state = msgspec.json.decode(frames[0].value, type=CollectionState)
    model = replace(state.model, version="../outside")
    state = replace(state, model=model, history=(model,))
    return [
        Frame(Kind.STATE, "", msgspec.json.encode(state)),
        *frames[1:],
        Frame(Kind.BLOB, "artifacts/../outside", b""),
    ]


@pytest.mark.parametrize(
    "change",
    [
        lambda frames: frames[1:],
        lambda frames: [frame for frame in frames if frame.kind != Kind.BLOB],
        lambda frames: [*frames, Frame(Kind.ENTRIES, "", b"not entries at all")],
        lambda frames: [*frames, Frame(Kind.RECORD, "edits", b"not JSON")],
        lambda frames: [*frames, Frame(99, "", b"")],
        with_a_path_for_a_model,
    ],
)
def test_a_right_checksum_does_not_excuse_wrong_contents(saved, pile, change):
    data = b"".join(encode(change(list(decode(io.BytesIO(saved))))))
    with pytest.raises(InvalidInputError, match="damaged"):
        restore(pile.collection, io.BytesIO(data))
    assert pile.collection.library.names() == []


def test_a_newer_format_and_a_foreign_file_are_told_apart(saved, command):
    newer = saved[:-32].replace(b"backup %d\n" % FORMAT_VERSION, b"backup %d\n" % (FORMAT_VERSION + 1), 1)
    assert "newer Analogon" in command("restore", "-", input=newer + hashlib.sha256(newer).digest(), status=1).stderr
    assert "not a backup" in command("restore", "-", input=b'{"text": "an export"}\n', status=1).stderr


def test_a_stream_that_cannot_seek_is_restored(saved, pile):
    class Pipe(io.BytesIO):
        def seekable(self):
            return False

        seek = None

    assert restore(pile.collection, Pipe(saved)) == 16


KILLED_RESTORE = """
import os, sys
from analogon.cli import main
from analogon.store.elasticsearch.index import ElasticsearchIndex
from analogon.store.sqlite.index import SqliteIndex

def dying(replace):
    def run(index, batches, mark):
        def then_die():
            yield from batches
            os._exit(9)
        replace(index, then_die() if os.environ["DIE"] == "before" else batches, mark)
        os._exit(9)
    return run

for kind in (ElasticsearchIndex, SqliteIndex):
    kind.replace = dying(kind.replace)
main()
"""


@pytest.mark.parametrize("exists", [True, False])
@pytest.mark.parametrize("moment", ["before", "after"])
def test_a_killed_restore_leaves_the_old_collection_or_the_new_one_whole(
    original, saved, any_pile, tmp_path, moment, exists
):
    command = Command(variables_of(any_pile.collection.library.settings) | {"DIE": moment})
    if exists:
        any_pile.add([{"id": "mine", "text": "Something else."}])
        categories.set_categories(any_pile.collection, "mine", ["own"])
    expected = command.exported() if moment == "before" else Command(variables_of(original.library.settings)).exported()
    blobs = any_pile.collection.store.blobs.names("")
    file = write(tmp_path / "saved", saved)
    assert command.start("restore", file, "--replace", program=(sys.executable, "-c", KILLED_RESTORE)).wait() == 9

    assert command.exported() == expected
    assert moment == "after" or any_pile.collection.store.blobs.names("") == blobs
    any_pile.add([{"id": "next", "text": "The next import."}])
    assert command.exported().keys() == {*expected, "next"}


def test_a_restore_that_finds_no_room_changes_nothing(saved, pile, monkeypatch):
    pile.add([{"id": "mine", "text": "Something else."}])
    before, put = pile.collection.store.blobs.names(""), pile.collection.store.blobs.put

    def put_small(name, value):
        if len(value) > 10_000:
            raise StoreFullError("The disk is full.")
        put(name, value)

    with monkeypatch.context() as patch:
        patch.setattr(pile.collection.store.blobs, "put", put_small)
        with pytest.raises(StoreFullError):
            restore(pile.collection, io.BytesIO(saved), overwrite=True)
    assert ([hit.id for hit in pile.search("else").hits], pile.collection.store.blobs.names("")) == (["mine"], before)
    assert restore(pile.collection, io.BytesIO(saved), overwrite=True) == 16


def test_a_backup_spares_that_of_another_collection(saved, command, pile, tmp_path):
    pile.add(["It has the same name, in another store."])
    file = write(tmp_path / "daily", saved)
    assert "another collection" in command("backup", file, status=1).stderr
    assert file.read_bytes() == saved
    command("backup", file, "--replace")
    command("backup", file)
    assert "1 document " in command("restore", file, "--collection", "other").stderr


def test_a_backup_replaces_only_a_backup(original, command, tmp_path):
    source, notes = Command(variables_of(original.library.settings)), tmp_path / "out" / "notes.txt"
    notes.parent.mkdir()
    notes.write_text("mine")
    assert "not a backup" in source("backup", notes, status=1).stderr
    assert "cannot be written" in source("backup", tmp_path / "missing" / "file", status=1).stderr
    assert "no collection" in command("backup", notes.with_name("none"), status=1).stderr
    for _ in range(2):
        source("backup", notes.with_name("daily"))
    assert (notes.read_text(), sorted(path.name for path in notes.parent.iterdir())) == ("mine", ["daily", "notes.txt"])
