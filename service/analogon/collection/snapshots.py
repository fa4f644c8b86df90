"""Keeping a process's view of a collection up to date.

A writer announces its writes in the collection's state before it returns. So an answer needs only to read the state,
and is not held up by the batches of an import that is still running: those are taken in when no queries wait.
"""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from analogon.arrays import Keys, Mask
from analogon.collection.model_store import Artifacts, load_model
from analogon.collection.query_queue import is_crowded
from analogon.collection.state import EDITS, STATES, CollectionState
from analogon.errors import AnalogonError, UnavailableError, UpgradingError
from analogon.model.edits import Edits
from analogon.model.placing import LaterDocuments
from analogon.model.profile import Profile
from analogon.model.rows import Rows
from analogon.model.view import View
from analogon.store import values
from analogon.store.protocol import FORMAT_VERSION, Index, Record, Records

FRESH_SECONDS = 1
"""A view older than this is refreshed in the background, to pick up writes that have not been announced."""
STALE_SECONDS = 10
"""A view older than this is refreshed before it is used."""


@dataclass(frozen=True, slots=True)
class LaterRows:
    """The documents written since the model was built, and which rows are still live."""

    later: LaterDocuments
    live: Mask


@dataclass(frozen=True, slots=True)
class Snapshot:
    begun: float
    records: dict[str, Record]
    """The state and the edits, as stored."""
    state: CollectionState
    cursor: str
    unedited: View
    view: View


class Viewer:
    def __init__(
        self,
        name: str,
        prefix: str,
        records: Records,
        index: Index,
        artifacts: Artifacts,
        read_profiles: Callable[[Keys], list[Profile]],
    ) -> None:
        self.last: Snapshot | None = None
        self._name, self._names = name, (STATES + name, prefix + EDITS)
        self._stored, self._index, self._artifacts, self._read_profiles = records, index, artifacts, read_profiles
        self._refreshing = threading.Lock()

    def view(self) -> View:
        last, asked = self.last, time.monotonic()
        if last is None or last.records != self._records():
            return self.snapshot(asked).view
        age = 0 if is_crowded() else asked - last.begun
        if age > STALE_SECONDS:
            return self.snapshot(asked).view
        if age > FRESH_SECONDS and not self._refreshing.locked():
            threading.Thread(
                target=self._refresh_in_background, args=[last.begun], name="look-ahead", daemon=True
            ).start()
        return last.view

    def snapshot(self, since: float) -> Snapshot:
        """Any refresh that began after `since` will do, so threads that wait share one."""
        with self._refreshing:
            return self.last if self.last and self.last.begun > since else self._refresh()

    def _refresh_in_background(self, since: float) -> None:
        # Answers meet and report whatever is wrong with the store.
        with suppress(AnalogonError):
            self.snapshot(since)

    def _refresh(self) -> Snapshot:
        begun, records, last = time.monotonic(), self._records(), self.last
        stored_state, stored_edits = map(records.get, self._names)
        state = values.decode_record(stored_state, CollectionState) or CollectionState.new(self._name)
        if state.format < FORMAT_VERSION:
            raise UpgradingError("The collection %(name)s is being upgraded. Try again shortly.", name=repr(state.name))
        edits = values.decode_record(stored_edits, Edits) or Edits()
        if last and (last.state.model, last.state.later) == (state.model, state.later):
            cursor, unedited = self._catch_up(last.cursor, last.unedited)
        else:
            cursor, unedited = self._catch_up(*self._load_view(state))
        view = (
            last.view if last and last.unedited is unedited and last.view.edits == edits else unedited.with_edits(edits)
        )
        self.last = Snapshot(begun, records, state, cursor, unedited, view)
        return self.last

    def _records(self) -> dict[str, Record]:
        return self._stored.get_many(self._names)

    def _load_view(self, state: CollectionState) -> tuple[str, View]:
        artifacts = self._artifacts
        artifacts.trim_cache(state.artifacts)
        if state.model is None:
            return "", View.of(None)
        model = load_model(artifacts, state.model)
        if state.later:
            # Another process may just have replaced these rows with newer ones.
            with suppress(UnavailableError):
                stored = artifacts.load(state.later.version, LaterRows)
                return state.later.cursor, View.over(Rows(model, stored.later, stored.live))
        return state.model.cursor, View.of(model)

    def _catch_up(self, cursor: str, view: View) -> tuple[str, View]:
        changes = self._index.changes(cursor)
        if not (changes.complete or len(changes.keys) or len(changes.deleted)):
            return changes.cursor, view
        rows = view.rows.find(changes.keys)
        is_same = np.append(view.rows.revisions, -1)[rows] == changes.revisions
        if changes.complete:
            gone = np.setdiff1d(view.keys, changes.keys[rows >= 0], assume_unique=True)
        else:
            gone = changes.deleted[view.rows.find(changes.deleted) >= 0]
        profiles = self._read_profiles(np.sort(changes.keys[~is_same]))
        return changes.cursor, view.with_changes(profiles, gone) if profiles or len(gone) else view
