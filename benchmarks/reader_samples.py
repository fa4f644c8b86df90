"""For each format: how to write records as one file, and the least that its library must do to read it."""

import csv
import email.message
import email.policy
import gzip
import html
import json
import mailbox
import textwrap
import zipfile

import arro3.io
import bibtexparser
import chardet
import docx
import msgspec
import odfdo
import pptx
import pyarrow.parquet
import pypdfium2
import python_calamine
import rispy
import xlsxwriter
from docx2python import docx2python
from lxml import etree
from markdown_it import MarkdownIt
from PIL import ImageFont
from reportlab.pdfbase import pdfmetrics, ttfonts
from reportlab.pdfgen.canvas import Canvas
from striprtf.striprtf import rtf_to_text

MARKDOWN = MarkdownIt()


def decoded(data):
    return data.decode(chardet.detect(data)["encoding"])


def paragraphs(records, before="<p>", after="</p>"):
    return "\n".join(f"{before}{html.escape(record['text'])}{after}" for record in records)


def plain(records):
    return "\n\n".join(record["text"] for record in records)


def web_page(records):
    menu = "".join(f'<li><a href="/{number}">Section {number}</a></li>' for number in range(30))
    return f"<html><body><nav><ul>{menu}</ul></nav><div><article>{paragraphs(records)}</article></div></body></html>"


def letter(records):
    message = email.message.EmailMessage()
    message["From"], message["Subject"] = "writer@example.org", records[0]["title"]
    message.set_content(plain(records))
    return message


def as_text(render):
    return lambda path, records: path.write_text(render(records), encoding="utf-8")


def rich_text(records):
    escaped = (ascii(record["text"].encode("cp1251", "replace"))[2:-1].replace("\\x", "\\'") for record in records)
    return "{\\rtf1\\ansi\\ansicpg1251 " + "\\par\n".join(escaped) + "}"


def references(records):
    fields = ({"type_of_reference": "JOUR", "title": record["title"], "abstract": record["text"]} for record in records)
    return rispy.dumps(list(fields))


def bibliography(records):
    return "".join("@article{{{id}, title={{{title}}}, abstract={{{text}}}}}\n".format(**record) for record in records)


def write_csv(path, records):
    with (gzip.open if path.suffix == ".gz" else open)(path, "wt", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, ["id", "title", "text", "date", "views"])
        writer.writeheader()
        writer.writerows(records)


def write_xlsx(path, records):
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate([records[0], *(record.values() for record in records)]):
            sheet.write_row(number, 0, row)


def write_pdf(path, records):
    pdfmetrics.registerFont(ttfonts.TTFont("DejaVu", ImageFont.truetype("DejaVuSans.ttf").path))
    canvas, lines = Canvas(str(path)), [line for record in records for line in textwrap.wrap(record["text"], 70)]
    for start in range(0, len(lines), 50):
        text = canvas.beginText(40, 780)
        text.setFont("DejaVu", 10, 14)
        text.textLines(lines[start : start + 50])
        canvas.drawText(text)
        canvas.showPage()
    canvas.save()


def write_docx(path, records):
    document = docx.Document()
    for record in records:
        document.add_paragraph(record["text"])
    document.save(path)


def write_odt(path, records):
    document = odfdo.Document("text")
    document.body.extend([odfdo.Paragraph(record["text"]) for record in records])
    document.save(path)


def write_pptx(path, records):
    slides = pptx.Presentation()
    for start in range(0, len(records), 10):
        slides.slides.add_slide(slides.slide_layouts[1]).placeholders[1].text = plain(records[start : start + 10])
    slides.save(path)


def write_epub(path, records):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("META-INF/container.xml", '<container><rootfile full-path="book.opf"/></container>')
        book.writestr(
            "book.opf", '<package><item id="a" href="a.html" media-type="html"/><itemref idref="a"/></package>'
        )
        book.writestr("a.html", f"<html><body>{paragraphs(records)}</body></html>")


def write_mbox(path, records):
    box = mailbox.mbox(path)
    for record in records[::5]:
        box.add(letter([record]))
    box.close()


def write_zip(path, records):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for record in records:
            archive.writestr(f"{record['id']}.txt", record["text"])


def read_csv(path):
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rb") as stream:
        encoding = chardet.detect(stream.read(200_000))["encoding"]
    with opener(path, "rt", encoding=encoding, newline="") as stream:
        return sum(1 for _ in csv.DictReader(stream))


def read_jsonl(path):
    with path.open("rb") as stream:
        return sum(1 for _ in map(msgspec.json.decode, stream))


def read_pdf(path):
    with pypdfium2.PdfDocument(path) as document:
        return [page.get_textpage().get_text_range() for page in document]


def read_docx(path):
    with docx2python(path) as content:
        return content.text


def read_zipped(path):
    with zipfile.ZipFile(path) as archive:
        return [decoded(archive.read(name)) for name in archive.namelist()]


def read_html(source):
    return "".join(etree.HTML(source).itertext())


def read_letter(data):
    message = email.message_from_bytes(data, policy=email.policy.default)
    return message["subject"], message["from"], message.get_body().get_content()


def read_mbox(path):
    box = mailbox.mbox(path)
    return [read_letter(box.get_bytes(key)) for key in box.iterkeys()]


DOCUMENTS = {
    "txt": (as_text(plain), lambda path: decoded(path.read_bytes())),
    "md": (as_text(plain), lambda path: MARKDOWN.render(decoded(path.read_bytes()))),
    "html": (as_text(web_page), lambda path: read_html(decoded(path.read_bytes()))),
    "pdf": (write_pdf, read_pdf),
    "docx": (write_docx, read_docx),
    "odt": (write_odt, lambda path: "".join(etree.XML(zipfile.ZipFile(path).read("content.xml")).itertext())),
    "rtf": (as_text(rich_text), lambda path: rtf_to_text(path.read_text(encoding="ascii"))),
    "pptx": (write_pptx, lambda path: [shape.text for page in pptx.Presentation(path).slides for shape in page.shapes]),
    "epub": (write_epub, lambda path: read_html(read_zipped(path)[-1])),
    "fb2": (
        as_text(lambda records: f"<FictionBook><body>{paragraphs(records)}</body></FictionBook>"),
        lambda path: "".join(etree.XML(decoded(path.read_bytes())).itertext()),
    ),
    "eml": (
        lambda path, records: path.write_bytes(bytes(letter(records))),
        lambda path: read_letter(path.read_bytes()),
    ),
}
COLLECTIONS = {
    "jsonl": (as_text(lambda records: b"\n".join(map(msgspec.json.encode, records)).decode()), read_jsonl),
    "json": (
        as_text(lambda records: msgspec.json.encode(records).decode()),
        lambda path: json.loads(path.read_bytes()),
    ),
    "csv": (write_csv, read_csv),
    "csv.gz": (write_csv, read_csv),
    "xlsx": (write_xlsx, lambda path: python_calamine.load_workbook(path).get_sheet_by_index(0).to_python()),
    "parquet": (
        lambda path, records: pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), path),
        lambda path: sum(len(batch.to_struct_array().to_pylist()) for batch in arro3.io.read_parquet(path)),
    ),
    "ris": (as_text(references), lambda path: rispy.loads(decoded(path.read_bytes()))),
    "bib": (as_text(bibliography), lambda path: bibtexparser.parse_string(decoded(path.read_bytes()))),
    "mbox": (write_mbox, read_mbox),
    "zip": (write_zip, read_zipped),
}
