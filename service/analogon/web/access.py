"""Who is asking, and who may use a route.

A visitor holds a session cookie or an API token. With sign-in off, the visitor is the machine's own user.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import timedelta
from enum import Enum
from typing import Any, TypeVar

import flask_login
from flask import Flask, Request, g, request
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from itsdangerous import URLSafeTimedSerializer

from analogon.errors import UnavailableError
from analogon.operations.admin.accounts import BUILT_IN_ADMIN, Role, token_for
from analogon.operations.admin.sessions import SESSION_SECONDS, cookie_key, signed_in_user
from analogon.web.context import current_library

View = TypeVar("View", bound=Callable[..., Any])
_OUTAGE = "analogon.outage"


class Access(Enum):
    """Each view is decorated with one of these. A view that has none is refused."""

    PUBLIC = "public"
    READER = "reader"
    ADMIN = "admin"

    def __call__(self, view: View) -> View:
        vars(view)["access"] = self
        return view


public, reader, admin = Access.PUBLIC, Access.READER, Access.ADMIN


def access_of(view: Callable[..., Any]) -> Access | None:
    return getattr(view, "access", None)


@dataclass(frozen=True, slots=True)
class Visitor:
    """A user as Flask-Login wants one."""

    name: str = ""
    role: Role | None = None
    ticket: str | None = field(default=None, repr=False)
    """Set when a cookie vouches for the visitor."""

    @property
    def is_authenticated(self) -> bool:
        return self.role is not None

    @property
    def is_active(self) -> bool:
        return self.is_authenticated

    @property
    def is_admin(self) -> bool:
        return self.role == "admin"

    def get_id(self) -> str | None:
        return self.ticket


class _Cookies(SecureCookieSessionInterface):
    """The key is fetched from the store when first needed, so the server starts, and says why, with the store down."""

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        try:
            has_cookie = self.get_cookie_name(app) in request.cookies
            return super().open_session(app, request) if has_cookie else self.session_class()
        except UnavailableError as error:
            request.environ[_OUTAGE] = error
            return self.session_class()

    def get_signing_serializer(self, app: Flask) -> URLSafeTimedSerializer | None:
        load_cookie_key(app)
        return super().get_signing_serializer(app)

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure

    def get_cookie_path(self, app: Flask) -> str:
        return request.script_root or "/"


def install(app: Flask) -> None:
    app.config.update(
        SESSION_COOKIE_NAME="analogon_session",
        SESSION_COOKIE_SAMESITE="Lax",
        PERMANENT_SESSION_LIFETIME=timedelta(seconds=SESSION_SECONDS),
        SESSION_PROTECTION=None,
        # Cookies ignore ports, so another program on this host could send Flask-Login one under its usual name.
        REMEMBER_COOKIE_NAME=None,
    )
    app.session_interface = _Cookies()
    manager = flask_login.LoginManager(app, add_context_processor=False)
    manager.anonymous_user = Visitor
    manager.user_loader(visitor_with_ticket)
    manager.request_loader(_identify_without_cookie)
    app.context_processor(_template_values)


def load_cookie_key(app: Flask) -> None:
    app.secret_key = app.secret_key or cookie_key(current_library())


def sign_in_is_on() -> bool:
    return bool(current_library().settings.admin_password)


def current_visitor() -> Visitor:
    if outage := request.environ.get(_OUTAGE):
        raise outage
    visitor: Visitor = flask_login.current_user._get_current_object()
    return visitor


def visitor_with_ticket(ticket: str) -> Visitor | None:
    user = signed_in_user(current_library(), ticket) if sign_in_is_on() and _read_bearer_token() is None else None
    return Visitor(user.name, user.role, ticket) if user else None


def _identify_without_cookie(_: Request) -> Visitor | None:
    if not sign_in_is_on():
        return Visitor(BUILT_IN_ADMIN, "admin")
    token = token_for(current_library(), secret) if (secret := _read_bearer_token()) else None
    return Visitor(token.name, token.role) if token else None


def _read_bearer_token() -> str | None:
    given = request.authorization
    return given.token if given and given.type == "bearer" else None


def _template_values() -> dict[str, Any]:
    """The visitor as the guard found it. Looking again could fail, and an error page must not."""
    return {"current_user": g.get("visitor", Visitor()), "sign_in_is_on": sign_in_is_on()}
