import math

import pytest

from analogon.terms.composite_terms import count_terms
from analogon.terms.vocabulary import build_vocabulary
from tests.terms.texts import NOUNS, alone, corpus_of, described


def test_a_string_grows_until_it_stands_whole():
    text = "We saw a steam engine museum today. They built this steam engine museum in town."
    assert alone(text).semantic_strings == ("steam engine museum",)


def test_strings_grow_over_the_collection_but_not_over_a_batch():
    texts = ["We fitted a heat pump today.", "Their heat pump failed."]
    assert [description.semantic_strings for description in described(texts)] == [("heat pump",)] * 2
    assert not any(counts.entropies.any() for counts in count_terms(corpus_of(*texts), build_vocabulary([])))


def test_entropy_is_the_lower_side_and_each_boundary_is_a_new_neighbour():
    # Before: a, a, a boundary, a boundary. After: four boundaries.
    text = "We need a heat pump. They want a heat pump. Heat pump! Heat pump?"
    entropy = -(0.5 * math.log(0.5) + 2 * 0.25 * math.log(0.25))
    (phrase,) = alone(text, "semantic-strings").keyphrases
    assert phrase.score == pytest.approx(entropy * 4 * math.log(2) * math.sqrt(2), rel=1e-4)


def test_punctuation_and_stop_words_part_a_string():
    assert alone("Heat, pump. Heat, pump. Heat of pumps. Heat of pumps.").semantic_strings == ()


def test_a_pair_that_is_rare_beside_one_of_its_words_is_no_string():
    pair = "We fitted a heat pump. Their heat pump failed. "
    assert alone(pair).semantic_strings == ("heat pump",)
    assert "heat pump" not in alone(pair + " ".join(f"Heat of {noun}." for noun in NOUNS * 5)).semantic_strings


def test_counts_and_factors_are_given_per_document():
    corpus = corpus_of("A heat pump. The heat pump.", "", "Some heat pumps.")
    first, empty, last = count_terms(corpus, build_vocabulary([corpus]))
    assert len(empty.terms) == 0
    for counted, times in ((first, 2), (last, 1)):
        strings = counted.entropies > 0
        assert (counted.counts[strings].tolist(), counted.words[strings].tolist()) == ([times], [2])
        assert counted.entropies[strings] == pytest.approx([math.log(3)])
        assert counted.terms.tolist() == sorted(first.terms.tolist())
