"""Find similar. The page is one form; each change leads to the address of the result, unless its text is too long."""

from urllib.parse import urlencode

from flask import redirect, render_template, request, url_for
from werkzeug import Response

from analogon import writers
from analogon.operations.documents.exporting import export_documents
from analogon.operations.search.requests import SimilarRequest
from analogon.operations.search.similar import SimilarHit, similar, text_of_file
from analogon.web.access import reader
from analogon.web.pages.routing import PAGE_SIZE, collection, named_documents, needs_documents, section
from analogon.web.queries import filters_from, query_of
from analogon.web.transfers import download, one_upload

MAX_ADDRESS = 2000
LIMITS = (PAGE_SIZE, 50, 100, 200)

pages = section("similar_pages")


@pages.route("/similar", methods=["GET", "POST"])
@reader
@needs_documents
def find() -> str | Response:
    question = _read_request()
    parameters = _encode_request(question)
    if file_format := request.values.get("format"):
        chunks = export_documents(collection(), file_format, [hit.id for hit in _find_hits(question) or []])
        return download(chunks, f"{collection().name}-similar.{file_format}", writers.MEDIA_TYPES[file_format])
    if request.method == "POST" and len(parameters) <= MAX_ADDRESS:
        return redirect(f"{url_for('.find')}?{parameters}", 303)
    return render_template(
        "similar.html",
        question=question,
        filters=query_of(question.filters),
        hits=_find_hits(question),
        seeds=named_documents(question.ids),
        unlike=named_documents(question.unlike),
        clusters=collection().view().clusters(),
        limits=LIMITS,
    )


def _find_hits(question: SimilarRequest) -> list[SimilarHit] | None:
    return similar(collection(), question).hits if question.ids or question.text else None


def _encode_request(question: SimilarRequest) -> str:
    given = {"id": question.ids, "not": question.unlike, "text": question.text, "q": question.q}
    given |= {**query_of(question.filters), "fold_versions": "1" if question.fold_versions else ""}
    paging = {} if question.limit == PAGE_SIZE else {"limit": question.limit}
    return urlencode({name: value for name, value in given.items() if value} | paging, doseq=True)


def _read_request() -> SimilarRequest:
    """The buttons `add`, `reject` and `drop` each carry the id that they act on."""
    form = request.form if request.method == "POST" else request.args
    moved = {*form.getlist("add"), *form.getlist("reject"), *form.getlist("drop")}
    ids, unlike = (
        tuple(dict.fromkeys([*(one for one in form.getlist(held) if one not in moved), *form.getlist(button)]))
        for held, button in (("id", "add"), ("not", "reject"))
    )
    text = form.get("text", "").replace("\r\n", "\n").strip()
    if any(file.filename for file in request.files.values()):
        with one_upload() as file:
            text = text_of_file(file, collection().library.settings)
    limit = form.get("limit", PAGE_SIZE, int)
    return SimilarRequest(
        ids, text, unlike, form.get("q", "").strip(), filters_from(form), limit, "fold_versions" in form
    )
