import pytest

from analogon.store.metadata import Field, date_of, fields_of, number_of

DAY = 86_400.0


@pytest.mark.parametrize(
    ("value", "number"),
    [
        (3, 3.0),
        ("-2.5", -2.5),
        ("1e3", 1000.0),
        ("1970-01-02", DAY),
        ("1969-12-31 00:00", -DAY),
        ("1970-01-02T03:00:00+03:00", DAY),
        ("1970-01-02T00:00:00Z", DAY),
        *((value, None) for value in (True, None, [1], "", "nan", "1e999", 10**400, "٣", "1_0", "2021-13-01", "5 kg")),
    ],
    ids=lambda value: str(value)[:20],
)
def test_numbers_and_dates_become_numbers(value, number):
    assert number_of(value) == number


def test_fields_are_flat_and_distinct():
    metadata = {"author": [{"name": "Li", "age": 40.0}, {"name": "Li", "age": "40"}], "ok": False, "none": None}
    assert fields_of(metadata) == [
        Field("author.name", ("Li",), ()),
        Field("author.age", ("40",), (40.0,)),
        Field("ok", ("false",), ()),
    ]


def test_the_date_is_the_field_so_called_or_else_the_first():
    assert date_of({"seen": "1970-01-03", "Date": "1970-01-02"}) == DAY
    assert date_of({"date": "unknown", "year": 1999, "seen": ["1970-01-02", "1970-01-05"]}) == DAY
    assert date_of({"year": 1999}) is None
