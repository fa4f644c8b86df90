"""Files as other programs write them, and a short way to read them."""

import csv
import io
import subprocess
import zipfile
from dataclasses import dataclass

import docx
import openpyxl
import pypdfium2
import pytest
from msoffcrypto.format.ooxml import OOXMLFile
from PIL import ImageFont
from reportlab.pdfbase import cidfonts, pdfmetrics, ttfonts
from reportlab.pdfgen.canvas import Canvas

from analogon.documents import Rejection
from analogon.readers.formats import pdf as pdf_reader
from analogon.readers.formats import word
from analogon.readers.items import Found, Note, ReadOptions, Skipped
from analogon.readers.reading import read
from analogon.settings import Settings

needs_libreoffice = pytest.mark.skipif(not word.find_libreoffice(), reason="LibreOffice is not installed")
needs_tesseract = pytest.mark.skipif(not pdf_reader.find_tesseract(), reason="Tesseract is not installed")


@dataclass
class Outcome:
    items: list

    def _of(self, kind):
        return [item for item in self.items if isinstance(item, kind)]

    @property
    def documents(self):
        return [found.document for found in self._of(Found)]

    @property
    def texts(self):
        return [document.text for document in self.documents]

    @property
    def lines(self):
        return [found.line for found in self._of(Found)]

    @property
    def rejections(self):
        return self._of(Rejection)

    @property
    def skipped(self):
        return self._of(Skipped)

    @property
    def notes(self):
        return " ".join(str(note.message) for note in self._of(Note))

    @property
    def only(self):
        assert not self.rejections
        (document,) = self.documents
        return document

    @property
    def refusal(self):
        assert not self.documents
        (rejection,) = self.rejections
        return rejection.reason

    def of(self, name):
        """What came from the file whose name ends so."""
        places = ((item.place if isinstance(item, Found) else item.source).split("#")[0] for item in self.items)
        return Outcome([item for item, place in zip(self.items, places, strict=True) if place.endswith(name)])


def outcome(*paths, settings=None, **options):
    return Outcome(list(read(paths, ReadOptions(**options), settings or Settings())))


def write(path, content, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
    return path


def write_csv(path, rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return write(path, text.getvalue(), encoding)


def write_xlsx(path, **sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(path)
    return path


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def write_docx(path, *paragraphs):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(path)
    return path


def lock(path):
    plain = io.BytesIO(path.read_bytes())
    with path.open("wb") as locked:
        OOXMLFile(plain).encrypt("a password", locked)
    return path


def write_pdf(path, *pages, header=None, font=None, **options):
    """Each page is a list of lines. The default font has Latin, Cyrillic and Chinese, and needs no file."""
    font = font or cidfonts.UnicodeCIDFont("STSong-Light")
    pdfmetrics.registerFont(font)
    canvas = Canvas(str(path), **options)
    for number, lines in enumerate(pages, 1):
        canvas.setFont(font.fontName, 14)
        if header:
            canvas.drawString(60, 810, header)
            canvas.drawString(290, 25, f"- {number} -")
        for row, line in enumerate(lines):
            canvas.drawString(60, 700 - 20 * row, line)
        canvas.showPage()
    canvas.save()
    return path


def font_with_arabic():
    try:
        return ttfonts.TTFont("DejaVuSans", ImageFont.truetype("DejaVuSans.ttf").path)
    except OSError:
        pytest.skip("The DejaVu Sans font is not installed")


def scan(pdf, path):
    """The top of each page as a picture."""
    with pypdfium2.PdfDocument(pdf) as document:
        first, *others = (page.render(scale=3, crop=(0, 550, 0, 0), grayscale=True).to_pil() for page in document)
    first.save(path, resolution=216, save_all=True, append_images=others)
    return path


def convert(paths, suffix, folder):
    profile = f"-env:UserInstallation={(folder.parent / 'libreoffice').as_uri()}"
    arguments = ["--headless", "--convert-to", suffix, "--outdir", folder, *paths]
    subprocess.run([word.find_libreoffice(), profile, *arguments], check=True, capture_output=True)
    return [folder / f"{path.stem}.{suffix}" for path in paths]
