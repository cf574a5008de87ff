"""Dates as people write them."""

from datetime import date

import pytest

from sentikit import InputError
from sentikit.explore import dates


def read(cells, order=None, period="month"):
    days = dates.settle_order(dates.read_dates(cells, period), "Date", order, period)
    return [days.get(cell) for cell in cells]


@pytest.mark.parametrize(
    "cell",
    [
        "2025-01-03", "2025-01-03 00:00:00", "2025-01-03T23:59:59.120-08:00", "2025/1/3",
        "2025-01-03T00:10:00Z", "20250103", "2025年1月3日", "2025-Jan-03",
        "Fri Jan 03 18:20:05 +0000 2025", "Fri Jan  3 18:20:05 2025",
        "Fri Jan 03 18:20:05 PDT 2025",
        "Fri, 03 Jan 2025 10:11:12 GMT", "3 Jan 2025", "3rd of January, 2025", "03-Jan-25",
        "03JAN2025", "03JAN2025:10:11:12", "January 3, 2025", "Jan. 3rd 2025 at 4:15 PM",
        "Friday, January 3, 2025", "10:15 Jan 3, 2025", "3 Jan 25 10:15", "3\xa0Jan\xa02025",
        "Reviewed in the United States on January 3, 2025", "45660", "45660.75", "1735905600",
        "1735905600000",
    ],
)  # fmt: skip
def test_each_way_of_writing_one_day(cell):
    assert read([cell]) == [date(2025, 1, 3)]


@pytest.mark.parametrize(
    "cell", ["n/a", "", "5", "2025-02-30", "0001-01-01", "3 Jan", "Jan 3 10:15", "1 mayor 2025"]
)
def test_what_is_no_date_is_not_read_as_one(cell):
    assert read([cell]) == [None]


@pytest.mark.parametrize(
    ("other", "month"),
    [("25/01/2025", 1), ("1/25/25 9:30 AM", 3), ("25.01.2025", 1), ("01 25, 2025", 3)],
)
def test_one_date_settles_the_order_of_the_whole_column(other, month):
    assert read(["03/01/2025", other])[0].month == month


def test_an_order_that_nothing_settles_is_refused_with_a_way_out():
    cells = ["03/01/2025", "2025-01-25", "04/04/2025"]
    with pytest.raises(InputError, match=r"3 January or 1 March(.|\n)*--date-order dmy"):
        read(cells)

    assert [read(cells, order)[0].month for order in ("dmy", "mdy")] == [1, 3]


def test_an_order_that_changes_nothing_is_not_asked_for():
    assert read(["04/04/2025"]) == [date(2025, 4, 4)]
    assert read(["03/01/2025"], period="year")[0].year == 2025


@pytest.mark.parametrize(
    ("cells", "order"), [(["25/01/2025", "01/25/2025"], None), (["25/01/2025"], "mdy")]
)
def test_contradictory_orders_are_refused(cells, order):
    with pytest.raises(InputError, match="25/01/2025"):
        read(cells, order)


@pytest.mark.parametrize("cell", ["2025-03", "March 2025", "03/2025"])
def test_a_month_alone_has_no_week(cell):
    assert (read([cell]), read([cell], period="week")) == ([date(2025, 3, 1)], [None])


def test_periods_are_named_as_in_iso_8601():
    names = [name(date(2024, 12, 30)) for name in dates.PERIODS.values()]

    assert names == ["2024-12-30", "2025-W01", "2024-12", "2024-Q4", "2024"]
