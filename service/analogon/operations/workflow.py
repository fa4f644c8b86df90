"""The stages of imports and reclusterings, and what follows what.

Adding documents:          indexing
Building or rebuilding:    collecting, analysing, learning terms, indexing, clustering
Reclustering alone:        clustering

A job ends by sweeping up, if anything was deleted or cancelled.
Where clustering took only a sample, it is followed by placing and publishing.

With a sentence model, embedding follows indexing. When the model is new to the collection, all of the above comes
first, so that there are results meanwhile; then come loading the model, embedding, and clustering again.
"""

from collections import Counter
from dataclasses import dataclass

from analogon.documents import Rejection
from analogon.errors import ConflictError, InvalidInputError
from analogon.jobs.local import LocalRunner
from analogon.jobs.records import Job, Report, take_lock
from analogon.jobs.steps import TIDYING, Outcome, Runner, Step
from analogon.operations import embedding, embedding_steps, modelling, rebuilding
from analogon.operations.announcing import announce, announce_placed
from analogon.operations.batches import Batches
from analogon.operations.collection import Collection
from analogon.operations.encoders import adopt_encoder
from analogon.operations.kept_models import forget_deleted
from analogon.operations.library import Library, sweep_deleted
from analogon.operations.reports import Remarks, keep_remarks
from analogon.operations.stages import WHOLE, Stage, clusters_after_embedding, is_asked_to_cluster, origins_of, rebuilds
from analogon.operations.sweeping import sweep
from analogon.operations.writing import clash, write_batch
from analogon.settings import Settings
from analogon.store.protocol import Store

MOST_CRASHES = 3
_MODELLING = Stage.CLUSTERING, Stage.PLACING, Stage.PUBLISHING
_ENCODING = Stage.LOADING, Stage.EMBEDDING


@dataclass(frozen=True, slots=True)
class Indexing:
    """The `Workflow` of every job."""

    library: Library

    @property
    def store(self) -> Store:
        return self.library.store

    @property
    def settings(self) -> Settings:
        return self.library.settings

    def next_step(self, job: Job) -> Step | None:
        if job.stage == Stage.SWEEPING:
            return None
        collection = self.library.collection(job.collection)
        if step := self._next_work(collection, job):
            return step
        return Step(Stage.SWEEPING, {WHOLE: 0}) if collection.state().leftovers else None

    def clear_up(self) -> None:
        sweep_deleted(self.library)

    def _next_work(self, collection: Collection, job: Job) -> Step | None:
        if job.stage == Stage.QUEUED and job.options.get("received"):
            return self._begin_import(collection, job)
        # Also with nothing to write: the documents may be those of an import that stopped short of announcing them.
        if job.stage in (Stage.QUEUED, Stage.INDEXING, Stage.EMBEDDING):
            (announce if rebuilds(job) else announce_placed)(collection)
        if job.stage in _MODELLING:
            return self._after_modelling(collection, job)
        if job.stage in _ENCODING:
            return embedding_steps.following(collection, job) or self._begin_rebuild(collection, job)
        if job.stage in (Stage.QUEUED, Stage.WAITING) or (job.stage == Stage.INDEXING and not rebuilds(job)):
            return self._begin_rebuild(collection, job)
        # A job that was interrupted may have lost the lock.
        if rebuilds(job) and not take_lock(self.store, job):
            return Step(job.stage)
        return self._following(collection, job)

    def run_part(self, job: Job, part: str) -> Outcome:
        crashes = job.crashes.get(part, 0)
        if part == WHOLE or job.stage in (Stage.PLACING, Stage.EMBEDDING):
            if crashes >= MOST_CRASHES:
                raise ConflictError(
                    "Its process kept being killed, most likely for want of memory. Free some and retry."
                )
            self._run_undivided(job, part)
            return Outcome()
        if crashes >= (MOST_CRASHES if job.parts[part] == 1 else 1):
            return self._isolate(job, part, "it killed the process that analysed it, each time")
        try:
            return self._run_batch(job, part)
        except InvalidInputError as error:
            return self._isolate(job, part, str(error))

    def is_urgent(self, job: Job) -> bool:
        is_long = job.stage == Stage.EMBEDDING and len(job.parts) > 1
        return not job.parts or not (
            rebuilds(job) or job.kind == "recluster" or clusters_after_embedding(job) or is_long
        )

    def _run_undivided(self, job: Job, part: str) -> None:
        collection, batches = self.library.collection(job.collection), Batches(self.store.blobs, job)
        if job.stage == Stage.COLLECTING:
            rebuilding.collect(collection, batches, beside_received="received" in origins_of(job))
        elif job.stage == Stage.LEARNING:
            rebuilding.learn_terms(collection, batches, origins_of(job))
        elif job.stage == Stage.LOADING:
            adopt_encoder(collection, job.options["model"])
        elif job.stage == Stage.EMBEDDING:
            embedding.embed_part(collection, job, part)
        elif job.stage == Stage.CLUSTERING:
            modelling.fit_model(collection, job, vocabulary_applied=rebuilds(job))
        elif job.stage == Stage.SWEEPING:
            sweep(collection, job)
        elif job.stage == Stage.PLACING:
            modelling.place_part(collection, job, part)
        else:
            modelling.publish_placed(collection, job, vocabulary_applied=rebuilds(job))

    def _run_batch(self, job: Job, part: str) -> Outcome:
        batches = Batches(self.store.blobs, job)
        if job.stage == Stage.ANALYSING:
            batches.analyse(part)
            return Outcome()
        batch = batches.get(part)
        outcomes = write_batch(self.library.collection(job.collection), batch, batches.corpus(part), job)
        brought = [(staged, outcome) for staged, outcome in zip(batch, outcomes, strict=True) if staged.outcome]
        rejections = [clash(one.document, one.place, one.line) for one, outcome in brought if outcome == "rejected"]
        replaced = [one.document.id for one, outcome in brought if outcome == "replaced"]
        keep_remarks(self.store, job, part, Remarks(rejections, replaced=replaced))
        return Outcome(Report(**Counter(outcome for _, outcome in brought)))

    def _isolate(self, job: Job, part: str, cause: str) -> Outcome:
        """Divide a batch that cannot be done until the document at fault is alone, and reject only that."""
        batches, rejected = Batches(self.store.blobs, job), []
        if job.parts[part] > 1:
            return Outcome(pieces=batches.split(part))
        for staged in batches.get(part):
            document = staged.document
            reason = f"the document {document.id!r} could not be indexed: {cause}"
            rejected.append(Rejection(staged.place or document.source, reason, staged.line, document.id))
        keep_remarks(self.store, job, part, Remarks(rejected))
        batches.delete(part)
        return Outcome(Report(rejected=len(rejected)))

    def _begin_import(self, collection: Collection, job: Job) -> Step:
        received, stored = job.options["received"], collection.size()
        # Where new documents are the greater part, placing them before the rebuild would do most work twice.
        if sum(received.values()) > stored and take_lock(self.store, job):
            both = {"origins": ["received", "stored"], "received": None}
            return Step(Stage.COLLECTING, {WHOLE: stored}, both) if stored else Step(Stage.ANALYSING, received, both)
        return Step(Stage.INDEXING, received, {"origins": ["received"], "received": None})

    def _begin_rebuild(self, collection: Collection, job: Job) -> Step | None:
        if job.report.replaced:
            forget_deleted(collection)
        if step := embedding_steps.catch_up(collection, job):
            return step
        is_asked_for = is_asked_to_cluster(job)
        if not (is_asked_for or rebuilding.is_due(collection)):
            return embedding_steps.begin_loading(collection, job)
        if not take_lock(self.store, job):
            # The holder looks again when it is done, so an import whose documents have clusters need not wait for it.
            return Step(Stage.WAITING) if is_asked_for or collection.state().model is None else None
        if is_asked_for and not rebuilding.terms_are_stale(collection, exact=bool(job.options.get("fresh"))):
            return Step(Stage.CLUSTERING, {WHOLE: collection.size()})
        return Step(Stage.COLLECTING, {WHOLE: collection.size()}, {"origins": ["stored"]})

    def _after_modelling(self, collection: Collection, job: Job) -> Step | None:
        if job.stage == Stage.CLUSTERING and (parts := modelling.parts_to_place(collection, job)):
            return Step(Stage.PLACING, parts)
        if job.stage == Stage.PLACING:
            return Step(Stage.PUBLISHING, {WHOLE: collection.size()})
        return (embedding_steps.begin_loading if is_asked_to_cluster(job) else self._begin_rebuild)(collection, job)

    def _following(self, collection: Collection, job: Job) -> Step:
        batches = Batches(self.store.blobs, job).sizes(*origins_of(job))
        if job.stage == Stage.COLLECTING:
            return Step(Stage.ANALYSING, batches)
        if job.stage == Stage.ANALYSING:
            return Step(Stage.LEARNING, {WHOLE: sum(batches.values())})
        if job.stage == Stage.INDEXING:
            first = embedding_steps.catch_up(collection, job, then_cluster=True)
            return first or Step(Stage.CLUSTERING, {WHOLE: collection.size()})
        return Step(Stage.INDEXING, batches)


def open_workflow(settings: Settings) -> Indexing:
    return Indexing(Library(settings))


def open_runner(library: Library) -> Runner:
    if library.settings.redis_url:
        from analogon.jobs.broker import WorkerRunner

        return WorkerRunner(Indexing(library))
    return LocalRunner(Indexing(library), open_workflow, spare_this_process=library.serving)


def is_searchable(job: Job) -> bool:
    """Whether all that an import brought has been written, though a rebuild may be going on."""
    is_long = job.stage == Stage.LOADING or (job.stage == Stage.EMBEDDING and job.total > embedding.DOCUMENTS_PER_WRITE)
    return (
        is_long or job.stage in (Stage.WAITING, *_MODELLING, Stage.SWEEPING, TIDYING) or origins_of(job) == ["stored"]
    )
