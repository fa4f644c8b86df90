import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analogon.terms.composite_terms import TermCounts
from analogon.vectors.selection import transform
from analogon.vectors.tfidf import Counts
from analogon.vectors.weightings import WEIGHTINGS


def counts_of(table, words=1, entropies=1):
    """From documents by terms. Every term must be in some document."""
    table = np.array(table, np.float32)
    words, entropies = (np.broadcast_to(np.float32(values), table.shape[1]) for values in (words, entropies))
    documents = []
    for line in table:
        held = np.flatnonzero(line)
        documents.append(TermCounts(held.astype(np.uint64), line[held], words[held], entropies[held], line[held] > 1))
    return Counts.of(documents, np.zeros(len(table), np.int32))


def weigh(name, counts, share=None):
    return counts.matrix(WEIGHTINGS[name].weigh(counts, share)).toarray()


def kept_terms(name, counts, share=None):
    return np.flatnonzero(weigh(name, counts, share).any(axis=0)).tolist()


def test_the_k_mixture_transform_adds_up_katzs_probabilities():
    values = transform(np.arange(1, 5), np.float64(30), np.float64(10), 200)
    assert np.diff(values, prepend=0) == pytest.approx([0.95, 0.01667, 0.01111, 0.00741], abs=5e-6)


def test_a_term_that_never_repeats_has_a_k_mixture_too():
    assert transform(np.array([1, 2]), np.float64(10), np.float64(10), 200) == pytest.approx([0.95, 1])


def test_k_mixture_selects_terms_strictly_between_two_and_ten_percent_of_the_documents():
    counts = counts_of(np.arange(200)[:, None] < [1, 4, 5, 19, 20, 200])
    assert kept_terms("k-mixture", counts) == [2, 3]
    assert weigh("k-mixture", counts)[0, 2] == pytest.approx(1 - 5 / 200)


def test_k_mixture_selects_nothing_among_ten_documents():
    assert kept_terms("k-mixture", counts_of(np.tril(np.ones((10, 10))))) == []


@pytest.mark.parametrize(("name", "best"), [("df", 0), ("mean-tfidf", 1), ("variance", 2)])
def test_each_baseline_selects_by_its_own_score(name, best):
    # Everywhere; rare and repeated; nearly everywhere and most uneven.
    counts = counts_of([[1, 5, 9], [1, 0, 1], [1, 0, 1], [1, 0, 0]])
    assert kept_terms(name, counts, 0.3) == [best]


def test_fusion_is_the_product_of_its_factors():
    counts = counts_of([[1, 3, 2], [2, 0, 1]], words=[2, 4, 3], entropies=[0.7, 1.5, 2])
    assert weigh("length", counts)[0] == pytest.approx([2**0.5, 2, 3**0.5])
    assert weigh("entropy", counts)[1] == pytest.approx([0.7, 0, 2])
    product = weigh("entropy", counts) * weigh("tfidf", counts) * weigh("length", counts)
    assert weigh("fusion", counts) == pytest.approx(product)


@given(st.integers(0, 1000), st.sampled_from([0.1, 0.25, 0.5, 1]))
def test_a_share_keeps_each_documents_heaviest_terms(seed, share):
    table = np.random.default_rng(seed).integers(0, 4, (5, 8))
    table[0] = 1
    counts = counts_of(table)
    for whole, part in zip(weigh("tfidf", counts), weigh("tfidf", counts, share), strict=True):
        assert np.count_nonzero(part) == np.ceil(share * np.count_nonzero(whole))
        assert (part[part > 0] >= whole[part == 0].max(initial=0)).all()
