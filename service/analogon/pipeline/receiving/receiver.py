"""The first stage of an import: deciding what each incoming document is, and staging those that must be written."""

from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

import numpy as np

from analogon.arrays import pack
from analogon.collection.library import READ_CHUNK, Collection
from analogon.collection.originals import are_same_bytes, original_name
from analogon.documents import UNKNOWN_RECORD, Document, Original, Rejection, hash_of_source, key_of
from analogon.errors import ConflictError
from analogon.jobs.plan import Plan, Stage
from analogon.jobs.registry import Job, Report, change_job, change_step
from analogon.messages import Message, Remedy, message
from analogon.pipeline.departures import expect_departures
from analogon.pipeline.manifest import short_digest, source_hash_of
from analogon.pipeline.stages.indexing import amend_entries, compare_and_put, erase_keys, next_revision, reject_clash
from analogon.pipeline.staging import LARGEST_BATCH, STAGED_KEYS, Batches, BatchWriter, Remarks, Staged, keep_remarks
from analogon.readers.items import Found, Item, Note, Skipped
from analogon.store.protocol import Head, Tombstone

_WAITING_BYTES = 16 << 20


@dataclass(eq=False, slots=True)
class Feed:
    """One file, or one call with records: what it may do to stored documents, and what it has delivered."""

    overwrites: bool = False
    """It replaces documents from other sources, and undoes corrections and deletions made by hand."""
    is_one_off: bool = False
    """It is an upload or a pipe, so another with the same name counts as a different source."""
    restores_deleted: bool = False
    """Its records name their documents one by one, so sending a deleted one again asks for it back."""
    former_sources: frozenset[str] = frozenset()
    """The hashes of its earlier names and of the files being pruned. It may take over their ids."""
    moved_from: dict[str, deque[Head]] = field(default_factory=dict)
    """The stored documents that it delivers again under new ids, by the digests of their records."""
    records: dict[int, int] = field(default_factory=dict)
    """The shortened digest of each accepted record, by key."""
    rejected: bool = False
    has_clash: bool = False
    """One of its ids belongs to another source."""


@dataclass(frozen=True, slots=True)
class _Arrival:
    found: Found
    document: Document
    digest: str
    feed: Feed
    content: bytes | None

    def reject(self, owner: str | Message) -> Rejection:
        return reject_clash(self.document, self.found.place, self.found.line, owner)


class Receiver:
    """Applies the rules on ids. Unless the feed overwrites, a document is replaced only by a changed record from its
    own source, so a correction or a deletion lasts until then."""

    def __init__(self, collection: Collection, job: Job, on_progress: Callable[[Job], None]) -> None:
        self.collection, self.job, self._on_progress = collection, job, on_progress
        self.counts: Counter[str] = Counter()
        """The outcomes that are final without a batch being written."""
        self.kept_edits: Counter[str] = Counter()
        """How many corrections and deletions were kept because their records have not changed."""
        self.revisions: dict[int, int] = {}
        """The revision that each accepted document has, or will have once it is written."""
        self.staged: dict[int, str] = {}
        """The outcome that writing each document will have, by key."""
        self.moving: set[int] = set()
        """The keys of the stored documents that will move."""
        self.remarks = Remarks()
        self._feeds: dict[int, Feed] = {}
        self._writer = BatchWriter(Batches(collection.store.blobs, job), "received")
        self._waiting: list[_Arrival] = []
        self._waiting_characters = self._waiting_bytes = 0
        self._originals: dict[str, bytes] = {}
        self._amended: dict[int, tuple[int, Document]] = {}
        self._has_amended = False

    def take(self, item: Item, feed: Feed) -> None:
        if isinstance(item, Found):
            self._enqueue(item, feed)
        elif isinstance(item, Skipped):
            self.counts["skipped"] += 1
            self.remarks.skipped.append(item)
        elif isinstance(item, Note):
            self.remarks.notes.append(item)
        else:
            feed.rejected = True
            self.counts["rejected"] += 1
            self.remarks.rejections.append(item)

    def take_written(self, document_id: str, outcome: str) -> None:
        """Count a document that the caller has written itself."""
        self.counts[outcome] += 1
        self.staged[key_of(document_id)] = outcome

    def count_unchanged(self, head: Head) -> None:
        self.counts["unchanged"] += 1
        self.revisions.setdefault(head.key, head.revision)
        if head.record != head.digest:
            self.kept_edits["deletion" if head.deleted else "correction"] += 1

    def remove(self, keys: list[int]) -> None:
        """The report counts them at once, as they stay removed even if the job goes no further."""
        if removed := len(erase_keys(self.collection, keys, by_hand=False)):
            report = Report(removed=removed)
            change_job(self.collection.store, self.job, lambda job: replace(job, report=job.report + report))

    def admit_waiting(self) -> None:
        waiting, self._waiting, self._waiting_characters, self._waiting_bytes = self._waiting, [], 0, 0
        if not waiting:
            return
        keys = [arrival.document.key for arrival in waiting]
        heads = self.collection.index.heads(keys)
        admitted = [self._admit(arrival, key, heads.get(key)) for arrival, key in zip(waiting, keys, strict=True)]
        self.collection.originals.put(self._originals)
        if self._amended:
            amend_entries(self.collection, self._amended)
            self._has_amended = True
        self._originals, self._amended = {}, {}
        self._writer.extend(staged for staged in admitted if staged)

    def close(self) -> None:
        """Acknowledge the input: from here on the job can be finished from the store alone."""
        self.admit_waiting()
        self._writer.flush()
        store, outcomes = self.collection.store, Counter(self.staged.values())
        if outcomes["replaced"] or outcomes["moved"] or self._has_amended:
            expect_departures(self.collection, outcomes["replaced"])
        if self.kept_edits:
            self.remarks.notes.append(_note_kept_edits(self.kept_edits["correction"], self.kept_edits["deletion"]))
        store.blobs.put(self.job.scratch + STAGED_KEYS, pack(np.fromiter(self.staged, np.int64)))
        keep_remarks(store, self.job, "input", self.remarks)
        plan, report = Plan(received=self._writer.sizes), Report(**self.counts)
        self.job = self._update_job(
            lambda job: replace(
                job.with_stage_time(), stage=Stage.QUEUED, parts={}, total=0, plan=plan, report=job.report + report
            )
        )

    def _enqueue(self, found: Found, feed: Feed) -> None:
        document, content = found.document, None
        if found.path:
            try:
                content = found.path.read_bytes()
            except OSError as error:
                self.take(Rejection.of(found.place, message("%(reason)s.", reason=error.strerror)), feed)
                return
            original = Original(
                PurePosixPath(found.place.replace("\\", "/")).name, original_name(document.key, self.job.id, content)
            )
            document = replace(document, original=original)
        self._waiting.append(_Arrival(found, document, document.digest, feed, content))
        self._waiting_characters += len(document.text)
        self._waiting_bytes += len(content or b"")
        is_full = self._waiting_characters >= LARGEST_BATCH or self._waiting_bytes >= _WAITING_BYTES
        if is_full or len(self._waiting) >= READ_CHUNK:
            self.admit_waiting()
            read = len(self._feeds)
            self._on_progress(self._update_job(lambda job: replace(job, parts={"input": read}, total=read)))

    def _admit(self, arrival: _Arrival, key: int, head: Head | None) -> Staged | None:
        feed = arrival.feed
        if earlier := self._feeds.get(key):
            outcome = self._resolve_repeated_id(arrival, earlier, head)
        elif head and not head.deleted:
            outcome = self._resolve_stored_id(arrival, head)
        else:
            outcome = self._resolve_free_id(arrival, head)
        if isinstance(outcome, Rejection):
            feed.has_clash |= earlier is not feed
            self.take(outcome, feed)
            return None
        self._feeds[key], feed.records[key] = feed, short_digest(arrival.digest)
        return outcome

    def _resolve_repeated_id(self, arrival: _Arrival, earlier: Feed, head: Head | None) -> Staged | Rejection | None:
        """The same id came earlier in this import."""
        if earlier.records[arrival.document.key] == short_digest(arrival.digest):
            self.counts["unchanged"] += 1
            return None
        if arrival.feed.overwrites:
            return self._stage(arrival, arrival.document, head, "replaced")
        return arrival.reject(message("earlier in this import"))

    def _resolve_stored_id(self, arrival: _Arrival, head: Head) -> Staged | Rejection | None:
        document, feed = arrival.document, arrival.feed
        is_own = self._is_own(arrival, head)
        may_replace = feed.overwrites or (is_own and not feed.is_one_off)
        is_same = head.record == arrival.digest or (is_own and head.record == UNKNOWN_RECORD)
        has_new_bytes = bool(document.original and not are_same_bytes(document.original.blob, head.original))
        if is_same and not (feed.overwrites and head.digest != arrival.digest):
            if has_new_bytes and head.original and not may_replace:
                return arrival.reject(head.source)
            if is_own and (has_new_bytes or head.source != document.source or head.record == UNKNOWN_RECORD):
                self._amend_original(arrival, head, has_new_bytes=has_new_bytes)
            else:
                self.count_unchanged(head)
            return None
        if may_replace:
            return self._stage(arrival, document, head, "replaced")
        if self._has_content_of(document):
            self.counts["unchanged"] += 1
            self.revisions[head.key] = head.revision
            return None
        return arrival.reject(head.source)

    def _resolve_free_id(self, arrival: _Arrival, tombstone: Head | None) -> Staged | None:
        waiting = arrival.feed.moved_from.get(arrival.digest)
        former = waiting.popleft() if waiting else None
        deleted = next((head for head in (tombstone, former) if head and self._stays_deleted(arrival, head)), None)
        if deleted:
            self._keep_deleted(arrival, tombstone)
            return None
        if former is None or former.deleted:
            return self._stage(arrival, arrival.document, tombstone, "added")
        self.moving.add(former.key)
        document = arrival.document if arrival.feed.overwrites else self._apply_corrections(arrival.document, former)
        return replace(self._stage(arrival, document, tombstone, "moved"), former=(former.key, former.digest))

    def _is_own(self, arrival: _Arrival, head: Head) -> bool:
        source = source_hash_of(head)
        return source == hash_of_source(arrival.document.source) or source in arrival.feed.former_sources

    def _stays_deleted(self, arrival: _Arrival, head: Head) -> bool:
        is_same = head.deleted and head.record in (arrival.digest, UNKNOWN_RECORD) and self._is_own(arrival, head)
        return is_same and not (arrival.feed.overwrites or arrival.feed.restores_deleted)

    def _keep_deleted(self, arrival: _Arrival, head: Head | None) -> None:
        """Move the tombstone to the record's new id or source, so that the deletion lasts."""
        key, source = arrival.document.key, hash_of_source(arrival.document.source)
        tombstone = Tombstone(key, head.revision if head else next_revision(None), arrival.digest, source)
        if head is None or head.tombstone != tombstone:
            compare_and_put(self.collection.index, [key], lambda _, now: tombstone if now == head else None)
        self.count_unchanged(Head.of(tombstone))

    def _amend_original(self, arrival: _Arrival, head: Head, *, has_new_bytes: bool) -> None:
        """The record has not changed, but its file has other bytes or another name."""
        document = self._apply_corrections(arrival.document, head)
        if has_new_bytes:
            self._keep_original(arrival)
        elif document.original:
            document = replace(document, original=replace(document.original, blob=head.original))
        self._amended[head.key] = head.revision, document
        self.count_unchanged(head)
        if has_new_bytes and head.original:
            self.counts.update(unchanged=-1, replaced=1)
            self.remarks.replaced.append(head.id)
        elif head.source != arrival.document.source:
            self.counts.update(unchanged=-1, moved=1)

    def _stage(self, arrival: _Arrival, document: Document, head: Head | None, outcome: str) -> Staged:
        key, found, feed = document.key, arrival.found, arrival.feed
        self._keep_original(arrival)
        self.staged[key] = outcome
        revision = self.revisions[key] = max(next_revision(head), self.revisions.get(key, 0) + 1)
        replaces = head.revision if head and not head.deleted else None
        return Staged(
            document, revision, replaces, found.place, found.line, outcome, None, feed.is_one_off, feed.overwrites
        )

    def _keep_original(self, arrival: _Arrival) -> None:
        if arrival.document.original and arrival.content is not None:
            self._originals[arrival.document.original.blob] = arrival.content

    def _apply_corrections(self, incoming: Document, head: Head) -> Document:
        """Carry a user's corrections of the same record over to the incoming document."""
        stored = next(self.collection.documents([head.key]), None) if head.record != head.digest else None
        if stored is None:
            return incoming
        name = {"source": incoming.metadata["source"]} if incoming.is_whole_file and stored.is_whole_file else {}
        original = incoming.original and replace(incoming.original, withheld=stored.text != incoming.text)
        placed = replace(stored, id=incoming.id, source=incoming.source, metadata=stored.metadata | name)
        return replace(placed, corrected_from=incoming.digest, original=original)

    def _has_content_of(self, document: Document) -> bool:
        """True for a document's own export, whose digest differs as it states the language and has no original."""
        stored = self.collection.index.get([document.key]).get(document.key)
        if stored is None or document.language not in (None, stored.profile.language):
            return False
        return all(getattr(stored.document, name) == getattr(document, name) for name in ("title", "text", "metadata"))

    def _update_job(self, change: Callable[[Job], Job]) -> Job:
        job = change_step(self.collection.store, self.job, change)
        if job.state != "running":
            raise ConflictError(job.failure or job.error or message("The import was cancelled."))
        return job


def _note_kept_edits(corrections: int, deletions: int) -> Note:
    first = message("1 correction") if corrections == 1 else message("%(count)s corrections", count=f"{corrections:,}")
    second = message("1 deletion") if deletions == 1 else message("%(count)s deletions", count=f"{deletions:,}")
    edits = first if corrections else second
    if corrections and deletions:
        edits = message("%(corrections)s and %(deletions)s", corrections=first, deletions=second)
    kept = message("Kept %(edits)s made by hand, as those records have not changed.", Remedy.REPLACE_EDITS, edits=edits)
    return Note("", kept)
