import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from analogon.documents import Document
from analogon.errors import InvalidInputError
from analogon.languages.analysis import analyse
from analogon.terms.rules import PhraseList
from analogon.terms.vocabulary import build_vocabulary
from analogon.vectors.comparing import Products, Scale, cosine, nearest_of
from analogon.vectors.kinds import KINDS, Batch, mixture_of, of_values
from analogon.vectors.weighted_scales import weighted_scales


def matrix(rows):
    return csr_array(np.array(rows, np.float32))


def test_weighted_scales_average_the_overlap_over_the_larger_set():
    words, authors = matrix([[3, 1, 1, 1], [1, 7, 0, 0], [0, 0, 0, 0]]), matrix([[1, 0], [1, 0], [0, 0]])
    compare = weighted_scales([Scale(words, 0.8), Scale(authors, 0.2)])
    assert compare(np.array([0, 2])) == pytest.approx(np.array([[1, 0.8 * 2 / 4 + 0.2, 0], [0, 0, 0]]))


def test_the_cosine_of_a_mixture_is_the_weighted_mean_of_its_kinds():
    words, authors = matrix([[3, 4], [4, 3], [1, 0], [1, 0]]), matrix([[1, 0], [0, 1], [1, 0], [0, 1]])
    (line,) = cosine([Scale(words, 0.75), Scale(authors, 0.25)])(np.array([0]))
    assert line == pytest.approx([1, 0.75 * 24 / 25, 0.75 * 0.6 + 0.25, 0.75 * 0.6])


@given(st.integers(0, 1000))
def test_products_and_neighbours_agree_with_the_whole_table(seed):
    chance = np.random.default_rng(seed)
    table = chance.random((140, 30)) * (chance.random((140, 30)) < np.linspace(0.01, 0.4, 30))
    whole = table @ table.T
    np.fill_diagonal(whole, 0)
    rows, scores = nearest_of(Products.of(matrix(table)), np.arange(140), 3)
    np.testing.assert_allclose(scores, -np.sort(-whole)[:, :3], atol=1e-5)
    np.testing.assert_allclose(np.take_along_axis(whole, rows, axis=1) * (rows >= 0), scores, atol=1e-5)


def test_a_mixture_has_shares_whatever_its_order_and_spelling():
    shares = {"lz78": 0.25, "metadata.dc:creator": 0.25, "words": 0.5}
    assert list(mixture_of("words=2, lz78,metadata.dc:creator").items()) == list(shares.items())
    assert mixture_of("metadata.dc:creator:.5+lz78 = 0.5+words") == shares


@pytest.mark.parametrize("text", ["", "word", "words,", "words=0", "words=-1", "words=nan", "words,words", "metadata."])
def test_a_bad_mixture_is_refused(text):
    with pytest.raises(InvalidInputError, match="features"):
        mixture_of(text)


def test_authors_match_in_a_list_and_in_one_cell():
    assert of_values(["Li  Yang; DU YAO;"]).terms.tolist() == of_values(["Du Yao", "Li Yang"]).terms.tolist()
    assert len(of_values(["Li, Yang; Du, Yao"]).terms) == 2


def test_each_kind_counts_its_own_terms_plainly():
    documents = [Document("", "Новая железная дорога открыта. По железной дороге везут уголь.", "Дорога")]
    batch = Batch(documents, build_vocabulary([analyse(documents)]))

    def count(kind, text):
        (counted,) = KINDS[kind](batch)
        return counted.counts[counted.terms == PhraseList.of([text]).terms[0]].sum()

    assert [count("words", text) for text in ("дорога", "железная дорога", "по")] == [3, 0, 0]
    assert [count("composite-terms", text) for text in ("дорога", "железная дорога", "новая железная дорога")] == [
        0,
        2,
        1,
    ]
    assert [count("semantic-strings", text) for text in ("железная дорога", "новая железная дорога")] == [2, 0]
