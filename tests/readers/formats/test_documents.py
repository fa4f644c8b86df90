import io
import mailbox
import threading
from email.message import EmailMessage
from wsgiref.simple_server import make_server

import odfdo
import pptx
import pytest
from PIL import Image

from tests.readers.making import convert, needs_libreoffice, outcome, write, write_docx, zipped

RUSSIAN = "На озёрах появился зелёный лёд, и рыбаки остались дома."
CHINESE = "市图书馆延长开放时间，读者可以在晚上借书。"
PAGE = f"""<!DOCTYPE html><html><head><meta charset="windows-1251"><title>Лёд</title><meta name="author" content="Анна">
<meta property="article:published_time" content="2024-03-15"><style>p {{ color: red }}</style></head>
<body><header>Газета</header><nav><a href="/">Главная</a></nav>
<div><a href="/1">Спорт</a> | <a href="/2">Погода</a> | <a href="/3">Кино</a></div>
<div class="has-sidebar"><p>{RUSSIAN}<script>track()</script> По<b>года</b>
 &amp; ветер.</p><table><tr><td>раз</td><td>два</td></tr></table><div class="sidebar">Реклама</div></div>
<footer>Все права</footer></body></html>"""
BOOK = f"""<?xml version="1.0" encoding="windows-1251"?>
<FictionBook xmlns="http://www.gribuser.ru/xml/fictionbook/2.0"><description><title-info><book-title>Лёд</book-title>
<author><first-name>Анна</first-name><last-name>Ли</last-name></author><date value="2024-03-15">весна</date>
</title-info></description><body><section><p>{RUSSIAN}<a type="note">[1]</a></p></section></body>
<body name="notes"><section><p>Сноска.</p></section></body><binary id="cover">AAAA</binary></FictionBook>"""


def write_odt(path, *extras):
    document = odfdo.Document("text")
    document.meta.title, document.meta.initial_creator = "Лёд", "Анна"
    paragraph = odfdo.Paragraph(f"{RUSSIAN} {CHINESE} ")
    paragraph.insert_note(after="озёрах", note_id="n1", citation="1", body="A footnote.")
    paragraph.append(odfdo.Link("https://a.example/address", text="Anchor"))
    for extra in extras:
        paragraph.append(extra)
    table = odfdo.Table("cells")
    table.set_values([["Left", "Right"]])
    document.body.extend([paragraph, table])
    document.save(path)
    return path


def write_slides(path):
    slides = pptx.Presentation()
    first, second = (slides.slides.add_slide(slides.slide_layouts[5]) for _ in range(2))
    first.shapes.title.text = "Лёд"
    first.notes_slide.notes_text_frame.text = "Spoken"
    second.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "Grouped"
    second.shapes.add_table(1, 1, 0, 0, 9, 9).table.cell(0, 0).text = "Cell"
    slides.save(path)


def letter(subject, body, **options):
    message = EmailMessage()
    message["From"], message["Subject"], message["Date"] = "Анна <a@a.example>", subject, "15 Mar 2024 09:30 +0300"
    message.set_content(body, **options)
    return message


@pytest.fixture(scope="module")
def documents(tmp_path_factory):
    folder = tmp_path_factory.mktemp("documents")
    write(folder / "a.md", '---\ntitle: "Ice"\ndate: 2024-03-15\n---\n# Lakes\n\n*Green* [ice](https://a.example).\n')
    write(folder / "b.md", "# Ice\n\n- one\n- two\n")
    write(folder / "a.html", PAGE, "cp1251")
    write(folder / "a.fb2.zip", zipped({"a.fb2": BOOK.encode("cp1251")}))
    secret = write(folder / ".secret", "Private").as_uri()
    entity = (
        f'<!DOCTYPE FictionBook [<!ENTITY x SYSTEM "{secret}">]><FictionBook><body><p>Ice&x;</p></body></FictionBook>'
    )
    write(folder / "linked.fb2", entity)
    write_odt(folder / "a.odt")
    write_slides(folder / "a.pptx")
    write_docx(folder / "misnamed.doc", RUSSIAN)
    write(folder / "raw.rtf", "{\\rtf1\\ansi\\ansicpg1251 Лёд \\u-10179?\\u-8704?\\par}", "cp1251")
    with_file = letter("Лёд", RUSSIAN, charset="koi8-r")
    with_file.add_attachment(b"%PDF", maintype="application", subtype="pdf", filename="акт.pdf")
    write(folder / "letter.eml", with_file.as_bytes())
    box = mailbox.mbox(folder / "a.mbox")
    box.add(letter("One", f"<style>p {{}}</style><p>{CHINESE}</p>", subtype="html", charset="gb2312", cte="base64"))
    box.add(letter("Two", "Frost."))
    box.close()
    for suffix in ("docx", "odt", "pptx", "epub", "rtf", "fb2", "pdf", "doc", "eml"):
        write(folder / f"broken.{suffix}", b"PK\x03\x04 and nothing more")
    return outcome(folder)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(RUSSIAN, "cp1251"), (RUSSIAN, "koi8-r"), (RUSSIAN, "utf-16"), (CHINESE, "gbk"), (CHINESE, "utf-8-sig")],
)
def test_text_in_any_encoding(tmp_path, text, encoding):
    assert outcome(write(tmp_path / "a.txt", f"{text}\r\n{text}\r\n", encoding)).only.text == f"{text}\n{text}"


def test_a_text_has_a_title_only_when_it_starts_with_a_heading(tmp_path):
    assert outcome(write(tmp_path / "a.txt", "Green ice\n\nIt came early.")).only.title == "Green ice"
    assert outcome(write(tmp_path / "a.txt", "Dear Ann,\n\nIt came early.")).only.title == ""
    assert "no text" in outcome(write(tmp_path / "a.txt", " \n")).refusal


@pytest.mark.parametrize(
    ("name", "title", "text", "metadata"),
    [
        ("a.md", "Ice", "Lakes\n\nGreen ice.", {"date": "2024-03-15"}),
        ("b.md", "Ice", "one\ntwo", {}),
        ("a.html", "Лёд", f"{RUSSIAN} Погода & ветер.\n\nраз\tдва", {"author": "Анна", "date": "2024-03-15"}),
        ("a.fb2", "Лёд", f"{RUSSIAN}\n\nСноска.", {"author": "Анна Ли", "date": "2024-03-15"}),
        ("linked.fb2", "", "Ice", {}),
        ("a.odt", "Лёд", f"{RUSSIAN} {CHINESE} Anchor\n\nLeft\n\nRight\n\nA footnote.", {"author": "Анна"}),
        ("a.pptx", "Лёд", "Лёд\n\nSpoken\n\nGrouped\n\nCell", {}),
        ("misnamed.doc", "", RUSSIAN, {}),
        ("raw.rtf", "", "Лёд 😀", {}),
        ("letter.eml", "Лёд", RUSSIAN, {"date": "2024-03-15T09:30:00+03:00", "attachments": ["акт.pdf"]}),
    ],
)
def test_title_text_and_metadata(documents, name, title, text, metadata):
    document = documents.of(name).only
    assert (document.title, document.text) == (title, text)
    assert document.metadata.items() >= {**metadata, "source": document.id}.items()


def test_a_slide_is_a_page(documents):
    slides = documents.of("a.pptx").only
    assert [slides.text[start:][:3] for start in slides.pages] == ["Лёд", "Gro"]


def test_each_message_of_a_mailbox_is_a_document(documents):
    messages = [document for document in documents.documents if document.source.endswith("a.mbox")]
    assert [(message.title, message.text) for message in messages] == [("One", CHINESE), ("Two", "Frost.")]
    assert messages[0].metadata["author"] == "Анна <a@a.example>"


def test_broken_files_are_rejected_by_name(documents):
    names = sorted(rejection.source.rpartition("broken.")[2] for rejection in documents.rejections)
    assert names == ["doc", "docx", "eml", "epub", "fb2", "odt", "pdf", "pptx", "rtf"]


@pytest.fixture(scope="module")
def picture_server():
    picture = io.BytesIO()
    Image.new("RGB", (9, 9)).save(picture, "PNG")

    def application(request, start_response):
        server.requests.append(request["REQUEST_METHOD"])
        start_response("200 OK", [("Content-Type", "image/png")])
        return [picture.getvalue()]

    with make_server("127.0.0.1", 0, application) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def converted(tmp_path_factory, picture_server):
    folder = tmp_path_factory.mktemp("office")
    linked = odfdo.Frame.image_frame(f"http://127.0.0.1:{picture_server.server_port}/a.png", anchor_type="as-char")
    source = write_odt(folder / "a.odt", linked, odfdo.Frame.text_frame("Boxed", anchor_type="paragraph"))
    for suffix in ("docx", "doc", "rtf", "epub"):
        convert([source], suffix, folder / "converted")
    assert picture_server.requests
    picture_server.requests.clear()
    return outcome(folder / "converted")


@needs_libreoffice
def test_nothing_that_a_file_links_to_is_fetched(converted, picture_server):
    assert len(converted.documents) == 4
    assert not picture_server.requests


@needs_libreoffice
def test_a_text_box_is_read_once(converted):
    assert [converted.of(name).only.text.count("Boxed") for name in ("a.docx", "a.doc")] == [1, 1]


@needs_libreoffice
@pytest.mark.parametrize("suffix", ["docx", "doc", "rtf", "epub"])
def test_what_a_word_processor_saved(converted, suffix):
    document = converted.of(f"a.{suffix}").only
    assert (document.title, document.metadata["author"]) == ("Лёд", "Анна")
    for part in ("появился зелёный лёд", CHINESE, "Anchor", "Left", "Right", "A footnote."):
        assert part in document.text
    for mark in ("a.example", "----", "footnote1", "footnote2", "LeftRight"):
        assert mark not in document.text
