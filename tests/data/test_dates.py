"""Dates as people write them."""

from datetime import date, datetime

import pytest

from sentikit import InputError
from sentikit.data import dates
from sentikit.insight import grouping


def read(cells, order=None, period="month"):
    written = dates.recognise_all(cells, numbers=True)
    days = grouping.settle_order(written, "Date", order, period) if written else {}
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
        "1735905600000", "03-JAN-25 10.11.12.000000 AM", "03-JAN-25 10.11.12.000000000 PM +01:00",
        "2025/01/03 4:15:09 PM GMT+1", "2025-01-03 10:11:12 UTC", "2025. 1. 3.", "3 Jan '25",
        "Fri Jan 03 2025 10:11:12 GMT+0100 (Central European Standard Time)", "Friday 03 Jan 25",
    ],
)  # fmt: skip
def test_each_way_of_writing_one_day(cell):
    assert read([cell]) == [date(2025, 1, 3)]


@pytest.mark.parametrize(
    "cell",
    [
        "n/a",
        "",
        "5",
        "2025-02-30",
        "0001-01-01",
        "3 Jan",
        "Jan 3 10:15",
        "1 mayor 2025",
        "Jan 25",
        "4, 12, 25",
        "Broke on 3 Jan 2025, sadly",
        "2025.1",
        "1/5",
        "2025-01-03 25:61",
    ],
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
    with pytest.raises(InputError, match=r"(?s)3 January 2025 or 1 March 2025.*date_order=.dmy"):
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


@pytest.mark.parametrize("cell", ["2025-03", "March 2025", "03/2025", "Mar-25", "Mar '25"])
def test_a_month_alone_is_its_first_day(cell):
    assert read([cell]) == [date(2025, 3, 1)]
    assert dates.recognise(cell).whole_month


def test_a_short_year_that_may_come_first_is_refused_with_a_way_out():
    cells = ["25/01/14", "25/02/25"]
    with pytest.raises(InputError, match="date_order='dmy' or date_order='ymd'"):
        read(cells)

    assert read(cells, "ymd") == [date(2025, 1, 14), date(2025, 2, 25)]
    assert read(["25-Jan-14"], "ymd") == [date(2025, 1, 14)]
    assert read([*cells, "5/3/25"])[0] == date(2014, 1, 25)


def test_only_a_column_that_loses_nothing_becomes_real_dates():
    assert dates.real_dates(["14-JAN-25 01.05.28.000000 PM"]) == [datetime(2025, 1, 14, 13, 5, 28)]
    for cells in (
        ["2025-01-03", "soon"], ["Jan-25"], ["3.14.10"], ["20250103"], ["25/01/14"],
        ["2025-01-03T10:00+01:00", "2025-01-03T10:00-08:00"], ["Reviewed in Peru on 3 May 2025"],
    ):  # fmt: skip
        assert dates.real_dates(cells) is None


def test_periods_are_named_as_in_iso_8601():
    names = [name(date(2024, 12, 30)) for name in grouping.PERIODS.values()]

    assert names == ["2024-12-30", "2025-W01", "2024-12", "2024-Q4", "2024"]
