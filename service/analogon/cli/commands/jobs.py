"""`status` and `jobs`."""

from typing import TYPE_CHECKING

import click

from analogon.cli.options import json_option, with_collection
from analogon.cli.output import format_count, say, show, show_json
from analogon.cli.progress import follow_job, print_report, report_and_exit

if TYPE_CHECKING:
    from analogon.collection.library import Collection
    from analogon.operations.admin.jobs import JobStatus

job_argument = click.argument("job_id", metavar="JOB")


@click.command()
@click.option("--check", is_flag=True, help="Only check the store and the workers, and exit with 1 if either is down.")
@json_option
@with_collection
def status(collection: "Collection", check: bool, as_json: bool) -> None:
    """Show a collection's size, model and jobs, and the health of the store and workers."""
    from analogon.operations.admin.status import health
    from analogon.operations.admin.status import status as status_of

    if check:
        if faults := [part.detail for part in health(collection.library).values() if not part.ok]:
            raise click.ClickException(" ".join(faults))
        return
    now = status_of(collection)
    if as_json:
        show_json(now)
        return
    show(f"{now.collection}: {format_count(now.documents, 'document')}")
    if model := now.model:
        built = f"{model.built.astimezone():%Y-%m-%d %H:%M}"
        show(f"model: {format_count(model.clusters, 'cluster')}, built {built}, {model.changed:,} changed since")
    for name, part in now.health.items():
        show(f"{name}: {part.detail}")
    for job in now.jobs:
        _show_job(job)


@click.group()
def jobs() -> None:
    """List, inspect, cancel and retry jobs."""


@jobs.command("list")
@json_option
@with_collection
def list_all(collection: "Collection", as_json: bool) -> None:
    """List the jobs, newest first."""
    from analogon.operations.admin.jobs import list_jobs

    if as_json:
        show_json({"jobs": list_jobs(collection)})
        return
    for job in list_jobs(collection):
        _show_job(job)


@jobs.command("show")
@job_argument
@json_option
@with_collection
def show_one(collection: "Collection", job_id: str, as_json: bool) -> None:
    """Show a job with its report."""
    from analogon.operations.admin.jobs import job_details

    job = job_details(collection, job_id)
    if as_json:
        show_json(job)
        return
    _show_job(job)
    print_report(job, in_full=True)


@jobs.command()
@job_argument
@with_collection
def cancel(collection: "Collection", job_id: str) -> None:
    """Stop a job. Documents that it has written stay."""
    from analogon.operations.admin.jobs import cancel_job

    cancel_job(collection, job_id)
    say("Cancelled.")


@jobs.command()
@job_argument
@json_option
@with_collection
def retry(collection: "Collection", job_id: str, as_json: bool) -> None:
    """Go on with a job that failed, was cancelled or was interrupted."""
    from analogon.operations.admin.jobs import retry_job

    report_and_exit(follow_job(collection, retry_job(collection, job_id)), as_json)


def _show_job(job: "JobStatus") -> None:
    stage = "" if job.state == "done" else f" ({job.stage}, {job.done:,} of {job.total:,})"
    show(f"{job.id}  {job.created.astimezone():%Y-%m-%d %H:%M}  {job.kind}  {job.state}{stage}  {job.error or ''}")


COMMANDS = [status, jobs]
