"""What office files and e-books share: they are ZIP archives of XML, unless they are locked."""

import zipfile
from pathlib import Path

from analogon.errors import InvalidInputError
from analogon.messages import message
from analogon.readers.catalogue import OLE_SIGNATURE
from analogon.readers.opening import describe_too_large
from analogon.settings import Settings

LOCKED = message("The file is locked with a password. Save a copy without one.")
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")


def is_compound_file(path: Path) -> bool:
    """The container of Office 97 files, and of later ones when they are encrypted."""
    with path.open("rb") as stream:
        return stream.read(len(OLE_SIGNATURE)) == OLE_SIGNATURE


def check_package(path: Path, settings: Settings) -> None:
    """Refuse a file that is locked, or that says it unpacks to more than the limit."""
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
