"""Named users and API tokens."""

from flask import Blueprint, make_response, render_template, request
from werkzeug import Response

from analogon.operations.admin import accounts
from analogon.web.context import current_library
from analogon.web.pages.routing import action
from analogon.web.pages.translation import gettext as _
from analogon.web.queries import parsed
from analogon.web.rules import admin

pages = Blueprint("account_pages", __name__)


@pages.get("/users")
@admin
def listing() -> str:
    return _page(None)


@pages.post("/users")
@admin
@action
def add_user() -> str:
    accounts.add_user(current_library(), request.form["name"], request.form["password"], _role())
    return _("The user is added.")


@pages.post("/users/change")
@admin
@action
def change_user() -> str:
    accounts.change_user(current_library(), request.form["name"], parsed(request.form, accounts.UserChange))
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
    response = make_response(_page(accounts.make_token(current_library(), request.form["name"], _role())))
    response.cache_control.no_store = True
    return response


@pages.post("/tokens/revoke")
@admin
@action
def revoke_token() -> str:
    accounts.revoke_token(current_library(), request.form["id"])
    return _("The token is revoked.")


def _role() -> accounts.Role:
    return "admin" if request.form["role"] == "admin" else "reader"


def _page(made: accounts.NewToken | None) -> str:
    library = current_library()
    users, tokens = accounts.list_users(library), accounts.list_tokens(library)
    return render_template("users.html", users=users, tokens=tokens, made=made)
