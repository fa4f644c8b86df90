"""Bringing documents in. Each call returns once the input is safely staged, with the job that does the rest."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import Any

from analogon.documents import Document, Rejection
from analogon.errors import AnalogonError, InvalidInputError
from analogon.jobs.leases import holding
from analogon.jobs.records import Job, create_job, end_job
from analogon.jobs.steps import fail
from analogon.operations.collection import Collection
from analogon.operations.jobs import finish_abandoned, require_runner
from analogon.operations.ledger import Ledger, Reading
from analogon.operations.receiving import Receiver
from analogon.operations.stages import Stage
from analogon.operations.writing import erase
from analogon.readers.items import FileEnd, Found, InputFile, Item, ReadOptions, Skipped
from analogon.readers.listing import list_files, source_of
from analogon.readers.reading import read_files
from analogon.readers.records import document_from

OnProgress = Callable[[Job], None]

FORMATTED_SUFFIXES = {".doc", ".docx", ".eml", ".epub", ".fb2", ".htm", ".html", ".odt", ".pdf", ".pptx", ".rtf"}
"""Files that hold more than their text, and so are kept for download."""


@dataclass(frozen=True, slots=True)
class ImportOptions:
    reading: ReadOptions = field(default_factory=ReadOptions)
    replace: bool = False
    """Overwrite documents that came from other sources, and read unchanged files again."""
    prune: bool = False
    """Remove the documents whose files or rows are gone from the given paths."""


def _ignore(_: Job) -> None:
    pass


def import_paths(
    collection: Collection,
    paths: Sequence[Path],
    options: ImportOptions,
    on_progress: OnProgress = _ignore,
    kind: str = "import",
) -> Job:
    """Files and folders on this machine. Only those that changed since they were last imported are read."""
    with receiving(collection, options.replace, on_progress, kind) as receiver:
        listed = list(list_files(paths, options.reading))
        files = [file for file in listed if isinstance(file, InputFile)]
        ledger = Ledger(collection)
        unchanged = {} if options.replace else ledger.unchanged(files)
        receiver.counts["unchanged"] += sum(len(reading.revisions) for reading in unchanged.values())
        if options.prune:
            # A file that was skipped may have been imported by name, or with other options: it is not gone.
            unread = [item.source for item in listed if not isinstance(item, InputFile)]
            roots, present = [source_of(path) for path in paths], {file.source for file in files}
            receiver.vanished_sources = ledger.vanished(roots, present, unread)
        to_read = [item for item in listed if item.source not in unchanged]
        ledger.readings |= _read(collection, receiver, to_read, options.reading)
        if options.prune:
            receiver.counts["removed"] += _prune(collection, ledger, files, receiver)
        if len(unchanged) < len(files) or options.prune:
            ledger.save(receiver.job)
    return receiver.job


def import_files(
    collection: Collection, files: Iterable[InputFile], options: ImportOptions, on_progress: OnProgress = _ignore
) -> Job:
    """Uploads and standard input, which are always read."""
    with receiving(collection, options.replace, on_progress) as receiver:
        _read(collection, receiver, files, options.reading)
    return receiver.job


def import_items(
    collection: Collection,
    items: Iterable[Item],
    *,
    replace: bool = False,
    kind: str = "import",
    on_progress: OnProgress = _ignore,
) -> Job:
    with receiving(collection, replace, on_progress, kind) as receiver:
        for item in items:
            receiver.take(item)
    return receiver.job


def import_records(collection: Collection, records: Iterable[Any], source: str, *, replace: bool = False) -> Job:
    return import_items(collection, record_items(collection, records, source), replace=replace)


def record_items(collection: Collection, records: Iterable[Any], source: str, id_prefix: str = "") -> Iterator[Item]:
    """Records as in JSON Lines. One without an id is named after its content, so sending it twice adds it once."""
    for line, record in enumerate(records, 1):
        try:
            yield Found(_document_of(collection, record, source, id_prefix), source, line)
        except InvalidInputError as error:
            yield Rejection(source, str(error), line)


def _document_of(collection: Collection, record: Any, source: str, id_prefix: str) -> Document:
    unnamed = f"{source}/\0"
    document = document_from(record, source, unnamed, collection.library.settings, id_prefix)
    return replace(document, id=document.id.replace(unnamed, f"{source}/{document.digest[:20]}"))


def _prune(collection: Collection, ledger: Ledger, files: Sequence[InputFile], receiver: Receiver) -> int:
    # A file that could not be read whole says nothing about which of its rows are gone.
    whole = {
        file.source: reading for file in files if (reading := ledger.readings.get(file.source)) and reading.fingerprint
    }
    kept = {key for reading in whole.values() for key in reading.revisions} | receiver.revisions.keys()
    gone = [key for key in ledger.stored_keys(whole.keys() | receiver.vanished_sources) if key not in kept]
    removed = len(erase(collection, gone))
    for source in receiver.vanished_sources:
        del ledger.readings[source]
    return removed


@contextmanager
def receiving(collection: Collection, force: bool, on_progress: OnProgress, kind: str = "import") -> Iterator[Receiver]:
    """An import's job while this process reads the input. Leaving the block hands it to the runner."""
    library, store = collection.library, collection.store
    require_runner(library)
    collection = library.collection(collection.name, create=True)
    finish_abandoned(collection, on_progress)
    job = create_job(store, collection.name, kind, Stage.READING, {"replace": force})
    receiver = Receiver(collection, job, on_progress)
    try:
        with holding(store, job):
            on_progress(job)
            yield receiver
            receiver.close(Stage.QUEUED)
    except BaseException as error:
        with suppress(AnalogonError):
            fail(store, job, error) if isinstance(error, Exception) else end_job(store, job, "cancelled")
            store.blobs.delete(job.scratch)
        raise
    library.runner.start(receiver.job)


def _read(
    collection: Collection, receiver: Receiver, files: Iterable[InputFile | Rejection | Skipped], options: ReadOptions
) -> dict[str, Reading]:
    ends: list[tuple[FileEnd, list[int]]] = []
    keys: list[int] = []
    last: Document | None = None
    for item in read_files(files, options, collection.library.settings):
        if isinstance(item, FileEnd):
            if last and len(keys) == 1 and PurePath(item.file.name).suffix.lower() in FORMATTED_SUFFIXES:
                receiver.keep_original(last, item.file.path)
            ends.append((item, keys))
            keys = []
            continue
        receiver.take(item)
        if isinstance(item, Found):
            last = item.document
            keys.append(last.key)
    receiver.flush()
    return {
        end.file.source: Reading(
            end.file.fingerprint if end.clean and receiver.refused.isdisjoint(keys) else "",
            {key: receiver.revisions[key] for key in keys if key in receiver.revisions},
        )
        for end, keys in ends
    }
