"""Languages with no analyser of their own: their stems, and the whole product over them."""

from itertools import combinations

import pytest
import Stemmer

from analogon.languages.plain import STEMMED, is_stemmed
from tests.languages.texts import corpus_of

SUBJECTS = {
    "de-rail": ("Der {} und die {} sind für den {} nicht mehr da.", "Zug Brücke Bahnhof Fahrplan Gleis"),
    "de-bread": ("Der {} und die {} sind für den {} nicht mehr da.", "Teig Hefe Ofen Roggen Bäcker"),
    "kk-school": ("Бұл {} және {} үшін {} емес.", "мектеп оқушы мұғалім сабақ кітап"),
}


def test_german_and_kazakh_are_stored_searched_and_clustered_by_their_words(pile):
    pile.add(
        {"id": f"{subject}-{number}", "text": sentence.format(*words)}
        for subject, (sentence, vocabulary) in SUBJECTS.items()
        for number, words in enumerate(combinations(vocabulary.split(), 3))
    )
    assert (pile.get("de-rail-0").language, pile.get("kk-school-0").language) == ("de", "kk")
    assert pile.search("brücke").total == pile.search("мұғалім").total == 6
    members = [{record.id.rpartition("-")[0] for record in pile.documents(cluster=one.id)} for one in pile.clusters()]
    assert sorted(map(sorted, members)) == [[subject] for subject in sorted(SUBJECTS)]


def test_german_is_clustered_by_its_stems_and_shown_as_spelt(pile):
    # Within a subject, the singular documents and the plural ones have no spelling in common.
    subjects = {
        "town": ("Haus Turm Platz Markt Dach", "Häuser Türme Plätze Märkte Dächer"),
        "farm": ("Kuh Huhn Pferd Stall Feld", "Kühe Hühner Pferde Ställe Felder"),
    }
    pile.add(
        {"id": f"{subject}-{'+'.join(words)}", "text": "Der {} und die {} sind für den {} da.".format(*words)}
        for subject, numbers in subjects.items()
        for vocabulary in numbers
        for words in combinations(vocabulary.split(), 3)
    )
    assert pile.search("Haus").total == pile.search("Häusern").total == 12
    members = [{record.id.partition("-")[0] for record in pile.documents(cluster=one.id)} for one in pile.clusters()]
    assert sorted(map(sorted, members)) == [["farm"], ["town"]]
    spellings = {word for numbers in subjects.values() for vocabulary in numbers for word in vocabulary.split()}
    shown = {word for one in pile.clusters() for word in one.label.replace(",", " ").split()}
    assert shown
    assert shown <= spellings


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("de-AT", "Haus Häuser Häusern"),
        ("fr", "cheval chevaux"),
        ("es", "canción canciones"),
        ("tr", "okul okullar okullarda"),
        ("sr", "школа школе школама"),
        ("ar", "مكتبة المكتبة"),
        ("el", "δρόμος δρόμοι"),
    ],
)
def test_the_forms_of_a_word_are_one_term(language, forms):
    assert len({corpus_of(form, language=language).terms[0] for form in forms.split()}) == 1


def test_every_snowball_language_without_an_analyser_is_stemmed():
    codes = {code for listed in STEMMED.values() for code in listed.split()}
    assert all(Stemmer.Stemmer(code) for code in codes)
    assert len(codes) == len(set(Stemmer.algorithms()) - {"english", "russian", "porter", "dutch_porter"})
    assert all(map(is_stemmed, [*codes, "pt-BR", "DE"]))
    assert not any(map(is_stemmed, ["en", "ru", "zh", "ug", "kk", "und", ""]))
