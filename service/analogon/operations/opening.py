"""Opening a store, wired to the pipeline that runs its jobs.

The pipeline is imported only when it is needed, so that a command that only reads starts quickly.
"""

from analogon.collection.library import Collection, Library
from analogon.collection.state import RESTORES
from analogon.jobs.steps import Runner, Workflow
from analogon.settings import Settings
from analogon.store.protocol import FORMAT_VERSION


def open_library(settings: Settings, *, serving: bool = False) -> Library:
    return Library(settings, _open_runner, _repair, serving=serving)


def open_workflow(settings: Settings) -> Workflow:
    """For a helper process or a worker, which has a library of its own."""
    from analogon.pipeline.workflow import Pipeline

    return Pipeline(open_library(settings))


def _open_runner(library: Library) -> Runner:
    from analogon.jobs.local import LocalRunner
    from analogon.pipeline.workflow import Pipeline

    if library.settings.redis_url:
        from analogon.jobs.broker import WorkerRunner

        return WorkerRunner(Pipeline(library))
    return LocalRunner(Pipeline(library), open_workflow, spare_this_process=library.serving)


def _repair(collection: Collection) -> None:
    from analogon.operations.admin.restoring import settle
    from analogon.pipeline.upgrading import upgrade

    if collection.store.records.get(RESTORES + collection.name):
        settle(collection)
    if collection.state().format != FORMAT_VERSION:
        upgrade(collection)
