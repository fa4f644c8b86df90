"""Building and publishing a collection's vocabulary and model."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import msgspec
import numpy as np

from analogon.arrays import Keys, unpack
from analogon.errors import InvalidInputError
from analogon.jobs.records import Job, get_job
from analogon.model.building import build_model
from analogon.model.options import ClusterOptions
from analogon.operations.batches import Batches, BatchWriter, Origin, Staged
from analogon.operations.collection import Collection, fetched
from analogon.operations.kept_models import forget_deleted, save_model
from analogon.operations.partitions import partition_for
from analogon.operations.receiving import STAGED_KEYS
from analogon.operations.reports import Remarks, keep_remarks
from analogon.operations.state import CollectionState, ModelInfo, TermSettings, VocabularyInfo
from analogon.terms.rules import WordRules
from analogon.terms.vocabulary import build_vocabulary

REBUILD_SHARE = 0.2
KEPT_MODELS = 5
DOCUMENTS_PER_READ = 200


def is_due(collection: Collection) -> bool:
    """There is no model, or too much of the collection has changed since it was built."""
    state = collection.state()
    if state.model is None:
        return collection.size() > 0
    view = collection.view()
    return view.changed > REBUILD_SHARE * max(state.model.documents, len(view.keys))


def terms_are_stale(collection: Collection, *, exact: bool) -> bool:
    """Whether a reclustering must learn the terms again. An exact one bears no change at all."""
    state = collection.state()
    if (
        state.vocabulary is None
        or not state.vocabulary.applied
        or state.vocabulary.settings != _term_settings(collection)
    ):
        return True
    view = collection.view()
    return state.vocabulary.changed + view.changed > (0 if exact else REBUILD_SHARE * len(view.keys))


def collect(collection: Collection, batches: Batches, *, beside_received: bool) -> None:
    """Stage the stored documents at their own revisions, so that any write or deletion meanwhile prevails."""
    batches.delete("stored/" if beside_received else "")
    stored = collection.index.changes("")
    revisions = dict(zip(stored.keys.tolist(), stored.revisions.tolist(), strict=True))
    keys = np.sort(stored.keys)
    if beside_received and (data := batches.blobs.get(batches.job.scratch + STAGED_KEYS)):
        keys = np.setdiff1d(keys, unpack(data, Keys))
    writer = BatchWriter(batches, "stored")
    documents = fetched(collection.index.documents, keys, DOCUMENTS_PER_READ)
    writer.extend(Staged(one, revisions[one.key], replaces=revisions[one.key]) for one in documents)
    writer.flush()


def learn_terms(collection: Collection, batches: Batches, origins: Sequence[Origin]) -> None:
    settings = _term_settings(collection)
    vocabulary = build_vocabulary([batches.corpus(name) for name in batches.sizes(*origins)], settings.rules)
    info = VocabularyInfo(collection.artifacts.save(vocabulary), settings)
    collection.change_state(
        lambda state: replace(state, vocabulary=info) if _goes_on(collection, batches.job) else state
    )


def publish_model(collection: Collection, job: Job, *, vocabulary_applied: bool) -> None:
    """Cluster the stored profiles. Readers see the last model until the pointer moves to this one."""
    state = collection.state()
    previous = collection.view() if state.model else None
    asked = job.options.get("clustering")
    options = msgspec.convert(asked, ClusterOptions) if asked else state.clustering
    stored = collection.index.changes("")
    profiles = collection.profiles(np.sort(stored.keys))
    fresh = bool(job.options.get("fresh"))
    build = partial(build_model, profiles, previous, first_id=state.next_cluster_id, fresh=fresh)
    try:
        model = build(options, partition=partition_for(collection, profiles, options))
    except InvalidInputError as error:
        if asked or options.is_usual:
            raise
        # An import or a scheduled run must not fail because the documents do not suit the settings yet.
        note = f"The default clustering was used in place of the collection's own. {error}"
        keep_remarks(collection.store.blobs, job, "clustering", Remarks(notes=[note]))
        model = build(ClusterOptions(options.grain))
    info = ModelInfo(*save_model(collection.artifacts, model), time.time(), len(profiles), model.options, stored.cursor)

    def publish(now: CollectionState) -> CollectionState:
        # Another run of this same part may have come first.
        if now.history != state.history or not _goes_on(collection, job):
            return now
        vocabulary = now.vocabulary
        if vocabulary and vocabulary_applied:
            vocabulary = replace(vocabulary, applied=True)
        elif vocabulary and previous:
            vocabulary = replace(vocabulary, changed=vocabulary.changed + previous.changed)
        history = (*now.history, info)[-KEPT_MODELS:]
        return replace(now, vocabulary=vocabulary, model=info, history=history, next_cluster_id=model.next_id)

    published = collection.change_state(publish)
    if published.model == info:
        collection.artifacts.sweep(published.artifacts, before=info.version)
        meanwhile = collection.index.changes(stored.cursor)
        if len(meanwhile.keys) or len(meanwhile.deleted):
            forget_deleted(collection)


def _goes_on(collection: Collection, job: Job) -> bool:
    """A job that was cancelled meanwhile has lost the right to rebuild, and must publish nothing."""
    now = get_job(collection.store, job.collection, job.id)
    return (now.state, now.step) == ("running", job.step)


def _term_settings(collection: Collection) -> TermSettings:
    edits = collection.edits()
    rules = WordRules(edits.phrases("stop-words"), edits.phrases("protect"))
    return TermSettings(collection.state().keyphrase_method, rules)
