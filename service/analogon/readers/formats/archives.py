"""Files that hold other files."""

import gzip
import lzma
import mailbox
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import IO

import xxhash

from analogon.errors import InvalidInputError
from analogon.readers.items import Member

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
# Mail programs rewrite these when a message is read or moved.
_FLAG_HEADERS = (b"status:", b"x-status:", b"x-mozilla-", b"x-keywords:", b"x-gmail-labels:")
# Windows writes names in the console's code page: these are the Western, Russian and Chinese ones.
_NAME_ENCODINGS = ("utf-8", "cp437", "cp866", "cp1251", "gb18030", "big5")


def list_gzip(path: Path) -> Iterator[Member]:
    yield Member("", partial(gzip.GzipFile, path))


def list_xz(path: Path) -> Iterator[Member]:
    yield Member("", partial(lzma.LZMAFile, path))


def list_tar(path: Path) -> Iterator[Member]:
    """Regular files only: a link could point outside the archive."""
    with tarfile.open(path) as archive:
        for entry in archive:
            if entry.isfile() and (content := archive.extractfile(entry)):
                yield Member(entry.name.removeprefix("./"), partial(closing, content), entry.size)


def list_zip(path: Path) -> Iterator[Member]:
    with zipfile.ZipFile(path) as archive:
        entries = archive.infolist()
        encoding = _detect_name_encoding(entries)
        for entry in entries:
            raw = _raw_name(entry)
            name = (raw.decode(encoding, "replace") if raw else entry.filename).replace("\\", "/")
            if not name.endswith("/"):
                yield Member(name, partial(_open_entry, archive, entry), entry.file_size)


def list_mbox(path: Path) -> Iterator[Member]:
    """A message is named after its content, so it keeps its id when earlier ones are deleted."""
    with closing(mailbox.mbox(path, create=False)) as box:
        for key in box.iterkeys():
            digest = xxhash.xxh3_64()
            with box.get_file(key) as message:
                for line in message:
                    if not line.lower().startswith(_FLAG_HEADERS):
                        digest.update(line)
            yield Member(f"{digest.hexdigest()}.eml", partial(box.get_file, key))


def _raw_name(entry: zipfile.ZipInfo) -> bytes:
    """The bytes of a name in no stated encoding, which `zipfile` has read as code page 437."""
    return b"" if entry.flag_bits & _UTF8_NAME or entry.orig_filename.isascii() else entry.orig_filename.encode("cp437")


def _detect_name_encoding(entries: list[zipfile.ZipInfo]) -> str:
    names = b" ".join(map(_raw_name, entries)).strip()
    if not names:
        return "cp437"
    import chardet

    return chardet.detect(names, include_encodings=_NAME_ENCODINGS, no_match_encoding="cp437")["encoding"] or "cp437"


def _open_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.flag_bits & _ENCRYPTED:
        raise InvalidInputError("The file is locked with a password. Unpack the archive, and import its files.")
    return archive.open(entry)
