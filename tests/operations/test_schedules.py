import time
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from analogon.errors import InvalidInputError
from analogon.jobs.registry import create_job
from analogon.model.options import ClusterOptions
from analogon.operations.admin.preferences import get_preferences, set_preferences
from analogon.operations.admin.schedules import Schedule, Timekeeper, clear_schedule, get_schedule, set_schedule, watch
from analogon.operations.ingest.importing import ImportOptions
from tests.notes import note, notes, write_lines
from tests.operations.acts import correct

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
    create_job(pile.collection.store, pile.collection.name, "recluster", "clustering")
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


def test_a_watched_folder_undoes_no_edit_and_a_refused_prune_is_told(pile, tmp_path):
    path = write_lines(tmp_path / "inbox/notes.jsonl", notes(5))
    watch(pile.collection, path.parent, ImportOptions(prune=True))
    set_schedule(pile.collection, "0 * * * *")
    tick(pile, 2)
    correct(pile, "orchard-0", title="Mended")
    pile.delete("railway-0")
    tick(pile, 4)
    assert (pile.get("orchard-0").title, len(pile)) == ("Mended", 19)

    path.unlink()
    tick(pile, 6)
    assert ("Nothing was pruned" in get_schedule(pile.collection).last_run.outcome, len(pile)) == (True, 19)


def test_a_change_of_method_is_a_change(pile):
    pile.add(notes(5))
    set_schedule(pile.collection, "0 * * * *")
    chosen = ClusterOptions(method="kmeans", clusters=2)
    set_preferences(pile.collection, replace(get_preferences(pile.collection), clustering=chosen))
    tick(pile, 2)
    assert (get_schedule(pile.collection).last_run.outcome, len(pile.clusters())) == ("done", 2)


@pytest.mark.parametrize(("cron", "runs"), [("30 2 * * *", 1), ("15,45 2 * * *", 2), ("*/30 * * * *", 8)])
def test_the_repeated_hour_of_autumn_repeats_no_run(cron, runs):
    start = datetime(2026, 10, 24, 23, 1, tzinfo=UTC).timestamp()
    schedule, fired = Schedule(cron, "Europe/Berlin", start), 0
    for now in range(int(start), int(start) + 4 * HOUR, 60):
        if schedule.is_due(now):
            schedule, fired = replace(schedule, since=now), fired + 1
    assert fired == runs
    assert not Schedule("30 2 * * *", "Europe/Berlin", start + 2.2 * HOUR).is_due(start + 2.3 * HOUR)
