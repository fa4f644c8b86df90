from urllib.parse import parse_qsl, urlencode

from hypothesis import given
from hypothesis import strategies as st
from werkzeug.datastructures import MultiDict

from analogon.operations.search.filters import Bounds, Filters
from analogon.readers.items import ReadOptions
from analogon.web.queries import filters_from, parse_form, query_of

words = st.text(st.characters(codec="utf-8"), min_size=1, max_size=8)
several = st.lists(words, min_size=1, max_size=3).map(tuple)
bounds = st.builds(Bounds, words, st.none() | words) | st.builds(Bounds, st.none(), words)


@given(
    st.builds(
        Filters,
        cluster=st.lists(st.integers(0, 99), max_size=2).map(tuple),
        keyphrase=several,
        metadata=st.dictionaries(words, several, max_size=2),
        ranges=st.dictionaries(words, bounds, max_size=2),
    )
)
def test_filters_survive_an_address(filters):
    assert filters_from(MultiDict(parse_qsl(urlencode(query_of(filters), doseq=True)))) == filters


def test_the_blank_fields_of_a_form_leave_the_defaults():
    form = MultiDict([("id_column", ""), ("text_columns", "a"), ("text_columns", "b"), ("min.date", ""), ("q", "x")])
    assert parse_form(form, ReadOptions) == ReadOptions(text_columns=("a", "b"))
    assert filters_from(form) == Filters()
