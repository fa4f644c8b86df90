"""Removing the traces of deleted documents and cancelled imports.

It is worked out from what is stored, so it also finishes whatever a kill has cut short.
"""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from analogon.arrays import pack, unpack
from analogon.collection.library import READ_CHUNK, Collection
from analogon.collection.originals import job_in, key_in
from analogon.documents import key_of
from analogon.jobs.plan import Stage
from analogon.jobs.registry import Job, Report, change_job, list_jobs
from analogon.pipeline.departures import forget_deleted, forget_departed_terms, transfer_move_edits
from analogon.pipeline.manifest import Manifest
from analogon.pipeline.staging import Batches, Remarks


def sweep(collection: Collection, job: Job, _part: str) -> None:
    """Run as a job's last stage. Imports cancelled while it ran keep their input, so they can still be retried."""
    store, begun = collection.store, collection.state().leftovers
    others = [other for other in list_jobs(store, collection.name) if other.id != job.id]
    spared = [other for other in others if other.state == "cancelled" and (other.finished or 0) > job.created]
    others = [
        _discard_job(collection, one) if one.state == "cancelled" and one not in spared else one for one in others
    ]
    open_jobs = [other for other in others if other.state != "done" and not other.discarded]
    for stopped in (other for other in open_jobs if other.state != "running"):
        _drop_deleted(collection, Batches(store.blobs, stopped))
    sweep_originals(collection, {other.id for other in open_jobs}, before=job.id)

    forget_departed_terms(collection)
    forget_deleted(collection)
    drafting = [one.id for one in open_jobs if one.state == "running" or one.stage in (Stage.PLACING, Stage.PUBLISHING)]
    collection.artifacts.sweep(collection.state().artifacts, before=min([job.id, *drafting]))
    moved = collection.heads(key_of(edit.document) for edit in collection.edits().entries if edit.document)
    transfer_move_edits(collection, {key: None for key, head in moved.items() if head.deleted})
    _redact_reports(collection, [other for other in others if other.has_kept])
    store.scrub(collection.name)
    if not spared:
        collection.change_state(lambda state: replace(state, leftovers="") if state.leftovers == begun else state)


def sweep_originals(collection: Collection, open_jobs: set[str], before: str) -> None:
    """Remove unused original files, except those of jobs that may yet write or that began after `before`."""
    names = [name for name in collection.originals.names() if job_in(name) <= before and job_in(name) not in open_jobs]
    _remove_unused(collection, names)


def discard_input(collection: Collection, job: Job) -> None:
    """Remove all that the job has staged and not written."""
    collection.store.blobs.delete(job.scratch)
    _remove_unused(collection, [name for name in collection.originals.names() if job_in(name) == job.id])


def _remove_unused(collection: Collection, names: list[str]) -> None:
    used = {head.original for head in collection.heads(map(key_in, names)).values()}
    collection.originals.remove(name for name in names if name not in used)


def _discard_job(collection: Collection, job: Job) -> Job:
    """Remove a cancelled job's input, first counting any batch that its process wrote but did not report."""
    batches, written = Batches(collection.store.blobs, job), Counter[str]()
    for part in job.parts if job.stage == Stage.INDEXING and not job.discarded else ():
        batch = batches.get(part)
        revisions = {head.revision for head in collection.heads(one.document.key for one in batch).values()}
        written.update(one.outcome for one in batch if one.outcome and one.revision in revisions)

    def discard(now: Job) -> Job:
        if now.state != "cancelled" or now.discarded:
            return now
        report = now.report + Report(**written) if now.parts == job.parts else now.report
        return replace(now, discarded=True, step=now.step + 1, report=report)

    if (job := change_job(collection.store, job, discard)).discarded:
        collection.store.blobs.delete(job.scratch)
    return job


def _drop_deleted(collection: Collection, batches: Batches) -> None:
    """A failed job keeps its input for a retry, but no text that has been deleted or replaced since."""
    for name in batches.sizes("received", "stored"):
        batch = batches.get(name)
        heads = collection.heads(one.document.key for one in batch)
        late = [one for one in batch if (head := heads.get(one.document.key)) and head.revision > one.revision]
        if late:
            batches.rewrite(name, [one for one in batch if one not in late])
            _remove_unused(collection, [one.document.original.blob for one in late if one.document.original])


def _redact_reports(collection: Collection, jobs: Iterable[Job]) -> None:
    """Remove from the jobs' reports the ids of deleted documents, and the names of files with none left."""
    blobs = collection.store.blobs
    reports = {
        name: unpack(data, Remarks) for job in jobs for name in blobs.names(job.kept) if (data := blobs.get(name))
    }
    mentions = {text for remarks in reports.values() for text in _list_mentions(remarks)}
    gone = _find_deleted(collection, {name for text in mentions for name in _list_prefixes(text)})
    lost = {text for text in mentions if not gone.isdisjoint(_list_prefixes(text))}
    for name, remarks in reports.items():
        kept = Remarks(
            [one for one in remarks.rejections if one.source not in lost and one.id not in lost],
            [note for note in remarks.notes if str(note) not in lost],
            [one for one in remarks.skipped if one.source not in lost],
            [document_id for document_id in remarks.replaced if document_id not in lost],
        )
        if kept != remarks:
            blobs.put(name, pack(kept))


def _list_mentions(remarks: Remarks) -> list[str]:
    sources = [one.source for one in remarks.rejections] + [one.source for one in remarks.skipped]
    return [*sources, *(one.id for one in remarks.rejections if one.id), *map(str, remarks.notes), *remarks.replaced]


def _list_prefixes(text: str) -> list[str]:
    """List the prefixes that may name a file, since a note, a sheet or an archive's member begins with that name."""
    return [text, *(text[: cut.start()] for cut in re.finditer("[/#]|: ", text) if cut.start())]


def _find_deleted(collection: Collection, names: set[str]) -> set[str]:
    if not names:
        return set()
    heads = collection.heads(map(key_of, names))
    manifests = Manifest(collection, "paths"), Manifest(collection, "uploads")
    gone = {name for name in names if (head := heads.get(key_of(name))) and head.deleted}
    rows = collection.view(exact=True).rows
    for name in names:
        keys = [key for manifest in manifests for record in manifest.records_of(name) for key in record.keys]
        # If it has no head at all, its documents have not been written yet.
        if keys and (rows.find(keys) < 0).all() and collection.heads(keys[:READ_CHUNK]):
            gone.add(name)
    return gone
