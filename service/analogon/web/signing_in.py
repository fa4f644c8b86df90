"""The sign-in form, and signing out."""

import logging
import re

from flask import Blueprint, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_login import login_user

from analogon.operations.admin import sessions
from analogon.operations.admin.sessions import ThrottledError
from analogon.web.context import current_library
from analogon.web.rules import public, reader
from analogon.web.visitors import current_visitor, sign_in_is_on, visitor_with_ticket

logger = logging.getLogger(__name__)

blueprint = Blueprint("session", __name__)


@blueprint.route("/sign-in", methods=["GET", "POST"])
@public
def sign_in() -> ResponseReturnValue:
    if not sign_in_is_on():
        return _onward()
    if request.method != "POST":
        return _onward() if g.visitor.is_authenticated else render_template("sign_in.html", failure=None, name="")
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
    return _onward()


@blueprint.post("/sign-out")
@reader
def sign_out() -> ResponseReturnValue:
    if ticket := current_visitor().ticket:
        sessions.sign_out(current_library(), ticket)
    session.clear()
    return redirect(url_for("session.sign_in"), 303)


def is_own_path(address: str) -> bool:
    """Browsers read `//host` and `/\\host` as another site, and drop tabs and line breaks before they look."""
    return re.fullmatch(r"/(?!/)[^\\\x00-\x20\x7f]*", address) is not None


def _onward() -> ResponseReturnValue:
    wanted = request.args.get("next", "")
    return redirect(wanted if is_own_path(wanted) else f"{request.script_root}/", 303)
