"""Bringing a collection that an earlier release stored, or backed up, to this release's format.

Each step converts in place and is safe to repeat, and the format is raised only when it is done. So whoever next opens
a collection whose upgrade was killed simply runs it again. Others wait meanwhile.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from dataclasses import replace
from functools import partial

from analogon.collection.library import Collection
from analogon.collection.state import CollectionState
from analogon.errors import UpgradingError
from analogon.jobs.leases import Lock, hold_lock
from analogon.messages import Message, message
from analogon.pipeline import control
from analogon.pipeline.upgrading import from_format_1
from analogon.retrying import pauses
from analogon.store import values
from analogon.store.protocol import FORMAT_VERSION, refuse_newer

logger = logging.getLogger(__name__)

STEPS: dict[int, Callable[[Collection], Iterator[str]]] = {2: from_format_1.convert}
"""By the format that each leads to. A step yields its progress, in words."""
ANALYSIS_FORMAT = 1
"""The first format whose documents were analysed as they are now. Those of an earlier one are analysed again."""
REQUEST_SECONDS = 5
_PROGRESS_SECONDS = 2
_LOCKS = "upgrades/"
_under_way: dict[tuple[int, str], Future[None]] = {}


def upgrade(collection: Collection) -> None:
    """A server answers meanwhile, so it waits only a little, and then says how far the upgrade is."""
    refuse_newer(collection.state().format, f"The collection {collection.name!r}")
    if not collection.library.serving:
        _upgrade(collection)
        return
    key, own = (id(collection.library), collection.name), Future[None]()
    if (future := _under_way.setdefault(key, own)) is own:

        def run() -> None:
            try:
                _upgrade(collection)
                own.set_result(None)
            except Exception as error:
                own.set_exception(error)
            del _under_way[key]

        threading.Thread(target=run, name="upgrade", daemon=True).start()
    if not wait([future], REQUEST_SECONDS).done:
        raise UpgradingError("%(progress)s Try again shortly.", progress=_progress(collection))
    future.result()


def _upgrade(collection: Collection) -> None:
    store, name, said = collection.store, _LOCKS + collection.name, None
    for _ in pauses(first=0.5, longest=0.5):
        if collection.state().format >= FORMAT_VERSION:
            return
        with hold_lock(store, name, "starting") as lock:
            if lock:
                _run_steps(collection)
        if lock and (vocabulary := collection.state().vocabulary) and vocabulary.outdated:
            _analyse_again(collection)
        if lock:
            return
        if (progress := _progress(collection)) != said:
            logger.warning(said := progress)


def _run_steps(collection: Collection) -> None:
    for number in range(collection.state().format + 1, FORMAT_VERSION + 1):
        due = 0.0
        for note in STEPS[number](collection):
            if time.monotonic() >= due:
                due = time.monotonic() + _PROGRESS_SECONDS
                _report(collection, note)
        collection.change_state(partial(_raise_format, number=number))
    logger.warning("The collection %r is upgraded to format %d.", collection.name, FORMAT_VERSION)


def _raise_format(state: CollectionState, number: int) -> CollectionState:
    vocabulary = state.vocabulary
    if vocabulary and state.format < ANALYSIS_FORMAT <= number:
        vocabulary = replace(vocabulary, outdated=True)
    return replace(state, format=number, vocabulary=vocabulary, later=None, leftovers=values.new_id())


def _analyse_again(collection: Collection) -> None:
    """Start an ordinary reclustering from the present clusters. If that job is lost, the next one does the work."""
    logger.warning("Analysing the documents of %r again.", collection.name)
    job = control.recluster(collection)
    if not collection.library.serving:
        control.wait(collection, job)


def _report(collection: Collection, note: str) -> None:
    name = _LOCKS + collection.name
    values.update(collection.store.records, name, Lock, lambda lock: lock and replace(lock, note=note))
    logger.warning(_progress(collection))


def _progress(collection: Collection) -> Message:
    lock = values.read(collection.store.records, _LOCKS + collection.name, Lock)
    return message(
        "Upgrading the collection %(name)s: %(progress)s.",
        name=repr(collection.name),
        progress=lock.note if lock else "finishing",
    )
