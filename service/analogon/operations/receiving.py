"""The first stage of an import: deciding what each incoming document is, and staging those that must be written."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from analogon.arrays import pack
from analogon.documents import Document, Rejection
from analogon.errors import ConflictError
from analogon.jobs.records import Job, Report, change_step
from analogon.operations.batches import LARGEST_BATCH, Batches, BatchWriter, Staged
from analogon.operations.collection import READ_CHUNK, Collection
from analogon.operations.reports import Remarks, keep_remarks
from analogon.operations.writing import clash, drop_originals, next_revision, original_name
from analogon.readers.items import Found, Item, Note, Skipped
from analogon.store.protocol import Head

STAGED_KEYS = "keys"


class Receiver:
    """Applies the rules on ids: only the same source may replace a document's text, unless the job says `replace`."""

    def __init__(self, collection: Collection, job: Job, on_progress: Callable[[Job], None]) -> None:
        self.counts: Counter[str] = Counter()
        self.vanished_sources: set[str] = set()
        """Files that are gone. Their documents pass to whichever file brings them now."""
        self.revisions: dict[int, int] = {}
        """Of each document that this import has accepted, once it is written."""
        self.refused: set[int] = set()
        self._digests: dict[int, str] = {}
        self._collection, self.job, self._on_progress = collection, job, on_progress
        self._force = bool(job.options.get("replace"))
        self._writer = BatchWriter(Batches(collection.store.blobs, job), "received")
        self._remarks = Remarks()
        self._staged: set[int] = set()
        self._replaced: set[int] = set()
        self._waiting: list[Found] = []
        self._waiting_characters = 0

    def take(self, item: Item) -> None:
        if isinstance(item, Found):
            self._waiting.append(item)
            self._waiting_characters += len(item.document.text)
            if len(self._waiting) >= READ_CHUNK or self._waiting_characters >= LARGEST_BATCH:
                self.admit_waiting()
                self._report_progress()
        elif isinstance(item, Skipped):
            self.counts["skipped"] += 1
        elif isinstance(item, Note):
            self._remarks.notes.append(f"{item.source}: {item.message}")
        else:
            self._reject(item)

    def keep_original(self, document: Document, path: Path) -> None:
        """Store the file of a document that was just taken, if that is going to be written."""
        self.admit_waiting()
        key = document.key
        if key in self._staged and self._digests[key] == document.digest:
            self._collection.store.blobs.put(original_name(self._collection, key), path.read_bytes())
            self._replaced.discard(key)

    def flush(self) -> None:
        self.admit_waiting()
        self._writer.flush()

    def close(self, stage: str) -> None:
        """Acknowledge the input: from here on the job can be finished from the store alone."""
        self.flush()
        store = self._collection.store
        drop_originals(self._collection, self._replaced)
        store.blobs.put(self.job.scratch + STAGED_KEYS, pack(np.fromiter(self._staged, np.int64)))
        keep_remarks(store, self.job, "input", self._remarks)
        options, report = self.job.options | {"received": self._writer.sizes}, Report(**self.counts)
        self.job = self._change(
            lambda job: replace(job.timed(), stage=stage, parts={}, total=0, options=options, report=report)
        )

    def admit_waiting(self) -> None:
        waiting, self._waiting, self._waiting_characters = self._waiting, [], 0
        if waiting:
            keys = [found.document.key for found in waiting]
            heads = self._collection.index.heads(keys)
            admitted = (self._admit(found, key, heads.get(key)) for found, key in zip(waiting, keys, strict=True))
            self._writer.extend(staged for staged in admitted if staged)

    def _admit(self, found: Found, key: int, head: Head | None) -> Staged | None:
        document, digest = found.document, found.document.digest
        stored = head if head and not head.deleted else None
        if key in self._digests:
            outcome = self._judge_repeat(found, digest == self._digests[key])
        else:
            outcome = self._judge(found, digest, stored) if stored else "added"
        if isinstance(outcome, Rejection):
            self._reject(outcome)
            self.refused.add(key)
            return None
        self.counts[outcome] += 1
        self._digests[key] = digest
        if outcome == "unchanged":
            self.revisions.setdefault(key, stored.revision if stored else 0)
            return None
        self._staged.add(key)
        if stored and self.job.kind != "correction":
            self._replaced.add(key)
        revision = self.revisions[key] = max(next_revision(head), self.revisions.get(key, 0) + 1)
        return Staged(document, revision, stored.revision if stored else None, found.place, found.line)

    def _judge(self, found: Found, digest: str, stored: Head) -> str | Rejection:
        document = found.document
        if stored.source in self.vanished_sources:
            return "replaced"
        if stored.digest == digest:
            return "unchanged"
        if self._force or stored.source == document.source or self._has_same_text(document):
            return "replaced"
        return clash(document, found.place, found.line, stored.source)

    def _judge_repeat(self, found: Found, is_identical: bool) -> str | Rejection:
        if is_identical:
            return "unchanged"
        return "replaced" if self._force else clash(found.document, found.place, found.line, "earlier in this import")

    def _has_same_text(self, document: Document) -> bool:
        stored = self._collection.index.documents([document.key]).get(document.key)
        return stored is not None and stored.text == document.text

    def _reject(self, rejection: Rejection) -> None:
        self.counts["rejected"] += 1
        self._remarks.rejections.append(rejection)

    def _report_progress(self) -> None:
        read = len(self._digests)
        self._on_progress(self._change(lambda job: replace(job, parts={"input": read}, total=read)))

    def _change(self, change: Callable[[Job], Job]) -> Job:
        job = change_step(self._collection.store, self.job, change)
        if job.state != "running":
            raise ConflictError(job.error or "The import was cancelled.")
        return job
