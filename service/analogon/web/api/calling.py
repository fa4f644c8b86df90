"""From a request to a handler's arguments, and from its result to a response."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, fields
from typing import Any, Generic, TypeVar

import msgspec
from flask import Response, abort, request, url_for

from analogon.errors import InvalidInputError
from analogon.operations.admin.jobs import JobDetails
from analogon.operations.search.filters import is_filter
from analogon.web.api.routes import Route
from analogon.web.context import current_library, named_collection
from analogon.web.queries import converted, filters_from, parsed
from analogon.web.transfers import one_upload, uploads

T = TypeVar("T")

JSON = "application/json"


@dataclass(frozen=True, slots=True)
class Accepted(Generic[T]):
    """The answer 202: the work goes on in this job."""

    body: T
    job: JobDetails


def view_of(route: Route) -> Callable[..., Response]:
    names = {field.name for kind in (route.arguments, *route.groups.values()) for field in fields(kind)}
    names -= {*route.path_names, "filters"}

    def view(**path: str) -> Response:
        for name in request.args:
            # A mistyped filter would otherwise widen the result in silence.
            if name not in names and not (route.takes_filters and is_filter(name)):
                raise InvalidInputError("This call has no parameter %(name)s.", name=repr(name))
        with ExitStack() as stack:
            return _response(route, route.handler(**_arguments(route, path, stack)))

    return route.access(view)


def _arguments(route: Route, path: dict[str, str], stack: ExitStack) -> dict[str, Any]:
    given = request.args.copy()
    given.update(path)
    arguments = dict(vars(parsed(given, route.arguments)))
    arguments |= {name: parsed(given, kind) for name, kind in route.groups.items()}
    suppliers: dict[str, Callable[[], Any]] = {
        "library": current_library,
        "collection": lambda: named_collection(path["name"], create=route.creates),
        "filters": lambda: filters_from(request.args),
        "body": lambda: _body(route.hints["body"]),
        "given": lambda: set(_sent()),
        "files": lambda: stack.enter_context(uploads()),
        "file": lambda: stack.enter_context(one_upload()),
    }
    return arguments | {name: supply() for name, supply in suppliers.items() if name in route.hints}


def _body(kind: Any) -> Any:
    sent = _sent()
    body = converted(sent, kind)
    _refuse_unknown_fields(sent, body)
    return body


def _sent() -> Any:
    """No body counts as an empty object."""
    data = request.get_data()
    if data and request.mimetype and not request.is_json:
        abort(415, f"Send the body as JSON, with the header 'Content-Type: {JSON}'.")
    try:
        return msgspec.json.decode(data or b"{}")
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InvalidInputError("The body is not valid JSON in UTF-8: %(error)s.", error=error) from error
    except RecursionError as error:
        raise InvalidInputError("The body is nested too deeply.") from error


def _refuse_unknown_fields(sent: Any, taken: Any) -> None:
    """Msgspec passes over them in dataclasses, and a mistyped filter must not widen a deletion."""
    if sent is taken:  # A value of any type is passed through as it is.
        return
    if isinstance(sent, list):
        for inner, inner_taken in zip(sent, taken, strict=True):
            _refuse_unknown_fields(inner, inner_taken)
    elif isinstance(sent, dict):
        known = taken if isinstance(taken, dict) else {one.name: getattr(taken, one.name) for one in fields(taken)}
        for name, inner in sent.items():
            if name not in known:
                raise InvalidInputError(
                    "There is no field %(name)s here. Choose from %(known)s.", name=repr(name), known=", ".join(known)
                )
            _refuse_unknown_fields(inner, known[name])


def _response(route: Route, result: object) -> Response:
    if isinstance(result, Response):
        return result
    if result is None:
        return Response(status=204)
    if isinstance(result, Accepted):
        location = url_for("api.get_job", name=result.job.collection, job_id=result.job.id)
        return Response(msgspec.json.encode(result.body), 202, {"Location": location}, JSON)
    return Response(msgspec.json.encode(result), route.status, mimetype=JSON)
