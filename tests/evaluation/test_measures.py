from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analogon.evaluation.measures import (
    Agreement,
    accuracy,
    agreement_at,
    ami,
    best_match_f,
    macro_f1,
    matching_form,
    pair_measures,
    precision_at,
)


@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(-1, 2)), min_size=2, max_size=12))
def test_pair_measures_agree_with_counting_the_pairs(documents):
    pairs = [(one[0] == other[0], one[1] == other[1] >= 0) for one, other in combinations(documents, 2)]
    a, b, c = (pairs.count(kind) for kind in ((True, True), (True, False), (False, True)))
    agreement, error = pair_measures(*zip(*documents, strict=True))
    assert agreement.recall == pytest.approx(a / max(a + b, 1))
    assert agreement.precision == pytest.approx(a / max(a + c, 1))
    assert agreement.f1 == pytest.approx(2 * a / max(2 * a + b + c, 1))
    assert error == pytest.approx((b + c) / len(pairs))


def test_leaving_every_document_alone_errs_by_the_share_of_pairs_with_one_label():
    assert pair_measures(list("aaabb"), [-1] * 5) == (Agreement(0, 0, 0), 4 / 10)


def test_best_match_f_averages_each_labels_best_cluster():
    assert best_match_f(list("aaaabb"), [0, 0, 0, 1, 1, 1]) == pytest.approx((6 / 7 + 4 / 5) / 2)
    assert best_match_f(list("aabb"), [0, 0, -1, -1]) == pytest.approx((1 + 2 / 3) / 2)


def test_ami_ignores_the_clusters_numbers_and_gives_nothing_for_chance():
    assert ami(list("aabb"), [5, 5, -1, -1]) == 1
    assert ami(list("aabb"), [0, 1, 2, 3]) == pytest.approx(0)


def test_macro_f1_weighs_a_small_label_as_much_as_a_large_one():
    assert accuracy(list("aaab"), list("aaaa")) == 0.75
    assert macro_f1(list("aaab"), list("aaaa")) == pytest.approx(3 / 7)


def test_a_missing_neighbour_is_a_miss():
    assert precision_at(2, ["a", "b"], [["a", "b", "a"], ["b"]]) == 0.5


def test_a_repeated_answer_counts_once():
    found = agreement_at(2, [["x", "y", "z", "w"], ["x"]], [["x", "x", "y", "z"], []])
    assert (found.precision, found.recall, found.f1) == pytest.approx((1 / 2, 1 / 4, 1 / 3))


@pytest.mark.parametrize(
    ("language", "phrase", "keyword", "other"),
    [
        ("en", "Neural Networks", "neural-network", "network"),
        ("ru", "зелёные озёра", "Зеленое озеро", "озеро"),
        ("ug", "مەكتەپلەر", "مەكتەپ", "بالا"),
        ("zh", "图书馆", " 图书馆", "图书"),
    ],
)
def test_forms_of_one_phrase_match(language, phrase, keyword, other):
    assert matching_form(phrase, language) == matching_form(keyword, language) != matching_form(other, language)
