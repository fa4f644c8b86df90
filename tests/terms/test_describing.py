import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analogon.documents import Document
from analogon.errors import InvalidInputError
from analogon.terms.auto import features, kinds_of_text, load_weights
from analogon.terms.describing import describe
from analogon.terms.evidence import Evidence
from analogon.terms.methods import METHODS
from analogon.terms.spelling import find_spellings, occurrences
from analogon.terms.vocabulary import build_vocabulary
from tests.languages.texts import TEXTS
from tests.terms.texts import NOUNS, alone, corpus_of, described, everything, keyphrases, prose


@pytest.fixture(scope="module")
def examples():
    """The example collection, in all four languages."""
    paths = sorted((Path(__file__).parents[2] / "examples").glob("*.jsonl"))
    records = [json.loads(line) for path in paths for line in path.read_text(encoding="utf-8").splitlines()]
    return [Document("d", record["text"], record.get("title", "")) for record in records]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("with_collection", [True, False])
def test_a_description_does_not_depend_on_the_batch(examples, method, with_collection):
    documents = [*examples, Document("d", ""), Document("d", prose(1, 80))]
    corpus = corpus_of(*documents)
    vocabulary = build_vocabulary([corpus] * with_collection)
    together = describe(corpus, vocabulary, method)
    assert together[::-3] == describe(corpus_of(*documents[::-3]), vocabulary, method)
    assert together[-1:] == describe(corpus_of(documents[-1]), vocabulary, method)
    described_languages = {language for language, own in zip(corpus.languages, together, strict=True) if own.keyphrases}
    assert described_languages >= {"en", "ru", "zh", "ug"} or (method == "semantic-strings" and not with_collection)


@given(st.lists(TEXTS, max_size=4), st.sampled_from(list(METHODS)), st.booleans())
def test_any_texts_give_distinct_phrases_best_first_that_occur_in_them(texts, method, with_collection):
    corpus = corpus_of(*texts)
    descriptions = describe(corpus, build_vocabulary([corpus] * with_collection), method, limit=5)
    for text, description in zip(texts, descriptions, strict=True):
        terms, scores = [key.term for key in description.keyphrases], [key.score for key in description.keyphrases]
        assert len(set(keyphrases(description))) == len(terms) <= 5
        assert scores == sorted(scores, reverse=True)
        assert {term for term, _, _ in occurrences(corpus_of(text), terms)} == set(terms)


@pytest.mark.parametrize("method", sorted(set(METHODS) - {"semantic-strings"}))
def test_there_are_ten_key_phrases_where_the_text_has_them(method):
    assert len(alone(prose(1, 14), method, limit=10).keyphrases) == 10


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We sell a heat pump for any house. The heat pump is quiet.", "heat pump"),
        ("Солнечные батареи дешевеют. Завод выпускает солнечные батареи.", "солнечные батареи"),
        ("市图书馆延长开放时间。读者欢迎新的开放时间。", "开放时间"),
        ("Die Wärmepumpe heizt das Haus. Eine Wärmepumpe braucht nur wenig Strom und ist leise.", "Wärmepumpe"),
    ],
)
def test_the_subject_leads_without_a_collection(text, expected):
    assert any(phrase.startswith(expected) for phrase in keyphrases(alone(text))[:2])


def test_key_phrases_follow_the_subject_and_not_the_title_matter():
    matter = (
        "Northfield University Press. Edited by Margaret Holloway. Printed in Bristol. Library catalogue record. "
        "Northfield University. Board of Trustees. Margaret Holloway thanks the Board of Trustees. "
    )
    front = matter * 3 + prose("front", 55)
    body = " ".join(
        f"Soil erosion harms the {NOUNS[row % 50]} of the {NOUNS[row // 50]}. Cover crops slow it, as does mulch."
        for row in range(700)
    )
    for description in (alone(Document("d", f"{front}\n\n{body}")), described([f"{front}\n\n{body}", prose(2)])[0]):
        best = " ".join(keyphrases(description)[:5]).lower()
        assert "soil erosion" in best and "mulch" in best
        assert not {"northfield", "holloway", "trustees", "bristol"} & set(best.split())


def test_addresses_and_codes_are_not_key_phrases():
    text = (
        "In article <1993Apr5.1234@news.acme.edu> jdoe@mail.acme.edu (Jane Doe) writes:\n\nThe brake pads squeal.\n\n"
        "See https://www.acme.com/parts/brake-pad-kits-for-old-road-bikes today.\n\nM4X9Q2Z7K1"
    )
    assert {word for term in everything(alone(text)) for word in term.split()} <= {"brake", "pads", "squeal", "article"}
    assert any("brake pads" in phrase for phrase in keyphrases(alone(text)))


def test_a_name_is_listed_once():
    text = f"Marie Curie studied radium. Later Curie won a prize. We honour Marie Curie. {prose(1, 50)}"
    assert len([phrase for phrase in keyphrases(alone(text, limit=5)) if "Curie" in phrase]) == 1


def test_the_summary_is_the_central_sentences_once_each_in_reading_order():
    central = ["Frost damages apple orchards in spring", "Growers protect apple orchards from frost with fans"]
    sentences = ["Tickets cost ten euros", central[0], "Parking is free today", central[1], central[0]]
    text = ". ".join([*sentences, "Fans stop frost damage."])
    document = Document("d", text, title="Frost in apple orchards")
    summary = [document.full_text[start:end] for start, end in alone(document).summary]
    assert summary == [*central, "Fans stop frost damage"]


def test_phrases_are_marked_in_any_form_but_not_across_punctuation():
    document = Document(
        "d", "Дорога железная. Дорога не железная, дорога закрыта. На железной дороге ремонт.", title="Железные дороги"
    )
    corpus = corpus_of(document)
    (term,) = (phrase.term for phrase in alone("железная дорога", "composite-terms").keyphrases)
    marked = [document.full_text[start:end] for _, start, end in occurrences(corpus, [term])]
    assert marked == ["Железные дороги", "железной дороге"]
    assert find_spellings(corpus, [term, 1]) == {term: "железная дорога"}


def test_every_feature_has_a_weight_and_every_weight_a_feature():
    evidence = Evidence(corpus_of("Frost."), build_vocabulary([]))
    assert {name for weights in load_weights().values() for name in weights} == set(dict(features(evidence)))
    assert set(load_weights()) == set(kinds_of_text(evidence))


def test_an_unknown_method_or_an_impossible_limit_says_what_to_do():
    with pytest.raises(InvalidInputError, match="Choose one of: auto, composite-terms"):
        alone("Frost.", "yake")
    with pytest.raises(InvalidInputError, match="1 or more"):
        alone("Frost.", limit=0)
