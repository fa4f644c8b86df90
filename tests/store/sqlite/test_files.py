"""What the embedded store leaves on the disk."""

import os
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from analogon.documents import key_of
from analogon.errors import UnavailableError
from analogon.store.protocol import FORMAT_VERSION, Tombstone
from analogon.store.sqlite.store import SqliteStore
from tests.store.entries import asking, entry

A = key_of("a")


@pytest.fixture
def data(tmp_path):
    return tmp_path / "данные 100% #1"


@pytest.fixture
def store(data):
    with closing(SqliteStore(data)) as store:
        yield store


def on_disk(data):
    return b"".join(path.read_bytes() for path in data.rglob("*") if path.is_file() and path.suffix != ".sqlite3-shm")


def test_reading_makes_no_file(store, index, data):
    assert index.count(asking("frost")) == 0 and store.records.get("a") is store.blobs.get("a") is None
    assert not data.exists()


@pytest.mark.skipif(os.name != "posix", reason="Windows keeps a user's data folder private by itself")
def test_the_folder_is_for_its_owner_alone(index, data):
    index.put([entry("a")], {})
    assert {stat.S_IMODE(folder.stat().st_mode) for folder in (data, data / "store")} == {0o700}


@pytest.mark.parametrize(
    "remove",
    [
        lambda index: index.put([Tombstone(A, 2)], {A: 1}),
        lambda index: index.put([entry("a", "harmless", revision=2)], {A: 1}),
        lambda index: index.drop(),
    ],
    ids=["deleted", "replaced", "dropped"],
)
def test_removed_text_is_in_no_file(index, data, remove):
    secret = entry("a", "secret " * 9000, "secret", phrases=("secret",), metadata={"who": "secret", "secret": 1})
    index.put([secret, *(entry(str(number), "other text") for number in range(300))], {})
    assert b"secret" in on_disk(data)
    remove(index)
    assert b"secret" not in on_disk(data)


def test_a_deleted_record_is_in_no_file(store, data):
    store.records.put("a", b'"secret"', None)
    store.records.delete("a")
    assert b"secret" not in on_disk(data)


def test_the_full_text_index_forgets_exactly_what_it_was_given(index):
    for revision, text in enumerate(["a b", "a b", "b c", None, "c", None], 1):
        item = (
            entry("a", text, "t", readings="r s", revision=revision, phrases=(text,))
            if text
            else Tombstone(A, revision)
        )
        assert index.put([item], {A: revision - 1} if revision > 1 else {}) == []
    with index.database.snapshot() as connection:
        for table in ("words", "keywords"):
            connection.execute(f"CREATE VIRTUAL TABLE temp.{table}_left USING fts5vocab(main, {table}, row)")
            assert connection.execute(f"SELECT * FROM {table}_left").fetchall() == []


def test_a_newer_format_is_refused_untouched(index, data):
    index.put([entry("a")], {})
    with index.database.writing() as connection:
        connection.execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    index.database.close()
    before = on_disk(data)
    for use in (lambda: index.changes(""), lambda: index.put([entry("b")], {}), index.drop):
        with pytest.raises(UnavailableError, match="newer Analogon"):
            use()
    assert on_disk(data) == before


def test_a_damaged_file_or_a_blocked_folder_is_named(store, index):
    store.check()
    index.database.path.write_bytes(b"not a database" * 100)
    with pytest.raises(UnavailableError, match="not a database"):
        index.changes("")
    blocked = SqliteStore(index.database.path)
    for use in (blocked.check, lambda: blocked.blobs.put("a", b"")):
        with pytest.raises(UnavailableError, match="cannot be used"):
            use()


def test_a_full_disk_loses_nothing_and_the_store_goes_on(index):
    index.put([entry("a", "frost")], {})
    with index.database.writing() as connection:
        connection.execute("PRAGMA max_page_count = 40")
    with pytest.raises(UnavailableError, match="full"):
        index.put([entry("a", "thaw " * 300_000, revision=2)], {A: 1})
    assert index.select(asking("frost")).tolist() == [A]
    assert index.put([entry("b")], {}) == []


def test_many_writers_may_make_one_file_at_once(data):
    def write(number):
        with closing(SqliteStore(data)) as store:
            return store.index(f"new-{number // 6}").put([entry(str(number))], {})

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(write, range(36))) == [[]] * 36
    with closing(sqlite3.connect(data / "store" / "collection-new-5.sqlite3")) as connection:
        assert connection.execute("PRAGMA journal_mode").fetchone() == ("wal",)
        assert connection.execute("SELECT count(*) FROM live").fetchone() == (6,)
