import time
from datetime import UTC, datetime

import pytest

from analogon.errors import InvalidInputError
from analogon.jobs.records import create_job
from analogon.operations.importing import ImportOptions
from analogon.operations.schedules import Schedule, clear_schedule, get_schedule, set_schedule, watch
from analogon.operations.scheduling import Timekeeper
from tests.notes import note, notes, write_lines

HOUR = 3600


def tick(pile, hours):
    """How many runs a tick begins so many hours from now."""
    runs = Timekeeper(pile.collection.library).tick(time.time() + hours * HOUR)
    for run in runs:
        run.join()
    return len(runs)


def test_times_follow_the_zone_through_a_change_of_clocks():
    after = datetime(2026, 3, 28, tzinfo=UTC).timestamp()
    times = Schedule("0 12 * * *", "Europe/Berlin", after).times(after, 2)
    assert [moment.astimezone(UTC).hour for moment in times] == [11, 10]


@pytest.mark.parametrize(
    ("cron", "zone"),
    [("daily", "UTC"), ("61 * * * *", "UTC"), ("* * * * * *", "UTC"), ("0 0 30 2 *", "UTC"), ("0 0 * * *", "../Mars")],
)
def test_a_wrong_schedule_is_refused(pile, cron, zone):
    with pytest.raises(InvalidInputError, match="such as"):
        set_schedule(pile.collection, cron, zone)


def test_a_run_happens_once_and_only_after_a_change(any_pile):
    any_pile.add(notes(5))
    collection = any_pile.collection
    set_schedule(collection, "0 * * * *")
    built = collection.state().model
    assert (tick(any_pile, -1), tick(any_pile, 5), tick(any_pile, 5)) == (0, 1, 0)
    assert get_schedule(collection).last_run.outcome == "skipped: nothing has changed"
    assert collection.state().model == built

    any_pile.add([note("baking", 9)])
    tick(any_pile, 7)
    assert (get_schedule(collection).last_run.outcome, collection.state().model.documents) == ("done", 21)
    clear_schedule(collection)
    assert tick(any_pile, 9) == 0


def test_two_runs_never_overlap(pile):
    pile.add(notes(5))
    pile.add([note("baking", 9)])
    set_schedule(pile.collection, "0 * * * *")
    create_job(pile.collection.store, pile.collection.name, "recluster", "clustering", {})
    tick(pile, 2)
    assert get_schedule(pile.collection).last_run.outcome == "skipped: the last run is still going"


def test_a_watched_folder_is_read_before_the_run(pile, tmp_path):
    folder = tmp_path / "inbox"
    write_lines(folder / "first.jsonl", notes(5))
    gone = write_lines(folder / "gone.jsonl", [note("baking", 8)])
    watch(pile.collection, folder, ImportOptions(prune=True))
    set_schedule(pile.collection, "0 * * * *")
    tick(pile, 2)
    assert len(pile) == 21

    gone.unlink()
    write_lines(folder / "more.jsonl", [note("orchard", 8), note("orchard", 9)])
    tick(pile, 4)
    assert len(pile) == pile.collection.state().model.documents == 22
