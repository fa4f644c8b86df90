"""One SQLite file, shared safely by threads and processes."""

import errno
import os
import shutil
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from analogon.errors import StoreFullError, UnavailableError
from analogon.retrying import pauses
from analogon.store.protocol import FORMAT_VERSION, refuse_newer

LAST_CHARACTER = "\U0010ffff"
"""After a prefix, the upper bound of the names that start with it."""
_WAIT_SECONDS = 120
_SCRUB_WAIT_SECONDS = 1
_CACHE_KIB = 32_000
_PRAGMAS = f"""
    PRAGMA synchronous = FULL;
    PRAGMA secure_delete = ON;
    PRAGMA temp_store = MEMORY;
    PRAGMA cache_size = -{_CACHE_KIB};
    PRAGMA journal_size_limit = 67108864;
"""


@contextmanager
def reporting_failures(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
        raise
    except (sqlite3.DatabaseError, OSError) as error:
        if _is_full(error, path):
            raise StoreFullError("The disk that holds %(path)s is full. Free some space.", path=path) from error
        raise UnavailableError(
            "The store at %(path)s cannot be used: %(error)s. Check the folder's free space and permissions; if the"
            " file is damaged, restore a backup.",
            path=path,
            error=error,
        ) from error


def _is_full(error: Exception, path: Path) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    name = getattr(error, "sqlite_errorname", "")
    # SQLite reports a failure to make or grow the log's index as one of input and output.
    with suppress(OSError):
        return name == "SQLITE_FULL" or (name.startswith("SQLITE_IOERR") and not shutil.disk_usage(path.parent).free)
    return False


def make_private(folder: Path) -> None:
    """Make the folder, and any missing above it, for its owner alone."""
    if not folder.is_dir():
        make_private(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)


class Database:
    """The file is made by the first write. Until then, reads see an empty database of the same schema."""

    def __init__(self, path: Path, schema: Sequence[str], upgrades: Mapping[int, Sequence[str]] | None = None) -> None:
        """`upgrades` has, by format version, the statements that lead to it from the one before."""
        self.path = path
        self._schema = schema
        self._upgrades = upgrades or {}
        # By process, because a forked child must neither use nor close its parent's connections.
        self._idle: defaultdict[int, list[sqlite3.Connection]] = defaultdict(list)

    @contextmanager
    def snapshot(self) -> Iterator[sqlite3.Connection]:
        """One snapshot, which neither waits for writers nor holds them up."""
        with reporting_failures(self.path):
            stored = self.path.exists()
        with self._borrow_connection() if stored else self._connect_to_empty() as connection, connection:
            connection.execute("BEGIN")
            yield connection

    def query(self, statement: str, *parameters: object) -> list[Any]:
        with self.snapshot() as connection:
            return connection.execute(statement, parameters).fetchall()

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        with self._borrow_connection() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def require_room(self, connection: sqlite3.Connection) -> None:
        """Call before committing a large transaction. Its cached pages must fit in the log, and the log in the file.

        Otherwise the commit would succeed, and leave the disk full with a log that cannot be emptied.
        """
        size = _read_pragma(connection, "page_count") * _read_pragma(connection, "page_size")
        needed = max(size - self.path.stat().st_size, 0) + min(size, _CACHE_KIB << 10)
        if shutil.disk_usage(self.path.parent).free < needed:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def scrub(self, shrink: bool = False) -> None:
        """Empty the write-ahead log, whose old pages still hold what was deleted.

        If others keep the log busy, those pages last until they are overwritten or the last connection closes.
        """
        if not self.path.exists():
            return
        with self._borrow_connection() as connection:
            if shrink:
                connection.execute("VACUUM")
            connection.execute("PRAGMA incremental_vacuum").fetchall()
            connection.execute(f"PRAGMA busy_timeout = {_SCRUB_WAIT_SECONDS * 1000}")
            try:
                connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
            finally:
                connection.execute(f"PRAGMA busy_timeout = {_WAIT_SECONDS * 1000}")

    def close(self) -> None:
        for connection in self._idle.pop(os.getpid(), []):
            connection.close()

    @contextmanager
    def _borrow_connection(self) -> Iterator[sqlite3.Connection]:
        with reporting_failures(self.path):
            try:
                connection = self._idle[os.getpid()].pop()
            except IndexError:
                connection = self._connect()
            try:
                yield connection
            finally:
                self._idle[os.getpid()].append(connection)

    @contextmanager
    def _connect_to_empty(self) -> Iterator[sqlite3.Connection]:
        with reporting_failures(self.path), closing(sqlite3.connect(":memory:", isolation_level=None)) as connection:
            self._create_tables(connection)
            yield connection

    def _connect(self) -> sqlite3.Connection:
        make_private(self.path.parent)
        connection = sqlite3.connect(self.path, _WAIT_SECONDS, isolation_level=None, check_same_thread=False)
        try:
            version = _read_pragma(connection, "user_version")
            refuse_newer(version, str(self.path))
            connection.executescript(_PRAGMAS)
            if not version:
                _start_log(connection)
            if version < FORMAT_VERSION:
                self._create_tables(connection)
        except BaseException:
            connection.close()
            raise
        return connection

    def _create_tables(self, connection: sqlite3.Connection) -> None:
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            if (version := _read_pragma(connection, "user_version")) < FORMAT_VERSION:
                newer = [step for number, steps in sorted(self._upgrades.items()) if number > version for step in steps]
                for statement in newer if version else self._schema:
                    connection.execute(statement)
                connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def _read_pragma(connection: sqlite3.Connection, name: str) -> int:
    return int(connection.execute(f"PRAGMA {name}").fetchone()[0])


def _start_log(connection: sqlite3.Connection) -> None:
    connection.execute("PRAGMA page_size = 16384")
    connection.execute("PRAGMA auto_vacuum = INCREMENTAL")
    # When two processes switch a new file at once, SQLite fails one of them instead of making it wait.
    for _ in pauses(2, first=0.02, longest=0.02):
        with suppress(sqlite3.OperationalError):
            connection.execute("PRAGMA journal_mode = WAL").fetchall()
            return
    connection.execute("PRAGMA journal_mode = WAL").fetchall()
