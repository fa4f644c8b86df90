"""`users` and `tokens`: who may use a server that has sign-in on."""

import sys
from typing import TYPE_CHECKING

import click

from analogon.cli.options import current_library, json_option
from analogon.cli.output import say, show, show_json

if TYPE_CHECKING:
    from analogon.operations.admin.accounts import Role

ROLES = click.Choice(["reader", "admin"])
role_option = click.option("--role", type=ROLES, default="reader", show_default=True, help="Readers change nothing.")


@click.group()
def users() -> None:
    """Make, disable and list named users."""


@users.command("list")
@json_option
def list_users(as_json: bool) -> None:
    """List the users, other than the built-in 'admin'."""
    from analogon.operations.admin import accounts

    found = accounts.list_users(current_library(None))
    if as_json:
        show_json({"users": found})
        return
    for user in found:
        show(f"{user.name}  {user.role}{'  disabled' if user.disabled else ''}")


@users.command()
@click.argument("name")
@role_option
def add(name: str, role: "Role") -> None:
    """Make a user. The password is asked for, or read from standard input."""
    from analogon.operations.admin.accounts import add_user

    say(f"Made the {role} {add_user(current_library(None), name, _read_password(), role).name!r}.")


@users.command()
@click.argument("name")
@click.option("--role", type=ROLES, help="The new role.")
@click.option("--disable/--enable", "disabled", default=None, help="Refuse the user, or let the user in again.")
@click.option("--password", "has_password", is_flag=True, help="Ask for a new password.")
def change(name: str, role: "Role | None", disabled: bool | None, has_password: bool) -> None:
    """Disable or enable a user, or change the role or the password."""
    from analogon.operations.admin.accounts import UserChange, change_user

    library, password = current_library(None), _read_password() if has_password else None
    user = change_user(library, name, UserChange(role, disabled, password))
    say(f"{user.name!r} is {'disabled' if user.disabled else 'enabled'}, as {user.role}.")


@users.command()
@click.argument("name")
def delete(name: str) -> None:
    """Delete a user."""
    from analogon.operations.admin.accounts import delete_user

    delete_user(current_library(None), name)
    say(f"Deleted the user {name!r}.")


@click.group()
def tokens() -> None:
    """Make, revoke and list API tokens."""


@tokens.command("list")
@json_option
def list_tokens(as_json: bool) -> None:
    """List the tokens."""
    from analogon.operations.admin import accounts

    found = accounts.list_tokens(current_library(None))
    if as_json:
        show_json({"tokens": found})
        return
    for token in found:
        show(f"{token.id}  {token.role}  {token.created:%Y-%m-%d}  {token.name}")


@tokens.command("add")
@click.argument("name")
@role_option
@json_option
def add_token(name: str, role: "Role", as_json: bool) -> None:
    """Make a token, and print its secret this once."""
    from analogon.operations.admin.accounts import make_token

    token = make_token(current_library(None), name, role)
    if as_json:
        show_json(token)
    else:
        show(token.secret)
    say(f"Send it as 'Authorization: Bearer TOKEN'. To end it: analogon tokens revoke {token.id}")


@tokens.command()
@click.argument("token_id", metavar="ID")
def revoke(token_id: str) -> None:
    """Revoke a token."""
    from analogon.operations.admin.accounts import revoke_token

    revoke_token(current_library(None), token_id)
    say("The token is revoked.")


def _read_password() -> str:
    """A password is never an argument, which other users of the machine could see."""
    if sys.stdin.isatty():
        return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return sys.stdin.readline().rstrip("\r\n")


COMMANDS = [users, tokens]
