"""The way in, and making, restoring and deleting collections."""

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from analogon.collection.library import checked_name, delete_collection, list_collections
from analogon.errors import InvalidInputError
from analogon.operations.admin.restoring import restore
from analogon.web.access import admin, reader
from analogon.web.context import current_library
from analogon.web.pages.routing import action, go_to
from analogon.web.pages.translation import gettext as _

pages = Blueprint("collection_pages", __name__)


@pages.get("/")
@reader
def home() -> Response:
    return redirect(url_for("search_pages.results"))


@pages.get("/collections")
@reader
def listing() -> str:
    return render_template("collections.html", collections=list_collections(current_library()))


@pages.post("/collections")
@admin
@action
def create() -> Response:
    return go_to("upload_pages.form", collection=current_library().collection(_read_name(), create=True).name)


@pages.post("/collections/restore")
@admin
@action
def restore_backup() -> Response:
    collection = current_library().collection(_read_name())
    restore(collection, request.files["file"].stream, overwrite="overwrite" in request.form)
    return go_to("search_pages.results", _("The backup is restored."), collection=collection.name)


@pages.post("/collections/delete")
@admin
@action
def delete() -> Response:
    if request.form["confirmation"].strip().lower() != _read_name():
        raise InvalidInputError("Nothing was deleted. Type the collection's name to confirm.")
    delete_collection(current_library().collection(_read_name()))
    return go_to(".listing", _("The collection is deleted."))


def _read_name() -> str:
    return checked_name(request.form["name"].strip())
