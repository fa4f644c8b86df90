"""Word documents. DOCX and DOC files often have each other's suffix, so each reader may call the other."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from docx2python import docx2python
from docx2python.iterators import iter_paragraphs

from analogon.errors import InvalidInputError
from analogon.messages import Remedy
from analogon.readers.building import Extract
from analogon.readers.catalogue import ZIP_SIGNATURE
from analogon.readers.formats import markup, odt
from analogon.readers.formats.markup import Element
from analogon.readers.formats.package import check_package, is_compound_file
from analogon.readers.items import ReadOptions
from analogon.settings import Settings

# docx2python writes notes, pictures, links and bullets into the text as marks of its own.
_MARK = re.compile(r"----Image alt text---->[^<]*<|----(?:(?:foot|end)note-?\d+|\S*media/\S+?)----")
_LABEL = re.compile(r"^(?:(?:foot|end)note-?\d+\)|\t*--)\t")
_LINK = re.compile(r'<a href="[^"]*">(.*?)</a>', re.DOTALL)

# Where the installers for Windows and macOS put it. Neither adds it to PATH.
_USUAL_FOLDERS = (r"C:\Program Files\LibreOffice\program", "/Applications/LibreOffice.app/Contents/MacOS")
# LibreOffice asks the server about every linked picture, even when it is told to block links. So it is left with the
# handlers of local addresses only.
_HANDLERS = {
    "file": "File",
    "vnd.sun.star.expand": "Expand",
    "vnd.sun.star.pkg": "Package",
    "vnd.sun.star.zip": "Package",
    "vnd.sun.star.tdoc": "TransientDocuments",
}
_HANDLER = """<node oor:name="{0}" oor:op="replace">
<prop oor:name="URLTemplate"><value>{0}</value></prop><prop oor:name="Arguments"><value/></prop>
<prop oor:name="ServiceName"><value>com.sun.star.ucb.{1}ContentProvider</value></prop></node>"""
_SETTINGS = f"""<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
<prop oor:name="DisableMacrosExecution"><value>true</value></prop></item>
<item oor:path="/org.openoffice.ucb.Configuration/ContentProviders/Local/SecondaryKeys">
<node oor:name="Office" oor:op="replace"><node oor:name="ProviderData">
{"".join(_HANDLER.format(*handler) for handler in _HANDLERS.items())}
</node></node></item></oor:items>"""


def extract_docx(path: Path, options: ReadOptions, settings: Settings) -> Extract:
    """The body with its tables and text boxes, then the footnotes and endnotes."""
    check_package(path, settings)
    if is_compound_file(path):
        return extract_doc(path, options, settings)
    with docx2python(path, duplicate_merged_cells=False) as content:
        for member in content.docx_reader.content_files():
            _drop_repeated_text_boxes(member.root_element)
        sections = [*content.body_pars, *content.footnotes_pars, *content.endnotes_pars]
        paragraphs = [(par.style, text) for par in iter_paragraphs(sections) if (text := _strip_marks(par.run_strings))]
        properties = content.core_properties
    heading = next((text for style, text in paragraphs[:3] if style.startswith(("Title", "Heading"))), "")
    metadata = {"author": properties.get("creator"), "date": properties.get("created")}
    return Extract("\n\n".join(text for _, text in paragraphs), properties.get("title") or heading, metadata)


def _drop_repeated_text_boxes(root: Element) -> None:
    """Word writes each text box a second time, for older programs."""
    for fallback in list(root.iter("{*}Fallback")):
        if fallback.find(".//{*}txbxContent") is not None:
            fallback.clear()


def _strip_marks(runs: list[str]) -> str:
    return _LINK.sub(r"\1", _MARK.sub("", _LABEL.sub("", "".join(runs)))).strip()


def find_libreoffice() -> str | None:
    return shutil.which("soffice", path=os.pathsep.join([*os.get_exec_path(), *_USUAL_FOLDERS]))


def extract_doc(path: Path, options: ReadOptions, settings: Settings) -> Extract:
    """Word 97 documents, which LibreOffice turns into ODT."""
    if not is_compound_file(path):
        return _extract_misnamed(path, options, settings)
    program = find_libreoffice()
    if program is None:
        raise InvalidInputError("Old Word files are read through LibreOffice. Install it, or save the file as DOCX.")
    # Its own settings folder keeps this run apart from the user's open windows, and from other runs.
    user_folder = Path(tempfile.gettempdir(), f"libreoffice-{os.getpid()}")
    if not user_folder.exists():
        (user_folder / "user").mkdir(parents=True)
        (user_folder / "user" / "registrymodifications.xcu").write_text(_SETTINGS)
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copyfile(path, Path(folder, "document.doc")))
        arguments = ["--headless", "--infilter=MS Word 97", "--convert-to", "odt", "--outdir", folder, str(copy)]
        subprocess.run([program, f"-env:UserInstallation={user_folder.as_uri()}", *arguments], capture_output=True)
        if not copy.with_suffix(".odt").exists():
            raise InvalidInputError("LibreOffice cannot open the file: it is damaged, or locked with a password.")
        return odt.extract(copy.with_suffix(".odt"), options, settings)


def _extract_misnamed(path: Path, options: ReadOptions, settings: Settings) -> Extract:
    """Many programs write DOCX or HTML under this suffix, since Word opens both."""
    with path.open("rb") as stream:
        first_bytes = stream.read(2048)
    if first_bytes.startswith(ZIP_SIGNATURE):
        return extract_docx(path, options, settings)
    if b"<html" in first_bytes.lower():
        return markup.extract_page(path, options, settings)
    raise InvalidInputError("This is not a Word file.", Remedy.STATE_FORMAT)
