"""One run of reading: its options, its scratch folder and its processes, and the tables that it opens."""

import itertools
import pickle
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from analogon.errors import InvalidInputError
from analogon.messages import Message, message
from analogon.readers.catalogue import FORMATS, HEAD_BYTES, Format, format_of
from analogon.readers.failures import explained
from analogon.readers.items import InputFile, ReadOptions
from analogon.readers.table import Record, Table
from analogon.settings import Settings

if TYPE_CHECKING:
    from analogon.readers.isolation import Pool


class Opener(ExitStack):
    """The folder and the processes are made when first needed, and removed on exit."""

    def __init__(self, options: ReadOptions, settings: Settings) -> None:
        super().__init__()
        self.options = options
        self.settings = settings
        self._numbers = itertools.count()

    @cached_property
    def pool(self) -> "Pool":
        from analogon.readers.isolation import Pool

        pool = Pool(self.settings, self._scratch)
        self.callback(pool.close)
        return pool

    @cached_property
    def _scratch(self) -> Path:
        return Path(self.enter_context(tempfile.TemporaryDirectory(prefix="analogon-", ignore_cleanup_errors=True)))

    def scratch_file(self) -> Path:
        """Scratch files are numbered: no name from an archive ever reaches the file system."""
        return self._scratch / str(next(self._numbers))

    def format_of(self, file: InputFile) -> Format:
        with explained(message("a file")), file.path.open("rb") as stream:
            head = stream.read(HEAD_BYTES)
        if not head:
            raise InvalidInputError("The file is empty.")
        format_ = format_of(file.name, head, self.options)
        if format_ is FORMATS["txt"] and not self.options.format:
            from analogon.readers.formats.delimited import is_table

            with explained(format_.label):
                return FORMATS["csv"] if is_table(file, head, self.options) else format_
        return format_

    def tables(self, file: InputFile, format_: Format) -> Iterator[Table]:
        if not format_.isolated:
            yield from format_.load()(file.path, self.options, self.settings)
            return
        spool = self.scratch_file()
        spool.touch()
        task = partial(_spool_tables, format_, file.path, spool, self.options, self.settings)
        yield from self.pool.submit(task, spool).result()
        spool.unlink()


def _spool_tables(format_: Format, path: Path, spool: Path, options: ReadOptions, settings: Settings) -> list[Table]:
    """Runs in another process. Rows come back through a scratch file, so that a table need not fit in memory."""
    tables = []
    with explained(format_.label), spool.open("wb") as output:
        for table in format_.load()(path, options, settings):
            start, count = output.tell(), 0
            for record in table.records():
                pickle.dump(record, output)
                count += 1
                if output.tell() > settings.max_unpacked_mb * 1e6:
                    raise InvalidInputError(unpacks_too_large(settings))
            tables.append(replace(table, records=partial(_spooled, spool, start, count)))
    return tables


def _spooled(spool: Path, start: int, count: int) -> Iterator[Record]:
    with spool.open("rb") as stream:
        stream.seek(start)
        for _ in range(count):
            yield pickle.load(stream)


def unpacks_too_large(settings: Settings) -> Message:
    return message(
        "It unpacks to more than %(megabytes)s MB. Split it, or raise ANALOGON_MAX_UNPACKED_MB.",
        megabytes=f"{settings.max_unpacked_mb:,}",
    )
