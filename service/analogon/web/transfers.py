"""Files in and out. An upload's name is only ever a label, and a stored file is only ever a download."""

import re
import tempfile
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from urllib.parse import quote

from flask import Response, request
from werkzeug.utils import secure_filename

from analogon import writers
from analogon.collection.library import Collection
from analogon.errors import InvalidInputError
from analogon.operations.admin.backup import backup
from analogon.operations.documents.exporting import export
from analogon.operations.search.filters import Filters
from analogon.readers.items import InputFile
from analogon.readers.listing import wrap_upload

FILE_FIELD = "file"
BYTES = "application/octet-stream"
LONGEST_NAME = 400


@contextmanager
def uploads() -> Iterator[list[InputFile]]:
    """The request's files, on disk until the block ends."""
    parts = [part for part in request.files.getlist(FILE_FIELD) if part.filename]
    if not parts:
        raise InvalidInputError(
            "No file came. Send files as multipart/form-data, in the field %(file_field)s.", file_field=repr(FILE_FIELD)
        )
    with tempfile.TemporaryDirectory(prefix="analogon-") as scratch:
        files = []
        for number, part in enumerate(parts):
            path = Path(scratch, str(number))
            part.save(path, 1 << 20)
            files.append(wrap_upload(path, f"upload/{_clean_name(part.filename or '')}"))
        yield files


@contextmanager
def one_upload() -> Iterator[InputFile]:
    with uploads() as files:
        if len(files) > 1:
            raise InvalidInputError("Send one file only.")
        yield files[0]


def download(content: bytes | Iterable[bytes], name: str, media_type: str = BYTES) -> Response:
    response = Response(content, content_type=media_type)
    name = _clean_name(name).rpartition("/")[2]
    stem, dot, suffix = name.rpartition(".")
    plain = secure_filename(f"{secure_filename(stem) or 'download'}{dot}{suffix}" if dot else name) or "download"
    exact = {} if plain == name else {"filename*": f"UTF-8''{quote(name, safe='')}"}
    response.headers.set("Content-Disposition", "attachment", filename=plain, **exact)
    return response


def export_download(collection: Collection, file_format: str, query: str, filters: Filters) -> Response:
    chunks = export(collection, file_format, query, filters)
    return download(chunks, f"{collection.name}.{file_format}", writers.MEDIA_TYPES[file_format])


def backup_download(collection: Collection) -> Response:
    return download(backup(collection), f"{collection.name}-{date.today()}.analogon")


def _clean_name(name: str) -> str:
    """Folders are kept, so that files of one name in a dropped folder stay apart."""
    name = re.sub(r"[\x00-\x1f\x7f-\x9f]", "", unicodedata.normalize("NFC", name))
    parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".", "..")]
    return "/".join(parts)[-LONGEST_NAME:] or "file"
