from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import threadpool_limits

from analogon.arrays import pack, unpack
from analogon.vectors.projection import principal_directions
from analogon.vectors.recipe import RECIPE
from analogon.vectors.space import Space, Vectors
from tests.vectors.subjects import bag, collection, on_subject, space_of

APPROXIMATE = replace(RECIPE, exact_work=0)
any_bags = st.lists(st.lists(st.integers(0, 12), max_size=6).map(lambda terms: bag(*terms)), max_size=9)
either_search = pytest.mark.parametrize("recipe", [RECIPE, APPROXIMATE], ids=["exact", "approximate"])


def purity(space, subjects):
    return (subjects[space.neighbours] == subjects[:, None])[space.neighbours >= 0].mean()


@either_search
@given(bags=any_bags, later=any_bags)
def test_any_few_documents_give_sound_vectors_and_links(recipe, bags, later):
    space = unpack(pack(space_of(bags, recipe=recipe)), Space)
    for vectors, own in ((space, bags), (space.transform(later), later)):
        lengths = np.linalg.norm(vectors.dense, axis=1)
        assert np.all(np.isclose(lengths, 1, atol=1e-4) | (lengths == 0))
        assert not any(length for length, one in zip(lengths, own, strict=True) if not len(one.terms))
        assert np.array_equal(vectors.neighbours >= 0, vectors.similarities > 0)
        assert np.all(np.diff(vectors.similarities) <= 0)
    for row, neighbours in enumerate(space.neighbours):
        related = {other for other, one in enumerate(bags) if np.intersect1d(one.terms, bags[row].terms).size} - {row}
        assert set(neighbours[neighbours >= 0]) <= related
        assert (neighbours >= 0).sum() == min(len(related), 6)


def test_identical_documents_have_one_vector():
    space = space_of([bag(1, 2, 3)] * 20)
    assert np.allclose(space.dense @ space.dense.T, 1)


@either_search
def test_neighbours_and_dense_vectors_follow_the_subject(recipe):
    bags, subjects = collection(6, 100)
    space = space_of(bags, recipe=recipe)
    cosines, same = space.dense @ space.dense.T, subjects[:, None] == subjects
    assert purity(space, subjects) > 0.95
    assert cosines[same].mean() > 0.9
    assert cosines[~same].mean() < 0.1


def test_the_approximate_search_finds_documents_almost_as_near_and_their_true_cosines():
    bags, _ = collection(2, 1500)
    index = space_of(bags, recipe=APPROXIMATE).index
    assert len(index.champions.values) < len(index.by_term.values)
    queries = index.by_row.matrix[:100]
    rows, cosines = index.nearest(queries, 10)
    truth = (queries @ index.by_row.matrix.T).toarray()
    assert np.allclose(cosines, np.take_along_axis(truth, rows, axis=1), atol=1e-5)
    assert cosines[:, 1:].sum() > 0.85 * np.sort(truth)[:, -10:-1].sum()


def test_the_projection_keeps_as_much_as_an_exact_svd():
    matrix = space_of(collection(5, 30)[0]).sparse.matrix
    directions = principal_directions(matrix, 5)
    assert np.allclose(directions.T @ directions, np.eye(5), atol=1e-3)
    exact = np.linalg.svd(matrix.toarray(), compute_uv=False)[:5]
    assert np.allclose(np.linalg.norm(matrix @ directions, axis=0), exact, rtol=0.02)


@either_search
def test_the_number_of_cores_changes_nothing(recipe, monkeypatch):
    bags, built = collection(4, 300)[0], set()
    for cores in (1, 3):
        monkeypatch.setattr("os.cpu_count", lambda cores=cores: cores)
        with threadpool_limits(cores):
            built.add(pack(space_of(bags, recipe=recipe)))
    assert len(built) == 1


def test_copies_change_nothing_for_the_others_and_share_their_originals_results():
    bags, _ = collection(3, 20)
    plain, copied = space_of(bags), space_of(bags + [bags[7]] * 80, [*range(60), *[7] * 80])
    assert np.array_equal(copied.weights.idf, plain.weights.idf)
    assert np.array_equal(copied.neighbours[:60], plain.neighbours)
    assert np.array_equal(copied.dense, plain.dense[[*range(60), *[7] * 80]])
    assert not copied.graph()[60:].nnz
    assert (copied.graph() != copied.graph().T).nnz == 0


def test_a_small_language_beside_a_large_one_keeps_its_weights_and_subjects():
    large, (small, subjects) = collection(30, 40)[0], collection(3, 10, language=1)
    alone, mixed = space_of(small), space_of(large + small, languages=["en"] * 1200 + ["ru"] * 30)
    assert np.allclose(mixed.weights.idf[np.isin(mixed.terms, alone.terms)], alone.weights.idf)
    assert not np.isin(mixed.neighbours[1200:], np.arange(1200)).any()
    cosines, same = mixed.dense[1200:] @ mixed.dense[1200:].T, subjects[:, None] == subjects
    assert cosines[same].mean() > cosines[~same].mean() + 0.3


@either_search
def test_a_later_document_lands_in_its_subject_whatever_its_batch(recipe):
    bags, subjects = collection(4, 50)
    space, (later, expected) = space_of(bags, recipe=recipe), collection(4, 3, seed=1)
    together = space.transform(later)
    assert np.array_equal(subjects[(together.dense @ space.dense.T).argmax(axis=1)], expected)
    assert pack(Vectors.concatenate([space.transform([one]) for one in later])) == pack(together)
    assert pack(together.take(np.arange(1, 12, 2))) == pack(space.transform(later[1::2]))


def test_an_unseen_word_counts_as_the_rarest():
    space = space_of([*on_subject(0, 30), bag(5000)])
    weights = space.transform([bag(5000, 6000)]).by_term.weights.values
    assert weights[0] == weights[1] == pytest.approx(0.5**0.5)
