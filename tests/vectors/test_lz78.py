from hypothesis import given
from hypothesis import strategies as st

from analogon.languages.corpus import term_of
from analogon.vectors.lz78 import spectrum, substring_bag, trie


def test_the_weights_of_abracadabra():
    assert trie("abracadabra") == {"a": 4, "r": 2, "b": 1, "ab": 1, "ac": 1, "ad": 1, "ra": 1}


def test_a_spectrum_holds_the_substrings_of_one_length():
    assert spectrum("AbraCadabra", [1]) == {"a": 4, "r": 2, "b": 1}
    assert spectrum("abracadabra", [2]) == {"ab": 1, "ac": 1, "ad": 1, "ra": 1}


def test_a_bag_holds_the_spectrum_in_rising_order():
    bag = substring_bag("abracadabra", [1])
    assert list(zip(bag.terms.tolist(), bag.counts.tolist(), strict=True)) == sorted(
        [(term_of("a"), 4), (term_of("r"), 2), (term_of("b"), 1)]
    )


@given(st.text("aб图 ", max_size=200))
def test_a_weight_counts_the_subtree_and_never_exceeds_the_occurrences(text):
    weights = trie(text)
    for substring, weight in weights.items():
        assert weight == sum(other.startswith(substring) for other in weights)
        assert weight <= sum(text.startswith(substring, start) for start in range(len(text)))
