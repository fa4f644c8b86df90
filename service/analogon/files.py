"""Writing a file so that it appears whole or not at all."""

import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO

from analogon.errors import InvalidInputError


@contextmanager
def written_whole(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """An earlier file stays as it is unless the block ends well, and passes on its permissions within `mode`.

    Click's atomic files would not do: they take the earlier one's place also when the block raises.
    """
    if path.exists() and not path.is_file():  # A device or a pipe.
        with path.open("wb") as file:
            yield file
        return
    path = path.resolve()
    unfinished = path.with_name(f"{path.name}.{secrets.token_hex(4)}.partial")
    try:
        with open(unfinished, "xb", opener=partial(os.open, mode=mode)) as file:
            if path.exists():
                unfinished.chmod(stat.S_IMODE(path.stat().st_mode) & mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


@contextmanager
def output_file(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """The same for a path that the user gave, whose faults are theirs to mend."""
    try:
        with written_whole(path, mode) as file:
            yield file
    except OSError as error:
        raise InvalidInputError(
            "%(path)s cannot be written: %(strerror)s.", path=path, strerror=error.strerror
        ) from error
