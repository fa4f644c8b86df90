"""Signing in and out, named users and API tokens."""

import logging

from flask import Blueprint, g, make_response, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_login import login_user
from werkzeug import Response

from analogon.operations.admin import accounts, sessions
from analogon.operations.admin.sessions import ThrottledError
from analogon.web.access import admin, current_visitor, public, reader, sign_in_is_on, visitor_with_ticket
from analogon.web.context import current_library
from analogon.web.pages.routing import action, is_own_path
from analogon.web.pages.translation import gettext as _
from analogon.web.queries import parse_form

logger = logging.getLogger(__name__)
pages = Blueprint("account_pages", __name__)


@pages.route("/sign-in", methods=["GET", "POST"])
@public
def sign_in() -> ResponseReturnValue:
    if not sign_in_is_on():
        return _go_onward()
    if request.method != "POST":
        return _go_onward() if g.visitor.is_authenticated else render_template("sign_in.html", failure=None, name="")
    name, address = request.form.get("name", ""), request.remote_addr or ""
    try:
        ticket = sessions.sign_in(current_library(), name, request.form.get("password", ""), address)
    except ThrottledError as error:
        page = render_template("sign_in.html", failure="throttled", name=name)
        return page, 429, {"Retry-After": str(error.seconds)}
    visitor = visitor_with_ticket(ticket) if ticket else None
    if visitor is None:
        logger.warning("Sign-in failed", extra={"address": address})
        return render_template("sign_in.html", failure="wrong", name=name), 401
    # Nothing that the browser held before, such as a planted CSRF token, carries over.
    session.clear()
    login_user(visitor)
    logger.info("Signed in", extra={"user": visitor.name, "address": address})
    return _go_onward()


@pages.post("/sign-out")
@reader
def sign_out() -> ResponseReturnValue:
    if ticket := current_visitor().ticket:
        sessions.sign_out(current_library(), ticket)
    session.clear()
    return redirect(url_for("account_pages.sign_in"), 303)


def _go_onward() -> ResponseReturnValue:
    wanted = request.args.get("next", "")
    return redirect(wanted if is_own_path(wanted) else f"{request.script_root}/", 303)


@pages.get("/users")
@admin
def listing() -> str:
    return _render_accounts(None)


@pages.post("/users")
@admin
@action
def add_user() -> str:
    accounts.add_user(current_library(), request.form["name"], request.form["password"], _read_role())
    return _("The user is added.")


@pages.post("/users/change")
@admin
@action
def change_user() -> str:
    accounts.change_user(current_library(), request.form["name"], parse_form(request.form, accounts.UserChange))
    return _("The user is changed.")


@pages.post("/users/delete")
@admin
@action
def delete_user() -> str:
    accounts.delete_user(current_library(), request.form["name"])
    return _("The user is deleted.")


@pages.post("/tokens")
@admin
@action
def make_token() -> Response:
    """Answered in place, so that the secret is in no address and no cookie."""
    response = make_response(
        _render_accounts(accounts.make_token(current_library(), request.form["name"], _read_role()))
    )
    response.cache_control.no_store = True
    return response


@pages.post("/tokens/revoke")
@admin
@action
def revoke_token() -> str:
    accounts.revoke_token(current_library(), request.form["id"])
    return _("The token is revoked.")


def _read_role() -> accounts.Role:
    return "admin" if request.form["role"] == "admin" else "reader"


def _render_accounts(made: accounts.NewToken | None) -> str:
    library = current_library()
    users, tokens = accounts.list_users(library), accounts.list_tokens(library)
    return render_template("manage/users.html", users=users, tokens=tokens, made=made)
