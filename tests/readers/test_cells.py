import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analogon.readers.numbers_and_dates import parse_date, parse_number
from tests.readers.making import outcome, write_csv


def column(tmp_path, values, name="value", delimiter=",", **options):
    rows = [["text", name], *(["Frost", value] for value in values)]
    result = outcome(write_csv(tmp_path / "a.csv", rows, delimiter=delimiter), **options)
    return [document.metadata.get(name) for document in result.documents], result.notes


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (["1", "-2.5", "1e3", ""], [1, -2.5, 1000.0, None]),
        (["1 234,5", "7,125", "n/a"], [1234.5, 7.125, "n/a"]),
        (["$1,234.50", "(3)", "4-", "12,000"], [1234.5, -3, -4, 12000]),
        (["1.234.567", "12.000"], [1234567, 12000]),
        (["12%", "１２．５"], [0.12, 12.5]),
        (["TRUE", "false"], [True, False]),
        (["01234", "56789"], ["01234", "56789"]),
        (["+79001234567"], ["+79001234567"]),
        (["1.2.10", "1.2.11"], ["1.2.10", "1.2.11"]),
        (["01/02/2024", "13/02/2024"], ["2024-02-01", "2024-02-13"]),
        (["01/02/24", "2/13/24 1:05 PM"], ["2024-01-02", "2024-02-13T13:05:00"]),
        (["01.02.2024"], ["2024-02-01"]),
        (["5 марта 2024 г.", "March 5th, 2024", "05-Mar-24", "2024年3月5日", "2024-يىلى 5-مارت"], ["2024-03-05"] * 5),
        (["2024-03-05 09:30", "Tue, 05 Mar 2024 09:30:00 +0300"], ["2024-03-05T09:30:00", "2024-03-05T09:30:00+03:00"]),
    ],
)
def test_a_column_is_read_as_a_whole(tmp_path, written, meant):
    assert repr(column(tmp_path, written)[0]) == repr(meant)


@pytest.mark.parametrize(
    ("written", "option", "meant"),
    [
        ("01/02/2024", {"date_order": "mdy"}, "2024-01-02"),
        ("1,234", {"decimal_mark": "."}, 1234),
        ("1.234", {"decimal_mark": ","}, 1234),
    ],
)
def test_an_ambiguous_column_is_never_guessed(tmp_path, written, option, meant):
    values, notes = column(tmp_path, [written], delimiter=";")
    assert values == [written]
    assert f"“{written}” in line 2 can be read in two ways" in notes
    assert f"--{next(iter(option)).replace('_', '-')}" in notes
    assert column(tmp_path, [written], delimiter=";", **option)[0] == [meant]


def test_late_rows_and_other_columns_settle_a_doubt(tmp_path):
    assert column(tmp_path, ["01/02/2024"] * 500 + ["01/13/2024"])[0][0] == "2024-01-02"
    assert column(tmp_path, [""] * 500 + ["7"])[0][-1] == 7
    rows = [["text", "price", "count"], ["Frost", "1.5", "12,000"]]
    assert outcome(write_csv(tmp_path / "b.csv", rows)).only.metadata == {"price": 1.5, "count": 12000}


def test_another_column_outweighs_custom(tmp_path):
    rows = [["text", "price", "count"], ["Frost", "1,5", "12.000"]]
    assert outcome(write_csv(tmp_path / "a.csv", rows)).only.metadata == {"price": 1.5, "count": 12000}


def test_a_late_value_that_does_not_fit_is_kept_and_named(tmp_path):
    values, notes = column(tmp_path, ["5"] * 500 + ["1,234"])
    assert values[-2:] == [5, "1,234"]
    assert "“1,234” in line 502" in notes


def test_numbers_are_dates_only_in_a_column_of_that_name(tmp_path):
    assert column(tmp_path, ["45366", "20240316"], name="Дата выхода")[0] == ["2024-03-15", "2024-03-16"]
    assert column(tmp_path, ["45366"], name="candidate")[0] == [45366]


@given(st.dates(datetime.date(1000, 1, 1)), st.sampled_from(["%d.%m.%Y", "%Y/%m/%d", "%d %B %Y", "%b %d, %Y"]))
def test_a_written_date_is_read_back(day, spelling):
    assert parse_date(day.strftime(spelling), "dmy") == day.isoformat()


@given(st.integers(-(10**12), 10**12), st.sampled_from([",.", ".,", " ,", "'."]))
def test_a_written_number_is_read_back(cents, marks):
    written = f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert parse_number(written, marks[1]) == cents / 100
