"""The stage that gives stored documents their sentence model's vectors."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from analogon.arrays import Keys, pack, unpack
from analogon.chunks import chunks
from analogon.collection.encoders import live_encoder, load_checked_encoder
from analogon.collection.library import Collection
from analogon.embeddings.embedding import Embedding, digest_of
from analogon.embeddings.encoder import EncoderInfo
from analogon.jobs.plan import Goal
from analogon.jobs.registry import Job, goes_on, take_lock
from analogon.pipeline.staging import STAGED_KEYS
from analogon.store.protocol import Entry

DOCUMENTS_PER_WRITE = 64
MOST_PARTS = 500
_WAITING = "to embed"


def parts_to_embed(collection: Collection, job: Job) -> dict[str, int]:
    """Share out the documents that may lack a vector. While another job holds the lock, only this job's own."""
    if (encoder := _encoder_for(collection, job)) is None:
        return {}
    view, blobs = collection.view(), collection.store.blobs
    keys = view.keys[~view.rows.embedded[view.rows.order]] if view.model.encoder == encoder.id else view.keys
    if len(keys) and not take_lock(collection.store, job):
        own = blobs.get(job.scratch + STAGED_KEYS)
        keys = np.intersect1d(keys, unpack(own, Keys)) if own else keys[:0]
    if not len(keys):
        return {}
    # Copies go together, so that their text is read once.
    blobs.put(job.scratch + _WAITING, pack(keys[np.argsort(view.originals(keys), kind="stable")]))
    size = max(DOCUMENTS_PER_WRITE, -(-len(keys) // MOST_PARTS))
    return {f"{start:010}": min(size, len(keys) - start) for start in range(0, len(keys), size)}


def embed_part(collection: Collection, job: Job, part: str) -> None:
    data = collection.store.blobs.get(job.scratch + _WAITING)
    keys = unpack(data, Keys)[int(part) :][: job.parts[part]] if data else np.empty(0, np.int64)
    for chunk in chunks(keys, DOCUMENTS_PER_WRITE):
        if (encoder := collection.state().encoder) and goes_on(collection.store, job):
            _embed(collection, chunk, encoder)


def embeddings_of(texts: Sequence[tuple[str, str]], encoder: EncoderInfo) -> list[Embedding]:
    """Embed pairs of a full text and its language."""
    readable = [text if encoder.knows(language) else "" for text, language in texts]
    read = (
        load_checked_encoder(encoder).read(readable)
        if any(readable)
        else [([], np.empty((0, 0), np.float32))] * len(texts)
    )
    return [
        Embedding(encoder.id, digest_of(*text), np.array(spans, np.int32).reshape(-1, 2), vectors.astype(np.float16))
        for text, (spans, vectors) in zip(texts, read, strict=True)
    ]


def _encoder_for(collection: Collection, job: Job) -> EncoderInfo | None:
    if job.plan.goal == Goal.LOAD_ENCODER:
        return collection.state().encoder
    # A reclustering embeds nothing until it has checked the model's files.
    if not collection.library.settings.embedding_model or (job.kind == "recluster" and job.plan.encoder is None):
        return None
    return live_encoder(collection, collection.state())


def _embed(collection: Collection, keys: Keys, encoder: EncoderInfo) -> None:
    index, originals = collection.index, collection.view(exact=True).originals(keys)
    stored = index.get(keys.tolist()).values()
    profiles = *(entry.profile for entry in stored), *collection.profiles(np.setdiff1d(originals, keys))
    held = (profile.embedding_by(encoder.id) for profile in profiles)
    known = {embedding.digest: embedding for embedding in held if embedding}
    texts = dict.fromkeys(text for text in map(_text_of, stored) if digest_of(*text) not in known)
    known |= {embedding.digest: embedding for embedding in embeddings_of(list(texts), encoder)}

    # A view takes up a document only at a new revision, and has no use for another encoder's vectors.
    model = collection.state().model
    step = int(model is not None and model.encoder == encoder.id)
    # They are read again because the model is slow, and a document that changed meanwhile must stay as it is now.
    entries, written = index.get(keys.tolist()), []
    for entry in entries.values():
        embedding = known.get(digest_of(*_text_of(entry)))
        if embedding and (step or not entry.profile.embedding_by(encoder.id)):
            profile = replace(entry.profile, embedding=embedding, revision=entry.profile.revision + step)
            written.append(replace(entry, profile=profile))
    index.put(written, {key: entry.profile.revision for key, entry in entries.items()})


def _text_of(entry: Entry) -> tuple[str, str]:
    return entry.document.full_text, entry.profile.language
