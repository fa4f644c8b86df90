"""Files to documents, in order, with heavy formats parsed ahead on all cores. Bad input never raises."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from analogon.documents import Rejection
from analogon.errors import InvalidInputError
from analogon.readers.building import build_items
from analogon.readers.catalogue import Format
from analogon.readers.items import FileEnd, InputFile, Item, ReadOptions
from analogon.readers.listing import Listed, list_files
from analogon.readers.opening import Allowance, Opener, explain_failures, unpack
from analogon.readers.rows import read_table_items
from analogon.settings import Settings

_Deferred = Callable[[], Iterable[Item]]
"""Gives some of a file's items when their turn comes. Other processes may be at work on them before that."""

_STEPS_AHEAD = 16 * (os.cpu_count() or 1)
_SMALL_BYTES = 50_000


def read(paths: Iterable[Path], options: ReadOptions, settings: Settings) -> Iterator[Item]:
    for item in read_files(list_files(paths, options), options, settings):
        if not isinstance(item, FileEnd):
            yield item


def read_files(files: Iterable[Listed], options: ReadOptions, settings: Settings) -> Iterator[Item | FileEnd]:
    """Each file's items, then its `FileEnd`. Rejections and skipped files among `files` are passed on."""
    with Opener(options, settings) as opener:
        for step in _run_ahead(_plan_files(files, opener)):
            if isinstance(step, InputFile):
                yield FileEnd(step)
            elif callable(step):
                yield from step()
            else:
                yield step


def _plan_files(files: Iterable[Listed], opener: Opener) -> Iterator[_Deferred | Listed]:
    for file in files:
        if isinstance(file, InputFile):
            yield from _plan_file(file, opener, Allowance(opener.settings), depth=0)
        yield file


def _run_ahead(steps: Iterator[_Deferred | Listed]) -> Iterator[_Deferred | Listed]:
    waiting: deque[_Deferred | Listed] = deque()
    for step in steps:
        waiting.append(step)
        if len(waiting) > _STEPS_AHEAD:
            yield waiting.popleft()
    yield from waiting


def _plan_file(file: InputFile, opener: Opener, allowance: Allowance, depth: int) -> Iterator[_Deferred]:
    try:
        format_ = opener.detect_format(file)
        if format_.kind == "container":
            for member in unpack(file, format_, opener, allowance, depth):
                if isinstance(member, InputFile):
                    yield from _plan_file(member, opener, allowance, depth + 1)
                    yield partial(_discard_scratch_file, member.path)
                else:
                    yield partial(list, [member])
        elif format_.kind == "table":
            yield partial(_reject_on_failure, file, partial(_read_tables, file, format_, opener))
        else:
            task: _Deferred = partial(_read_document, file, format_, opener.options, opener.settings)
            if format_.isolated:
                submit = opener.pool.submit_quick if file.size <= _SMALL_BYTES else opener.pool.submit
                task = submit(task).result
            yield partial(_reject_on_failure, file, task)
    except InvalidInputError as error:
        yield partial(list, [Rejection.of(file.name, error.message)])


def _reject_on_failure(file: InputFile, items: _Deferred) -> Iterator[Item]:
    try:
        yield from items()
    except InvalidInputError as error:
        yield Rejection.of(file.name, error.message)


def _discard_scratch_file(scratch_file: Path) -> list[Item]:
    scratch_file.unlink()
    return []


def _read_tables(file: InputFile, format_: Format, opener: Opener) -> Iterator[Item]:
    with explain_failures(format_.label):
        yield from read_table_items(opener.tables(file, format_), file, opener.options, opener.settings)


def _read_document(file: InputFile, format_: Format, options: ReadOptions, settings: Settings) -> list[Item]:
    if file.size > settings.max_file_mb * 1e6:
        raise InvalidInputError(
            "The file is larger than %(megabytes)s MB. Split it, or raise ANALOGON_MAX_FILE_MB.",
            megabytes=f"{settings.max_file_mb:,}",
        )
    with explain_failures(format_.label):
        return build_items(format_.load()(file.path, options, settings), file, options, settings)
