"""What people do to a collection, each done to its end."""

from contextlib import contextmanager

from analogon.operations.admin.jobs import job_details
from analogon.operations.documents.stored import Correction, correct_document
from analogon.operations.ingest.importing import ImportOptions, import_files
from analogon.pipeline.control import wait
from analogon.readers.items import ReadOptions
from analogon.readers.listing import wrap_upload


def counts(job):
    return {outcome: number for outcome, number in job.report.counts.items() if number}


def texts(pile):
    return sorted(record.text for record in pile.documents())


def id_of(pile, text):
    (found,) = [record.id for record in pile.documents() if record.text == text]
    return found


def given(pile):
    """The categories that people gave, by their documents' texts."""
    records = list(pile.documents())
    return {record.text: record.category for record in records if pile.categories_of(record.id).is_example}


def correct(pile, document_id, **changes):
    return finished(pile, correct_document(pile.collection, document_id, Correction(**changes)))


def upload(pile, path, name=None, *, replace=False, id_prefix="", **how):
    options = ImportOptions(ReadOptions(id_prefix=id_prefix), replace)
    return finished(
        pile, import_files(pile.collection, [wrap_upload(path, f"upload/{name or path.name}")], options, **how)
    )


def finished(pile, job):
    return job_details(pile.collection, wait(pile.collection, job).id)


@contextmanager
def unstarted(pile):
    """Gives the list of the jobs that are acknowledged in the block, which nobody runs."""
    runner, held = pile.collection.library.runner, []
    runner.start = held.append
    try:
        yield held
    finally:
        del runner.start
