"""Find similar. The page is one form; each change leads to the address of the result, unless its text is too long."""

from dataclasses import dataclass
from urllib.parse import urlencode

from flask import redirect, render_template, request, url_for
from werkzeug import Response

from analogon import writers
from analogon.operations.exporting import export_documents
from analogon.operations.filters import Filters
from analogon.operations.pasting import text_of_file
from analogon.operations.similar import SimilarHit, similar
from analogon.web.pages.routing import PAGE_SIZE, collection, named_documents, needs_documents, section
from analogon.web.queries import filters_from, query_of
from analogon.web.rules import reader
from analogon.web.transfers import download, one_upload

MAX_ADDRESS = 2000
LIMITS = (PAGE_SIZE, 50, 100, 200)

pages = section("similar_pages")


@dataclass(frozen=True, slots=True)
class Question:
    ids: list[str]
    unlike: list[str]
    text: str
    query: str
    filters: Filters
    limit: int
    fold_versions: bool

    @property
    def parameters(self) -> str:
        given = {"id": self.ids, "not": self.unlike, "text": self.text, "q": self.query, **query_of(self.filters)}
        given["fold_versions"] = "1" if self.fold_versions else ""
        paging = {} if self.limit == PAGE_SIZE else {"limit": self.limit}
        return urlencode({name: value for name, value in given.items() if value} | paging, doseq=True)

    def hits(self) -> list[SimilarHit] | None:
        if not (self.ids or self.text):
            return None
        return similar(
            collection(),
            self.ids,
            self.text,
            self.filters,
            unlike=self.unlike,
            query=self.query,
            limit=self.limit,
            fold_versions=self.fold_versions,
        ).hits


@pages.route("/similar", methods=["GET", "POST"])
@reader
@needs_documents
def find() -> str | Response:
    question = _question()
    if file_format := request.values.get("format"):
        chunks = export_documents(collection(), file_format, [hit.id for hit in question.hits() or []])
        return download(chunks, f"{collection().name}-similar.{file_format}", writers.MEDIA_TYPES[file_format])
    if request.method == "POST" and len(question.parameters) <= MAX_ADDRESS:
        return redirect(f"{url_for('.find')}?{question.parameters}", 303)
    return render_template(
        "similar.html",
        question=question,
        filters=query_of(question.filters),
        hits=question.hits(),
        seeds=named_documents(question.ids),
        unlike=named_documents(question.unlike),
        clusters=collection().view().clusters(),
        limits=LIMITS,
    )


def _question() -> Question:
    """The buttons `add`, `reject` and `drop` each carry the id that they act on."""
    form = request.form if request.method == "POST" else request.args
    moved = {*form.getlist("add"), *form.getlist("reject"), *form.getlist("drop")}
    ids, unlike = (
        list(dict.fromkeys([*(one for one in form.getlist(held) if one not in moved), *form.getlist(button)]))
        for held, button in (("id", "add"), ("not", "reject"))
    )
    text = form.get("text", "").replace("\r\n", "\n").strip()
    if any(file.filename for file in request.files.values()):
        with one_upload() as file:
            text = text_of_file(file, collection().library.settings)
    limit = form.get("limit", PAGE_SIZE, int)
    return Question(ids, unlike, text, form.get("q", "").strip(), filters_from(form), limit, "fold_versions" in form)
