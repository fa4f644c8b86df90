from types import SimpleNamespace

import pytest

from analogon.operations.admin import sessions
from analogon.operations.admin.sessions import ThrottledError, count_attempt, forgive_attempt
from analogon.operations.opening import open_library
from analogon.settings import Settings


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1000.0, time=lambda: clock.now)
    monkeypatch.setattr(sessions, "time", clock)
    return clock


@pytest.fixture
def library(tmp_path):
    return open_library(Settings(data=str(tmp_path)))


def wait_for(library, name, address):
    try:
        count_attempt(library, name, address)
    except ThrottledError as error:
        return error.seconds
    return 0


def test_the_wait_doubles_up_to_a_quarter_of_an_hour(library, clock):
    assert [wait_for(library, "vera", "a") for _ in range(5)] == [0] * 5
    waits = []
    for _ in range(11):
        waits.append(wait_for(library, "vera", "a"))
        clock.now += waits[-1]
        assert wait_for(library, "vera", "a") == 0
    assert waits == [2, 4, 8, 16, 32, 64, 128, 256, 512, 900, 900]


def test_one_name_from_many_addresses_is_slowed(library, clock):
    assert [wait_for(library, "vera", str(number)) for number in range(21)] == [0] * 20 + [2]


def test_signing_in_as_oneself_does_not_clear_guesses_at_other_names(library, clock):
    for number in range(19):
        assert wait_for(library, str(number), "a") == wait_for(library, "own", "a") == 0
        forgive_attempt(library, "own", "a")
    assert [wait_for(library, name, "a") for name in "xy"] == [0, 2]


def test_failures_are_forgotten_after_an_hour(library, clock):
    for _ in range(2):
        assert [wait_for(library, "vera", "a") for _ in range(6)] == [0] * 5 + [2]
        clock.now += 3601
