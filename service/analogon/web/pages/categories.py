"""Categories: making one from documents or from a cluster, and reviewing suggestions one by one."""

from flask import render_template, request
from werkzeug import Response

from analogon.errors import InvalidInputError
from analogon.operations import categories
from analogon.operations.categories import MAX_SUGGESTIONS, Example
from analogon.operations.clusters.browsing import get_cluster
from analogon.operations.documents.stored import get_document
from analogon.operations.listing import describe_rejection
from analogon.web.access import admin, reader
from analogon.web.pages.routing import action, collection, go_back, go_to, named_documents, needs_documents, section
from analogon.web.pages.translation import explain
from analogon.web.pages.translation import gettext as _
from analogon.web.transfers import one_upload

EXAMPLES_FROM_CLUSTER = 10

pages = section("category_pages")


@pages.get("/categories")
@reader
@needs_documents
def listing() -> str:
    return render_template("categories/listing.html", listing=categories.list_categories(collection()))


@pages.get("/categories/new")
@admin
@needs_documents
def new() -> str:
    """From the documents `id`, or from the most typical of a `cluster`."""
    cluster_id = request.args.get("cluster", type=int)
    cluster = None if cluster_id is None else get_cluster(collection(), cluster_id, limit=EXAMPLES_FROM_CLUSTER)
    return render_template(
        "categories/new.html",
        name=cluster.label if cluster else "",
        examples=cluster.documents if cluster else named_documents(request.args.getlist("id")),
        known=categories.list_categories(collection()).categories,
    )


@pages.post("/categories")
@admin
@action
def teach() -> Response:
    examples = [Example(document_id, (request.form["name"],)) for document_id in request.form.getlist("id")]
    if not examples:
        raise InvalidInputError("Tick at least one document as an example.")
    categories.learn(collection(), examples)
    return go_to(".listing", _("The category is learnt. Reviewing suggestions makes it surer."))


@pages.post("/categories/table")
@admin
@action
def teach_from_table() -> str:
    with one_upload() as file:
        learning = categories.learn_table(collection(), file, replace="replace" in request.form)
    if learning.rejections:
        notice = _("The examples are learnt, but some rows were not taken (%(count)s). The first: %(first)s")
        return notice % {
            "count": len(learning.rejections),
            "first": explain(describe_rejection(learning.rejections[0])),
        }
    return _("The examples are learnt.")


@pages.post("/categories/rename")
@admin
@action
def rename() -> str:
    categories.rename_category(collection(), request.form["name"], request.form["new_name"])
    return _("The category is renamed.")


@pages.post("/categories/delete")
@admin
@action
def delete() -> str:
    categories.delete_category(collection(), request.form["name"])
    return _("The category is deleted. Its documents stay.")


@pages.get("/categories/review")
@admin
@needs_documents
def review() -> str:
    """The document `id`, or else the one whose label would help most and that is not in `skip`."""
    skipped = request.args.getlist("skip")
    suggestions = categories.suggest_examples(collection(), min(len(skipped) + 1, MAX_SUGGESTIONS))
    chosen = request.args.get("id") or next((one.id for one in suggestions if one.id not in skipped), None)
    return render_template(
        "categories/review.html",
        document=get_document(collection(), chosen) if chosen else None,
        prediction=categories.categories_of(collection(), chosen) if chosen else None,
        known=sorted(category.name for category in categories.list_categories(collection()).categories),
        skipped=skipped,
    )


@pages.post("/document/categories")
@admin
@action
def answer() -> Response:
    names = [name for name in request.form.getlist("category") if name.strip()]
    categories.set_categories(collection(), request.form["id"], names)
    return go_back()


@pages.post("/document/categories/forget")
@admin
@action
def forget() -> Response:
    categories.forget_example(collection(), request.form["id"])
    return go_back()
