import numpy as np
import pytest

from analogon.terms.composite_terms import FLOOR, keep_frequent_phrases, keep_frequent_words
from tests.terms.texts import alone, everything, keyphrases

TABLE_1 = [93, 92, 76, 53, 50, 41, 32, 30, 30, 28, 27, 26, 23, 23, 23, 21, 20, 19, 19]


def kept(cut, counts):
    counts = np.array(counts, np.float32)
    return counts[cut(np.zeros(len(counts), np.int32), counts)].tolist()


def test_the_phrase_cut_ends_at_the_last_row_of_the_papers_table():
    assert kept(keep_frequent_phrases, [*TABLE_1, 18, 17]) == TABLE_1


def test_the_word_cut_keeps_a_fifteenth_of_the_highest_count():
    assert kept(keep_frequent_words, [*[150] * FLOOR, 10, 9])[FLOOR:] == [10]


def test_one_very_frequent_phrase_does_not_cut_all_others():
    assert kept(keep_frequent_phrases, [1000, *range(20, 0, -1)]) == [1000, *range(20, 21 - FLOOR, -1)]


@pytest.mark.parametrize("method", ["auto", "composite-terms"])
def test_russian_terms_are_counted_by_lemma_and_shown_agreed(method):
    text = "Начался ремонт железной дороги. Работы на железной дороге оплатит министерство транспорта."
    description = alone(text, method)
    counts = {phrase.text: phrase.count for phrase in description.keyphrases}
    assert (counts["железная дорога"], counts["министерство транспорта"]) == (2, 1)
    assert {"железная дорога", "министерство транспорта"} <= set(description.composite_terms)
    assert not [term for term in everything(description) if "железный" in term or "дороги работ" in term.lower()]


def test_a_piece_of_a_term_is_listed_only_if_it_recurs_apart_from_it():
    assert alone("They opened a steam engine museum.").composite_terms == ("steam engine museum",)
    assert alone("A steam engine museum. A steam engine factory.").composite_terms[0] == "steam engine"


def test_words_are_nouns_by_frequency():
    assert keyphrases(alone("The river froze. Rivers flood the green valley.", "words"))[:2] == ["river", "valley"]
