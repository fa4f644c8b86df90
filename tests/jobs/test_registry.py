from dataclasses import replace

from analogon.jobs import registry


def test_old_jobs_are_cleared_now_and_then_but_never_the_newest_or_a_running_one(pile, monkeypatch):
    monkeypatch.setattr(registry, "KEPT_JOBS", 3)
    store = pile.collection.store
    running, *ended = (registry.create_job(store, "default", "import", "queued") for _ in range(8))
    for job in ended:
        registry.end_job(store, job, "done")
    for number in range(200):
        registry.tidy_up(store, replace(running, id=str(number)))
    assert [job.id for job in registry.list_jobs(store)] == [job.id for job in (*ended[:-4:-1], running)]
