"""The stages that collect the stored documents and learn the vocabulary, and when they are due."""

from dataclasses import replace

import numpy as np

from analogon.arrays import Keys, unpack
from analogon.collection.library import Collection
from analogon.collection.state import TermSettings, VocabularyInfo
from analogon.jobs.registry import Job, goes_on
from analogon.jobs.steps import WHOLE
from analogon.pipeline.departures import DEPARTURES, REBUILD_SHARE
from analogon.pipeline.sampling import sampled_corpora
from analogon.pipeline.staging import STAGED_KEYS, Batches, BatchWriter, Staged
from analogon.terms.rules import WordRules
from analogon.terms.vocabulary import build_vocabulary


def is_due(collection: Collection) -> bool:
    """A rebuild is due if there is no model, if too much has changed since, or if the last one stopped short."""
    state = collection.state()
    if state.vocabulary and not state.vocabulary.is_sound:
        return True
    if state.model is None:
        return collection.size() > 0
    view = collection.view()
    return view.change_count > REBUILD_SHARE * max(state.model.documents, len(view.keys))


def terms_are_stale(collection: Collection, *, exact: bool) -> bool:
    """Whether a reclustering must learn the terms again. With `exact`, any change counts."""
    state = collection.state()
    if (
        state.vocabulary is None
        or not state.vocabulary.is_sound
        or state.vocabulary.settings != _term_settings(collection)
    ):
        return True
    view = collection.view()
    return state.vocabulary.changed + view.change_count > (0 if exact else REBUILD_SHARE * len(view.keys))


def parts_to_collect(collection: Collection, job: Job) -> dict[str, int]:
    size = collection.size()
    return {} if job.plan.received and not size else {WHOLE: size}


def collect(collection: Collection, job: Job, _part: str) -> None:
    """Stage the stored documents at their own revisions, so that any write or deletion meanwhile prevails."""
    batches, beside_received = Batches(collection.store.blobs, job), "received" in job.plan.origins
    batches.delete("stored/" if beside_received else "")
    stored = collection.index.changes("")
    revisions = dict(zip(stored.keys.tolist(), stored.revisions.tolist(), strict=True))
    keys = np.sort(stored.keys)
    if beside_received and (data := batches.blobs.get(job.scratch + STAGED_KEYS)):
        keys = np.setdiff1d(keys, unpack(data, Keys))
    writer = BatchWriter(batches, "stored")
    documents = collection.documents(keys)
    writer.extend(Staged(one, revisions[one.key], replaces=revisions[one.key]) for one in documents)
    writer.flush()


def parts_to_learn(collection: Collection, job: Job) -> dict[str, int]:
    return {WHOLE: sum(Batches(collection.store.blobs, job).sizes(*job.plan.origins).values())}


def learn_terms(collection: Collection, job: Job, _part: str) -> None:
    batches, settings = Batches(collection.store.blobs, job), _term_settings(collection)
    sample = sampled_corpora(batches, job.plan.origins, collection.library.settings.sample_words)
    vocabulary = build_vocabulary(sample, settings.rules)
    info = VocabularyInfo(collection.artifacts.save(vocabulary), settings)
    published = collection.change_state(
        lambda state: replace(state, vocabulary=info) if goes_on(collection.store, job) else state
    )
    if published.vocabulary == info:
        batches.blobs.delete(collection.prefix + DEPARTURES)


def _term_settings(collection: Collection) -> TermSettings:
    edits = collection.edits()
    rules = WordRules(edits.phrases("stop-words"), edits.phrases("protect"))
    return TermSettings(collection.state().keyphrase_method, rules)
