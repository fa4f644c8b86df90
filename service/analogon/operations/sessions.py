"""Signing in and out. Sessions live in the store, so any web process serves them and signing out really ends one."""

import hmac
import secrets
import time
from dataclasses import replace
from datetime import UTC, datetime

from werkzeug.security import check_password_hash, generate_password_hash

from analogon.operations.accounts import BUILT_IN_ADMIN, USERS, Account, User, is_user_name
from analogon.operations.library import Library
from analogon.operations.throttling import count_attempt, forgive_attempt
from analogon.store import values

SESSION_SECONDS = 14 * 24 * 3600
MOST_SESSIONS = 50
COOKIE_KEY = "cookie-key"


def cookie_key(library: Library) -> str:
    return values.update(library.store.records, COOKIE_KEY, str, lambda key: key or secrets.token_hex(32))


def sign_in(library: Library, name: str, password: str, address: str) -> str | None:
    """The ticket of a new session, or None for a wrong name or password. Many of those raise `ThrottledError`."""
    name = name.strip().lower()
    count_attempt(library, name, address)
    account = _verified(library, name, password)
    if account is None:
        return None
    forgive_attempt(library, name, address)
    secret, now = secrets.token_urlsafe(32), time.time()
    new = {_digest(library, account, secret): now + SESSION_SECONDS}

    def opened(stored: Account | None) -> Account | None:
        if stored is None:
            return replace(account, sessions=new) if name == BUILT_IN_ADMIN else None
        live = [(digest, end) for digest, end in stored.sessions.items() if end > now]
        return replace(stored, sessions=dict(live[1 - MOST_SESSIONS :]) | new)

    values.update(library.store.records, USERS + name, Account, opened)
    return f"{name}/{secret}"


def signed_in_user(library: Library, ticket: str) -> User | None:
    name, _, secret = ticket.partition("/")
    account = _account(library, name)
    if account is None or account.user.disabled:
        return None
    return account.user if account.sessions.get(_digest(library, account, secret), 0) > time.time() else None


def sign_out(library: Library, ticket: str) -> None:
    name, _, secret = ticket.partition("/")

    def closed(account: Account | None) -> Account | None:
        if account is None:
            return None
        ended = _digest(library, account, secret)
        return replace(account, sessions={digest: end for digest, end in account.sessions.items() if digest != ended})

    values.update(library.store.records, USERS + name, Account, closed)


def _account(library: Library, name: str) -> Account | None:
    return values.read(library.store.records, USERS + name, Account) if is_user_name(name) else None


def _verified(library: Library, name: str, password: str) -> Account | None:
    account = None if name == BUILT_IN_ADMIN else _account(library, name)
    if account:
        return account if check_password_hash(account.password_hash, password) and not account.user.disabled else None
    # The same work as for a stored user, so that the time taken does not tell which names exist.
    generate_password_hash(password, "scrypt")
    expected = library.settings.admin_password
    if name == BUILT_IN_ADMIN and expected and hmac.compare_digest(password.encode(), expected.encode()):
        return Account(User(name, "admin", False, datetime.now(UTC)), "")
    return None


def _digest(library: Library, account: Account, secret: str) -> str:
    """It covers the password too, so changing ANALOGON_ADMIN_PASSWORD ends the built-in admin's sessions."""
    credential = account.password_hash or library.settings.admin_password or ""
    return hmac.new(secret.encode(), credential.encode(), "sha256").hexdigest()
