from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from analogon.embeddings.passages import ALL_UP_TO, MOST_PASSAGES, passages_of


@given(st.text("ab .。\n", max_size=400), st.integers(1, 60))
def test_passages_are_in_order_never_blank_and_near_the_width(text, width):
    spans = passages_of(text, width)
    assert all(text[start:end].strip() and end - start <= width * 4 / 3 + 1 for start, end in spans)
    assert all(first[1] <= second[0] for first, second in pairwise(spans))
    if len(text) <= ALL_UP_TO * width:
        assert "".join("".join(text[start:end] for start, end in spans).split()) == "".join(text.split())


def test_a_book_is_read_from_its_first_sentence_to_its_last():
    book = "It rained all day. " * 100_000
    spans = passages_of(book, 400)
    assert (len(spans), spans[0][0], spans[-1][1]) == (MOST_PASSAGES, 0, len(book))
    assert all(book[start:end].startswith("It ") for start, end in spans)
