"""Following a job from the terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

import click

from analogon.cli.output import SHOWN_LINES, format_count, say, say_some, show_json
from analogon.errors import AnalogonError

if TYPE_CHECKING:
    from analogon.collection.library import Collection
    from analogon.jobs.registry import Job
    from analogon.operations.admin.jobs import JobDetails


class Progress:
    """A bar for each stage on a terminal, and a line for each in a log."""

    def __init__(self) -> None:
        self.job: Job | None = None
        self._bar: Any = None

    def __call__(self, job: "Job") -> None:
        from analogon.jobs.plan import Stage

        last, self.job = self.job, job
        if job.state != "running" or job.stage in (Stage.QUEUED, Stage.TIDYING):
            return
        is_reading = job.stage == Stage.READING
        if last is None or (last.id, last.stage) != (job.id, job.stage):
            self._begin(job.stage.capitalize(), None if is_reading else job.total)
        if self._bar is not None:
            self._bar.n = job.total if is_reading else job.done
            self._bar.refresh()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

    def _begin(self, stage: str, total: int | None) -> None:
        self.close()
        if sys.stderr.isatty():
            from tqdm import tqdm

            self._bar = tqdm(desc=stage, total=total, unit=" documents", leave=False)
        else:
            say(f"{stage}: {format_count(total, 'document')}" if total else stage)


@contextmanager
def show_progress(collection: "Collection") -> Iterator[Progress]:
    """Ctrl+C cancels the job that is being watched."""
    from analogon.operations.admin.jobs import cancel_job

    progress = Progress()
    try:
        yield progress
    except KeyboardInterrupt:
        if progress.job:
            with suppress(AnalogonError):
                cancel_job(collection, progress.job.id)
        raise
    finally:
        progress.close()


def follow_job(collection: "Collection", job: "Job") -> "JobDetails":
    """Wait for the job to end."""
    from analogon.operations.admin.jobs import job_details
    from analogon.pipeline.control import wait

    with show_progress(collection) as progress:
        wait(collection, job, progress)
    return job_details(collection, job.id)


def print_report(job: "JobDetails", *, in_full: bool = False) -> None:
    for lines in ([f"Skipped {one}" for one in job.skipped], [f"Replaced {name}" for name in job.replaced]):
        say_some(lines, f"`analogon jobs show {job.id}` lists them all", len(lines) if in_full else SHOWN_LINES)
    for remark in (*job.notes, *job.rejections):
        say(str(remark))
    if counts := [f"{number:,} {outcome}" for outcome, number in job.report.counts.items() if number]:
        say(f"Documents: {', '.join(counts)}.")
    elif job.kind == "import" and job.state == "done":
        say("No documents were found.")
    if job.state in ("failed", "cancelled"):
        say(f"{job.error or 'The job was cancelled.'} (job {job.id})")


def report_and_exit(job: "JobDetails", as_json: bool = False) -> None:
    """Report on a job that has ended, and exit with 1 unless all went well."""
    print_report(job)
    if as_json:
        show_json(job)
    if job.state != "done" or job.rejections:
        click.get_current_context().exit(1)
