"""The contract, on both stores: writing, reading back, and learning what changed."""

import multiprocessing
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analogon.documents import key_of
from analogon.store.opening import open_store
from analogon.store.protocol import Head, Keyword, Range, Tombstone
from tests.store.entries import Follower, asking, entry, keys_of, same

A, B = key_of("a"), key_of("b")

json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


def assert_empty(index):
    assert index.heads([A]) == index.get([A]) == index.documents([A]) == index.profiles([A]) == {}
    assert index.count(asking()) == index.count(asking("frost")) == 0
    assert len(index.select(asking())) == len(index.changes("").keys) == 0
    assert index.facets(asking(), 10) == {}


def test_an_index_is_empty_before_the_first_write_and_after_a_drop(store, index, name):
    assert_empty(index)
    assert index.put([], {}) == []
    index.drop()
    neighbour = store.index(f"{name}-2")
    for each in (index, neighbour):
        each.put([entry("a", "frost")], {})
    index.drop()
    assert_empty(index)
    assert neighbour.select(asking("frost")).tolist() == [A]
    assert index.put([entry("a", "thaw")], {}) == []
    assert index.select(asking("thaw")).tolist() == [A]


def test_an_entry_comes_back_as_it_was_given(index):
    id = "文\n" * 490
    given = entry(id, "лёд \x00 مەكتەپ 😀", "A <title>", readings="x", phrases=("ice", "лёд"), metadata={"n": 10**30})
    given = replace(given, document=replace(given.document, language="ru", pages=(0, 4)))
    key = key_of(id)
    index.put([given], {})
    assert same(index.get(np.array([key, B]))[key], given)
    assert index.documents([B, key, key]) == {key: given.document}
    assert index.profiles([key])[key].keyphrases == given.profile.keyphrases
    digest = given.document.digest
    assert index.heads([key, B]) == {key: Head(key, 1, False, id, "A <title>", "tests", digest, digest, "")}
    ((head, profile),) = index.previews([key, B]).values()
    assert (head, profile.keyphrases) == (index.heads([key])[key], given.profile.keyphrases)


def test_any_metadata_is_kept(index):
    @settings(max_examples=20, deadline=None)
    @given(st.dictionaries(st.text(), json_values, max_size=4))
    def kept(metadata):
        item = entry("a", metadata=metadata)
        assert index.put([item], {key: head.revision for key, head in index.heads([A]).items()}) == []
        assert index.documents([A])[A].digest == item.document.digest

    kept()


def test_a_write_needs_the_expected_revision(index):
    assert index.put([entry("a", "first", revision=2)], {A: 1}) == [A]
    assert index.put([entry("a", "first")], {}) == []
    assert index.put([entry("a", "again"), entry("b", "other")], {}) == [A]
    assert index.put([entry("a", "late", revision=9)], {A: 8}) == [A]
    assert index.documents([A])[A].text == "first"
    assert index.put([entry("a", "second", revision=2)], {A: 1}) == []
    assert {key: document.text for key, document in index.documents([A, B]).items()} == {A: "second", B: "other"}


def test_the_last_of_two_items_with_one_key_wins(index):
    assert index.put([entry("a", "first"), entry("a", "last")], {}) == []
    assert index.select(asking("last")).tolist() == [A]
    assert index.count(asking("first")) == 0


def test_a_replaced_entry_leaves_nothing_behind(index):
    index.put([entry("a", "frost", phrases=("old",), metadata={"year": 1990})], {})
    assert index.facets(asking(), 5)["keyphrases"] == [("old", 1)]
    index.put([entry("a", "frost", phrases=("new",), metadata={"year": 2020})], {A: 1})
    assert index.select(asking("frost")).tolist() == [A]
    assert index.count(asking(keywords=(Keyword("keyphrases", ("old",)),))) == 0
    assert index.count(asking(ranges=(Range("year", high=2000),))) == 0
    assert index.facets(asking(), 5)["keyphrases"] == [("new", 1)]


def test_a_tombstone_keeps_a_late_write_out(index):
    index.put([entry("a", "frost", phrases=("frost",)), entry("b", "frost")], {})
    assert index.put([Tombstone(A, 2, "record", "source")], {A: 1}) == []
    assert index.put([entry("a", "frost")], {}) == index.put([entry("a", "frost", revision=2)], {A: 1}) == [A]
    assert index.heads([A]) == {A: Head(A, 2, True, "", "", "source", "", "record", "")}
    assert index.get([A]) == index.documents([A]) == index.profiles([A]) == index.previews([A]) == {}
    assert index.select(asking()).tolist() == index.select(asking("frost")).tolist() == [B]
    assert index.facets(asking(), 5) == {"language": [("en", 1)]}
    assert index.put([entry("a", "frost", revision=3)], {A: 2}) == []
    assert index.select(asking("frost")).tolist() == keys_of("a", "b")


def test_changes_list_what_was_written_since_the_cursor(index):
    index.put([entry("a"), entry("b")], {})
    first = index.changes("")
    assert (first.complete, first.keys.tolist()) == (True, keys_of("a", "b"))
    idle = index.changes(first.cursor)
    assert (idle.complete, len(idle.keys), len(idle.deleted), idle.cursor) == (False, 0, 0, first.cursor)
    index.put([entry("c", revision=7), Tombstone(B, 2)], {B: 1})
    later = index.changes(first.cursor)
    assert (later.complete, later.keys.tolist(), later.revisions.tolist()) == (False, keys_of("c"), [7])
    assert later.deleted.tolist() == [B]


def test_the_cursor_of_a_dropped_index_gives_a_complete_list(index):
    index.put([entry("a")], {})
    cursor = index.changes("").cursor
    index.drop()
    assert index.changes(cursor).complete
    for id in "bc":
        index.put([entry(id)], {})
    for foreign in (cursor, "nonsense"):
        changes = index.changes(foreign)
        assert (changes.complete, changes.keys.tolist()) == (True, keys_of("b", "c"))


def test_any_sequence_of_writes_behaves_like_a_dict(index):
    revisions, words, follower = {}, {}, Follower(index)
    step = st.tuples(st.sampled_from(["frost", "thaw", None]), st.booleans())

    @settings(max_examples=30, deadline=None)
    @given(st.dictionaries(st.sampled_from("abcde"), step, min_size=1))
    def writes(batch):
        items, expected, stale = [], dict(revisions), []
        for id, (word, current) in batch.items():
            key = key_of(id)
            revision = revisions.get(key, 0) + 1
            items.append(entry(id, word, revision=revision) if word else Tombstone(key, revision))
            if current:
                revisions[key], words[key] = revision, word
            else:
                expected[key] = revision + 5
                stale.append(key)
        assert index.put(items, expected) == stale
        assert index.select(asking("frost")).tolist() == sorted(key for key in words if words[key] == "frost")
        assert follower.revisions() == {key: revisions[key] for key in words if words[key]}

    writes()


def test_racing_writers_lose_no_update(index):
    def add_one(_):
        while True:
            head = index.heads([A]).get(A)
            if not index.put(
                [entry("a", revision=head.revision + 1 if head else 1)], {A: head.revision} if head else {}
            ):
                return

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add_one, range(20)))
    assert index.heads([A])[A].revision == 20


def test_changes_miss_nothing_while_threads_write(index):
    acknowledged, follower = [], Follower(index)

    def write(writer):
        # Unequal sizes make writes finish in another order than they began.
        for number in range(15):
            ids = [f"{writer}-{number}-{each}" for each in range(1 + 6 * writer)]
            index.put([entry(id, "word " * (3000 if writer == 1 else 1)) for id in ids], {})
            acknowledged.extend(map(key_of, ids))

    threads = [threading.Thread(target=write, args=(writer,)) for writer in range(3)]
    for thread in threads:
        thread.start()
    while any(thread.is_alive() for thread in threads):
        before = set(acknowledged)
        assert before <= follower.revisions().keys()
    assert follower.revisions().keys() == set(acknowledged)
    assert len(acknowledged) == 15 * (1 + 7 + 13)


def write_until_killed(settings, name, writer, pipe):
    index = open_store(settings).index(name)
    for number in range(10**6):
        ids = [f"{writer}-{number}-{each}" for each in range(20)]
        index.put([entry(id, "frost " * 50) for id in ids], {})
        pipe.send(ids)


def test_killed_processes_lose_nothing_that_was_acknowledged(store_settings, index, name):
    context, follower = multiprocessing.get_context("spawn"), Follower(index)
    pipes = [context.Pipe(duplex=False) for _ in range(2)]
    writers = [
        context.Process(target=write_until_killed, args=(store_settings, name, writer, sending))
        for writer, (_, sending) in enumerate(pipes)
    ]
    acknowledged = set()
    try:
        for writer, (_, sending) in zip(writers, pipes, strict=True):
            writer.start()
            sending.close()
        for _ in range(4):
            acknowledged.update(key_of(id) for receiving, _ in pipes for id in receiving.recv())
            assert acknowledged <= follower.revisions().keys()
    finally:
        for writer in writers:
            writer.kill()
            writer.join()
    assert index.put([entry("a", "frost")], {}) == []
    listed = set(follower.revisions())
    assert acknowledged | {A} <= listed <= set(index.select(asking("frost")).tolist())
    assert index.get(list(listed)).keys() == listed


def test_a_replacement_shows_whole_or_not_at_all(store, index, name):
    index.put([entry("a", "frost")], {})

    def batches(fails):
        yield [entry("b", "thaw"), Tombstone(7, 1)]
        assert (index.select(asking("frost")).tolist(), index.count(asking("thaw"))) == ([A], 0)
        if fails:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        index.replace(batches(fails=True), "a1")
    store.scrub(name)
    assert (index.changes("").keys.tolist(), index.has_mark("a1")) == ([A], False)

    index.replace(batches(fails=False), "b2")
    store.scrub(name)
    assert (index.select(asking("thaw")).tolist(), index.changes("").deleted.tolist()) == ([B], [7])
    assert (index.heads([A]), index.has_mark("b2")) == ({}, True)
    assert index.put([entry("c")], {}) == []
