"""The contract, on both stores: records and blobs."""

import random
from concurrent.futures import ThreadPoolExecutor

from hypothesis import given, settings
from hypothesis import strategies as st


def test_a_new_store_is_empty_and_says_what_it_is(store):
    assert store.records.get("none") is None and store.blobs.get("none") is None
    assert list(store.records.scan("none")) == store.blobs.names("none") == []
    store.records.delete("none")
    store.blobs.delete("none")
    assert store.check().split()[0] in ("SQLite", "OpenSearch", "Elasticsearch")


def test_a_record_is_written_only_at_its_version(store, name):
    records = store.records
    assert records.put(name, b"1", None)
    assert not records.put(name, b"2", None)
    first = records.get(name)
    assert records.get_many([f"{name}-none", name]) == {name: first}
    assert records.put(name, '{"é": 1.0}'.encode(), first.version)
    assert not records.put(name, b"4", first.version)
    assert records.get(name).value == '{"é": 1.0}'.encode()


def test_a_version_does_not_outlive_its_record(store, name):
    records = store.records
    records.put(name, b"1", None)
    version = records.get(name).version
    records.delete(name)
    assert records.get(name) is None
    assert not records.put(name, b"2", version)
    assert records.put(name, b"3", None)
    assert not records.put(name, b"4", version)


def test_a_scan_sees_every_write_in_order_with_usable_versions(store, name):
    records = store.records
    for ending in ("/b", "/я", "/a", "/B", "/gone", "-other/a"):
        records.put(name + ending, b"0", None)
    records.delete(f"{name}/gone")
    found = list(records.scan(f"{name}/"))
    assert [each for each, _ in found] == [name + ending for ending in ("/B", "/a", "/b", "/я")]
    assert all(records.put(each, b"1", record.version) for each, record in found)
    assert {record.value for _, record in records.scan(f"{name}/")} == {b"1"}
    assert f"{name}/a" in dict(records.scan(""))


def test_racing_updates_of_a_record_all_count(store, name):
    def add_one(_):
        while True:
            record = store.records.get(name)
            value, version = (int(record.value), record.version) if record else (0, None)
            if store.records.put(name, b"%d" % (value + 1), version):
                return

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add_one, range(40)))
    assert store.records.get(name).value == b"40"


def test_blobs_of_any_size_are_replaced_listed_and_deleted(store, name):
    blobs, large = store.blobs, random.Random(0).randbytes(9 << 20)
    for value in (b"", large, large[::-1], b"small"):
        blobs.put(f"{name}/model", value)
        assert blobs.get(f"{name}/model") == value
    blobs.put(f"{name}/batch", large)
    blobs.put(f"{name}-other", b"kept")
    assert blobs.names(f"{name}/") == [f"{name}/batch", f"{name}/model"]
    blobs.delete(f"{name}/")
    assert blobs.names(name) == [f"{name}-other"]
    assert blobs.get(f"{name}/batch") is None


def test_any_names_stay_apart(store, name):
    @settings(max_examples=15, deadline=None)
    @given(st.lists(st.text("aA./\\*?[+%я \x00", max_size=5), min_size=1, max_size=4, unique=True))
    def apart(endings):
        for ending in endings:
            store.blobs.put(name + ending, ending.encode())
        assert [store.blobs.get(name + ending) for ending in endings] == [ending.encode() for ending in endings]
        store.blobs.delete(name + endings[0])
        assert store.blobs.names(name) == sorted(name + each for each in endings if not each.startswith(endings[0]))
        store.blobs.delete(name)

    apart()


def test_a_reader_gets_a_whole_blob_while_it_is_replaced(store, name):
    values = [bytes([letter]) * (9 << 20) for letter in b"abc"]
    store.blobs.put(name, values[0])
    with ThreadPoolExecutor(2) as pool:
        writes = [pool.submit(store.blobs.put, name, value) for value in values * 3]
        while not all(write.done() for write in writes):
            assert store.blobs.get(name) in values
    assert [write.result() for write in writes] == [None] * 9
    assert store.blobs.get(name) in values


def test_originals_of_any_size_come_back_until_they_are_removed(store, name):
    values = {f"{name}/1": b"", f"{name}/12": b"small", f"{name}/2": bytes(range(256)) * 70_000}
    store.originals.put_many(values)
    assert {each: store.originals.get(each) for each in store.originals.names(name)} == values
    store.originals.remove([f"{name}/1", f"{name}/2", f"{name}/none"])
    assert (store.originals.names(name), store.originals.get(f"{name}/2")) == ([f"{name}/12"], None)
