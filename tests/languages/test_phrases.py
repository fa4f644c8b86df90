"""Which runs of words are composite terms, and how they are written."""

import pytest
from hypothesis import given

from analogon.languages.corpus import Gap
from analogon.languages.phrases import composite_terms, display, may_extend
from tests.languages.texts import TEXTS, corpus_of, spellings_of


def terms(text):
    corpus = corpus_of(text)
    words, gaps = tuple(spellings_of(corpus)), tuple(corpus.gaps.tolist())
    spans = zip(*composite_terms(corpus), strict=True)
    return {display(words[first : first + size], gaps[first : first + size]) for first, size in spans}


def shown(phrase, gap=Gap.SPACE):
    corpus = corpus_of(phrase)
    return display(tuple(spellings_of(corpus)), (gap, *corpus.gaps[1:].tolist()))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Начался ремонт железной дороги. Работы на железной дороге оплатит министерство транспорта.",
            {"железная дорога", "ремонт железной дороги", "министерство транспорта"},
        ),
        ("Нужно управление проектами", {"управление проектами"}),
        ("Он отдал книгу учителю", set()),
        ("Он считал полезным книгу", set()),
        ("Открыли научно-технический центр", {"научно-технический центр"}),
        ("В течение года шли по словам мэра", set()),
        ("Neural networks fail, and the training data is scarce.", {"neural networks", "training data"}),
        ("It is a well-known method", {"well-known method"}),
        ("这是质量检测的标准", {"质量检测"}),
        (
            "بالىلار باشلانغۇچ مەكتەپكە كىتاب ئەۋەتتى",
            {"بالىلار باشلانغۇچ", "باشلانغۇچ مەكتەپ", "بالىلار باشلانغۇچ مەكتەپ"},
        ),
    ],
)
def test_composite_terms(text, expected):
    assert terms(text) == expected


def test_a_uyghur_string_does_not_grow_by_an_adjective():
    assert may_extend(corpus_of("مەكتەپ چوڭ")).tolist() == [True, False]


@pytest.mark.parametrize(
    ("phrase", "written"),
    [
        ("русской армией", "русская армия"),
        ("великому князю", "великий князь"),
        ("нейронных сетей", "нейронные сети"),
        ("министерством транспорта", "министерство транспорта"),
        ("правам человека", "права человека"),
        ("права человека", "права человека"),
        ("выборах", "выборы"),
        ("вооружённых сил", "вооружённые силы"),
        ("нержавеющей стали", "нержавеющая сталь"),
        ("пропущенного мяча", "пропущенный мяч"),
        ("окружного суда", "окружной суд"),
        ("временного правительства", "временное правительство"),
        ("сборной России", "сборная России"),
        ("Северной Кореи", "Северная Корея"),
        ("Российской Федерацией", "Российская Федерация"),
        ("Льва Толстого", "Лев Толстой"),
        ("князя Андрея", "князь Андрей"),
        ("дочерью Ивана", "дочь Ивана"),
        ("Ивана Зюбринга", "Иван Зюбринг"),
        ("законом РФ", "закон РФ"),
        ("интернет-магазина", "интернет-магазин"),
        ("стран-участниц", "страны-участницы"),
        ("датчиком GPS-7", "датчик GPS-7"),
        ("ЖЕЛЕЗНОЙ ДОРОГИ", "железная дорога"),
        ("доро\u0301ге", "дорога"),
        ("圖書館採購", "圖書館採購"),
        ("the U.S. economy", "the U.S. economy"),
        ("company's", "company"),
        ("مەكتەپكە", "مەكتەپ"),
        ("بالىنىڭ", "بالا"),
        ("كوماندىسى", "كوماندا"),
        ("ئېتىزىغا", "ئېتىزى"),
        ("خەلق ھۆكۈمىتىنىڭ", "خەلق ھۆكۈمىتى"),
        ("\ufee3\ufeea\ufedb\ufe98\ufeea\ufb56", "مەكتەپ"),
    ],
)
def test_display(phrase, written):
    assert shown(phrase) == written


@pytest.mark.parametrize(
    ("phrase", "written"),
    [
        ("Железной дороги", "железная дорога"),
        ("Москвы", "Москва"),
        ("Северной Кореи", "Северная Корея"),
        ("Neural networks", "neural networks"),
        ("London buses", "London buses"),
        ("New York", "New York"),
        ("NASA budget", "NASA budget"),
    ],
)
def test_only_a_name_keeps_its_capital_at_the_start_of_a_sentence(phrase, written):
    assert shown(phrase, Gap.SENTENCE) == written


@given(TEXTS)
def test_any_words_can_be_shown_and_no_term_crosses_punctuation(text):
    corpus = corpus_of(text)
    words, gaps = tuple(spellings_of(corpus)), tuple(corpus.gaps.tolist())
    for first in range(len(words)):
        for last in range(first + 1, min(first + 3, len(words)) + 1):
            assert display(words[first:last], gaps[first:last])
    for first, size in zip(*composite_terms(corpus), strict=True):
        assert corpus.gaps[first + 1 : first + size].max() <= Gap.HYPHEN
