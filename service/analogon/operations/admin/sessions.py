"""Signing in and out, and slowing down repeated failures.

Sessions and counts of failures live in the store, so any web process serves them and signing out really ends one.
"""

import hashlib
import hmac
import math
import secrets
import time
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from werkzeug.security import check_password_hash, generate_password_hash

from analogon.collection.library import Library
from analogon.errors import AnalogonError
from analogon.operations.admin.accounts import BUILT_IN_ADMIN, USERS, Account, User, is_user_name
from analogon.store import values

SESSION_SECONDS = 14 * 24 * 3600
MOST_SESSIONS = 50
COOKIE_KEY = "cookie-key"
FAILURES = "sign-in-failures"
MEMORY_SECONDS = 3600
MOST_COUNTS = 3000


def cookie_key(library: Library) -> str:
    return values.update(library.store.records, COOKIE_KEY, str, lambda key: key or secrets.token_hex(32))


def sign_in(library: Library, name: str, password: str, address: str) -> str | None:
    """The ticket of a new session, or None for a wrong name or password. Many of those raise `ThrottledError`."""
    name = name.strip().lower()
    count_attempt(library, name, address)
    account = _authenticate(library, name, password)
    if account is None:
        return None
    forgive_attempt(library, name, address)
    secret, now = secrets.token_urlsafe(32), time.time()
    new = {_digest_session(library, account, secret): now + SESSION_SECONDS}

    def add_session(stored: Account | None) -> Account | None:
        if stored is None:
            return replace(account, sessions=new) if name == BUILT_IN_ADMIN else None
        live = [(digest, end) for digest, end in stored.sessions.items() if end > now]
        return replace(stored, sessions=dict(live[1 - MOST_SESSIONS :]) | new)

    values.update(library.store.records, USERS + name, Account, add_session)
    return f"{name}/{secret}"


def signed_in_user(library: Library, ticket: str) -> User | None:
    name, _, secret = ticket.partition("/")
    account = _read_account(library, name)
    if account is None or account.user.disabled:
        return None
    return account.user if account.sessions.get(_digest_session(library, account, secret), 0) > time.time() else None


def sign_out(library: Library, ticket: str) -> None:
    name, _, secret = ticket.partition("/")

    def remove_session(account: Account | None) -> Account | None:
        if account is None:
            return None
        ended = _digest_session(library, account, secret)
        return replace(account, sessions={digest: end for digest, end in account.sessions.items() if digest != ended})

    values.update(library.store.records, USERS + name, Account, remove_session)


class ThrottledError(AnalogonError):
    def __init__(self, seconds: int) -> None:
        super().__init__("There were too many failures to sign in. Try again in %(seconds)s s.", seconds=seconds)
        self.seconds = seconds


@dataclass(frozen=True, slots=True)
class Allowance:
    """After `free` failures the wait starts at two seconds and doubles, up to `longest_wait`."""

    free: int
    longest_wait: int


STRICT = Allowance(free=5, longest_wait=900)
"""This applies to one name from one address."""
MILD = Allowance(free=20, longest_wait=30)
"""This applies to a name from anywhere, and to an address. It is mild because innocent people share these waits."""


@dataclass(frozen=True, slots=True)
class _Count:
    failures: int
    last: float


_Counts = dict[str, _Count]


def count_attempt(library: Library, name: str, address: str) -> None:
    """An attempt counts as a failure before it is checked, so that guesses sent side by side gain nothing."""
    allowances, now = _list_allowances(name, address), time.time()

    def add_failure(stored: _Counts | None) -> _Counts:
        counts = {key: count for key, count in (stored or {}).items() if count.last > now - MEMORY_SECONDS}
        for key, allowance in allowances.items():
            count = counts.pop(key, _Count(0, 0))
            if count.failures >= allowance.free:
                wait = count.last + min(2 << (count.failures - allowance.free), allowance.longest_wait) - now
                if wait > 0:
                    raise ThrottledError(math.ceil(wait))
            counts[key] = _Count(count.failures + 1, now)
        return dict(list(counts.items())[-MOST_COUNTS:])

    values.update(library.store.records, FAILURES, _Counts, add_failure)


def forgive_attempt(library: Library, name: str, address: str) -> None:
    """A success clears this name at this address, but not what was tried on other names or from elsewhere."""

    def remove_failure(stored: _Counts | None) -> _Counts:
        counts = dict(stored or {})
        for key, allowance in _list_allowances(name, address).items():
            count = counts.pop(key, None)
            if count and count.failures > 1 and allowance is MILD:
                counts[key] = _Count(count.failures - 1, count.last)
        return counts

    values.update(library.store.records, FAILURES, _Counts, remove_failure)


def _read_account(library: Library, name: str) -> Account | None:
    return values.read(library.store.records, USERS + name, Account) if is_user_name(name) else None


def _authenticate(library: Library, name: str, password: str) -> Account | None:
    account = None if name == BUILT_IN_ADMIN else _read_account(library, name)
    if account:
        return account if check_password_hash(account.password_hash, password) and not account.user.disabled else None
    # The same work as for a stored user, so that the time taken does not tell which names exist.
    generate_password_hash(password, "scrypt")
    expected = library.settings.admin_password
    if name == BUILT_IN_ADMIN and expected and hmac.compare_digest(password.encode(), expected.encode()):
        return Account(User(name, "admin", False, datetime.now(UTC)), "")
    return None


def _digest_session(library: Library, account: Account, secret: str) -> str:
    """It covers the password too, so changing ANALOGON_ADMIN_PASSWORD ends the built-in admin's sessions."""
    credential = account.password_hash or library.settings.admin_password or ""
    return hmac.new(secret.encode(), credential.encode(), "sha256").hexdigest()


def _list_allowances(name: str, address: str) -> dict[str, Allowance]:
    """Keyed by hashes, because people type their password where the name belongs."""
    subjects = {f"{address} {name}": STRICT, f" {name}": MILD, address: MILD}
    return {hashlib.sha256(subject.encode()).hexdigest()[:16]: allowance for subject, allowance in subjects.items()}
