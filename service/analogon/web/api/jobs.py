"""Jobs, reclustering and its schedule."""

from dataclasses import dataclass

from analogon.collection.library import Collection
from analogon.jobs.registry import Job
from analogon.model.options import ClusterOptions
from analogon.operations.admin import jobs, schedules
from analogon.pipeline import control
from analogon.web.access import admin, reader
from analogon.web.api.routes import COLLECTION, Accepted, Topic

topic = Topic("Jobs")

JOB = f"{COLLECTION}/jobs/{{job_id}}"


@dataclass(frozen=True, slots=True)
class JobList:
    jobs: list[jobs.JobStatus]


@dataclass(frozen=True, slots=True)
class ReclusterRequest(ClusterOptions):
    """Options hold for this run. One that is left out is taken from the collection's settings."""

    fresh: bool = False
    """Start from the documents alone, not from the last run's clusters."""


@dataclass(frozen=True, slots=True)
class ScheduleRequest:
    cron: str
    """Five fields, such as `30 2 * * *` for 02:30 each night."""
    timezone: str = "UTC"


@dataclass(frozen=True, slots=True)
class CurrentSchedule:
    schedule: schedules.ScheduleStatus | None


@topic.route("GET", f"{COLLECTION}/jobs", reader)
def list_jobs(collection: Collection) -> JobList:
    """List the jobs, newest first."""
    return JobList(jobs.list_jobs(collection))


@topic.route("GET", JOB, reader)
def get_job(collection: Collection, job_id: str) -> jobs.JobDetails:
    """Show a job's progress and report."""
    return jobs.job_details(collection, job_id)


@topic.route("POST", f"{JOB}/cancel", admin)
def cancel_job(collection: Collection, job_id: str) -> jobs.JobStatus:
    """Cancel a job. Documents that were written stay."""
    return jobs.cancel_job(collection, job_id)


@topic.route("POST", f"{JOB}/retry", admin)
def retry_job(collection: Collection, job_id: str) -> Accepted[jobs.JobDetails]:
    """Go on from where a job failed, was cancelled or was interrupted."""
    return _accept_job(collection, jobs.retry_job(collection, job_id))


@topic.route("POST", f"{COLLECTION}/recluster", admin)
def recluster(collection: Collection, body: ReclusterRequest, given: set[str]) -> Accepted[jobs.JobDetails]:
    """Build and publish a new clustering."""
    options = collection.state().clustering.with_changes(**{name: getattr(body, name) for name in given - {"fresh"}})
    return _accept_job(collection, control.recluster(collection, options, fresh=body.fresh))


@topic.route("GET", f"{COLLECTION}/schedule", reader)
def get_schedule(collection: Collection) -> CurrentSchedule:
    """Show the schedule of reclustering, with its last run and its next ones."""
    return CurrentSchedule(schedules.get_schedule(collection))


@topic.route("PUT", f"{COLLECTION}/schedule", admin)
def set_schedule(collection: Collection, body: ScheduleRequest) -> CurrentSchedule:
    """Recluster on a cron schedule."""
    return CurrentSchedule(schedules.set_schedule(collection, body.cron, body.timezone))


@topic.route("DELETE", f"{COLLECTION}/schedule", admin)
def clear_schedule(collection: Collection) -> None:
    """Stop reclustering by schedule."""
    schedules.clear_schedule(collection)


def _accept_job(collection: Collection, job: Job) -> Accepted[jobs.JobDetails]:
    details = jobs.job_details(collection, job.id)
    return Accepted(details, details)
