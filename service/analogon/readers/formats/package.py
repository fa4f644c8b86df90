"""Checks that the readers of Office files, e-books and PDFs share."""

import zipfile
from pathlib import Path

from analogon.errors import InvalidInputError
from analogon.messages import message
from analogon.readers import catalogue
from analogon.readers.items import describe_too_large
from analogon.settings import Settings

LOCKED = message("The file is locked with a password. Save a copy without one.")
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")


def is_compound_file(path: Path) -> bool:
    """The container of Office 97 files, and of later ones when they are encrypted."""
    with path.open("rb") as stream:
        return stream.read(len(catalogue.OLE_SIGNATURE)) == catalogue.OLE_SIGNATURE


def check_package(path: Path, settings: Settings) -> None:
    """Office files and e-books are ZIP archives. Refuse one that is locked, or says it unpacks beyond the limit."""
    if is_compound_file(path):
        if _ENCRYPTED_STREAM in path.read_bytes():
            raise InvalidInputError(LOCKED)
        return
    with zipfile.ZipFile(path) as package:
        if sum(member.file_size for member in package.infolist()) > settings.max_unpacked_mb * 1e6:
            raise InvalidInputError(describe_too_large(settings))
        manifest = "META-INF/manifest.xml"
        if manifest in package.namelist() and b"encryption-data" in package.read(manifest):
            raise InvalidInputError(LOCKED)
