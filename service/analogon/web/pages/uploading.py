"""Adding files, with a look at a table's columns first."""

from flask import render_template, request
from werkzeug import Response

from analogon.errors import InvalidInputError
from analogon.operations.importing import ImportOptions
from analogon.readers.catalogue import FORMATS
from analogon.readers.items import ReadOptions
from analogon.readers.previewing import preview
from analogon.web.limits import MAX_FORM_PARTS
from analogon.web.pages.routing import action, collection, go_to, section
from analogon.web.queries import parsed
from analogon.web.rules import admin
from analogon.web.transfers import import_uploads, one_upload

MOST_FILES = MAX_FORM_PARTS - 100
"""The form's other fields are parts too."""

pages = section("upload_pages")


@pages.get("/upload")
@admin
def form() -> str:
    tables = [suffix for known in FORMATS.values() if known.kind == "table" for suffix in known.suffixes.split()]
    settings = collection().library.settings
    return render_template("upload.html", settings=settings, most_files=MOST_FILES, table_suffixes=tables)


@pages.post("/upload/preview")
@admin
def columns() -> str:
    options = parsed(request.form, ReadOptions)
    with one_upload() as file:
        try:
            table, problem = preview(file, options, collection().library.settings), None
        except InvalidInputError as error:
            table, problem = None, str(error)
    name = request.files["file"].filename
    return render_template("parts/preview.html", name=name, table=table, problem=problem, options=options)


@pages.post("/upload")
@admin
@action
def receive() -> Response:
    options = ImportOptions(parsed(request.form, ReadOptions), replace="replace" in request.form)
    return go_to("job_pages.show", job_id=import_uploads(collection(), options).id)
