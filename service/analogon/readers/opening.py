"""Opening files: detecting the format, getting at tables, and unpacking containers within the limits."""

import itertools
import pickle
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from analogon.documents import Rejection
from analogon.errors import InvalidInputError
from analogon.messages import Message, Remedy, message
from analogon.readers import catalogue
from analogon.readers.catalogue import FORMATS, Format
from analogon.readers.items import InputFile, Member, ReadOptions, Skipped, describe_too_large
from analogon.readers.listing import Listed
from analogon.readers.tables import Record, Table
from analogon.readers.values import storable_text
from analogon.settings import Settings

if TYPE_CHECKING:
    from analogon.readers.isolation import Pool

_BLOCK_BYTES = 1 << 20
_LEAST_BYTES = 4096
"""What even an empty member counts for, which bounds the number of members too."""


class Opener(ExitStack):
    """One run of reading. Its scratch folder and processes are made when first needed, and removed on exit."""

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

    def detect_format(self, file: InputFile) -> Format:
        with explain_failures(message("a file")), file.path.open("rb") as stream:
            first_bytes = stream.read(catalogue.SNIFFED_BYTES)
        if not first_bytes:
            raise InvalidInputError("The file is empty.")
        format_ = catalogue.choose_format(file.name, first_bytes, self.options)
        if format_ is FORMATS["txt"] and not self.options.format:
            from analogon.readers.formats.delimited import is_table

            with explain_failures(format_.label):
                return FORMATS["csv"] if is_table(file, first_bytes, self.options) else format_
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
    with explain_failures(format_.label), spool.open("wb") as output:
        for table in format_.load()(path, options, settings):
            start, count = output.tell(), 0
            for record in table.records():
                pickle.dump(record, output)
                count += 1
                if output.tell() > settings.max_unpacked_mb * 1e6:
                    raise InvalidInputError(describe_too_large(settings))
            tables.append(replace(table, records=partial(_read_spool, spool, start, count)))
    return tables


def _read_spool(spool: Path, start: int, count: int) -> Iterator[Record]:
    with spool.open("rb") as stream:
        stream.seek(start)
        for _ in range(count):
            yield pickle.load(stream)


class Allowance:
    """How much more may be unpacked from one file on disk, through all levels."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._bytes = settings.max_unpacked_mb * 1_000_000

    @property
    def used_up(self) -> bool:
        return self._bytes < 0

    def require(self, size: int) -> None:
        if size > self._bytes:
            raise InvalidInputError(describe_too_large(self._settings))

    def spend(self, size: int) -> None:
        self._bytes -= size
        self.require(0)


def unpack(file: InputFile, format_: Format, opener: Opener, allowance: Allowance, depth: int) -> Iterator[Listed]:
    """The caller removes each member's scratch file."""
    if depth >= opener.settings.max_archive_depth and format_ is not FORMATS["mbox"]:
        raise InvalidInputError(
            "Archives are nested more than %(depth)s deep. Unpack it, or raise ANALOGON_MAX_ARCHIVE_DEPTH.",
            depth=opener.settings.max_archive_depth,
        )
    seen: Counter[str] = Counter()
    with explain_failures(format_.label):
        for member in format_.load()(file.path):
            allowance.spend(_LEAST_BYTES)
            name = _name_member(member, file.name, seen)
            if reason := _reason_to_skip_member(member.name, opener.options):
                yield Skipped.of(name, reason)
                continue
            path = opener.scratch_file()
            try:
                with explain_failures(format_.label):
                    size = _copy_member(member, path, allowance)
            except InvalidInputError as error:
                path.unlink(missing_ok=True)
                if not member.name or allowance.used_up:
                    raise
                yield Rejection.of(name, error.message)
            else:
                yield InputFile(path, file.source, name, size=size)
    if not seen:
        raise InvalidInputError("There is nothing in it.")


def _name_member(member: Member, container: str, seen: Counter[str]) -> str:
    """`a.csv.gz` holds `a.csv.gz/a.csv`. Members of one name are numbered, so that all are kept."""
    inner = member.name or container.replace("\\", "/").rpartition("/")[2].rsplit(".", 1)[0]
    seen[inner] += 1
    return storable_text(f"{container}/{inner}" if seen[inner] == 1 else f"{container}/({seen[inner]})/{inner}")


def _reason_to_skip_member(name: str, options: ReadOptions) -> Message | None:
    *folders, file_name = name.split("/")
    reasons = (catalogue.reason_to_skip_folder(folder) for folder in folders if folder not in (".", ".."))
    return next(filter(None, reasons), None) or catalogue.reason_to_skip(file_name, options)


def _copy_member(member: Member, path: Path, allowance: Allowance) -> int:
    allowance.require(member.size)
    with member.open() as content, path.open("wb") as copy:
        while block := content.read(_BLOCK_BYTES):
            allowance.spend(len(block))
            copy.write(block)
        return copy.tell()


@contextmanager
def explain_failures(label: str | Message) -> Iterator[None]:
    """Parsers raise errors of every kind on damaged files. Only `InvalidInputError` leaves this block."""
    try:
        yield
    except (InvalidInputError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # A panic in a library written in Rust is not an Exception.
        raise InvalidInputError(_describe_failure(error, label)) from error


def _describe_failure(error: BaseException, label: str | Message) -> Message:
    if isinstance(error, UnicodeDecodeError):
        return message("The text is not valid %(encoding)s.", Remedy.STATE_ENCODING, encoding=error.encoding)
    detail = storable_text(str(error))
    if type(error) is LookupError:
        return message("The encoding is not known (%(detail)s).", Remedy.STATE_ENCODING, detail=detail)
    if isinstance(error, ImportError):
        return message(
            "The reader of %(format)s is not installed whole (%(detail)s). Install Analogon again.",
            format=label,
            detail=detail,
        )
    if isinstance(error, OSError) and error.strerror:
        return message("%(reason)s.", reason=storable_text(error.strerror))
    return message(
        "It cannot be read as %(format)s: it is damaged, cut short or in another format (%(detail)s).",
        format=label,
        detail=" ".join(detail.split())[:200].rstrip(".") or type(error).__name__,
    )
