"""One document, two side by side, and the report of duplicates. An id travels as a parameter, as it can be any text."""

from flask import render_template, request
from werkzeug import Response

from analogon.errors import InvalidInputError
from analogon.operations.categories import categories_of, list_categories
from analogon.operations.documents.comparing import compare, duplicates_of, list_duplicates
from analogon.operations.documents.passages import passage
from analogon.operations.documents.stored import (
    Correction,
    correct_document,
    delete_documents,
    get_entry,
    original_file,
    records_of,
)
from analogon.operations.search.requests import SimilarRequest
from analogon.operations.search.similar import similar
from analogon.pipeline.control import wait
from analogon.store.metadata import fields_of
from analogon.web.access import admin, reader
from analogon.web.pages.routing import PAGE_SIZE, action, collection, go_to, needs_documents, page_offset, section
from analogon.web.pages.translation import gettext as _
from analogon.web.transfers import download

NEIGHBOURS = 8
CORRECTION_SECONDS = 5

pages = section("document_pages")


@pages.get("/document")
@reader
def show() -> str:
    entry, view = get_entry(collection(), request.args["id"]), collection().view()
    terms = {phrase.term: phrase.text for phrase in entry.description.keyphrases}
    return render_template(
        "document.html",
        document=records_of(collection(), view, [entry])[0],
        source=entry.document.source,
        original=entry.document.original,
        fields=fields_of(entry.document.metadata),
        passage=passage(entry, terms, part=request.args.get("part", type=int), query=request.args.get("q", "")),
        path=view.path(entry.profile.key),
        clusters=view.clusters(),
        categories=list_categories(collection()).categories,
        prediction=categories_of(collection(), entry.document.id),
        duplicates=duplicates_of(collection(), entry.document.id),
        neighbours=similar(collection(), SimilarRequest((entry.document.id,), limit=NEIGHBOURS)).hits,
    )


@pages.get("/document/original")
@reader
def original() -> Response:
    name, data = original_file(collection(), request.args["id"])
    return download(data, name)


@pages.get("/document/withheld-original")
@admin
def withheld_original() -> Response:
    name, data = original_file(collection(), request.args["id"], even_withheld=True)
    return download(data, name)


@pages.get("/document/text")
@reader
def text() -> Response:
    return download(get_entry(collection(), request.args["id"]).document.full_text.strip().encode(), "document.txt")


@pages.post("/document/correct")
@admin
@action
def correct() -> str:
    correction = Correction(title=request.form["title"].strip(), language=request.form["language"].strip() or None)
    wait(collection(), correct_document(collection(), request.form["id"], correction), seconds=CORRECTION_SECONDS)
    return _("The document is corrected.")


@pages.post("/document/delete")
@admin
@action
def delete() -> Response:
    delete_documents(collection(), [request.form["id"]])
    return go_to("search_pages.results", _("The document is deleted."))


@pages.get("/compare")
@reader
def side_by_side() -> str:
    ids = request.args.getlist("id")
    if len(ids) != 2:
        raise InvalidInputError("Select exactly two documents to compare.")
    left, right = (request.args.get(side, 1, int) for side in ("left", "right"))
    return render_template("compare.html", comparison=compare(collection(), *ids, left_part=left, right_part=right))


@pages.get("/duplicates")
@reader
@needs_documents
def duplicates() -> str:
    report = list_duplicates(collection(), limit=PAGE_SIZE, offset=page_offset())
    return render_template("duplicates.html", report=report)
