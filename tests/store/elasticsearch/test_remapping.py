import copy
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from analogon.documents import key_of
from analogon.errors import UnavailableError
from analogon.operations.opening import open_library
from analogon.store.elasticsearch import index as index_module
from analogon.store.elasticsearch.aliases import Alias
from analogon.store.elasticsearch.index import ElasticsearchIndex
from analogon.store.elasticsearch.remapping import remap
from analogon.store.protocol import Keyword, Tombstone
from tests.command import Command
from tests.store.elasticsearch.stand_in import error
from tests.store.entries import Follower, asking, entry, keys_of, same
from tests.store.stores import variables_of

FROST = asking(keywords=(Keyword("keyphrases", ("frost",)),))
GONE = key_of("gone")


@pytest.fixture
def old(index):
    """The collection as an earlier release left it, with key phrases that could not be filtered on."""
    definition = copy.deepcopy(index.alias.definition)
    definition["mappings"]["_meta"]["mapping"] = 0
    del definition["mappings"]["properties"]["keyphrases"]
    earlier = ElasticsearchIndex(Alias(index.alias.connection, index.alias.name, definition))
    earlier.put([*(entry(id, "ice", phrases=("frost",)) for id in "ab"), Tombstone(GONE, 5)], {})
    return earlier


def indices_of(index):
    return list(index.alias.connection.call("GET", f"/{index.alias.name}.*/_alias"))


def test_the_new_mapping_applies_to_the_same_documents(old, index):
    follower = Follower(index)
    before = dict(follower.revisions())
    assert index.count(FROST) == 0
    assert remap(index.alias) and not remap(index.alias) and not remap(old.alias)
    assert index.select(FROST).tolist() == keys_of("a", "b")
    assert same(index.get([key_of("a")])[key_of("a")], entry("a", "ice", phrases=("frost",)))
    assert index.put([entry("gone")], {}) == [GONE]
    assert old.put([entry("c")], {}) == []
    assert follower.revisions() == before | {key_of("c"): 1}
    assert indices_of(index) == [index.alias.newest_index]


def test_readers_and_writers_notice_nothing_even_of_two_moves_at_once(old, index):
    moved, a = threading.Event(), key_of("a")
    index.put([entry(f"filler-{number}") for number in range(450)], {})

    def write():
        revision = 1
        while not moved.is_set():
            items = [entry("a", "ice", revision=revision + 1), entry(f"new-{revision}")]
            assert index.put(items, {a: revision}) == []
            revision += 1
        return revision

    def read():
        follower = Follower(index)
        while not moved.is_set():
            assert index.count(asking("ice")) == len(index.get(keys_of("a", "b"))) == 2
            assert len(index.select(asking("ice"))) == 2
            assert len(follower.revisions()) >= 452
        return follower

    with ThreadPoolExecutor(4) as pool:
        writer, reader = pool.submit(write), pool.submit(read)
        try:
            assert any(list(pool.map(remap, [index.alias] * 2)))
        finally:
            moved.set()
    known = reader.result().revisions()
    assert (known[a], len(known)) == (writer.result(), 451 + writer.result())


def test_a_writer_finishes_a_move_that_died_with_writes_blocked(old, index, proxied, stand_in, name, monkeypatch):
    monkeypatch.setattr(index_module, "BLOCK_SECONDS", 0.1)
    stand_in.meddle = lambda request, _: error(500, "died") if request.target == "/_aliases" else None
    with pytest.raises(UnavailableError, match="died"):
        remap(proxied.index(name).alias)
    assert index.count(asking("ice")) == 2
    assert index.put([entry("c", phrases=("frost",))], {}) == []
    assert index.select(FROST).tolist() == keys_of("a", "b", "c")


def test_a_drop_removes_a_half_made_index_too(old, index):
    index.alias.create_index(index.alias.newest_index)
    index.drop()
    assert indices_of(index) == []


def test_status_asks_for_the_command_which_moves_every_collection(old, store, store_settings, name):
    command = Command(variables_of(store_settings))
    open_library(store_settings).collection(name, create=True)
    assert "analogon remap" in store.check()
    assert name in command("remap").stderr
    assert "remap" not in store.check()
