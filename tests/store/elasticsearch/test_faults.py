"""Lost answers, refused items, unfinished writes and restarts."""

import json
from contextlib import closing
from dataclasses import replace

import pytest
import requests

from analogon.documents import key_of
from analogon.errors import InvalidInputError, StoreFullError, UnavailableError
from analogon.store.opening import open_store
from analogon.store.protocol import FORMAT_VERSION
from tests import services
from tests.store.elasticsearch.stand_in import HANG_UP, error
from tests.store.entries import Follower, asking, entry, keys_of

A = key_of("a")


def once(stand_in, part_of_target, meddle):
    unused = [meddle]
    stand_in.meddle = lambda request, forward: (
        unused.pop()(request, forward) if unused and part_of_target in request.target else None
    )
    return unused


def failing_first_item(status, kind):
    def meddle(request, forward):
        _, body = forward(replace(request, body=request.body.split(b"\n", 2)[2]))
        return 200, {"items": [{"create": {"status": status, **error(status, kind)[1]}}, *body["items"]]}

    return meddle


def test_a_write_whose_answer_was_lost_is_no_conflict(proxied, stand_in, name):
    index = proxied.index(name)
    index.put([entry("a")], {})
    proxied.records.put(f"{name}-first", b"1", None)
    for write, outcome in (
        (lambda: index.put([entry("a", revision=2), entry("b")], {A: 1}), []),
        (lambda: proxied.records.put(name, b"1", None), True),
    ):
        unused = once(stand_in, "_bulk", lambda request, forward: forward(request) and HANG_UP)
        assert (write(), unused) == (outcome, [])
    assert Follower(index).revisions() == {A: 2, key_of("b"): 1}


def test_an_item_that_a_busy_engine_refused_is_sent_again(proxied, stand_in, name):
    index = proxied.index(name)
    index.put([entry("a")], {})
    unused = once(stand_in, "_bulk", failing_first_item(429, "es_rejected_execution_exception"))
    assert index.put([entry("b"), entry("c")], {}) == unused == []
    assert index.select(asking()).tolist() == keys_of("a", "b", "c")


def test_a_read_outlasts_a_shard_whose_heap_is_full(proxied, stand_in, name, monkeypatch):
    index = proxied.index(name)
    index.put([entry("a")], {})
    monkeypatch.setattr("analogon.store.elasticsearch.connection.RETRY_SECONDS", 0)
    refusals = [(200, {"docs": [error(429, "circuit_breaking_exception")[1]]})] * 4
    stand_in.meddle = lambda request, _: refusals.pop() if refusals and "_mget" in request.target else None
    assert (list(index.get([A])), refusals) == ([A], [])


@pytest.mark.parametrize(("status", "kind"), [(429, "cluster_block_exception"), (400, "document_parsing_exception")])
def test_an_item_that_failed_for_good_fails_the_write(proxied, stand_in, name, status, kind):
    index = proxied.index(name)
    index.put([entry("a")], {})
    once(stand_in, "_bulk", failing_first_item(status, kind))
    with pytest.raises(UnavailableError, match=kind):
        index.put([entry("b"), entry("c")], {})


def test_what_is_too_large_for_the_engine_is_the_inputs_fault(proxied, stand_in, name):
    index = proxied.index(name)
    index.put([entry("a", "w1")], {})
    once(stand_in, "_bulk", lambda *_: (413, ""))
    with pytest.raises(InvalidInputError, match=r"too large.*'b'"):
        index.put([entry("b")], {})
    with pytest.raises(InvalidInputError, match="too many words"):
        index.search(asking(*(f"w{number}" for number in range(20_000)), partial=True), 1)


def test_a_writer_that_died_before_its_refresh_is_not_missed(proxied, stand_in, index, name):
    index.put([entry("a")], {})
    follower = Follower(index)
    follower.revisions()
    once(stand_in, "_bulk", lambda request, forward: forward(replace(request, target="/_bulk")))
    proxied.index(name).put([entry("b")], {})
    assert sorted(follower.revisions()) == index.select(asking()).tolist() == keys_of("a", "b")


def test_the_cursor_never_passes_an_unfinished_write(proxied, stand_in, name):
    index, follower = proxied.index(name), Follower(proxied.index(name))
    index.put([entry("a"), entry("slow"), entry("c")], {})

    def with_the_second_write_unfinished(request, forward):
        status, body = forward(request)
        if "_stats" in request.target:
            next(iter(body["indices"].values()))["shards"]["0"][0]["seq_no"]["global_checkpoint"] = 0
        elif "_search" in request.target:
            asked = json.loads(request.body)
            asked["query"] = {"bool": {"filter": asked["query"], "must_not": {"term": {"id": "slow"}}}}
            return forward(replace(request, body=json.dumps(asked)))
        return status, body

    stand_in.meddle = with_the_second_write_unfinished
    assert sorted(follower.revisions()) == keys_of("a", "c")
    stand_in.meddle = lambda *_: None
    assert sorted(follower.revisions()) == keys_of("a", "slow", "c")


def test_asking_for_changes_when_there_are_none_is_one_request(proxied, stand_in, name):
    index = proxied.index(name)
    index.put([entry("a")], {})
    cursor = index.changes("").cursor
    stand_in.seen.clear()
    index.changes(cursor)
    assert len([request for request in stand_in.seen if request.target != "/"]) == 1


def test_several_shards_are_followed_and_a_missing_one_is_not_taken_for_empty(proxied, stand_in, name):
    index, follower = proxied.index(name), Follower(proxied.index(name))
    definition = index.alias.definition
    index.alias.definition = definition | {"settings": definition["settings"] | {"number_of_shards": 3}}
    for ids in ("a", "bcdefgh", "i"):
        index.put([entry(id) for id in ids], {})
        assert sorted(follower.revisions()) == index.select(asking()).tolist()
    assert len(follower.known) == 9

    def without_a_shard(request, forward):
        status, body = forward(request)
        if "_stats" in request.target:
            del next(iter(body["indices"].values()))["shards"]["2"]
        return status, body

    stand_in.meddle = without_a_shard
    with pytest.raises(UnavailableError, match="every shard"):
        index.changes("")


def test_a_newer_format_is_refused(store, store_settings, index, name):
    index.put([entry("a")], {})
    meta = {"_meta": {"format": FORMAT_VERSION + 1, "mapping": 9}}
    store.connection.call("PUT", f"/{index.alias.name}/_mapping", meta)
    with closing(open_store(store_settings)) as later:
        newer = later.index(name)
        for use in (lambda: newer.changes(""), lambda: newer.get([A]), lambda: newer.put([entry("b")], {}), newer.drop):
            with pytest.raises(UnavailableError, match="newer Analogon"):
                use()


def test_nothing_acknowledged_is_lost_when_the_engine_is_killed(store_settings):
    engine = services.engine()
    with (
        services.engine_prefix(engine.url) as prefix,
        closing(
            open_store(replace(store_settings, elasticsearch_url=engine.url, elasticsearch_prefix=prefix))
        ) as store,
    ):
        index, follower = store.index("kept"), Follower(store.index("kept"))
        index.put([entry("a", "frost")], {})
        follower.revisions()
        index.put([entry("b", "frost")], {})
        store.records.put("record", b"1", None)
        store.blobs.put("blob", b"2")
        with engine.stopped():
            for use in (store.check, follower.revisions, lambda: index.put([entry("c")], {})):
                with pytest.raises(UnavailableError, match="cannot be reached"):
                    use()
        assert sorted(follower.revisions()) == index.select(asking("frost")).tolist() == keys_of("a", "b")
        assert (store.records.get("record").value, store.blobs.get("blob")) == (b"1", b"2")


def test_the_block_of_a_full_disk_is_named_as_such(store_settings, index):
    index.put([entry("a")], {})
    block = {"index.blocks.read_only_allow_delete": True}
    requests.put(f"{store_settings.elasticsearch_url}/{index.alias.name}/_settings", json=block).raise_for_status()
    with pytest.raises(StoreFullError, match="is full"):
        index.put([entry("b")], {})
