"""Building and publishing a model. A large collection's model is fitted on a sample, and workers place the rest."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from analogon.arrays import Keys, pack, unpack
from analogon.collection.encoders import chosen_encoder, live_encoder
from analogon.collection.library import Collection
from analogon.collection.model_store import load_model, save_model
from analogon.collection.state import CollectionState, ModelInfo
from analogon.errors import InvalidInputError
from analogon.jobs.plan import Goal
from analogon.jobs.registry import Job, goes_on
from analogon.jobs.steps import WHOLE
from analogon.messages import message
from analogon.model.building import build_model, complete_model
from analogon.model.model import Model, Placed
from analogon.model.options import ClusterOptions
from analogon.model.placing import place
from analogon.model.profile import Profile
from analogon.model.view import View
from analogon.pipeline.departures import forget_deleted
from analogon.pipeline.partitions import partition_for
from analogon.pipeline.sampling import sampled_profiles
from analogon.pipeline.staging import Remarks, keep_remarks
from analogon.readers.items import Note

KEPT_MODELS = 5
PARTS_PER_SAMPLE = 3
"""A part of the rest is this many times smaller than the sample, as several are placed at once."""
_DRAFT = "draft"
_PLACED = "placed/"


@dataclass(frozen=True, slots=True)
class _Draft:
    """A model fitted on the sample, waiting for the other documents to be placed."""

    model: ModelInfo
    history: tuple[ModelInfo, ...]
    """The collection's history when the fitting began."""
    rest: list[Keys]


def parts_to_fit(collection: Collection, job: Job) -> dict[str, int]:
    is_unchanged = job.plan.goal == Goal.LOAD_ENCODER and live_encoder(collection, collection.state())
    return {} if is_unchanged else {WHOLE: collection.size()}


def fit_model(collection: Collection, job: Job, _part: str) -> None:
    """Cluster the stored profiles and, unless some are left to place, publish the result."""
    collection.store.blobs.delete(job.scratch + _DRAFT)
    state = collection.state()
    previous = collection.view() if state.model else None
    stored = collection.index.changes("")
    keys = np.sort(stored.keys)
    sample = sampled_profiles(collection, keys, collection.library.settings.sample_words)
    info = save_model(
        collection.artifacts, _build_with_options(collection, job, state, sample, previous), stored.cursor
    )
    rest = keys[keys > sample[-1].key] if sample else keys[:0]
    if not len(rest):
        _publish(collection, job, info, state.history, previous)
    elif goes_on(collection.store, job):
        parts = np.array_split(rest, min(-(-len(rest) * PARTS_PER_SAMPLE // len(sample)), len(rest)))
        collection.store.blobs.put(job.scratch + _DRAFT, pack(_Draft(info, state.history, parts)))


def parts_to_place(collection: Collection, job: Job) -> dict[str, int]:
    draft = _draft(collection, job)
    return {f"{number:06}": len(keys) for number, keys in enumerate(draft.rest)} if draft else {}


def place_part(collection: Collection, job: Job, part: str) -> None:
    if draft := _draft(collection, job):
        placed = place(load_model(collection.artifacts, draft.model), collection.profiles(draft.rest[int(part)]))
        collection.store.blobs.put(job.scratch + _PLACED + part, collection.artifacts.save(placed).encode())


def parts_to_publish(collection: Collection, job: Job) -> dict[str, int]:
    return {WHOLE: collection.size()} if _draft(collection, job) else {}


def publish_placed(collection: Collection, job: Job, _part: str) -> None:
    if (draft := _draft(collection, job)) is None:
        return
    artifacts, blobs = collection.artifacts, collection.store.blobs
    names = (job.scratch + _PLACED + part for part in parts_to_place(collection, job))
    versions = tuple((blobs.get(name) or b"").decode() for name in names)
    previous = collection.view() if draft.history else None
    rest = [artifacts.load(version, Placed) for version in versions]
    model = complete_model(load_model(artifacts, draft.model), rest, previous)
    info = replace(save_model(artifacts, model, draft.model.cursor), rest=versions)
    _publish(collection, job, info, draft.history, previous)


def _draft(collection: Collection, job: Job) -> _Draft | None:
    """None if there is no draft, or if another job has published a model since it was fitted."""
    data = collection.store.blobs.get(job.scratch + _DRAFT)
    draft = unpack(data, _Draft) if data else None
    return draft if draft and draft.history == collection.state().history else None


def _build_with_options(
    collection: Collection, job: Job, state: CollectionState, profiles: list[Profile], previous: View | None
) -> Model:
    asked = job.plan.clustering
    options = asked or state.clustering
    encoder = info.id if (info := chosen_encoder(collection, state)) else None
    fresh = job.plan.fresh
    build = partial(build_model, profiles, previous, first_id=state.next_cluster_id, fresh=fresh, encoder=encoder)
    try:
        return build(options, partition=partition_for(collection, profiles, options))
    except InvalidInputError as error:
        if asked or options.is_usual:
            raise
        # An import or a scheduled run must not fail because the documents do not suit the settings yet.
        note = message("The default clustering was used in place of the collection's own. %(why)s", why=error.message)
        keep_remarks(collection.store, job, "clustering", Remarks(notes=[Note("", note)]))
        return build(ClusterOptions(options.grain))


def _publish(
    collection: Collection, job: Job, info: ModelInfo, history: tuple[ModelInfo, ...], previous: View | None
) -> None:
    """Readers see the last model until the pointer moves to this one."""

    def publish(now: CollectionState) -> CollectionState:
        # Another run of this same part may have come first.
        if now.history != history or not goes_on(collection.store, job):
            return now
        vocabulary = now.vocabulary
        if vocabulary and job.plan.goal == Goal.REBUILD:
            vocabulary = replace(vocabulary, applied=True)
        elif vocabulary and previous:
            vocabulary = replace(vocabulary, changed=vocabulary.changed + previous.change_count)
        kept = (*history, info)[-KEPT_MODELS:]
        return replace(now.with_model(info), vocabulary=vocabulary, history=kept, next_cluster_id=info.next_cluster_id)

    published = collection.change_state(publish)
    if published.model == info:
        collection.artifacts.sweep(published.artifacts, before=info.version)
        meanwhile = collection.index.changes(info.cursor)
        if len(meanwhile.keys) or len(meanwhile.deleted):
            forget_deleted(collection)
