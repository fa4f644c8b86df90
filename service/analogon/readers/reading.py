"""Files to documents, in order, with heavy formats parsed ahead on all cores. Bad input never raises."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from analogon.documents import Rejection
from analogon.errors import InvalidInputError
from analogon.readers.catalogue import Format
from analogon.readers.extract import items_of
from analogon.readers.failures import explained
from analogon.readers.items import FileEnd, InputFile, Item, ReadOptions
from analogon.readers.listing import Listed, list_files
from analogon.readers.opening import Opener
from analogon.readers.rows import items_of_tables
from analogon.readers.unpacking import Allowance, unpack
from analogon.settings import Settings

_Later = Callable[[], Iterable[Item]]
"""Gives some of a file's items when their turn comes. Other processes may be at work on them before that."""

_AHEAD = 16 * (os.cpu_count() or 1)
_SMALL_BYTES = 50_000


def read(paths: Iterable[Path], options: ReadOptions, settings: Settings) -> Iterator[Item]:
    for item in read_files(list_files(paths, options), options, settings):
        if not isinstance(item, FileEnd):
            yield item


def read_files(files: Iterable[Listed], options: ReadOptions, settings: Settings) -> Iterator[Item | FileEnd]:
    """Each file's items, then its `FileEnd`. Rejections and skipped files among `files` are passed on."""
    with Opener(options, settings) as opener:
        for step in _ahead(_steps(files, opener)):
            if isinstance(step, InputFile):
                yield FileEnd(step)
            elif callable(step):
                yield from step()
            else:
                yield step


def _steps(files: Iterable[Listed], opener: Opener) -> Iterator[_Later | Listed]:
    for file in files:
        if isinstance(file, InputFile):
            yield from _plan(file, opener, Allowance(opener.settings), depth=0)
        yield file


def _ahead(steps: Iterator[_Later | Listed]) -> Iterator[_Later | Listed]:
    waiting: deque[_Later | Listed] = deque()
    for step in steps:
        waiting.append(step)
        if len(waiting) > _AHEAD:
            yield waiting.popleft()
    yield from waiting


def _plan(file: InputFile, opener: Opener, allowance: Allowance, depth: int) -> Iterator[_Later]:
    try:
        format_ = opener.format_of(file)
        if format_.kind == "container":
            for member in unpack(file, format_, opener, allowance, depth):
                if isinstance(member, InputFile):
                    yield from _plan(member, opener, allowance, depth + 1)
                    yield partial(_discard, member.path)
                else:
                    yield partial(list, [member])
        elif format_.kind == "table":
            yield partial(_guarded, file, partial(_read_tables, file, format_, opener))
        else:
            task = partial(_read_document, file, format_, opener.options, opener.settings)
            yield partial(_guarded, file, _isolated(task, file, opener) if format_.isolated else task)
    except InvalidInputError as error:
        yield partial(list, [Rejection.of(file.name, error.message)])


def _isolated(task: Callable[[], list[Item]], file: InputFile, opener: Opener) -> _Later:
    submit = opener.pool.submit_quick if file.size <= _SMALL_BYTES else opener.pool.submit
    return submit(task).result


def _guarded(file: InputFile, items: _Later) -> Iterator[Item]:
    try:
        yield from items()
    except InvalidInputError as error:
        yield Rejection.of(file.name, error.message)


def _discard(scratch_file: Path) -> list[Item]:
    scratch_file.unlink()
    return []


def _read_tables(file: InputFile, format_: Format, opener: Opener) -> Iterator[Item]:
    with explained(format_.label):
        yield from items_of_tables(opener.tables(file, format_), file, opener.options, opener.settings)


def _read_document(file: InputFile, format_: Format, options: ReadOptions, settings: Settings) -> list[Item]:
    if file.size > settings.max_file_mb * 1e6:
        raise InvalidInputError(
            "The file is larger than %(megabytes)s MB. Split it, or raise ANALOGON_MAX_FILE_MB.",
            megabytes=f"{settings.max_file_mb:,}",
        )
    with explained(format_.label):
        return items_of(format_.load()(file.path, options, settings), file, options, settings)
