"""Postings, queries and snippets together: what a person types against what a document says."""

import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analogon.documents import Document
from analogon.languages.analysis import analyse
from analogon.searching.indexing import postings_of
from analogon.searching.parsing import MAX_PHRASES, parse_query, parse_strictly
from analogon.searching.query import Query
from analogon.searching.snippets import WIDTH, highlights, snippet
from tests.languages.texts import TEXTS

GLYPHS = "\ufee3\ufeea\ufedb\ufe98\ufeea\ufb56"
MIXED = "Датчик GPS-7 прошёл проверку 质量检测 in March"
GERMAN = "Die Züge fahren seit dem Sommer wieder über die alten Brücken."
KAZAKH = "Қаладағы мектептер және кітапханалар жазда жөнделеді."


def postings(document):
    return postings_of(analyse([document]))[0]


def found(query, text, **fields):
    """The marked passages if the document matches, else None."""
    document = Document("d", text, **fields)
    held, parsed = postings(document), parse_query(query)

    def has(clause):
        return bool(highlights(held, Query((clause,))))

    if not all(map(has, parsed.wanted)) or any(map(has, parsed.excluded)):
        return None
    return [document.full_text[start:end] for start, end in highlights(held, parsed)]


def snippet_of(query, text, **fields):
    document = Document("d", text, **fields)
    return snippet(document, postings(document), parse_query(query))


@pytest.mark.parametrize(
    "text", ["Зелёный лёд на озёрах", "Зеленый лед на озерах", "Зеле\u0308ный ле\u0308д на озе\u0308рах"]
)
@pytest.mark.parametrize("query", ["зелёного льда озеро", "зеленые лед озёра", "зеле\u0308ная ле\u0308д озе\u0308р"])
def test_any_spelling_of_yo_finds_any_other(query, text):
    assert found(query, text) == [word for word in text.split() if word != "на"]


@pytest.mark.parametrize(
    ("query", "text", "marks"),
    [
        ("молоко", "Купите молока\u0301", ["молока\u0301"]),
        ("зайка", "заи\u0306ка", ["заи\u0306ка"]),
        ("водоснабжение", "нет водо\xadснабжения", ["водо\xadснабжения"]),
        ("сталь", "Нож из стали", ["стали"]),
        ("сталь", "Цены стали выше", ["стали"]),
        ('"нержавеющая сталь"', "Нож из нержавеющей стали", ["нержавеющей стали"]),
        ('"производство стали"', "О производстве сталей", ["производстве сталей"]),
        ("«железная дорога»", "Ремонт железных дорог", ["железных дорог"]),
        ("человек", "Пришли люди", ["люди"]),
        ("Зюбрин", "Письмо от Зюбриным и Зюбрина", ["Зюбриным", "Зюбрина"]),
        ("из-за", "Опоздал из-за снега", ["из-за"]),
        ("图书馆", "市图书馆延长开放时间", ["图书馆"]),
        ("图书", "市图书馆延长开放时间", ["图书"]),
        ("开放时间", "市图书馆延长开放时间", ["开放时间"]),
        ("图书馆 采购", "圖書館採購新書", ["圖書館採購"]),
        ("圖書館", "图书馆采购新书", ["图书馆"]),
        ("「延长，开放」", "延长，开放", ["延长，开放"]),
        ('"图书馆 采购"', "图书馆采购新书", ["图书馆采购"]),
        ("датчики", MIXED, ["Датчик"]),
        ("检测", MIXED, ["检测"]),
        ("GPS-7", MIXED, ["GPS-7"]),
        ("march", MIXED, ["March"]),
        ("مەكتەپ", f"مەكتەپلەر مەكتەپكە مەكتىپىنىڭ {GLYPHS}", ["مەكتەپلەر", "مەكتەپكە", "مەكتىپىنىڭ", GLYPHS]),
        (GLYPHS, "مەكتەپلەردە", ["مەكتەپلەردە"]),
        ("بالا", "بالىلار", ["بالىلار"]),
        ("بالىلار", "بالا", ["بالا"]),
        ("ئائىلە", "ئائىلىسى", ["ئائىلىسى"]),
        ("ئائىلىسى", "ئائىلە", ["ئائىلە"]),
        ("eu", "The EU agreed", ["EU"]),
        ("5g", "５Ｇ网络 and 5G", ["５Ｇ", "5G"]),
        ("рф", "Законы РФ", ["РФ"]),
        ("茶", "他喜欢喝绿茶", ["茶"]),
        ("c++", "Written in C++, not C or C#.", ["C++"]),
        ("c#", "Written in C++, not C or C#.", ["C#"]),
        ("vitamin c", "Vitamin C helps", ["Vitamin", "C"]),
        ("foo-bar", "bar and foo-bar", ["foo-bar"]),
        ("3.14", "14 of 3 and 3.14", ["3.14"]),
        ("mouse", "Three mice", ["mice"]),
        ("US", "the U.S. economy", ["U.S"]),
        ("cafe", "Café", ["Café"]),
        ("2024", "عام ٢٠٢٤", ["٢٠٢٤"]),
        ("to be or not", "To be, or not", ["To", "be", "or", "not"]),
        ("the orchards", "An orchard", ["orchard"]),
        ('frost "', "frost", ["frost"]),
        ("“late frosts”", "a late frost", ["late frost"]),
        ("frost -apple", "frost on pears", ["frost"]),
        ('frost -"apple trees"', "frost on trees and apples", ["frost"]),
        ("мороз -20", "мороз до -20", ["мороз", "20"]),
        ("sort -k", "sort -k", ["sort", "k"]),
        ("8 -ئاي", "8 -ئاي", ["8", "ئاي"]),
        ("Brücken Züge", GERMAN, ["Züge", "Brücken"]),
        ('"die alten Brücken"', GERMAN, ["die alten Brücken"]),
        ("Zug Brücke", GERMAN, ["Züge", "Brücken"]),
        ("Häusern", "Das Haus und die Häuser sind nicht mehr da", ["Haus", "Häuser"]),
        ("Zug über die alte Brücke", GERMAN, ["Die", "Züge", "über", "die", "alten", "Brücken"]),
        ("Haus", "Das Haus und die Häuser sind nicht mehr da", ["Haus", "Häuser"]),
        ("cheval", "Les chevaux sont dans la cour avec nous", ["chevaux"]),
        ("мектептер жазда", KAZAKH, ["мектептер", "жазда"]),
        ("eau", "Il y a de l'eau dans la cave", ["eau"]),
        ("المدينة", "افتتحت المكتبة في المَدِينَة هذا الصباح", ["المَدِينَة"]),
        ("カメラ", "新しいデジタルカメラを買いました", ["カメラ"]),
        ("図書館", "図書館で本を読みます", ["図書館"]),
        ("ไทย", "ภาษาไทยง่าย", ["ไทย"]),
        ("葛城", "葛\U000e0100城", ["葛\U000e0100城"]),
    ],
)
def test_finds_and_marks_the_original(query, text, marks):
    assert found(query, text) == marks


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("зайка", "заика"),
        ("图书馆", "展厅里有图片和书法"),
        ("图书", "展厅里有图片和书法"),
        ("开放时间", "展厅里有图片和书法"),
        ("图书", "看地图，书在这里"),
        ("c++", "Written in C"),
        ("c", "Written in C++"),
        ("foo-bar", "bar foo"),
        ('"late frost"', "frost came late"),
        ("frost -apples", "frost on an apple"),
        ("frost 2020 -apples", "frost on an apple in 2020"),
        ('frost -"apple trees"', "frost on an apple tree"),
        ("Sommer -Zug", GERMAN),
        ("plane", "We have a plan"),  # Its German stem is "plan".
        ("Diesel", "Der Esel ist nicht mehr in dem Stall"),  # Its Indonesian stem is "esel".
        ("-5G", "5G"),
        ("-c++", "C++"),
        ("-بالا", "بالىلار"),
        ("-图书馆", "市图书馆"),
        ('"', 'a "quoted" word'),
        ("!!!", "!!! 123"),
    ],
)
def test_does_not_find(query, text):
    assert found(query, text) is None


def test_a_phrase_does_not_run_from_the_title_into_the_text():
    assert found('"late frost"', "frost came", title="Too late") is None


def test_an_empty_query_matches_everything():
    assert parse_query(" \n") == Query()


@pytest.mark.parametrize("language", ["de", "ru", "zh", "kk"])
def test_a_wrongly_stated_language_hides_nothing(language):
    assert found("проверку 检测 March", MIXED, language=language) == ["проверку", "检测", "March"]


def test_a_pasted_page_stays_within_the_limit_and_finds_its_source():
    text = " ".join(f"word{number}s" for number in range(2000))
    query = parse_query(f"-absent {text}")
    assert sum(map(len, query.wanted + query.excluded)) <= MAX_PHRASES
    assert query.excluded
    assert found(text, text)


def test_stems_cost_a_long_query_no_words():
    words = " ".join(f"straße{number}" for number in range(MAX_PHRASES))
    assert len(parse_query(words).wanted) == len(parse_strictly(words).wanted) == MAX_PHRASES
    assert sum(map(len, parse_query(words).wanted)) == MAX_PHRASES


def test_a_long_query_of_unknown_language_still_finds_the_forms_typed():
    assert found("fahren Sommer alten Brucken Zuge", GERMAN) == ["Züge", "fahren", "Sommer", "alten", "Brücken"]


def test_a_deletion_spares_what_a_search_excludes():
    text = "the frost of the year in March -Haus"
    assert parse_strictly(text).excluded == parse_query(text).excluded


@settings(max_examples=200)
@given(TEXTS)
def test_a_title_finds_its_document(title):
    title = re.sub(r"(?<!\S)-", "", title)
    if len(analyse([Document("d", title)]).words):
        assert found(title, "", title=title)


@given(TEXTS, TEXTS)
def test_a_snippet_is_the_escaped_original(query, text):
    shown = snippet_of(query, text).html.replace("<mark>", "").replace("</mark>", "")
    assert "<" not in shown
    plain = re.sub("[\ud800-\udfff]", "\ufffd", re.sub(r"[\s\x00-\x1f]+", " ", text))
    assert html.unescape(shown).removeprefix("… ").removesuffix(" …") in plain


@given(st.lists(st.tuples(TEXTS, TEXTS), max_size=4))
def test_postings_do_not_depend_on_the_batch(pairs):
    def listed(held):
        return held.terms.tolist(), held.starts.tolist(), held.ends.tolist(), held.title_size, held.text_size

    documents = [Document("d", text, title) for title, text in pairs]
    assert list(map(listed, postings_of(analyse(documents)))) == [listed(postings(one)) for one in documents]


def test_markup_in_a_text_stays_text():
    assert snippet_of("alert", "<script>alert(1)</script>").html == "&lt;script&gt;<mark>alert</mark>(1)&lt;/script&gt;"


def test_the_snippet_is_the_passage_with_most_of_the_query():
    filler = "Nothing happened that week. " * 30
    text = f"Frost, frost and more frost. {filler}A frost hit the orchard. {filler}"
    result = snippet_of("frost orchard", text, pages=(0, 500, 1500))
    assert result.html.startswith("… A <mark>frost</mark> hit the <mark>orchard</mark>. Nothing")
    assert (result.start, result.page) == (text.index("frost hit"), 2)
    assert len(result.html) < WIDTH + 40


def test_a_match_in_the_title_alone_shows_the_opening():
    assert snippet_of("frost", "It was cold.", title="Frost").html == "It was cold."


def test_a_phrase_at_the_end_of_three_million_characters():
    text = "The river runs past the mill. " * 100_000 + "A heron stood in the reeds."
    assert snippet_of('"heron stood"', text).html == "… A <mark>heron stood</mark> in the reeds."
