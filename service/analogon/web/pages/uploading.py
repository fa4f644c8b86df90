"""Adding files, with a look at a table's columns first."""

from flask import make_response, render_template, request
from werkzeug import Response

from analogon.errors import InvalidInputError
from analogon.operations.ingest.importing import ClashError, ImportOptions, import_files
from analogon.readers.catalogue import FORMATS
from analogon.readers.items import ReadOptions
from analogon.readers.previewing import preview
from analogon.web.access import admin
from analogon.web.guard import MAX_FORM_PARTS
from analogon.web.pages.routing import action, collection, go_to, section
from analogon.web.queries import parse_form
from analogon.web.transfers import one_upload, uploads

MOST_FILES = MAX_FORM_PARTS - 100
"""The form's other fields are parts too."""

pages = section("upload_pages")


@pages.get("/upload")
@admin
def form() -> str:
    return _render_form({})


@pages.post("/upload/preview")
@admin
def columns() -> str:
    options = parse_form(request.form, ReadOptions)
    with one_upload() as file:
        try:
            table, problem = preview(file, options, collection().library.settings), None
        except InvalidInputError as error:
            table, problem = None, error.message
    name = request.files["file"].filename
    return render_template("parts/preview.html", name=name, table=table, problem=problem, options=options)


@pages.post("/upload")
@admin
@action
def receive() -> Response:
    """Where files clash with stored documents, nothing is imported, and the form comes back with the question."""
    choice = request.form.get("choice")
    options = ImportOptions(parse_form(request.form, ReadOptions), replace="replace" in request.form)
    asked = request.form.getlist("clashing", int)
    keep_both, overwrite = (asked if choice == answer else [] for answer in ("keep-both", "replace"))
    try:
        with uploads() as files:
            job = import_files(
                collection(), files, options, ask=choice is None, keep_both=keep_both, overwrite=overwrite
            )
    except ClashError as clash:
        return make_response(_render_form({place: name.partition("/")[2] for place, name in clash.files.items()}), 409)
    return go_to("job_pages.show", job_id=job.id)


def _render_form(clashing: dict[int, str]) -> str:
    tables = [suffix for known in FORMATS.values() if known.kind == "table" for suffix in known.suffixes.split()]
    limits = {"settings": collection().library.settings, "most_files": MOST_FILES}
    return render_template("upload.html", **limits, table_suffixes=tables, clashing=clashing)
