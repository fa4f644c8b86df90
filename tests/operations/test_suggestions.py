import pytest
from hypothesis import given
from hypothesis import strategies as st

import analogon
from analogon.operations.search.suggestions import did_you_mean, suggest

TEXTS = [
    "Начался ремонт железной дороги. Работы на железной дороге оплатит министерство транспорта.",
    "Вдоль железной дороги посадили берёзы. Рядом с железной дорогой открыли музей.",
    "市图书馆延长开放时间。读者可以在图书馆借书。",
    "图书馆采购了新书，图书馆周末举办讲座。",
    "The apple orchard froze in May. An apple orchard needs heaters.",
    "Bees visit the apple orchard. Every apple orchard keeps hives.",
]


def pile_of(folder):
    pile = analogon.open(data=folder)
    pile.add([{"id": str(number), "text": text} for number, text in enumerate(TEXTS)])
    return pile


@pytest.fixture(scope="module")
def collection(tmp_path_factory):
    return pile_of(tmp_path_factory.mktemp("data")).collection


@pytest.mark.parametrize(
    ("typed", "phrase"),
    [
        ("желе", "железная дорога"),
        ("Железная дор", "железная дорога"),
        ("дорог", "железная дорога"),
        ("图书", "图书馆"),
        ("apple or", "apple orchard"),
        ("ORCH", "apple orchard"),
    ],
)
def test_a_phrase_is_offered_as_a_person_writes_it(collection, typed, phrase):
    assert phrase in suggest(collection, typed).phrases


@pytest.mark.parametrize("typed", ["", " ", "rchard", "apple x", "(.*"])
def test_nothing_is_offered_that_does_not_go_on_from_the_typed_words(collection, typed):
    assert suggest(collection, typed).phrases == []


@pytest.mark.parametrize(
    ("query", "meant"),
    [
        ("aple orhcard", "apple orchard"),
        ('"aple orchard" -hivs', '"apple orchard" -hivs'),
        ("железной дароги", "железной дороги"),
        ("ljhjuf", "дорога"),
        (";tktpyfz", "железная"),
        ("фззду", "apple"),
        ("图书管", "图书馆"),
        ("apple orchards", None),
        ("xylophone", None),
    ],
)
def test_did_you_mean(collection, query, meant):
    assert did_you_mean(collection, query) == meant


def test_the_words_of_deleted_documents_are_not_offered(tmp_path):
    pile = pile_of(tmp_path)
    assert suggest(pile.collection, "app").phrases
    pile.delete("4", "5")
    assert suggest(pile.collection, "app").phrases == []
    assert did_you_mean(pile.collection, "aple") is None


@given(st.text(max_size=30))
def test_any_typing_is_answered(collection, typed):
    assert len(suggest(collection, typed, 2).phrases) <= 2
    assert did_you_mean(collection, typed) != typed
