import docx
import pypdfium2
import pytest
from docx.oxml import OxmlElement

from analogon.errors import InvalidInputError
from analogon.readers.formats import pdf
from analogon.readers.formats.pdf_lines import unwrap
from analogon.readers.items import ReadOptions
from analogon.settings import Settings
from tests.readers.making import convert, font_with_arabic, needs_libreoffice, needs_tesseract, scan, write_pdf

UYGHUR = "بىزنىڭ مەكتەپ 2024-يىلى قۇرۇلدى. بالىلار كۇتۇپخانىدا GPS system توغرىسىدا (كىتاب) ئوقۇيدۇ، يول 15.5 مېتىر."
MIXED = "The words مەكتەپ بالىلار mean school and children."
SCANNED = {"rus": "Городское водоснабжение остановили из-за аварии.", "chi_sim": "市图书馆延长开放时间。"}


def extract(path):
    return pdf.extract(path, ReadOptions(), Settings())


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (["водо-", "снабжение"], "водоснабжение"),
        (["из-", "за"], "из-за"),
        (["кто-", "нибудь"], "кто-нибудь"),
        (["научно-", "технический"], "научно-технический"),
        (["Нью-", "Йорк"], "Нью-Йорк"),
        (["ВОДО-", "СНАБЖЕНИЕ"], "ВОДОСНАБЖЕНИЕ"),
        (["reser-", "voir"], "reservoir"),
        (["well-", "known"], "well-known"),
        (["COVID-", "19"], "COVID-19"),
        (["a data-base, the data-", "base"], "a data-base, the data-base"),
        (["reser\u00ad", "voir, hy\u00adphen"], "reservoir, hyphen"),
        (["图书", "馆"], "图书馆"),
        (["引言", "图书馆开放"], "引言\n\n图书馆开放"),
        (["Heading", "A line that is long enough to wrap in", "Tomsk."], None),
    ],
)
def test_lines_are_joined_as_they_were_meant(lines, text):
    assert unwrap([lines]) == [text or f"{lines[0]}\n\n{lines[1]} {lines[2]}"]


def test_running_headers_go_and_pages_are_kept(tmp_path):
    pages = [["Frost fills the reser-"], ["voir with ice."], [], ["Spring comes."]]
    result = extract(write_pdf(tmp_path / "a.pdf", *pages, header="Annual report"))
    assert result.text == "Frost fills the reservoir with ice.\n\nSpring comes."
    assert [result.text[start:][:4] for start in result.pages] == ["Fros", "voir", "Spri", "Spri"]
    assert result.title == ""


def test_a_locked_pdf_says_so(tmp_path):
    with pytest.raises(InvalidInputError, match="password"):
        extract(write_pdf(tmp_path / "a.pdf", ["Secret"], encrypt="a password"))


def test_glyph_forms_and_soft_hyphens(tmp_path):
    as_drawn = "\ufee3\ufeea\ufedb\ufe98\ufeea\ufb56 \ufe91\ufe8e\ufefb"[::-1]
    path = write_pdf(
        tmp_path / "a.pdf", [as_drawn], ["A hy\u00adphen and a reser\u00ad", "voir"], font=font_with_arabic()
    )
    assert extract(path).text == "مەكتەپ بالا\n\nA hyphen and a reservoir"


def test_scanned_pages_that_cannot_be_read_are_named(tmp_path, monkeypatch):
    monkeypatch.setattr(pdf, "find_tesseract", lambda: None)
    typed = write_pdf(tmp_path / "typed.pdf", ["Frost."])
    both = pypdfium2.PdfDocument(typed)
    both.import_pages(pypdfium2.PdfDocument(scan(typed, tmp_path / "scan.pdf")))
    both.save(tmp_path / "both.pdf")
    result = extract(tmp_path / "both.pdf")
    assert result.text == "Frost."
    (note,) = result.notes
    assert str(note) == "These scanned pages have no text: 2. Install Tesseract to read scanned pages."


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("printed")
    texts = {"uyghur": [UYGHUR + " " + UYGHUR, MIXED]} | {name: [text * 6] for name, text in SCANNED.items()}
    for name, paragraphs in texts.items():
        document = docx.Document()
        for text in paragraphs:
            paragraph = document.add_paragraph(text)
            if text.startswith(UYGHUR):
                paragraph._p.get_or_add_pPr().append(OxmlElement("w:bidi"))
        document.save(folder / f"{name}.docx")
    return dict(zip(texts, convert([folder / f"{name}.docx" for name in texts], "pdf", folder / "pdf"), strict=True))


@needs_libreoffice
def test_uyghur_is_in_reading_order(printed):
    assert extract(printed["uyghur"]).text.split() == f"{UYGHUR} {UYGHUR} {MIXED}".split()


@needs_libreoffice
@needs_tesseract
@pytest.mark.parametrize(("language", "word"), [("rus", "водоснабжение"), ("chi_sim", "图书馆"), ("uyghur", "مەكتەپ")])
def test_a_scan_is_read_in_its_own_script(printed, tmp_path, monkeypatch, language, word):
    if language.replace("uyghur", "uig") not in pdf.list_languages():
        pytest.skip(f"Tesseract has no data for {language}")
    monkeypatch.setenv("OMP_THREAD_LIMIT", "1")
    assert word in extract(scan(printed[language], tmp_path / "scan.pdf")).text
