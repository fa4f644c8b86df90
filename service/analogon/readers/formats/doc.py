"""Word 97 documents, which LibreOffice turns into ODT."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from analogon.errors import InvalidInputError
from analogon.messages import Remedy
from analogon.readers.catalogue import ZIP_SIGNATURE
from analogon.readers.extract import Extract
from analogon.readers.formats import html, odt
from analogon.readers.formats.package import is_compound_file
from analogon.readers.items import ReadOptions
from analogon.settings import Settings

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


def libreoffice() -> str | None:
    return shutil.which("soffice", path=os.pathsep.join([*os.get_exec_path(), *_USUAL_FOLDERS]))


def extract(path: Path, options: ReadOptions, settings: Settings) -> Extract:
    if not is_compound_file(path):
        return _misnamed(path, options, settings)
    program = libreoffice()
    if program is None:
        raise InvalidInputError("Old Word files are read through LibreOffice. Install it, or save the file as DOCX.")
    # A profile of its own keeps this run apart from the user's open windows, and from other runs.
    profile = Path(tempfile.gettempdir(), f"libreoffice-{os.getpid()}")
    if not profile.exists():
        (profile / "user").mkdir(parents=True)
        (profile / "user" / "registrymodifications.xcu").write_text(_SETTINGS)
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copyfile(path, Path(folder, "document.doc")))
        arguments = ["--headless", "--infilter=MS Word 97", "--convert-to", "odt", "--outdir", folder, str(copy)]
        subprocess.run([program, f"-env:UserInstallation={profile.as_uri()}", *arguments], capture_output=True)
        if not copy.with_suffix(".odt").exists():
            raise InvalidInputError("LibreOffice cannot open the file: it is damaged, or locked with a password.")
        return odt.extract(copy.with_suffix(".odt"), options, settings)


def _misnamed(path: Path, options: ReadOptions, settings: Settings) -> Extract:
    """Many programs write DOCX or HTML under this suffix, since Word opens both."""
    from analogon.readers.formats import docx

    with path.open("rb") as stream:
        head = stream.read(2048)
    if head.startswith(ZIP_SIGNATURE):
        return docx.extract(path, options, settings)
    if b"<html" in head.lower():
        return html.extract(path, options, settings)
    raise InvalidInputError("This is not a Word file.", Remedy.STATE_FORMAT)
