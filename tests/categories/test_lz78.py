from math import log

import numpy as np
import pytest

from analogon.categories.labels import CONFIDENCE_THRESHOLD, Labels
from analogon.categories.lz78 import learn_lz78, select_substrings
from analogon.categories.methods import METHODS
from tests.categories.texts import WORDS, text_on

every_method = pytest.mark.parametrize("method", METHODS[1:])


def learnt(method, language="en", subjects=3):
    shown = [(subject, number) for number in range(3) for subject in range(subjects)]
    texts = [text_on(subject, number, language) for subject, number in shown]
    return learn_lz78(texts, Labels.of([[str(subject)] for subject, _ in shown]), method)


def test_a_class_weighs_substrings_by_the_papers_formula():
    spectra = [dict.fromkeys(names.split(), 1) for names in ("a b all", "a all", "b c all", "all")]
    selected = select_substrings(spectra, np.array([0, 0, 1, 1], np.int32))
    first, second = (dict(zip(selected.columns, row, strict=True)) for row in selected.weights.toarray())
    assert first == pytest.approx({"a": 2 * log(4), "b": log(4 / 2), "c": 0, "all": 2 * log(4 / 3)})
    assert second == pytest.approx({"a": 0, "b": log(4 / 2), "c": log(4), "all": 2 * log(4 / 3)})


def test_a_document_is_a_binary_vector_over_all_selected_substrings():
    selected = select_substrings([{"a": 1}, {"b": 1}], np.array([0, 1], np.int32))
    assert selected.vectorise([{"a": 7, "b": 2, "z": 1}]).toarray().tolist() == [[1, 1]]


@every_method
@pytest.mark.parametrize("language", WORDS)
def test_three_examples_sort_new_texts(method, language):
    subjects = np.repeat(np.arange(3), 10)
    texts = [text_on(subject, 10 + number, language) for number, subject in enumerate(subjects)]
    predictions = learnt(method, language).predict(texts)
    # The paper's tree is its weakest too: it decides by one substring.
    least = 0.5 if method == "lz78-tree" else 0.9
    assert (predictions.guesses == subjects).mean() >= least
    assert (predictions.confidences[np.arange(30), subjects] > CONFIDENCE_THRESHOLD).mean() >= least - 0.1


@every_method
def test_two_categories_leave_unlike_texts_in_neither(method):
    predictions = learnt(method, "ru", subjects=2).predict([text_on(0, 0, "ru"), text_on(0, 5, "zh"), ""])
    assert (predictions.confidences > CONFIDENCE_THRESHOLD).tolist() == [[True, False], [False, False], [False, False]]


def test_the_deciding_substrings_come_from_the_categorys_words():
    substrings = learnt("lz78-svm", "zh").deciding_substrings(text_on(0, 20, "zh") + text_on(1, 20, "zh"), 1, 5)
    assert len(substrings) == 5
    assert all(one.strip(", ") in WORDS["zh"][1] for one in substrings)


@every_method
def test_examples_with_no_text_give_no_category(method):
    assert not learn_lz78(["", ""], Labels.of([["a"], ["b"]]), method).predict(["frost"]).confidences.any()


def test_each_class_gives_only_its_share_of_many_examples(monkeypatch):
    monkeypatch.setattr("analogon.categories.lz78.MAX_EXAMPLES", 4)
    classifier = learn_lz78(list("pqrstu"), Labels.of([[name] for name in "aaaaba"]), "lz78-svm")
    assert set(classifier.selected.columns) == {"p", "q", "t"}
