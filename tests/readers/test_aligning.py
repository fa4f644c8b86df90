from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from analogon.documents import Document
from analogon.readers.aligning import Row, pair_edited, pair_equal

_TABLES = st.lists(st.integers(1, 6), max_size=12)


@given(_TABLES, _TABLES)
def test_as_many_equal_rows_as_possible_are_paired_each_once(old, new):
    pairs = pair_equal(old, new)
    assert all(old[before] == new[now] for now, before in pairs.items())
    assert len(set(pairs.values())) == len(pairs) == (Counter(old) & Counter(new)).total()


def test_equal_rows_are_told_apart_by_their_neighbours():
    assert pair_equal([1, 2, 1, 3, 1], [2, 1, 3, 1]) == {0: 1, 1: 2, 2: 3, 3: 4}


def test_an_unknown_row_is_paired_only_by_its_place():
    assert pair_equal([1, None, 3], [9, 1, 2, 3]) == {1: 0, 2: 1, 3: 2}
    assert pair_equal([1, None, 3], [1, 3, 9]) == {0: 0, 1: 2}
    assert pair_equal([None, 2, None], [8, 1, 2, 3, 9]) == {1: 0, 2: 1, 3: 2}
    assert pair_equal([1, None, 3], [1, 8, 2, 3]) == {0: 0, 3: 2}


def test_a_mended_row_is_paired_and_another_from_its_template_is_not():
    def pairs(old, new):
        return pair_edited(*({0: Row.of(Document("", text))} for text in (old, new)), is_keyed=False)

    assert pairs("The trian left at 9 from the north station", "The train left at 9 from the north station") == {0: 0}
    assert pairs("Invoice 17 for the repair of the roof", "Invoice 18 for the repair of the roof") == {}
