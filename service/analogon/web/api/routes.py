"""API routes, each declared once. A handler's signature both validates its requests and describes them.

| Parameter                        | Comes from                                                        |
|----------------------------------|-------------------------------------------------------------------|
| `library`, `collection`          | the application; the path's `{name}`                              |
| one that the path names          | the path                                                          |
| `body`, `given`                  | the JSON body; the names of the fields that it sets               |
| `file`, `files`                  | a multipart body                                                  |
| `filters`, or another dataclass  | the query string, field by field                                  |
| any other                        | the query string                                                  |
"""

# This is our own because flask-openapi3 4.3, tried on search and deletions, would be more code and would do less.
# It takes only Pydantic models, so the operations' dataclasses, about 100, would each be declared a second time.
# It added 114 ms of imports. An empty search request took 1.2 ms against our 0.3 ms, and a JSON body the same time.
# As it comes, it refuses `metadata.NAME=` filters, blank parameters and a missing body, and it accepts a parameter
# given twice and the string "no" for a boolean.

import inspect
import re
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field, fields, is_dataclass, make_dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar, get_type_hints

import msgspec
from flask import Response, abort, request, url_for

from analogon.errors import InvalidInputError
from analogon.messages import message
from analogon.operations.admin.jobs import JobDetails
from analogon.operations.search.filters import is_filter
from analogon.web.access import Access
from analogon.web.context import current_library, named_collection
from analogon.web.queries import convert, filters_from, parse_form
from analogon.web.transfers import one_upload, uploads

Handler = TypeVar("Handler", bound=Callable[..., Any])
T = TypeVar("T")

COLLECTION = "/collections/{name}"
_SUPPLIED = ("library", "collection", "body", "given", "file", "files", "filters")
JSON = "application/json"


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    access: Access
    handler: Callable[..., Any]
    topic: str
    status: int = 200
    creates: bool = False
    """It makes the collection if there is none."""
    media_types: tuple[str, ...] = ()
    """Of a handler that returns a file."""

    @cached_property
    def hints(self) -> dict[str, Any]:
        return get_type_hints(self.handler, include_extras=True)

    @cached_property
    def path_names(self) -> list[str]:
        return re.findall(r"{(\w+)}", self.path)

    @cached_property
    def groups(self) -> dict[str, type]:
        """The parameters that are dataclasses in the query string."""
        return {name: kind for name, kind in self.hints.items() if name in self._unsupplied and is_dataclass(kind)}  # type: ignore[misc]

    @cached_property
    def takes_filters(self) -> bool:
        return "filters" in self.hints or any(hasattr(kind, "filters") for kind in self.groups.values())

    @cached_property
    def arguments(self) -> type:
        """The path's and the query string's single parameters, as one dataclass."""
        specifications = [
            (name, self.hints[name]) if one.default is one.empty else (name, self.hints[name], one.default)
            for name, one in self._unsupplied.items()
            if name not in self.groups
        ]
        return make_dataclass("Arguments", specifications, kw_only=True)

    @cached_property
    def _unsupplied(self) -> dict[str, inspect.Parameter]:
        parameters = inspect.signature(self.handler).parameters
        return {name: parameter for name, parameter in parameters.items() if name not in _SUPPLIED}


@dataclass(frozen=True)
class Topic:
    """The routes of one module."""

    name: str
    routes: list[Route] = field(default_factory=list)

    def route(self, method: str, path: str, access: Access, **options: Any) -> Callable[[Handler], Handler]:
        def declare(handler: Handler) -> Handler:
            self.routes.append(Route(method, path, access, handler, self.name, **options))
            return handler

        return declare


@dataclass(frozen=True, slots=True)
class Accepted(Generic[T]):
    """The answer 202: the work goes on in this job."""

    body: T
    job: JobDetails


def make_view(route: Route) -> Callable[..., Response]:
    names = {field.name for kind in (route.arguments, *route.groups.values()) for field in fields(kind)}
    names -= {*route.path_names, "filters"}

    def view(**path: str) -> Response:
        for name in request.args:
            # A mistyped filter would otherwise widen the result in silence.
            if name not in names and not (route.takes_filters and is_filter(name)):
                raise InvalidInputError("This call has no parameter %(name)s.", name=repr(name))
        with ExitStack() as stack:
            return _build_response(route, route.handler(**_bind_arguments(route, path, stack)))

    return route.access(view)


def _bind_arguments(route: Route, path: dict[str, str], stack: ExitStack) -> dict[str, Any]:
    given = request.args.copy()
    given.update(path)
    arguments = dict(vars(parse_form(given, route.arguments)))
    arguments |= {name: parse_form(given, kind) for name, kind in route.groups.items()}
    suppliers: dict[str, Callable[[], Any]] = {
        "library": current_library,
        "collection": lambda: named_collection(path["name"], create=route.creates),
        "filters": lambda: filters_from(request.args),
        "body": lambda: _parse_body(route.hints["body"]),
        "given": lambda: set(_decode_body()),
        "files": lambda: stack.enter_context(uploads()),
        "file": lambda: stack.enter_context(one_upload()),
    }
    return arguments | {name: supply() for name, supply in suppliers.items() if name in route.hints}


def _parse_body(kind: Any) -> Any:
    sent = _decode_body()
    body = convert(sent, kind)
    _refuse_unknown_fields(sent, body)
    return body


def _decode_body() -> Any:
    """No body counts as an empty object."""
    data = request.get_data()
    if data and request.mimetype and not request.is_json:
        abort(415, message("Send the body as JSON, with the header 'Content-Type: application/json'."))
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


def _build_response(route: Route, result: object) -> Response:
    if isinstance(result, Response):
        return result
    if result is None:
        return Response(status=204)
    if isinstance(result, Accepted):
        location = url_for("api.get_job", name=result.job.collection, job_id=result.job.id)
        return Response(msgspec.json.encode(result.body), 202, {"Location": location}, JSON)
    return Response(msgspec.json.encode(result), route.status, mimetype=JSON)
