"""The formats, and how a file's name and first bytes tell which one it is in."""

import importlib
from dataclasses import dataclass
from typing import Any, Literal

from analogon.errors import InvalidInputError
from analogon.messages import Message, Remedy, message
from analogon.readers.items import ReadOptions

SNIFFED_BYTES = 512


@dataclass(frozen=True, slots=True)
class Format:
    label: str | Message
    kind: Literal["document", "table", "container"]
    """A document's reader returns an `Extract`, a table's yields `Table`s, and a container's yields `Member`s."""
    reader: str
    suffixes: str
    isolated: bool = False
    """Whether the reader runs in another process, where a hang or a crash harms nothing else."""

    def load(self) -> Any:
        module, _, function = self.reader.partition(".")
        return getattr(importlib.import_module(f"analogon.readers.formats.{module}"), function)


FORMATS = {
    "txt": Format(message("text"), "document", "text.extract", "txt text rst"),
    "md": Format("Markdown", "document", "markdown.extract", "md markdown", isolated=True),
    "html": Format("HTML", "document", "markup.extract_page", "html htm xhtml", isolated=True),
    "pdf": Format("PDF", "document", "pdf.extract", "pdf", isolated=True),
    "docx": Format("DOCX", "document", "word.extract_docx", "docx docm", isolated=True),
    "doc": Format("DOC", "document", "word.extract_doc", "doc", isolated=True),
    "odt": Format("ODT", "document", "odt.extract", "odt", isolated=True),
    "rtf": Format("RTF", "document", "rtf.extract", "rtf", isolated=True),
    "pptx": Format("PPTX", "document", "pptx.extract", "pptx", isolated=True),
    "epub": Format("EPUB", "document", "ebooks.extract_epub", "epub", isolated=True),
    "fb2": Format("FB2", "document", "ebooks.extract_fb2", "fb2", isolated=True),
    "eml": Format(message("e-mail"), "document", "mail.extract", "eml", isolated=True),
    "jsonl": Format("JSON Lines", "table", "json.open_json_lines", "jsonl ndjson jsonlines"),
    "json": Format("JSON", "table", "json.open_json", "json"),
    "csv": Format("CSV", "table", "delimited.tables", "csv tsv tab"),
    "xlsx": Format(message("a workbook"), "table", "workbook.tables", "xlsx xlsm xlsb xls ods", isolated=True),
    "parquet": Format("Parquet", "table", "parquet.tables", "parquet", isolated=True),
    "ris": Format("RIS", "table", "citations.open_ris", "ris", isolated=True),
    "bib": Format("BibTeX", "table", "citations.open_bibtex", "bib bibtex", isolated=True),
    "mbox": Format("mbox", "container", "archives.list_mbox", "mbox mbx"),
    "zip": Format("ZIP", "container", "archives.list_zip", "zip"),
    "tar": Format("tar", "container", "archives.list_tar", "tar tgz txz"),
    "gz": Format("gzip", "container", "archives.list_gzip", "gz"),
    "xz": Format("xz", "container", "archives.list_xz", "xz"),
}
_BY_SUFFIX = {suffix: format_ for format_ in FORMATS.values() for suffix in format_.suffixes.split()}

ZIP_SIGNATURE = b"PK\x03\x04"
OLE_SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_SIGNATURES = {b"%PDF-": "pdf", b"{\\rtf": "rtf", b"\x1f\x8b\x08": "gz", b"\xfd7zXZ\x00": "xz"}
# Weaker than signatures: they count only when the file has no suffix.
_HINTS = {
    ZIP_SIGNATURE: "zip",
    b"PAR1": "parquet",
    b"{": "json",
    b"[{": "json",
    b"[\n": "json",
    b"[\r": "json",
    b"<!DOCTYPE html": "html",
    b"<!doctype html": "html",
    b"<html": "html",
    b"TY  -": "ris",
}
_FIRST_MEMBERS = (b"[Content_Types].xml", b"_rels/", b"docProps/", b"word/", b"xl/", b"mimetype")
_LITTER = {"thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r"}
_LITTER_FOLDERS = {"__macosx", "$recycle.bin", "system volume information", "@eadir", "__pycache__"}


def suffix_of(name: str) -> str:
    stem, _, suffix = name.replace("\\", "/").rpartition("/")[2].rpartition(".")
    # The end of "minutes 12.03.2024" or "Vol. II notes" names no format.
    return suffix.lower() if stem and suffix.isascii() and suffix.isalnum() and not suffix.isdigit() else ""


def choose_format(name: str, first_bytes: bytes, options: ReadOptions) -> Format:
    """A signature wins, since files are often misnamed; then the stated format; then the name."""
    named = _BY_SUFFIX.get(suffix := suffix_of(name))
    if named and named.kind == "container":
        return named
    if signed := _match_start(first_bytes, _SIGNATURES):
        return signed
    if options.format:
        return _find_stated_format(options.format)
    if suffix == "xls" and not first_bytes.startswith((ZIP_SIGNATURE, OLE_SIGNATURE)) and b"<" not in first_bytes[:8]:
        return FORMATS["csv"]  # What many programs call an Excel export.
    if suffix and not named:
        raise InvalidInputError("Files of the type .%(suffix)s are not read.", Remedy.STATE_FORMAT, suffix=suffix)
    if not named and first_bytes.startswith(ZIP_SIGNATURE) and first_bytes[30:].startswith(_FIRST_MEMBERS):
        raise InvalidInputError("This is an office file or a book with no suffix.", Remedy.STATE_FORMAT)
    return named or _match_start(first_bytes.removeprefix(b"\xef\xbb\xbf").lstrip(), _HINTS) or FORMATS["txt"]


def reason_to_skip(file_name: str, options: ReadOptions, named: bool = False) -> Message | None:
    """A file that the user named is skipped only if it is a system file, since a shell's `*` includes those."""
    if file_name.lower() in _LITTER or file_name.startswith(("~$", ".~lock.", "._", ".DS_Store")):
        return message("a system or lock file")
    if named:
        return None
    if file_name.startswith(".") or file_name.endswith("~"):
        return message("a hidden or backup file")
    suffix = suffix_of(file_name)
    if suffix and suffix not in _BY_SUFFIX and not options.format:
        return message("files of the type .%(suffix)s are not read", suffix=suffix)
    return None


def reason_to_skip_folder(folder_name: str) -> Message | None:
    is_litter = folder_name.startswith(".") or folder_name.lower() in _LITTER_FOLDERS
    return message("a hidden or system folder") if is_litter else None


def _find_stated_format(name: str) -> Format:
    if format_ := _BY_SUFFIX.get(name.lower().lstrip(".")):
        return format_
    raise InvalidInputError(
        "There is no format “%(name)s”. Choose from %(choices)s.", name=name, choices=", ".join(sorted(_BY_SUFFIX))
    )


def _match_start(first_bytes: bytes, starts: dict[bytes, str]) -> Format | None:
    return next((FORMATS[name] for start, name in starts.items() if first_bytes.startswith(start)), None)
