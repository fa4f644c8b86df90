import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analogon.categories.active_learning import select_informative, uncertainties
from analogon.categories.labels import CONFIDENCE_THRESHOLD, Labels
from analogon.categories.mixture import deciding_terms, learn_mixture
from tests.vectors.subjects import bag, collection, on_subject, space_of

EACH = 40
any_bags = st.lists(st.lists(st.integers(0, 12), max_size=5).map(lambda terms: bag(*terms)), max_size=6)


@pytest.fixture(scope="module")
def space():
    return space_of(collection(6, EACH)[0])


def learnt(space, said):
    """`said` gives each example's row and its categories, as letters."""
    return learn_mixture(space, space.take(np.array(list(said))), Labels.of([list(names) for names in said.values()]))


def examples_of(subject, names, count=3):
    return dict.fromkeys(range(subject * EACH, subject * EACH + count), names)


def shares_by_subject(predictions):
    """Subjects by categories: the share of the subject's documents that have the category."""
    return (
        (predictions.confidences > CONFIDENCE_THRESHOLD)
        .reshape(-1, EACH, predictions.confidences.shape[1])
        .mean(axis=1)
    )


def test_three_examples_sort_their_subjects_and_leave_the_others_alone(space):
    predictions = learnt(space, examples_of(0, "a") | examples_of(1, "b")).predict(space)
    assert shares_by_subject(predictions) == pytest.approx(np.eye(6, 2), abs=0.06)
    assert predictions.guesses[: 2 * EACH].tolist() == [0] * EACH + [1] * EACH


def test_one_example_of_one_category_is_enough(space):
    assert shares_by_subject(learnt(space, {0: "a"}).predict(space)) == pytest.approx(np.eye(6, 1), abs=0.2)


def test_a_category_may_span_subjects(space):
    predictions = learnt(space, examples_of(0, "a", 6) | examples_of(1, "a", 2) | examples_of(2, "b")).predict(space)
    assert shares_by_subject(predictions)[:4] == pytest.approx(np.array([[1, 0], [1, 0], [0, 1], [0, 0]]), abs=0.1)


def test_results_have_several_categories_where_the_examples_do(space):
    predictions = learnt(space, examples_of(0, "ab") | examples_of(1, "a") | examples_of(2, "b")).predict(space)
    assert shares_by_subject(predictions)[:4] == pytest.approx(np.array([[1, 1], [1, 0], [0, 1], [0, 0]]), abs=0.06)


def test_later_documents_are_sorted_unless_they_are_unrelated(space):
    mixture = learnt(space, examples_of(0, "a") | examples_of(1, "b"))
    chance_word = bag(1000, *range(90_000, 90_030))
    later = [*on_subject(1, 1, seed=1), *on_subject(0, 1, seed=1), *on_subject(9, 1), chance_word, bag()]
    held = mixture.predict(space.transform(later)).confidences > CONFIDENCE_THRESHOLD
    assert held.tolist() == [[False, True], [True, False], *[[False, False]] * 3]


def test_words_alone_serve_until_there_is_a_model():
    empty, (bags, subjects) = space_of([]), collection(3, EACH)
    later, examples = empty.transform(bags), np.array([*examples_of(0, "", 5), *examples_of(1, "", 5)])
    predictions = learn_mixture(empty, later.take(examples), Labels.of([["a"]] * 5 + [["b"]] * 5)).predict(later)
    assert (predictions.guesses == subjects)[: 2 * EACH].mean() > 0.9
    assert shares_by_subject(predictions) == pytest.approx(np.eye(3, 2), abs=0.35)


@given(any_bags, any_bags.filter(len), st.data())
def test_any_examples_give_confidences(bags, shown, data):
    names = [["a"], *(data.draw(st.sampled_from([[], ["a"], ["b"], ["a", "b"]])) for _ in shown[1:])]
    space, labels = space_of(bags), Labels.of(names)
    with np.errstate(divide="raise", invalid="raise"):
        mixture = learn_mixture(space, space.transform(shown), labels)
        for documents in (space, space.transform(shown)):
            confidences = mixture.predict(documents).confidences
            assert confidences.shape == (len(documents), len(labels.names))
            assert np.all((confidences >= 0) & (confidences <= 1))


def test_the_deciding_terms_are_the_subjects_own(space):
    members = (np.arange(len(space)) < EACH).astype(np.float32)
    terms = deciding_terms((space,), members, on_subject(0, 1, seed=1)[0], 8)
    assert [term // 1000 for term in terms] == [1] * 8


def test_advice_goes_to_each_subject_without_examples_in_turn(space):
    predictions = learnt(space, examples_of(0, "a") | examples_of(1, "b")).predict(space)
    assert sorted(select_informative(space.dense, uncertainties(predictions.confidences), 4) // EACH) == [2, 3, 4, 5]


def test_a_correction_corrects_the_documents_around_it(space):
    said = examples_of(0, "a", 8) | examples_of(1, "b", 8)
    before, after = (learnt(space, one).predict(space) for one in (said, said | examples_of(2, "b", 2)))
    assert shares_by_subject(before)[2].tolist() == [0, 0]
    assert shares_by_subject(after)[2] == pytest.approx([0, 1], abs=0.1)
    assert (after.confidences[EACH : 2 * EACH, 1] > CONFIDENCE_THRESHOLD).all()


def test_examples_of_no_category_push_back_one_that_reaches_too_far():
    mixed = [
        bag(*one.terms[:30], *other.terms) for one, other in zip(*(on_subject(s, EACH, 1) for s in (0, 1)), strict=True)
    ]
    space = space_of(on_subject(0, EACH) + mixed + on_subject(2, EACH) + on_subject(3, EACH))
    said = examples_of(0, "a", 5)
    before, after = (
        shares_by_subject(learnt(space, one).predict(space)) for one in (said, said | examples_of(1, "", 5))
    )
    assert before[1] > 0.5 > after[1]
    assert after[0] > 0.8
