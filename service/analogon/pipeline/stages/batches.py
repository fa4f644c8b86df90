"""The two stages that work batch by batch, analysing and indexing, and isolating a document that breaks them."""

from collections import Counter
from collections.abc import Callable
from functools import wraps

from analogon.collection.library import Collection
from analogon.documents import Rejection
from analogon.errors import InvalidInputError
from analogon.jobs.registry import Job, Report
from analogon.jobs.steps import MOST_CRASHES, Outcome
from analogon.messages import Message, message
from analogon.pipeline.stages.indexing import reject_clash, write_batch
from analogon.pipeline.staging import Batches, Remarks, keep_remarks

RunPart = Callable[[Collection, Job, str], Outcome]


def parts(collection: Collection, job: Job) -> dict[str, int]:
    return job.plan.received or Batches(collection.store.blobs, job).sizes(*job.plan.origins)


def _isolating_faults(run: RunPart) -> RunPart:
    """Divide a batch that cannot be done until the document at fault is alone, and reject only that one."""

    @wraps(run)
    def run_or_divide(collection: Collection, job: Job, part: str) -> Outcome:
        is_alone = job.parts[part] == 1
        if job.crashes.get(part, 0) >= (MOST_CRASHES if is_alone else 1):
            cause = message("it killed the process that analysed it, each time")
        else:
            try:
                return run(collection, job, part)
            except InvalidInputError as error:
                cause = error.message
        if is_alone:
            return _reject(collection, job, part, cause)
        return Outcome(pieces=Batches(collection.store.blobs, job).split(part))

    return run_or_divide


@_isolating_faults
def analyse(collection: Collection, job: Job, part: str) -> Outcome:
    Batches(collection.store.blobs, job).analyse(part)
    return Outcome()


@_isolating_faults
def index(collection: Collection, job: Job, part: str) -> Outcome:
    batches = Batches(collection.store.blobs, job)
    batch = batches.get(part)
    outcomes = write_batch(collection, batch, batches.corpus(part), job)
    received = [(staged, outcome) for staged, outcome in zip(batch, outcomes, strict=True) if staged.outcome]
    rejections = [reject_clash(one.document, one.place, one.line) for one, outcome in received if outcome == "rejected"]
    replaced = [one.document.id for one, outcome in received if outcome == "replaced"]
    keep_remarks(collection.store, job, part, Remarks(rejections, replaced=replaced))
    return Outcome(Report(**Counter(outcome for _, outcome in received)))


def _reject(collection: Collection, job: Job, part: str, cause: Message) -> Outcome:
    batches, rejected = Batches(collection.store.blobs, job), []
    for staged in batches.get(part):
        document = staged.document
        reason = message("the document %(id)s could not be indexed: %(cause)s", id=repr(document.id), cause=cause)
        rejected.append(Rejection.of(staged.place or document.source, reason, staged.line, document.id))
    keep_remarks(collection.store, job, part, Remarks(rejected))
    batches.delete(part)
    return Outcome(Report(rejected=len(rejected)))
