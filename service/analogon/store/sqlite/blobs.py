"""Blobs as plain files, which are written once instead of twice and give their space back when deleted."""

import os
import re
import uuid
from pathlib import Path
from urllib.parse import unquote

from analogon.store.sqlite.database import make_private, reporting_failures

_UNSAFE = re.compile(rb"[^a-z0-9_/-]")
_START = "blob-"
_UNFINISHED = "."


class FileBlobs:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get(self, name: str) -> bytes | None:
        with reporting_failures(self._folder):
            try:
                return (self._folder / _file_name(name)).read_bytes()
            except FileNotFoundError:
                return None

    def put(self, name: str, value: bytes) -> None:
        # It starts with the blob's name, so `delete` also removes what a killed writer left.
        unfinished = self._folder / f"{_file_name(name)}{_UNFINISHED}{uuid.uuid4().hex[:12]}"
        with reporting_failures(self._folder):
            make_private(self._folder)
            try:
                with unfinished.open("wb") as file:
                    file.write(value)
                    file.flush()
                    os.fsync(file.fileno())
                unfinished.replace(self._folder / _file_name(name))
            except FileNotFoundError:
                return  # A `delete` overtook this write.
            finally:
                unfinished.unlink(missing_ok=True)
            self._sync_folder()

    def names(self, prefix: str) -> list[str]:
        with reporting_failures(self._folder):
            whole = [path.name for path in self._files(prefix) if _UNFINISHED not in path.name]
        return sorted(unquote(name.removeprefix(_START).replace("+", "/")) for name in whole)

    def delete(self, prefix: str) -> None:
        with reporting_failures(self._folder):
            for path in self._files(prefix):
                path.unlink(missing_ok=True)

    def _files(self, prefix: str) -> list[Path]:
        return list(self._folder.glob(f"{_file_name(prefix)}*"))

    def _sync_folder(self) -> None:
        """A rename is durable only once its folder is. Windows cannot open a folder to sync it."""
        if os.name == "posix":
            descriptor = os.open(self._folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


def _file_name(name: str) -> str:
    """Safe on every file system, also one that ignores case, and a prefix stays a prefix."""
    return _START + _UNSAFE.sub(lambda byte: b"%%%02x" % byte[0][0], name.encode()).decode().replace("/", "+")
