"""The OpenAPI 3.1 description, made from the routes' own declarations. Msgspec derives the types' schemas."""

import ast
import inspect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import MISSING, fields, is_dataclass
from http import HTTPStatus
from importlib.metadata import version
from itertools import pairwise
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

import msgspec
from flask import Response

from analogon.collection.library import NAME_PATTERN
from analogon.errors import InvalidInputError
from analogon.operations.search.filters import HIGH, LISTED_FILTERS, LOW, METADATA, Filters
from analogon.web.access import Access
from analogon.web.api.routes import JSON, Accepted, Route
from analogon.web.context import API_ROOT
from analogon.web.problems import PROBLEM_JSON, Problem
from analogon.web.queries import convert
from analogon.web.transfers import BYTES, FILE_FIELD

Schema = dict[str, Any]

REFERENCE = "#/components/schemas/"
FAILURES = {
    400: "The request cannot be carried out as it was given.",
    401: "Sign-in is on, and the request has no valid token or session.",
    403: "The caller's role, host name or site may not do this.",
    404: "There is no such collection, document, cluster, job or account.",
    409: "The request clashes with what is stored or under way.",
    413: "The body is larger than the limit.",
    415: "The body is not JSON.",
    503: "The store, the broker or the workers cannot be used now.",
}
_BODY_FAILURES = (413, 415)
_FILE = {"type": "string", "format": "binary", "contentMediaType": BYTES}
_COLLECTION_NAME = {
    "name": "name",
    "in": "path",
    "required": True,
    "description": "The collection.",
    "schema": {"type": "string", "pattern": f"^{NAME_PATTERN.replace('a-z', 'A-Za-z')}$", "examples": ["default"]},
}
_METADATA_FILTERS = {
    "name": METADATA,
    "in": "query",
    "description": (
        f"`{METADATA}.NAME=VALUE` keeps the documents with that metadata. `{LOW}.NAME` and `{HIGH}.NAME` bound a "
        "number or an ISO 8601 date."
    ),
    "style": "form",
    "explode": True,
    "schema": {
        "type": "object",
        "patternProperties": {rf"^({METADATA}|{LOW}|{HIGH})\..+$": {"type": "string"}},
        "additionalProperties": False,
    },
}


class Schemas:
    """Hands out schemas that `components` fills in, because names can only be chosen when all types are known."""

    def __init__(self) -> None:
        self._wanted: list[tuple[Any, Schema]] = []
        self._requests: list[Any] = []

    def of(self, kind: Any) -> Schema:
        self._wanted.append((kind, {}))
        return self._wanted[-1][1]

    def of_request(self, kind: Any) -> Schema:
        self._requests.append(kind)
        return self.of(kind)

    def components(self) -> dict[str, Schema]:
        classes = {cls: self.of(cls) for cls in set(_find_dataclasses([kind for kind, _ in self._wanted]))}
        schemas, components = msgspec.json.schema_components(
            [kind for kind, _ in self._wanted], ref_template=REFERENCE + "{name}"
        )
        for (_, blank), schema in zip(self._wanted, schemas, strict=True):
            blank.update(schema)
        closed = set(_find_dataclasses(self._requests))
        for cls, reference in classes.items():
            component = components[reference["$ref"].removeprefix(REFERENCE)]
            for name, text in field_descriptions(cls).items():
                component["properties"][name]["description"] = text
            if cls in closed:
                component["additionalProperties"] = False
        return dict(sorted(components.items()))


def field_descriptions(cls: type) -> dict[str, str]:
    """The strings that follow its fields in the source. Python itself keeps none of them."""
    descriptions = {}
    for base in filter(is_dataclass, reversed(cls.__mro__)):
        definition = ast.parse(inspect.getsource(base)).body[0]
        for pair in pairwise(ast.iter_child_nodes(definition)):
            match pair:
                case ast.AnnAssign(target=ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                    descriptions[name] = " ".join(text.split())
    return descriptions


def _find_dataclasses(kinds: Iterable[Any], around: tuple[type, ...] = ()) -> Iterator[type]:
    for kind in kinds:
        if not (isinstance(kind, type) and is_dataclass(kind)):
            yield from _find_dataclasses(get_args(kind), around)
        elif kind not in around:
            yield kind
            yield from _find_dataclasses(get_type_hints(kind).values(), (*around, kind))


def describe(routes: Sequence[Route]) -> dict[str, Any]:
    schemas = Schemas()
    paths: dict[str, Schema] = {}
    for route in routes:
        paths.setdefault(API_ROOT + route.path, {})[route.method.lower()] = _describe_operation(route, schemas)
    problem = {PROBLEM_JSON: {"schema": schemas.of(Problem)}}
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Analogon",
            "version": version("analogon"),
            "description": "Search, find-similar, labelled clusters and categories. Errors are RFC 9457 problems.",
        },
        "tags": [{"name": topic} for topic in dict.fromkeys(route.topic for route in routes)],
        "paths": paths,
        "components": {
            "schemas": schemas.components(),
            "responses": {str(status): {"description": text, "content": problem} for status, text in FAILURES.items()},
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer", "description": "An API token."}},
        },
    }


def _describe_operation(route: Route, schemas: Schemas) -> Schema:
    summary, _, more = inspect.cleandoc(route.handler.__doc__ or "").partition(". ")
    who = "Admins only." if route.access is Access.ADMIN else "Readers and admins."
    body = _describe_body(route, schemas)
    failures = [status for status in FAILURES if body or status not in _BODY_FAILURES]
    return {
        "operationId": route.handler.__name__,
        "tags": [route.topic],
        "summary": summary.rstrip("."),
        "description": f"{more} {who}".strip(),
        "parameters": list(_describe_parameters(route, schemas)),
        **({"requestBody": body} if body else {}),
        "responses": dict(_describe_successes(route, schemas))
        | {str(status): {"$ref": f"#/components/responses/{status}"} for status in failures},
    }


def _describe_parameters(route: Route, schemas: Schemas) -> Iterator[Schema]:
    if "collection" in route.hints:
        yield _COLLECTION_NAME
    yield from _describe_fields(route.arguments, route, schemas, {})
    for group in route.groups.values():
        yield from _describe_fields(group, route, schemas, field_descriptions(group))
    if route.takes_filters:
        listed = _describe_fields(Filters, route, schemas, field_descriptions(Filters))
        yield from (parameter for parameter in listed if parameter["name"] in LISTED_FILTERS)
        yield _METADATA_FILTERS


def _describe_fields(cls: type, route: Route, schemas: Schemas, texts: dict[str, str]) -> Iterator[Schema]:
    hints = get_type_hints(cls, include_extras=True)
    for field in (one for one in fields(cls) if one.name != "filters"):
        schema = schemas.of(_drop_none(hints[field.name]))
        if field.default not in (MISSING, None, "", ()):
            schema["default"] = field.default
        yield {
            "name": field.name,
            "in": "path" if field.name in route.path_names else "query",
            "required": field.default is MISSING and field.default_factory is MISSING,
            "schema": schema,
            **({"description": texts[field.name]} if field.name in texts else {}),
        }


def _describe_body(route: Route, schemas: Schemas) -> Schema | None:
    if "body" in route.hints:
        kind = route.hints["body"]
        return {"required": not _is_optional(kind), "content": {JSON: {"schema": schemas.of_request(kind)}}}
    if "file" in route.hints or "files" in route.hints:
        files = _FILE if "file" in route.hints else {"type": "array", "items": _FILE, "minItems": 1}
        form = {"type": "object", "properties": {FILE_FIELD: files}, "required": [FILE_FIELD]}
        return {"required": True, "content": {"multipart/form-data": {"schema": form}}}
    return None


def _describe_successes(route: Route, schemas: Schemas) -> Iterator[tuple[str, Schema]]:
    for kind in _split_union(route.hints["return"]):
        if kind is NoneType:
            yield "204", {"description": "Done."}
        elif kind is Response:
            yield "200", {"description": "A download.", "content": {name: {} for name in route.media_types}}
        elif get_origin(kind) is Accepted:
            location = {"description": "The job's address.", "required": True, "schema": {"type": "string"}}
            content = {JSON: {"schema": schemas.of(get_args(kind)[0])}}
            yield "202", {"description": "The work goes on.", "headers": {"Location": location}, "content": content}
        else:
            content = {JSON: {"schema": schemas.of(kind)}}
            yield str(route.status), {"description": HTTPStatus(route.status).phrase, "content": content}


def _is_optional(kind: Any) -> bool:
    """Whether leaving the body out, which counts as an empty object, is allowed."""
    try:
        convert({}, kind)
    except InvalidInputError:
        return False
    return is_dataclass(kind)


def _split_union(kind: Any) -> tuple[Any, ...]:
    return get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)


def _drop_none(kind: Any) -> Any:
    """A query string has no null: the parameter is left out instead."""
    if get_origin(kind) is Annotated:
        inner, *notes = get_args(kind)
        return Annotated[_drop_none(inner), *notes]
    return next(alternative for alternative in _split_union(kind) if alternative is not NoneType)
