"""A collection's methods, schedule, models, edits and backup."""

from functools import cache
from zoneinfo import available_timezones

from flask import render_template, request
from werkzeug import Response

from analogon.categories.methods import METHODS as CATEGORY_METHODS
from analogon.clustering.methods import METHODS as CLUSTERING_METHODS
from analogon.model.options import ClusterOptions
from analogon.operations.admin.preferences import Preferences, get_preferences, set_preferences
from analogon.operations.admin.schedules import clear_schedule, get_schedule, set_schedule
from analogon.operations.clusters.edits import list_edits
from analogon.operations.clusters.history import go_back, history
from analogon.pipeline.control import recluster
from analogon.terms.methods import METHODS as KEYPHRASE_METHODS
from analogon.vectors.representation import SIMILARITIES
from analogon.vectors.weightings import WEIGHTINGS
from analogon.web.access import admin
from analogon.web.pages.routing import PAGE_SIZE, action, collection, go_to, page_offset, section
from analogon.web.pages.translation import gettext as _
from analogon.web.queries import parse_form
from analogon.web.transfers import backup_download

pages = section("settings_pages")


@pages.get("/settings")
@admin
def show() -> str:
    choices = {
        "keyphrase_method": KEYPHRASE_METHODS,
        "category_method": CATEGORY_METHODS,
        "method": CLUSTERING_METHODS,
        "weighting": [ClusterOptions().weighting, *WEIGHTINGS],
        "similarity": SIMILARITIES,
    }
    return render_template("manage/settings.html", preferences=get_preferences(collection()), choices=choices)


@pages.post("/settings")
@admin
@action
def save() -> str:
    form = request.form
    set_preferences(
        collection(), Preferences(form["keyphrase_method"], form["category_method"], parse_form(form, ClusterOptions))
    )
    return _("The settings are saved. They apply from the next reclustering.")


@pages.get("/runs")
@admin
def runs() -> str:
    schedule = get_schedule(collection())
    return render_template("manage/runs.html", history=history(collection()), schedule=schedule, timezones=_timezones())


@pages.post("/recluster")
@admin
@action
def recluster_now() -> Response:
    return go_to("job_pages.show", job_id=recluster(collection(), fresh="fresh" in request.form).id)


@pages.post("/roll-back")
@admin
@action
def roll_back() -> str:
    go_back(collection(), request.form["version"])
    return _("That model is live now.")


@pages.post("/schedule")
@admin
@action
def schedule() -> str:
    set_schedule(collection(), request.form["cron"], request.form["timezone"])
    return _("The schedule is set.")


@pages.post("/schedule/clear")
@admin
@action
def unschedule() -> str:
    clear_schedule(collection())
    return _("The schedule is removed.")


@pages.get("/edits")
@admin
def edits() -> str:
    listed, view = list_edits(collection()).edits, collection().view()
    shown = listed[page_offset() :][:PAGE_SIZE]
    named = {cluster for status in shown for cluster in (status.edit.cluster, status.edit.into) if cluster is not None}
    labels = {cluster: view.label(cluster) for cluster in named}
    return render_template("manage/edits.html", edits=shown, total=len(listed), labels=labels)


@pages.get("/backup")
@admin
def download_backup() -> Response:
    return backup_download(collection())


@cache
def _timezones() -> list[str]:
    return sorted(available_timezones())
