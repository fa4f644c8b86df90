"""The dashboard, and jobs as they run."""

from flask import render_template
from werkzeug import Response

from analogon.operations.admin.jobs import cancel_job, job_details, job_remarks, list_jobs, retry_job
from analogon.operations.admin.status import dashboard
from analogon.web.access import admin, reader
from analogon.web.pages.routing import action, collection, go_to, section
from analogon.web.pages.translation import gettext as _

pages = section("job_pages")


@pages.get("/dashboard")
@admin
def overview() -> str:
    return render_template("manage/dashboard.html", figures=dashboard(collection()))


@pages.get("/activity")
@reader
def activity() -> str:
    collection()
    return render_template("parts/activity.html")


@pages.get("/jobs")
@admin
def listing() -> str:
    return render_template("manage/jobs.html", jobs=list_jobs(collection()))


@pages.get("/jobs/<job_id>")
@admin
def show(job_id: str) -> str:
    notes = job_remarks(collection(), job_id).notes
    return render_template("manage/job.html", job=job_details(collection(), job_id), notes=notes)


@pages.post("/jobs/<job_id>/cancel")
@admin
@action
def cancel(job_id: str) -> str:
    cancel_job(collection(), job_id)
    return _("The job is cancelled. Documents that it had written stay.")


@pages.post("/jobs/<job_id>/retry")
@admin
@action
def retry(job_id: str) -> Response:
    return go_to(".show", job_id=retry_job(collection(), job_id).id)
