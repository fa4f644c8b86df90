"""What the sections of pages share: the collection in the address, paging, and the way back from a form."""

import re
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, ParamSpec
from urllib.parse import urlencode

import numpy as np
from flask import Blueprint, flash, g, redirect, render_template, request, url_for
from werkzeug import Response

from analogon.collection.library import Collection
from analogon.documents import key_of
from analogon.errors import ConflictError, InvalidInputError
from analogon.operations.admin.jobs import JobStatus, list_jobs
from analogon.operations.listing import DocumentRef, document_refs
from analogon.web.context import current_library, named_collection
from analogon.web.pages.translation import explain

P = ParamSpec("P")

PAGE_SIZE = 20
MAX_PAGE = 500
MAX_NOTICE = 400
"""Notices travel in the cookie."""


def section(name: str) -> Blueprint:
    """Pages of one collection. Their views need no argument for it, and neither do links among them."""
    blueprint = Blueprint(name, __name__, url_prefix="/c/<collection>")

    @blueprint.url_value_preprocessor
    def take(_: str | None, values: dict[str, Any] | None) -> None:
        g.collection_name = (values or {}).pop("collection")

    @blueprint.url_defaults
    def give(_: str, values: dict[str, Any]) -> None:
        if "collection" not in values:
            values["collection"] = collection_name()

    return blueprint


def collection_name() -> str:
    """A page outside any collection links to the one in `from`, or else the default one, or else the first."""
    if "collection_name" in g:
        return str(g.collection_name)
    names, configured = current_library().names(), current_library().settings.collection.lower()
    return next((name for name in (request.args.get("from"), configured, *names) if name in names), configured)


def collection() -> Collection:
    if "collection" not in g:
        g.collection = named_collection(g.collection_name)
    found: Collection = g.collection
    return found


def named_documents(ids: Sequence[str]) -> list[DocumentRef]:
    return document_refs(collection(), collection().view(), np.array(list(map(key_of, ids)), np.int64))


def running_job() -> JobStatus | None:
    """The collection's oldest job that is under way."""
    if "running_job" not in g:
        g.running_job = next((job for job in reversed(list_jobs(collection())) if job.state == "running"), None)
    job: JobStatus | None = g.running_job
    return job


def needs_documents(view: Callable[P, str | Response]) -> Callable[P, str | Response]:
    """Until the first import is done, show how to start it or how far it is. That page then reloads as this one."""

    @wraps(view)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> str | Response:
        if not is_ready():
            return render_template("waiting.html")
        return view(*args, **kwargs)

    return guarded


def is_ready() -> bool:
    return collection().state().model is not None or (running_job() is None and collection().size() > 0)


def action(view: Callable[P, str | Response]) -> Callable[P, Response]:
    """A form's handler. If it returns a notice or refuses the input, that is shown on the page that had the form."""

    @wraps(view)
    def handled(*args: P.args, **kwargs: P.kwargs) -> Response:
        try:
            outcome = view(*args, **kwargs)
        except (InvalidInputError, ConflictError) as error:
            flash(explain(error.message)[:MAX_NOTICE], "error")
            return go_back()
        if isinstance(outcome, str):
            flash(outcome[:MAX_NOTICE], "done")
            return go_back()
        return outcome

    return handled


def go_to(endpoint: str, notice: str | None = None, **values: Any) -> Response:
    if notice:
        flash(notice[:MAX_NOTICE], "done")
    return redirect(url_for(endpoint, **values), 303)


def go_back() -> Response:
    """To the form's `back`, which is taken only if it is a path of this site."""
    back = request.form.get("back", "")
    return redirect(back if is_own_path(back) else url_for("collection_pages.home"), 303)


def is_own_path(address: str) -> bool:
    """Browsers read `//host` and `/\\host` as another site, and drop tabs and line breaks before they look."""
    return re.fullmatch(r"/(?!/)[^\\\x00-\x20\x7f]*", address) is not None


def page_number() -> int:
    return min(max(request.args.get("page", 1, int), 1), MAX_PAGE)


def page_offset() -> int:
    return (page_number() - 1) * PAGE_SIZE


def here(changes: dict[str, Any] | None = None, /, **named: Any) -> str:
    """This page's address with some parameters replaced, or removed by None. Any change leads to the first page."""
    changes = {**(changes or {}), **named}
    given = {name: [value for value in values if value] for name, values in request.args.lists()}
    parameters = given | {"page": None} | changes if changes else given
    query = urlencode({name: value for name, value in parameters.items() if value is not None}, doseq=True)
    return request.script_root + request.path + (f"?{query}" if query else "")


def toggle_filter(name: str, value: object) -> str:
    """This page's address with a filter's value added, or taken away if it is there."""
    values, text = request.args.getlist(name), str(value)
    return here({name: [other for other in values if other != text] if text in values else [*values, text]})
