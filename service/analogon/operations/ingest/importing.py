"""Bringing documents in. Each call returns once the input is safely staged, with the job that does the rest."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from analogon.collection.library import Collection
from analogon.documents import Rejection
from analogon.errors import AnalogonError, ConflictError, InvalidInputError
from analogon.jobs.claims import holding
from analogon.jobs.plan import Stage
from analogon.jobs.registry import Job, create_job, delete_job, end_job
from analogon.jobs.steps import fail
from analogon.pipeline.control import finish_abandoned, require_ready
from analogon.pipeline.receiving.files import FileImport, Incoming
from analogon.pipeline.receiving.pruning import Pruning
from analogon.pipeline.receiving.receiver import Feed, Receiver
from analogon.pipeline.stages.sweeping import discard_input
from analogon.readers.building import document_from
from analogon.readers.items import Found, InputFile, Item, ReadOptions
from analogon.readers.listing import list_files, source_of

OnProgress = Callable[[Job], None]


@dataclass(frozen=True, slots=True)
class ImportOptions:
    reading: ReadOptions = field(default_factory=ReadOptions)
    replace: bool = False
    """Overwrite documents from other sources, and people's corrections and deletions."""
    prune: bool = False
    """Remove the documents whose files or rows are gone from the given paths."""
    force: bool = False
    """Prune even where that empties a folder or takes most of it."""


class ClashError(ConflictError):
    """Uploads have the names or the ids of other documents, and nothing was imported."""

    def __init__(self, files: dict[int, str]) -> None:
        super().__init__("Other documents have the names or ids of: %(names)s.", names=", ".join(files.values()))
        self.files = files
        """The clashing files' names, by their positions in the upload."""


def _ignore(_: Job) -> None:
    pass


def import_paths(
    collection: Collection,
    paths: Sequence[Path],
    options: ImportOptions,
    on_progress: OnProgress = _ignore,
    kind: str = "import",
) -> Job:
    """Import files and folders on this machine. Only those that changed since their last import are parsed."""
    with open_import(collection, on_progress, kind) as receiver:
        listed = list(list_files(paths, options.reading))
        for item in listed:
            if not isinstance(item, InputFile):
                receiver.take(item, Feed())
        files, roots = FileImport(receiver, options.reading, is_one_off=False), list(map(source_of, paths))
        pruning = Pruning(receiver, files, roots, listed, force=options.force) if options.prune else None
        named, found = set(roots), (item for item in listed if isinstance(item, InputFile))
        incoming = [Incoming(file, options.replace, file.source in named) for file in found]
        files.read(incoming, pruning.sources if pruning else frozenset())
        if pruning:
            pruning.run()
        else:
            files.note_stale_rows()
        files.manifest.save()
    return receiver.job


def import_files(
    collection: Collection,
    uploads: Sequence[InputFile],
    options: ImportOptions,
    on_progress: OnProgress = _ignore,
    *,
    ask: bool = False,
    keep_both: Sequence[int] = (),
    overwrite: Sequence[int] = (),
) -> Job:
    """Import uploads or standard input, each as a source of its own.

    With `ask`, a clash raises `ClashError`. The caller then lists those positions in `keep_both` or `overwrite`.
    """
    with open_import(collection, on_progress) as receiver:
        files = FileImport(receiver, options.reading, is_one_off=True)
        incoming: list[Incoming] = []
        taken = {file.name for place, file in enumerate(uploads) if place not in keep_both}
        for place, file in enumerate(uploads):
            if place in keep_both:
                incoming.append(Incoming(files.assign_free_name(file, taken), is_kept_apart=True))
                taken.add(incoming[-1].file.name)
            else:
                incoming.append(Incoming(file, options.replace or place in overwrite, is_named=True))
        files.read(incoming)
        if ask and files.clashing:
            raise ClashError({place: uploads[place].name for place in files.clashing})
        files.manifest.save()
    return receiver.job


def import_items(collection: Collection, items: Iterable[Item], *, replace: bool = False) -> Job:
    with open_import(collection) as receiver:
        feed = Feed(overwrites=replace, restores_deleted=True)
        for item in items:
            receiver.take(item, feed)
    return receiver.job


def import_records(collection: Collection, records: Iterable[Any], source: str, *, replace: bool = False) -> Job:
    return import_items(collection, record_items(collection, records, source), replace=replace)


def record_items(collection: Collection, records: Iterable[Any], source: str, id_prefix: str = "") -> Iterator[Item]:
    """Records as in JSON Lines. One without an id is named after its content and the number of equal ones before it,
    so equal answers stay apart, while sending the same call twice adds nothing."""
    unnamed, seen = f"{source}/\0", Counter[str]()
    for line, record in enumerate(records, 1):
        try:
            document = document_from(record, source, unnamed, collection.library.settings, id_prefix)
        except InvalidInputError as error:
            yield Rejection.of(source, error.message, line)
            continue
        if document.id == id_prefix + unnamed:
            name = f"{id_prefix}{source}/{document.digest[:20]}"
            seen[name] += 1
            document = replace(document, id=f"{name}-{seen[name]}" if seen[name] > 1 else name)
        yield Found(document, source, line)


@contextmanager
def open_import(collection: Collection, on_progress: OnProgress = _ignore, kind: str = "import") -> Iterator[Receiver]:
    """Hold an import's job while this process reads the input. Leaving the block hands the job to the runner."""
    library, store = collection.library, collection.store
    require_ready(collection)
    collection = library.collection(collection.name, create=True)
    finish_abandoned(collection, on_progress)
    job = create_job(store, collection.name, kind, Stage.READING)
    receiver = Receiver(collection, job, on_progress)
    try:
        with holding(store, job):
            on_progress(job)
            yield receiver
            receiver.close()
    except BaseException as error:
        # Discard the input first, as that frees room on a full disk for updating the job.
        with suppress(AnalogonError):
            discard_input(collection, job)
        with suppress(AnalogonError):
            if isinstance(error, ClashError):
                delete_job(store, job)
            elif isinstance(error, Exception):
                fail(store, job, error, can_retry=False)
            else:
                end_job(store, job, "cancelled")
        raise
    library.runner.start(receiver.job)
