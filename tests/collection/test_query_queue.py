import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from analogon.collection import query_queue
from tests.waiting import eventually


def test_queries_go_in_order_of_arrival_and_a_newcomer_does_not_pass_them(monkeypatch):
    monkeypatch.setattr(query_queue, "AT_ONCE", 1)
    monkeypatch.setattr(query_queue, "STANDSTILL_SECONDS", 600)
    served = []

    @query_queue.in_turn()
    def query(name):
        served.append(name)

    with ThreadPoolExecutor(5) as pool:
        with query_queue.in_turn():
            for number in range(5):
                pool.submit(query, number)
                eventually(lambda number=number: query_queue.queue_length() == number + 2)
            assert query_queue.is_crowded() and not served
        query("newcomer")
    assert served == [*range(5), "newcomer"]
    assert not query_queue.is_crowded()


def test_queries_that_are_stuck_hold_up_no_other(monkeypatch):
    monkeypatch.setattr(query_queue, "STANDSTILL_SECONDS", 0.01)
    served = threading.Event()
    with ExitStack() as stuck:
        for _ in range(query_queue.AT_ONCE + 2):
            stuck.enter_context(query_queue.in_turn())
        threading.Thread(target=query_queue.in_turn()(served.set), daemon=True).start()
        assert served.wait(60)
