"""The files that paths, uploads and standard input stand for."""

import os
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import xxhash

from analogon.documents import Rejection
from analogon.messages import Message, message
from analogon.readers.catalogue import reason_to_skip, reason_to_skip_folder
from analogon.readers.items import InputFile, ReadOptions, Skipped

STANDARD_INPUT = "stdin"

Listed = InputFile | Rejection | Skipped


def source_of(path: Path) -> str:
    """The canonical name of a file or folder, however its path was spelt."""
    return _decode_path(path.resolve())


def list_files(paths: Iterable[Path], options: ReadOptions) -> Iterator[Listed]:
    """Every file under the paths, once each and in a fixed order. No file is opened."""
    seen: set[str] = set()
    for path in paths:
        for listed in _list_path(path, options):
            if listed.source not in seen:
                seen.add(listed.source)
                yield listed


def wrap_upload(path: Path, name: str) -> InputFile:
    """A file that was received under `name` and put at a scratch path."""
    return InputFile(path, name, name, size=path.stat().st_size)


@contextmanager
def standard_input(stream: BinaryIO) -> Iterator[InputFile]:
    """Generated ids hold a digest of the input, so that one piped text does not replace the one before."""
    with tempfile.TemporaryDirectory(prefix="analogon-") as scratch:
        path = Path(scratch, STANDARD_INPUT)
        with path.open("wb") as copy:
            shutil.copyfileobj(stream, copy)
        yield InputFile(path, STANDARD_INPUT, f"{STANDARD_INPUT}-{content_digest(path)[:12]}", path.stat().st_size)


def content_digest(path: Path) -> str:
    """A hash of the file's bytes. Its size and modification time can stay the same when its content changes."""
    digest = xxhash.xxh3_64()
    with path.open("rb", buffering=0) as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def _list_path(path: Path, options: ReadOptions) -> Iterator[Listed]:
    try:
        path = path.resolve()
        status = path.stat()
    except (OSError, RuntimeError) as error:  # Before Python 3.13, a loop of links is a RuntimeError.
        yield _reject_unreadable(path, error)
        return
    if stat.S_ISDIR(status.st_mode):
        yield from _walk_folder(path, options)
    elif not stat.S_ISREG(status.st_mode):
        yield Rejection.of(
            _decode_path(path), message("This is not a file or a folder. To read a pipe, give - as the path.")
        )
    elif reason := reason_to_skip(path.name, options, named=True):
        yield Skipped.of(_decode_path(path), reason)
    else:
        yield _make_input_file(path, status)


def _walk_folder(folder: Path, options: ReadOptions) -> Iterator[Listed]:
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError as error:
        yield _reject_unreadable(folder, error)
        return
    for entry in entries:
        path = folder / entry.name
        try:
            status = entry.stat(follow_symlinks=False)
        except OSError as error:
            yield _reject_unreadable(path, error)
            continue
        if reason := _reason_to_skip_entry(entry.name, status, options):
            yield Skipped.of(_decode_path(path), reason)
        elif stat.S_ISDIR(status.st_mode):
            yield from _walk_folder(path, options)
        else:
            yield _make_input_file(path, status)


def _reason_to_skip_entry(name: str, status: os.stat_result, options: ReadOptions) -> Message | None:
    if stat.S_ISDIR(status.st_mode):
        return reason_to_skip_folder(name)
    if stat.S_ISREG(status.st_mode):
        return reason_to_skip(name, options)
    if stat.S_ISLNK(status.st_mode):
        # Whoever can write to a watched folder must not be able to import files from outside it.
        return message("a link, which is followed only when it is named")
    return message("not a regular file")


def _make_input_file(path: Path, status: os.stat_result) -> InputFile:
    source = _decode_path(path)
    return InputFile(path, source, source, status.st_size)


def _reject_unreadable(path: Path, error: Exception) -> Rejection:
    return Rejection.of(_decode_path(path), message("%(reason)s.", reason=getattr(error, "strerror", None) or error))


def _decode_path(path: Path) -> str:
    """A file name need not be valid Unicode."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")
