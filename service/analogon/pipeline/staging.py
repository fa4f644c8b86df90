"""What a job keeps in the store: batches of documents on their way to the index, and the remarks of its report."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from analogon.arrays import pack, unpack
from analogon.documents import Document, Rejection
from analogon.jobs.plan import Origin
from analogon.jobs.registry import Job, change_job
from analogon.languages.analysis import analyse
from analogon.languages.corpus import Corpus
from analogon.readers.items import Note, Skipped
from analogon.store.protocol import Blobs, Store

SMALLEST_BATCH = 300_000
LARGEST_BATCH = 2_000_000
"""In characters. Batches grow with the input: small ones share out a small job evenly, large ones cost less each."""
DOCUMENT_OVERHEAD = 400
"""The characters that take as long as handling one more document does."""
PIECES = 32
STAGED_KEYS = "keys"


@dataclass(frozen=True, slots=True)
class Staged:
    document: Document
    revision: int
    """Of two writes to one id the higher revision stays, whichever comes last."""
    replaces: int | None = None
    """The revision of the stored document that it was allowed to replace."""
    place: str = ""
    line: int | None = None
    outcome: str = ""
    """What an import's report counts it as, once it is written."""
    former: tuple[int, str] | None = None
    """The key and the digest of the stored document that moves here."""
    is_one_off: bool = False
    """It came in an upload or a pipe, whose name gives it no right to another document."""
    overwrites: bool = False
    """It may take the place of any document that has its id."""


@dataclass(frozen=True, slots=True)
class Batches:
    """A job's batches. A name, such as `received/000003-350`, ends in the number of its documents."""

    blobs: Blobs
    job: Job

    def sizes(self, *origins: Origin) -> dict[str, int]:
        return {name: size for origin in origins for name, size in self._list_sizes(f"{origin}/").items()}

    def put(self, stem: str, batch: Sequence[Staged]) -> str:
        name = f"{stem}-{len(batch)}"
        self.blobs.put(self._documents(name), pack(batch))
        return name

    def rewrite(self, name: str, batch: Sequence[Staged]) -> None:
        self.blobs.delete(self._corpus(name))
        self.blobs.put(self._documents(name), pack(batch))

    def get(self, name: str) -> list[Staged]:
        data = self.blobs.get(self._documents(name))
        return unpack(data, list[Staged]) if data else []

    def analyse(self, name: str) -> None:
        self.blobs.put(self._corpus(name), pack(self._analyse_batch(name)))

    def corpus(self, name: str) -> Corpus:
        data = self.blobs.get(self._corpus(name))
        # Only a rebuild analyses ahead, and the pieces of a batch that was split since have none yet.
        return unpack(data, Corpus) if data else self._analyse_batch(name)

    def split(self, name: str) -> dict[str, int]:
        stem, batch = name.rpartition("-")[0], self.get(name)
        for piece in range(min(PIECES, len(batch))):
            self.put(f"{stem}.{piece}", batch[piece::PIECES])
        self.delete(name)
        return self._list_sizes(f"{stem}.")

    def delete(self, prefix: str) -> None:
        self.blobs.delete(self._documents(prefix))
        self.blobs.delete(self._corpus(prefix))

    def _analyse_batch(self, name: str) -> Corpus:
        return analyse([staged.document for staged in self.get(name)])

    def _list_sizes(self, prefix: str) -> dict[str, int]:
        names = (name.removeprefix(self._documents("")) for name in self.blobs.names(self._documents(prefix)))
        return {name: int(name.rpartition("-")[2]) for name in names}

    def _documents(self, name: str) -> str:
        return f"{self.job.scratch}documents/{name}"

    def _corpus(self, name: str) -> str:
        return f"{self.job.scratch}corpora/{name}"


class BatchWriter:
    """Cuts a stream of documents into batches."""

    def __init__(self, batches: Batches, origin: Origin) -> None:
        self._batches, self._origin = batches, origin
        self.sizes: dict[str, int] = {}
        self._batch: list[Staged] = []
        self._open_characters = self._all_characters = 0

    def extend(self, documents: Iterable[Staged]) -> None:
        for staged in documents:
            self._batch.append(staged)
            self._open_characters += len(staged.document.text) + DOCUMENT_OVERHEAD
            if self._open_characters >= min(max(self._all_characters // 3, SMALLEST_BATCH), LARGEST_BATCH):
                self.flush()

    def flush(self) -> None:
        if self._batch:
            self.sizes[self._batches.put(f"{self._origin}/{len(self.sizes):06}", self._batch)] = len(self._batch)
            self._all_characters += self._open_characters
            self._batch, self._open_characters = [], 0


@dataclass(frozen=True, slots=True)
class Remarks:
    rejections: list[Rejection] = field(default_factory=list)
    notes: list[Note | str] = field(default_factory=list)
    """Format 1 kept them as plain text."""
    skipped: list[Skipped] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    """Ids."""


def keep_remarks(store: Store, job: Job, name: str, remarks: Remarks) -> None:
    """Each part of a job has its own name here, so that repeating the part repeats no remark."""
    if remarks != Remarks():
        change_job(store, job, lambda now: now if now.has_kept else replace(now, has_kept=True))
        store.blobs.put(job.kept + name, pack(remarks))


def remarks_of(blobs: Blobs, job: Job) -> Remarks:
    names = blobs.names(job.kept) if job.has_kept else []
    parts = [unpack(data, Remarks) for name in names if (data := blobs.get(name))]
    return Remarks(*([item for part in parts for item in getattr(part, name)] for name in Remarks.__slots__))


def in_batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch, characters = [], 0
    for document in documents:
        batch.append(document)
        characters += len(document.text) + DOCUMENT_OVERHEAD
        if characters >= LARGEST_BATCH:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
