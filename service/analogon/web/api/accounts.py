"""Users and API tokens."""

from dataclasses import dataclass, field

from analogon.collection.library import Library
from analogon.operations.admin import accounts
from analogon.web.access import admin
from analogon.web.api.routes import Topic

topic = Topic("Accounts")


@dataclass(frozen=True, slots=True)
class UserList:
    users: list[accounts.User]


@dataclass(frozen=True, slots=True)
class NewUser:
    name: str
    password: str = field(repr=False)
    role: accounts.Role = "reader"


@dataclass(frozen=True, slots=True)
class TokenList:
    tokens: list[accounts.Token]


@dataclass(frozen=True, slots=True)
class TokenRequest:
    name: str
    role: accounts.Role = "reader"


@topic.route("GET", "/users", admin)
def list_users(library: Library) -> UserList:
    """List the named users."""
    return UserList(accounts.list_users(library))


@topic.route("POST", "/users", admin, status=201)
def add_user(library: Library, body: NewUser) -> accounts.User:
    """Make a user."""
    return accounts.add_user(library, body.name, body.password, body.role)


@topic.route("PATCH", "/users/{user}", admin)
def change_user(library: Library, user: str, body: accounts.UserChange) -> accounts.User:
    """Disable or enable a user, or change the role or the password."""
    return accounts.change_user(library, user, body)


@topic.route("DELETE", "/users/{user}", admin)
def delete_user(library: Library, user: str) -> None:
    """Delete a user."""
    accounts.delete_user(library, user)


@topic.route("GET", "/tokens", admin)
def list_tokens(library: Library) -> TokenList:
    """List the API tokens, without their secrets."""
    return TokenList(accounts.list_tokens(library))


@topic.route("POST", "/tokens", admin, status=201)
def make_token(library: Library, body: TokenRequest) -> accounts.NewToken:
    """Make an API token. Its secret is shown this once."""
    return accounts.make_token(library, body.name, body.role)


@topic.route("DELETE", "/tokens/{token_id}", admin)
def revoke_token(library: Library, token_id: str) -> None:
    """Revoke an API token."""
    accounts.revoke_token(library, token_id)
