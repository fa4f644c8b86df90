"""Adding, reading, correcting and deleting documents."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from flask import Response
from msgspec import Meta

from analogon.collection.library import Collection, Library
from analogon.documents import Rejection
from analogon.errors import ConflictError, InvalidInputError
from analogon.jobs.registry import Job
from analogon.messages import message
from analogon.operations.admin import jobs
from analogon.operations.documents import stored
from analogon.operations.documents.stored import DocumentRecord
from analogon.operations.ingest import importing
from analogon.operations.listing import no_document
from analogon.operations.search.filters import Filters
from analogon.operations.search.requests import Query
from analogon.pipeline import control
from analogon.pipeline.stages.indexing import is_clash
from analogon.pipeline.workflow import is_searchable
from analogon.readers import previewing
from analogon.readers.items import Found, InputFile, ReadOptions
from analogon.web.access import admin, reader
from analogon.web.api.parameters import DocumentId
from analogon.web.api.routes import COLLECTION, Accepted, Topic
from analogon.web.transfers import BYTES, download

topic = Topic("Documents")

WAIT_SECONDS = 5
MAX_DOCUMENTS = 10_000
NAMED_REJECTIONS = 10
SOURCE = "api"

Record = Annotated[
    dict[str, Any],
    Meta(
        description="`text`, and if wanted `id`, `title` and `language`. Other fields become metadata.",
        examples=[
            {"id": "memo-1", "title": "Night trains", "text": "Sleeper trains return to the line.", "year": 2024}
        ],
    ),
]
Records = Annotated[list[Record], Meta(min_length=1, max_length=MAX_DOCUMENTS)]
Replace = Annotated[
    bool, Meta(description="Overwrite documents from other sources, and corrections and deletions made by hand.")
]


@dataclass(frozen=True, slots=True)
class Addition:
    ids: list[str | None]
    """For each record in turn, its document's id, or null where it was rejected."""
    job: jobs.JobDetails


@dataclass(frozen=True, slots=True)
class DeletionRequest:
    """Either ids, or a query and filters."""

    ids: Annotated[tuple[str, ...], Meta(max_length=MAX_DOCUMENTS)] = ()
    q: Query = ""
    filters: Filters = field(default_factory=Filters)
    dry_run: bool = False
    """List the ids in `would_delete`, and delete nothing."""


@dataclass(frozen=True, slots=True)
class FilePreview:
    table: previewing.Preview | None
    """Null for a file that is no table."""


@topic.route("POST", f"{COLLECTION}/documents", admin, creates=True)
def add_documents(
    collection: Collection, body: Record | Records, replace: Replace = False, id_prefix: str = ""
) -> Addition | Accepted[Addition]:
    """Add or replace one document or many. Bad records are named in the job, and the rest are kept."""
    items = list(importing.record_items(collection, body if isinstance(body, list) else [body], SOURCE, id_prefix))
    if all(isinstance(item, Rejection) for item in items):
        raise InvalidInputError(_describe_rejections([item for item in items if isinstance(item, Rejection)]))
    job, is_ready = _await_job(collection, importing.import_items(collection, items, replace=replace))
    if job.report.rejected >= len(items):
        raise ConflictError(_describe_rejections(job.rejections))
    refused = {rejection.line for rejection in job.rejections}
    ids = [item.document.id if isinstance(item, Found) and item.line not in refused else None for item in items]
    return Addition(ids, job) if is_ready else Accepted(Addition(ids, job), job)


@topic.route("POST", f"{COLLECTION}/files", admin, creates=True)
def import_files(
    collection: Collection, files: list[InputFile], reading: ReadOptions, replace: Replace = False
) -> jobs.JobDetails | Accepted[jobs.JobDetails]:
    """Import files, tables and archives. The job says what became of each. Each upload is a source of its own."""
    options = importing.ImportOptions(reading, replace)
    job, is_ready = _await_job(collection, importing.import_files(collection, files, options))
    if (
        is_ready
        and job.report.rejected == sum(job.report.counts.values()) - job.report.skipped
        and any(map(is_clash, job.rejections))
    ):
        raise ConflictError(_describe_rejections(job.rejections))
    return job if is_ready else Accepted(job, job)


@topic.route("POST", "/preview", admin)
def preview(library: Library, file: InputFile, reading: ReadOptions) -> FilePreview:
    """Show a table's first rows, and the columns that an import would take. Nothing is stored."""
    return FilePreview(previewing.preview(file, reading, library.settings))


@topic.route("GET", f"{COLLECTION}/documents/{{id}}", reader)
def get_document(collection: Collection, id: DocumentId) -> DocumentRecord:
    """Read a document, with its key phrases, cluster and category."""
    return stored.get_document(collection, id)


@topic.route("PATCH", f"{COLLECTION}/documents/{{id}}", admin)
def correct_document(
    collection: Collection, id: DocumentId, body: stored.Correction
) -> DocumentRecord | Accepted[jobs.JobDetails]:
    """Correct a document's title, text, metadata or language."""
    job, is_ready = _await_job(collection, stored.correct_document(collection, id, body))
    return stored.get_document(collection, id) if is_ready else Accepted(job, job)


@topic.route("DELETE", f"{COLLECTION}/documents/{{id}}", admin)
def delete_document(collection: Collection, id: DocumentId) -> None:
    """Delete a document."""
    if stored.delete_documents(collection, [id]).missing:
        raise no_document(id)


@topic.route("POST", f"{COLLECTION}/deletions", admin)
def delete_documents(collection: Collection, body: DeletionRequest) -> stored.Deletion:
    """Delete documents by their ids, or all that have the query's words and meet the filters."""
    if not body.ids:
        return stored.delete_matching(collection, body.q, body.filters, dry_run=body.dry_run)
    if body != DeletionRequest(body.ids, dry_run=body.dry_run):
        raise InvalidInputError("Give either ids, or a query or filters.")
    return stored.delete_documents(collection, body.ids, dry_run=body.dry_run)


@topic.route("GET", f"{COLLECTION}/originals/{{id}}", reader, media_types=(BYTES,))
def download_original(collection: Collection, id: DocumentId) -> Response:
    """Download the file that a document is. A row or a record has none, and correcting a text withholds its file."""
    name, content = stored.original_file(collection, id)
    return download(content, name)


@topic.route("GET", f"{COLLECTION}/withheld-originals/{{id}}", admin, media_types=(BYTES,))
def download_withheld_original(collection: Collection, id: DocumentId) -> Response:
    """Download a document's file, even if its text has been corrected since."""
    name, content = stored.original_file(collection, id, even_withheld=True)
    return download(content, name)


def _await_job(collection: Collection, job: Job) -> tuple[jobs.JobDetails, bool]:
    """The job after a short wait, and whether its documents can be found by now."""
    job = control.wait(collection, job, until=is_searchable, seconds=WAIT_SECONDS)
    if job.state in ("failed", "cancelled") and not is_searchable(job):
        raise ConflictError(
            "The job %(id)s stopped short. %(error)s", id=job.id, error=job.failure or message("It was cancelled.")
        )
    return jobs.job_details(collection, job.id), is_searchable(job)


def _describe_rejections(rejections: list[Rejection]) -> str:
    reasons = [one.message.worded("program") if one.message else one.reason for one in rejections[:NAMED_REJECTIONS]]
    if len(rejections) == 1:
        return reasons[0]
    places = (f"Record {one.line}" if one.source == SOURCE else f"{one.source}:{one.line or 1}" for one in rejections)
    return " ".join(f"{place}: {reason.rstrip('.')}." for place, reason in zip(places, reasons, strict=False))
