"""Edits to clusters and terms, each made where its subject is shown."""

from flask import abort, request
from werkzeug import Response

from analogon.operations.clusters import edits
from analogon.web.access import admin
from analogon.web.pages.routing import action, collection, go_to, section
from analogon.web.pages.translation import gettext as _

pages = section("edit_pages")


@pages.post("/clusters/<int:cluster_id>/rename")
@admin
@action
def rename(cluster_id: int) -> str:
    edits.rename_cluster(collection(), cluster_id, request.form["label"])
    return _("The cluster is renamed. It keeps this name in later runs.")


@pages.post("/clusters/<int:cluster_id>/merge")
@admin
@action
def merge(cluster_id: int) -> Response:
    edits.merge_clusters(collection(), cluster_id, _read_destination())
    return go_to("cluster_pages.show", _("The clusters are merged."), cluster_id=_read_destination())


@pages.post("/clusters/<int:cluster_id>/split")
@admin
@action
def split(cluster_id: int) -> Response:
    above = collection().view().ancestors(cluster_id)
    edits.split_cluster(collection(), cluster_id)
    return go_to("cluster_pages.overview", _("The cluster is split."), within=above[-1].id if above else None)


@pages.post("/clusters/<int:cluster_id>/hide")
@admin
@action
def hide(cluster_id: int) -> Response:
    edits.hide_cluster(collection(), cluster_id)
    return go_to("cluster_pages.overview", _("The cluster is hidden. Its documents can still be found."))


@pages.post("/document/move")
@admin
@action
def move() -> str:
    edits.move_document(collection(), request.form["id"], _read_destination())
    return _("The document is moved.")


@pages.post("/stop-words")
@admin
@action
def stop_words() -> Response:
    return go_to("job_pages.show", job_id=edits.add_stop_words(collection(), _read_phrases()).job)


@pages.post("/protected-phrases")
@admin
@action
def protect() -> Response:
    return go_to("job_pages.show", job_id=edits.protect_phrases(collection(), _read_phrases()).job)


@pages.post("/edits/<int:number>/undo")
@admin
@action
def undo(number: int) -> str:
    edits.undo_edit(collection(), number)
    return _("The edit is undone.")


def _read_destination() -> int:
    into = request.form.get("into", type=int)
    return abort(400) if into is None else into


def _read_phrases() -> list[str]:
    return [line for line in request.form["phrases"].splitlines() if line.strip()]
