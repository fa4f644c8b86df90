"""When a job turns to its sentence model. Each function gives None where there is nothing to do."""

from analogon.embeddings.identity import EncoderInfo
from analogon.jobs.records import Job, take_lock
from analogon.jobs.steps import Step
from analogon.operations.collection import Collection
from analogon.operations.embedding import parts_to_embed
from analogon.operations.encoders import live_encoder
from analogon.operations.stages import WHOLE, Stage, clusters_after_embedding, is_asked_to_cluster


def catch_up(collection: Collection, job: Job, *, then_cluster: bool = False) -> Step | None:
    """Embed the documents that the live model's encoder has not been through."""
    if not collection.library.settings.embedding_model or is_asked_to_cluster(job):
        return None
    return _embedding(collection, job, live_encoder(collection, collection.state()), then_cluster=then_cluster)


def begin_loading(collection: Collection, job: Job) -> Step | None:
    """Once in a job. A reclustering always looks, as the model's files may have changed under its name."""
    name = collection.library.settings.embedding_model
    if not name or "model" in job.options or not (size := collection.size()):
        return None
    if job.kind != "recluster" and live_encoder(collection, collection.state()):
        return None
    return Step(Stage.LOADING, {WHOLE: size}, {"model": name}) if take_lock(collection.store, job) else None


def following(collection: Collection, job: Job) -> Step | None:
    """After loading the model, or after embedding."""
    if job.stage == Stage.LOADING:
        state = collection.state()
        return _embedding(collection, job, state.encoder, then_cluster=live_encoder(collection, state) is None)
    if not clusters_after_embedding(job):
        return None
    return Step(Stage.CLUSTERING, {WHOLE: collection.size()}) if take_lock(collection.store, job) else Step(job.stage)


def _embedding(collection: Collection, job: Job, encoder: EncoderInfo | None, *, then_cluster: bool) -> Step | None:
    parts = parts_to_embed(collection, job, encoder) if encoder else {}
    return Step(Stage.EMBEDDING, parts, {"then_cluster": then_cluster}) if parts else None
