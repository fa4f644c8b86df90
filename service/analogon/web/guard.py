"""The checks and size limits that every request passes before its view, and the headers on every answer."""

from urllib.parse import urlsplit

from flask import Flask, Response, abort, current_app, g, redirect, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError, CSRFProtect
from werkzeug.datastructures import WWWAuthenticate

from analogon.messages import Message, message
from analogon.web.access import Access, Visitor, access_of, current_visitor, load_cookie_key, sign_in_is_on
from analogon.web.context import current_library, is_api_call
from analogon.web.listening import is_loopback

SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; connect-src 'self'; "
        "manifest-src 'self'; img-src 'self' data: blob:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
MEGABYTE = 1_000_000
MAX_HEADER_BYTES = 256 * 1024
"""The request line counts too, so this bounds a query string."""
MAX_PUBLIC_BODY_BYTES = 64 * 1024
MAX_FORM_PARTS = 1000


def install(app: Flask) -> None:
    # A token lasts as long as its session, so that a page left open still works. Origins are compared here.
    app.config.update(WTF_CSRF_CHECK_DEFAULT=False, WTF_CSRF_TIME_LIMIT=None, WTF_CSRF_SSL_STRICT=False)
    CSRFProtect(app)
    app.before_request(_admit)
    app.after_request(_add_headers)


def _admit() -> ResponseReturnValue | None:
    if not sign_in_is_on():
        _refuse_strangers()
    if request.method not in SAFE_METHODS:
        _refuse_other_sites()
    # An address that leads nowhere gets its 404 only once the visitor is known.
    access = access_of(current_app.view_functions[request.endpoint]) if request.endpoint else Access.READER
    if access is None:
        abort(403, message("This route does not say who may use it, so nobody may."))
    g.access = access
    limit_body(access)
    if access is Access.PUBLIC and (is_api_call() or request.endpoint == "static"):
        return None
    g.visitor = visitor = current_visitor()
    if not is_api_call():
        load_cookie_key(current_app)
    if access is not Access.PUBLIC and not visitor.is_authenticated:
        return _ask_to_sign_in()
    if access is Access.ADMIN and not visitor.is_admin:
        abort(403, message("Only an admin may do this."))
    if _needs_form_token(access, visitor):
        _check_form_token()
    return None


def _refuse_strangers() -> None:
    """With no password, only this machine is served. Checking the host name too stops DNS rebinding."""
    if not is_loopback(request.remote_addr or ""):
        abort(403, message("Only this machine is served. Set ANALOGON_ADMIN_PASSWORD to serve others."))
    if not is_loopback(_host_name()):
        abort(403, message("Only localhost is served. Set ANALOGON_ADMIN_PASSWORD to serve other host names."))


def _host_name() -> str:
    try:
        return urlsplit(f"//{request.host}").hostname or ""
    except ValueError:
        return ""


def _refuse_other_sites() -> None:
    """Browsers say where a request comes from, in one header or the other. Other clients send neither."""
    site, origin = request.headers.get("Sec-Fetch-Site"), request.origin
    is_own = site in ("same-origin", "none") if site else origin is None or origin.partition("://")[2] == request.host
    if not is_own:
        abort(403, message("Requests from other sites may not change anything here."))


def _ask_to_sign_in() -> ResponseReturnValue:
    if is_api_call() or request.method not in SAFE_METHODS:
        advice = message("Sign in, or send an API token as 'Authorization: Bearer TOKEN'.")
        abort(401, advice, www_authenticate=WWWAuthenticate("bearer", {"realm": "Analogon"}))
    here = urlsplit(request.url)._replace(scheme="", netloc="").geturl()
    return redirect(url_for("account_pages.sign_in", next=here))


def _needs_form_token(access: Access, visitor: Visitor) -> bool:
    """Every form needs one. An API call needs one only when it writes and is signed in by a cookie."""
    if request.method in SAFE_METHODS or request.endpoint is None:
        return False
    return not is_api_call() or (access is Access.ADMIN and visitor.ticket is not None)


def _check_form_token() -> None:
    try:
        current_app.extensions["csrf"].protect()
    except CSRFError:
        abort(403, message("The request lacks this session's CSRF token. Reload the page and try again."))


def _add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "private, no-cache" if request.method in SAFE_METHODS else "no-store")
    return response


def limit_body(access: Access) -> None:
    """Uploads are spooled to disk, so they may be larger than what is parsed in memory."""
    settings = current_library().settings
    if access is Access.PUBLIC:
        request.max_content_length = MAX_PUBLIC_BODY_BYTES
    else:
        is_upload = access is Access.ADMIN and _is_multipart()
        request.max_content_length = (settings.max_upload_mb if is_upload else settings.max_body_mb) * MEGABYTE
    request.max_form_memory_size = settings.max_body_mb * MEGABYTE
    request.max_form_parts = MAX_FORM_PARTS


def describe_size_limits() -> Message:
    settings = current_library().settings
    return message(
        "The request is too large. A body may have %(body)s MB (ANALOGON_MAX_BODY_MB), and an import "
        "%(upload)s MB (ANALOGON_MAX_UPLOAD_MB) in %(fields)s files and fields.",
        body=f"{settings.max_body_mb:,}",
        upload=f"{settings.max_upload_mb:,}",
        fields=f"{MAX_FORM_PARTS:,}",
    )


def _is_multipart() -> bool:
    return request.mimetype == "multipart/form-data"
