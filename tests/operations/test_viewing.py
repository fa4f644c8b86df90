"""Many threads on one collection's view."""

import threading
from concurrent.futures import ThreadPoolExecutor

from analogon.documents import key_of
from tests.notes import note, notes


def test_a_write_that_has_returned_is_in_every_later_view_while_others_read(pile):
    pile.add(notes(30))
    collection, done = pile.collection, threading.Event()

    def read():
        while not done.wait(0.001):
            collection.view()

    with ThreadPoolExecutor(4) as pool:
        readers = [pool.submit(read) for _ in range(4)]
        try:
            for number in range(100, 108):
                pile.add(note("baking", number))
                assert key_of(f"baking-{number}") in collection.view().keys
        finally:
            done.set()
    assert [reader.exception() for reader in readers] == [None] * 4
