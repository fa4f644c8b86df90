"""Failures as RFC 9457 problem details for programs, and as a page for people."""

import logging
from dataclasses import dataclass
from http import HTTPStatus

import msgspec
from flask import Response, current_app, render_template, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from analogon.errors import AnalogonError, ConflictError, NotFoundError, UnavailableError
from analogon.messages import Message, message
from analogon.web.context import is_api_call
from analogon.web.guard import describe_size_limits

logger = logging.getLogger(__name__)

PROBLEM_JSON = "application/problem+json"
RETRY_SECONDS = 5
_STATUSES: dict[type[AnalogonError], int] = {NotFoundError: 404, ConflictError: 409, UnavailableError: 503}


@dataclass(frozen=True, slots=True)
class Problem:
    """RFC 9457 problem details."""

    status: int
    title: str
    detail: str
    """What went wrong, and what to do about it."""
    type: str = "about:blank"


def answer_failure(error: Exception) -> Response:
    status, cause = _explain(error)
    problem = Problem(status, HTTPStatus(status).phrase, cause.worded("program"))
    response = Response(msgspec.json.encode(problem), status, content_type=PROBLEM_JSON)
    if not is_api_call():
        response = _render_page(status, cause) or response
    if isinstance(error, HTTPException):
        response.headers.extend([header for header in error.get_headers() if header[0] != "Content-Type"])
    if status == HTTPStatus.SERVICE_UNAVAILABLE:
        response.headers["Retry-After"] = str(RETRY_SECONDS)
    return response


def _explain(error: Exception) -> tuple[int, Message]:
    if isinstance(error, AnalogonError):
        return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 400), error.message
    if isinstance(error, RequestEntityTooLarge):
        return 413, describe_size_limits()
    if isinstance(error, HTTPException) and error.code:
        cause: object = error.description or error.name
        return error.code, cause if isinstance(cause, Message) else Message(str(cause))
    logger.error("A request failed", exc_info=error, extra={"route": request.endpoint})
    return 500, message("Something went wrong in Analogon itself. The server's log has the details.")


def _render_page(status: int, cause: Message) -> Response | None:
    try:
        return current_app.make_response((render_template("error.html", status=status, cause=cause), status))
    except UnavailableError:
        return None
