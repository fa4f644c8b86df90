import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analogon.vectors import similarity
from analogon.vectors.similarity import rank_similar, shared_terms
from tests.vectors.subjects import bag, collection, on_subject, space_of

any_bags = st.lists(st.lists(st.integers(0, 15), max_size=5).map(lambda terms: bag(*terms)), max_size=7)


@pytest.fixture(scope="module")
def sorted_space():
    bags, subjects = collection(5, 60)
    return space_of(bags), subjects


def hits_for(space, seeds, unlike=(), later=(), allowed=None, groups=None, limit=10):
    size = len(space) + len(later)
    allowed = np.ones(size, bool) if allowed is None else np.array(allowed, bool)
    groups = np.arange(size) if groups is None else np.array(groups)
    blocks = (space, space.transform(later)) if later else (space,)
    return rank_similar(blocks, seeds, unlike, allowed, groups, limit, len(space) if later else None)


def rows_for(*arguments, **options):
    return [hit.row for hit in hits_for(*arguments, **options)]


@given(any_bags, any_bags, any_bags, st.data())
def test_hits_are_exactly_the_allowed_documents_that_share_a_term_with_a_seed(bags, later, seeds, data):
    every = bags + later
    allowed = data.draw(st.lists(st.booleans(), min_size=len(every), max_size=len(every)))
    hits = hits_for(space_of(bags), seeds, later=later, allowed=allowed, limit=20)
    wanted = {term for seed in seeds for term in seed.terms}
    assert sorted(hit.row for hit in hits) == [r for r, one in enumerate(every) if allowed[r] and wanted & {*one.terms}]
    assert all(0 < hit.score <= 1 for hit in hits)


def test_one_seed_brings_its_subject_best_first(sorted_space):
    space, subjects = sorted_space
    hits = hits_for(space, on_subject(2, 1, seed=1), limit=40)
    assert {subjects[hit.row] for hit in hits} == {2}
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)


def test_a_row_as_a_seed_finds_what_its_text_does(sorted_space):
    space, subjects = sorted_space
    by_row, by_text = rows_for(space, [70], limit=20), rows_for(space, [collection(5, 60)[0][70]], limit=20)
    assert by_row[0] == 70 and set(subjects[by_row]) == {1}
    assert len(set(by_row) & set(by_text)) >= 18


@pytest.fixture
def short_shortlist(monkeypatch):
    monkeypatch.setattr(similarity, "SHORTLIST", 40)
    monkeypatch.setattr(similarity, "SHORTLIST_PER_HIT", 4)


def test_the_shortlist_keeps_the_best_of_each_seed_and_of_what_a_filter_allows(sorted_space, request):
    space, subjects = sorted_space
    cases = [{"seeds": [3]}, {"seeds": [3, 200]}, {"seeds": [3], "unlike": [4]}, {"seeds": [3], "limit": 250}]
    whole = [hits_for(space, **case) for case in cases]
    request.getfixturevalue("short_shortlist")
    assert [hits_for(space, **case) for case in cases] == whole
    assert len(hits_for(space, [3], allowed=subjects == 4)) == 10


def test_many_copies_of_the_nearest_do_not_use_up_the_shortlist(short_shortlist):
    bags, groups = on_subject(0, 30), [*range(30), *[1] * 60]
    space = space_of(bags + [bags[1]] * 60, groups)
    assert len({groups[row] for row in rows_for(space, [bags[1]], groups=groups)}) == 10


def test_a_text_finds_itself_first(sorted_space):
    hit = hits_for(sorted_space[0], on_subject(0, 1))[0]
    assert (hit.row, hit.score) == (0, pytest.approx(1, abs=0.01))


@pytest.mark.parametrize("of_the_first", [1, 5])
def test_seeds_on_two_subjects_bring_both(sorted_space, of_the_first):
    space, subjects = sorted_space
    seeds = on_subject(1, of_the_first, seed=1) + on_subject(4, 1, seed=1)
    rows = rows_for(space, seeds)
    assert set(subjects[rows]) == {1, 4}
    assert rows_for(space, seeds, limit=30)[:10] == rows


def test_an_unlike_seed_takes_its_side_out_of_a_mixed_one(sorted_space):
    space, subjects = sorted_space
    seed = bag(*range(1000, 1020), *range(2000, 2020))
    assert set(subjects[rows_for(space, [seed], limit=100)]) == {0, 1}
    for unwanted in (0, 1):
        assert set(subjects[rows_for(space, [seed], on_subject(unwanted, 1, seed=1), limit=30)]) == {1 - unwanted}


def test_copies_give_one_hit_even_when_their_original_is_not_allowed():
    bags, groups = [bag(1, 2, 3)] * 50 + [bag(1, 9)], [0] * 50 + [50]
    space = space_of(bags, groups)
    assert rows_for(space, [bag(1, 2)], groups=groups, limit=2) == [0, 50]
    assert rows_for(space, [bag(1, 2)], groups=groups, allowed=np.arange(51) > 2) == [3, 50]


def test_a_subject_that_came_later_finds_its_own(sorted_space):
    later = collection(5, 4, seed=2)[0] + on_subject(9, 15)
    found = [rows_for(sorted_space[0], [seed], later=later) for seed in on_subject(9, 10, seed=1)]
    assert (np.array(found) >= 320).mean() > 0.8


def test_later_documents_of_an_old_subject_rank_among_the_others(sorted_space):
    space, subjects = sorted_space
    later, theirs = collection(5, 10, seed=2)
    rows = rows_for(space, on_subject(3, 1, seed=1), later=later, limit=50)
    assert set(np.append(subjects, theirs)[rows]) == {3}
    assert 3 <= sum(row >= len(space) for row in rows) <= 10


def test_a_space_of_nothing_ranks_later_documents_by_their_words():
    assert rows_for(space_of([]), [bag(1, 2, 3)], later=[bag(1, 7, 8), bag(9), bag(1, 2, 4)]) == [2, 0]


def test_one_chance_word_scores_low(sorted_space):
    assert hits_for(sorted_space[0], [bag(5, *range(90_000, 90_030))])[0].score < 0.2


def test_shared_terms_come_rarest_first():
    space = space_of([bag(1, 2, 3), bag(1, 2), bag(1, 4), bag(1)])
    others = [bag(1, 2, 3, 4), bag(), bag(4), bag(1)]
    assert shared_terms(space, [bag(1, 2), bag(3, 8)], others) == [(3, 2, 1), (), (), (1,)]
    assert shared_terms(space, [bag(1, 2, 3)], [bag(1, 2, 3)], limit=2) == [(3, 2)]
    assert shared_terms(space, [bag(1)], []) == []
