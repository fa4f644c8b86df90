"""The stages of imports and reclusterings: `STAGES` gives their order, and `_due_plans` decides which goal is next."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from analogon.collection.encoders import adopt_encoder, live_encoder
from analogon.collection.library import Collection, Library, sweep_deleted
from analogon.errors import ConflictError
from analogon.jobs.plan import Goal, Plan, Stage
from analogon.jobs.registry import Job, take_lock
from analogon.jobs.steps import MOST_CRASHES, WHOLE, Outcome, Step
from analogon.pipeline.departures import forget_deleted
from analogon.pipeline.sharing import announce_placed
from analogon.pipeline.stages import batches, clustering, embedding, sweeping, vocabulary
from analogon.settings import Settings
from analogon.store.protocol import FORMAT_VERSION, Store


@dataclass(frozen=True, slots=True)
class Row:
    stage: Stage
    goals: Sequence[Goal]
    """The goals whose passes include this stage."""
    parts: Callable[[Collection, Job], dict[str, int]]
    """The parts that can run at once, each with its number of documents. A stage with no parts is skipped."""
    run: Callable[[Collection, Job, str], Outcome | None]
    """Does one part."""


def _whole(collection: Collection, _job: Job) -> dict[str, int]:
    return {WHOLE: collection.size()}


def _load_encoder(collection: Collection, job: Job, _part: str) -> None:
    adopt_encoder(collection, job.plan.encoder or "")


_MODELLING = Goal.REBUILD, Goal.RECLUSTER, Goal.LOAD_ENCODER
STAGES = (
    Row(Stage.COLLECTING, [Goal.REBUILD], vocabulary.parts_to_collect, vocabulary.collect),
    Row(Stage.ANALYSING, [Goal.REBUILD], batches.parts, batches.analyse),
    Row(Stage.LEARNING, [Goal.REBUILD], vocabulary.parts_to_learn, vocabulary.learn_terms),
    Row(Stage.INDEXING, [Goal.REBUILD, Goal.ADD], batches.parts, batches.index),
    Row(Stage.LOADING, [Goal.LOAD_ENCODER], _whole, _load_encoder),
    Row(Stage.EMBEDDING, [Goal.REBUILD, Goal.LOAD_ENCODER, Goal.EMBED], embedding.parts_to_embed, embedding.embed_part),
    Row(Stage.CLUSTERING, _MODELLING, clustering.parts_to_fit, clustering.fit_model),
    Row(Stage.PLACING, _MODELLING, clustering.parts_to_place, clustering.place_part),
    Row(Stage.PUBLISHING, _MODELLING, clustering.parts_to_publish, clustering.publish_placed),
    Row(Stage.SWEEPING, [], _whole, sweeping.sweep),  # After the last goal, if anything was deleted or cancelled.
)
_POSITIONS = {row.stage: position for position, row in enumerate(STAGES)}


@dataclass(frozen=True, slots=True)
class Pipeline:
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
        collection, goal = self.library.collection(job.collection), job.plan.goal
        _announce_writes(collection, job)
        if goal and job.stage in _POSITIONS:
            rest = [row for row in STAGES[_POSITIONS[job.stage] + 1 :] if goal in row.goals]
            # A job that was interrupted may have lost the lock.
            if rest and goal.needs_lock and not take_lock(self.store, job):
                return Step(job.stage)
            if step := _first_step(collection, job, rest):
                return step
        for plan in _due_plans(collection, job):
            if plan.goal is None:
                return Step(Stage.WAITING, plan=plan)
            rows = [row for row in STAGES if plan.goal in row.goals]
            if step := _first_step(collection, replace(job, plan=plan), rows):
                return step
        return Step(Stage.SWEEPING, {WHOLE: 0}) if collection.state().leftovers else None

    def run_part(self, job: Job, part: str) -> Outcome:
        row = STAGES[_POSITIONS[job.stage]]
        # A batch that kills its process is divided instead, until the document at fault is alone.
        if row.parts is not batches.parts and job.crashes.get(part, 0) >= MOST_CRASHES:
            raise ConflictError("Its process kept being killed, most likely for want of memory. Free some and retry.")
        return row.run(self.library.collection(job.collection), job, part) or Outcome()

    def is_urgent(self, job: Job) -> bool:
        is_long = job.stage == Stage.EMBEDDING and len(job.parts) > 1
        return not job.parts or not (job.plan.goal in _MODELLING or job.kind == "recluster" or is_long)

    def is_upgraded(self, name: str) -> bool:
        return Collection(self.library, name).state().format == FORMAT_VERSION

    def upgrade(self, name: str) -> None:
        self.library.collection(name)

    def clear_up(self) -> None:
        sweep_deleted(self.library)


def is_searchable(job: Job) -> bool:
    """Whether all that an import brought has been written, though a rebuild may be going on."""
    if job.plan.origins == ("stored",):
        return True
    if job.stage == Stage.EMBEDDING:
        return job.total > embedding.DOCUMENTS_PER_WRITE
    return job.stage in (Stage.WAITING, Stage.TIDYING) or _POSITIONS.get(job.stage, 0) > _POSITIONS[Stage.INDEXING]


def _due_plans(collection: Collection, job: Job) -> Iterator[Plan]:
    """The passes that may be needed, most pressing first. A plan without a goal means waiting for the lock."""
    plan, store = job.plan, collection.store
    if plan.received:
        # Where new documents are the greater part, placing them before the rebuild would do most work twice.
        if sum(plan.received.values()) > collection.size() and take_lock(store, job):
            yield replace(plan, goal=Goal.REBUILD, origins=("received", "stored"))
        yield replace(plan, goal=Goal.ADD, origins=("received",))
    if job.report.replaced:
        forget_deleted(collection)
    rebuild = replace(plan, goal=Goal.REBUILD, origins=("stored",), must_recluster=False)
    if plan.must_recluster:
        if not take_lock(store, job):
            yield replace(plan, goal=None)
        if vocabulary.terms_are_stale(collection, exact=plan.fresh):
            yield rebuild
        yield replace(plan, goal=Goal.RECLUSTER, must_recluster=False)
    # A reclustering always loads the sentence model, as its files may have changed under the same name.
    if job.kind == "recluster":
        yield from _encoder_plans(collection, job)
    yield replace(plan, goal=Goal.EMBED)
    if vocabulary.is_due(collection):
        if take_lock(store, job):
            yield rebuild
        # The lock's holder looks again when it is done, so an import whose documents have clusters need not wait.
        if collection.state().model is None:
            yield replace(plan, goal=None)
    # A new sentence model comes last, so that there are results while it loads and embeds.
    elif collection.library.settings.embedding_model and not live_encoder(collection, collection.state()):
        yield from _encoder_plans(collection, job)


def _encoder_plans(collection: Collection, job: Job) -> Iterator[Plan]:
    name = collection.library.settings.embedding_model
    if name and job.plan.encoder is None and collection.size() and take_lock(collection.store, job):
        yield replace(job.plan, goal=Goal.LOAD_ENCODER, encoder=name)


def _first_step(collection: Collection, job: Job, rows: Sequence[Row]) -> Step | None:
    for row in rows:
        if parts := row.parts(collection, job):
            return Step(row.stage, parts, replace(job.plan, received={}))
    return None


def _announce_writes(collection: Collection, job: Job) -> None:
    # Even a job with nothing to write announces, for an earlier import may have stopped just short of doing so.
    if job.stage in (Stage.INDEXING, Stage.EMBEDDING) or (job.stage == Stage.QUEUED and not job.plan.received):
        if job.plan.goal == Goal.REBUILD:
            collection.announce_writes()
        else:
            announce_placed(collection)
