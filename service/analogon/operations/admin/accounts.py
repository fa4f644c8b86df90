"""Named users and API tokens. The store holds only hashes of their secrets."""

import hashlib
import hmac
import re
import secrets
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Literal

from werkzeug.security import generate_password_hash

from analogon.collection.library import Library
from analogon.errors import ConflictError, InvalidInputError, NotFoundError
from analogon.store import values

Role = Literal["admin", "reader"]

USERS, TOKENS = "users/", "tokens/"
BUILT_IN_ADMIN = "admin"
USER_NAME_PATTERN = r"\w[\w.@+-]{0,63}"
SHORTEST_PASSWORD, LONGEST_PASSWORD = 8, 1000
LONGEST_TOKEN_NAME = 100
TOKEN_PREFIX = "analogon_"
TOKEN_ID_LENGTH = 16


@dataclass(frozen=True, slots=True)
class User:
    name: str
    role: Role
    disabled: bool
    created: datetime


@dataclass(frozen=True, slots=True)
class UserChange:
    """A field that is None is not changed. A new password, or disabling, signs the user out everywhere."""

    role: Role | None = None
    disabled: bool | None = None
    password: str | None = field(default=None, repr=False)


@dataclass(frozen=True, slots=True)
class Account:
    """A user as stored. The built-in admin has one too, for its sessions alone."""

    user: User
    password_hash: str = field(repr=False)
    sessions: dict[str, float] = field(default_factory=dict, repr=False)
    """The time at which each session ends, by the digest of its secret."""


@dataclass(frozen=True, slots=True)
class Token:
    id: str
    name: str
    role: Role
    created: datetime


@dataclass(frozen=True, slots=True)
class NewToken(Token):
    secret: str = field(repr=False)
    """Shown this once. Send it as `Authorization: Bearer SECRET`."""


@dataclass(frozen=True, slots=True)
class _StoredToken:
    token: Token
    digest: str


def list_users(library: Library) -> list[User]:
    accounts = values.read_all(library.store.records, USERS, Account)
    return [account.user for account in accounts if account.user.name != BUILT_IN_ADMIN]


def add_user(library: Library, name: str, password: str, role: Role) -> User:
    if not is_user_name(name := name.lower()):
        raise InvalidInputError("A user's name has up to 64 letters, digits and the marks _ . @ + -, and no spaces.")
    account = Account(User(name, role, False, datetime.now(UTC)), _hash_password(password))

    def add(existing: Account | None) -> Account:
        if existing or name == BUILT_IN_ADMIN:
            raise ConflictError("There is already a user %(name)s.", name=repr(name))
        return account

    return values.update(library.store.records, USERS + name, Account, add).user


def change_user(library: Library, name: str, change: UserChange) -> User:
    password_hash = None if change.password is None else _hash_password(change.password)

    def apply_change(account: Account | None) -> Account:
        if account is None:
            raise _no_user(name)
        disabled = account.user.disabled if change.disabled is None else change.disabled
        user = replace(account.user, role=change.role or account.user.role, disabled=disabled)
        sessions = {} if password_hash or disabled else account.sessions
        return Account(user, password_hash or account.password_hash, sessions)

    return values.update(library.store.records, _record_name(name), Account, apply_change).user


def delete_user(library: Library, name: str) -> None:
    if library.store.records.get(_record_name(name)) is None:
        raise _no_user(name)
    library.store.records.delete(_record_name(name))


def is_user_name(name: str) -> bool:
    return re.fullmatch(USER_NAME_PATTERN, name) is not None


def list_tokens(library: Library) -> list[Token]:
    """Oldest first."""
    tokens = [stored.token for stored in values.read_all(library.store.records, TOKENS, _StoredToken)]
    return sorted(tokens, key=lambda token: token.created)


def make_token(library: Library, name: str, role: Role) -> NewToken:
    name = name.strip()
    if not (0 < len(name) <= LONGEST_TOKEN_NAME and name.isprintable()):
        raise InvalidInputError(
            "Name the token after its use, in up to %(limit)s characters on one line.", limit=LONGEST_TOKEN_NAME
        )
    secret = TOKEN_PREFIX + secrets.token_urlsafe(32)
    digest = _hash_token(secret)
    token = Token(digest[:TOKEN_ID_LENGTH], name, role, datetime.now(UTC))
    values.update(library.store.records, TOKENS + token.id, _StoredToken, lambda _: _StoredToken(token, digest))
    return NewToken(token.id, token.name, token.role, token.created, secret)


def revoke_token(library: Library, token_id: str) -> None:
    if token_id not in {token.id for token in list_tokens(library)}:
        raise NotFoundError("There is no token %(token_id)s.", token_id=repr(token_id))
    library.store.records.delete(TOKENS + token_id)


def token_for(library: Library, secret: str) -> Token | None:
    digest = _hash_token(secret)
    stored = values.read(library.store.records, TOKENS + digest[:TOKEN_ID_LENGTH], _StoredToken)
    return stored.token if stored and hmac.compare_digest(stored.digest, digest) else None


def _hash_token(secret: str) -> str:
    """A token is 256 random bits, so a quick hash is enough."""
    return hashlib.sha256(secret.encode()).hexdigest()


def _hash_password(password: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise InvalidInputError(
            "A password has from %(shortest)s to %(longest)s characters.",
            shortest=SHORTEST_PASSWORD,
            longest=format(LONGEST_PASSWORD, ","),
        )
    return generate_password_hash(password, "scrypt")


def _record_name(name: str) -> str:
    if name.lower() == BUILT_IN_ADMIN:
        raise ConflictError("The user 'admin' is built in. Its password is the setting ANALOGON_ADMIN_PASSWORD.")
    if not is_user_name(name.lower()):
        raise _no_user(name)
    return USERS + name.lower()


def _no_user(name: str) -> NotFoundError:
    return NotFoundError("There is no user %(name)s.", name=repr(name))
