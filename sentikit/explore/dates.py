"""Read a column of dates as people write them, and name the period that each is in.

A time and its zone are ignored: the day is the one that was written.
"""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, timedelta

from sentikit.errors import InputError, quoted

PERIODS: dict[str, Callable[[date], str]] = {
    "day": date.isoformat,
    "week": lambda day: "{}-W{:02}".format(*day.isocalendar()),
    "month": lambda day: f"{day.year}-{day.month:02}",
    "quarter": lambda day: f"{day.year}-Q{(day.month + 2) // 3}",
    "year": lambda day: str(day.year),
}
ORDERS = ("dmy", "mdy")

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {name[:3]: number for number, name in enumerate(_MONTHS.split(), 1)}
_MONTH = rf"(?<![a-z])(?P<month>{'|'.join([*_MONTHS.split(), 'sept', *_MONTH_NUMBERS])})(?![a-z])"
_DAY = r"(?<![\d:])(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR, _GAP = r"(?P<year>\d{4}|\d\d)(?!\d|:\d\d(?:\D|$)(?!\d\d:))", "[-/., ]"
_FORMS = [
    re.compile(form, re.IGNORECASE | re.ASCII)
    for form in (
        r"(?<!\d)(?P<year>\d{4})[-/.年] ?(?P<month>\d\d?)[-/.月] ?(?P<day>\d\d?)(?!\d)",
        rf"(?<![\d:])(?P<first>\d\d?){_GAP} ?(?P<second>\d\d?){_GAP} ?{_YEAR}",
        rf"^(?P<year>\d{{4}}){_GAP}+{_MONTH}{_GAP}+{_DAY}(?!\d)",
        rf"{_MONTH} +{_DAY} \d\d:\d\d:\d\d (?:\S+ )?(?P<year>\d{{4}})",  # Twitter's, and Unix's.
        rf"{_DAY}(?: of)?{_GAP}*{_MONTH}{_GAP}*{_YEAR}",
        rf"{_MONTH}{_GAP}*{_DAY}{_GAP}+{_YEAR}",
        r"^(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)(?:$|[T ])",
        r"^(?P<year>\d{4})[-/](?P<month>\d\d?)$",
        r"^(?P<month>\d\d?)[-/](?P<year>\d{4})$",
        rf"^{_MONTH}{_GAP}+(?P<year>\d{{4}})$",
    )
]
_SERIAL = re.compile(r"([2-6]\d{4})(?:[.,]\d+)?", re.ASCII)  # Excel's days, from 1954 to 2091.
_UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3}|\.\d+)?", re.ASCII)  # In seconds or milliseconds.
_LONGEST_CELL = 100

Readings = tuple[date | None, date | None]  # With the day first, and with the month first.


def read_dates(cells: Iterable[str], period: str = "month") -> dict[str, Readings]:
    """Return what each distinct cell may mean, leaving out those that hold no date."""
    whole_month = period not in ("day", "week")
    known: dict[tuple[object, ...], Readings] = {}  # Times make most cells distinct, but not days.
    found = {}
    for cell in dict.fromkeys(cells):
        text = " ".join(cell[:_LONGEST_CELL].split())
        for form in _FORMS:
            if match := form.search(text):
                key = (form, match.groups())
                if key not in known:
                    known[key] = _readings(match.groupdict(), whole_month)
                readings = known[key]
                break
        else:
            readings = (_counted(text),) * 2
        if any(readings):
            found[cell] = readings
    return found


def settle_order(
    readings: dict[str, Readings], column: str, order: str | None, period: str | None
) -> dict[str, date]:
    """Choose between day first and month first, by `order` or else by the whole column."""
    day_first = next((cell for cell, both in readings.items() if both[1] is None), None)
    month_first = next((cell for cell, both in readings.items() if both[0] is None), None)
    if day_first and month_first:
        raise InputError(
            f"The column {quoted(column)} has dates with the day first, as {quoted(day_first)}, "
            f"and with the month first, as {quoted(month_first)}.",
            fix="Write them all one way, such as 2025-01-31.",
        )
    if against := {"dmy": month_first, "mdy": day_first}.get(order or ""):
        raise InputError(
            f"{quoted(against)} in the column {quoted(column)} is not in the order {order}.",
            fix="Leave out --date-order: the column settles it.",
        )
    if not (order or day_first or month_first) and period != "year":
        for cell, (one, other) in readings.items():
            if one and other and one != other:
                raise InputError(
                    f"{quoted(cell)} in the column {quoted(column)} may be {one.day} {one:%B} or "
                    f"{other.day} {other:%B}, and no other date there settles it.",
                    fix="Give --date-order dmy if the day comes first, or --date-order mdy.",
                )
    chosen = 1 if order == "mdy" or month_first else 0
    return {cell: day for cell, both in readings.items() if (day := both[chosen])}


def fitting_period(days: Iterable[date]) -> str:
    """Return the period that cuts `days` into a readable number of steps."""
    ordered = sorted(set(days))
    span = (ordered[-1] - ordered[0]).days
    longest = {"day": 31, "week": 90, "month": 3 * 366, "quarter": 8 * 366}
    if all(day.day == 1 for day in ordered):  # They stand for whole months.
        del longest["day"], longest["week"]
    return next((period for period, most in longest.items() if span <= most), "year")


def periods_between(first: date, last: date, period: str) -> list[str]:
    """Name every period from the one that holds `first` to the one that holds `last`."""
    days = (first + timedelta(step) for step in range((last - first).days + 1))
    return list(dict.fromkeys(map(PERIODS[period], days)))


def _readings(parts: dict[str, str], whole_month: bool) -> Readings:
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 2000 if year < 69 else 1900  # As POSIX has it.
    if "first" in parts:
        first, second = int(parts["first"]), int(parts["second"])
        return _date(year, second, first), _date(year, first, second)
    month = _MONTH_NUMBERS.get(parts["month"][:3].lower()) or int(parts["month"])
    day = _date(year, month, int(parts.get("day", whole_month)))
    return day, day


def _date(year: int, month: int, day: int) -> date | None:
    """Databases write a missing date as the year 1 or 9999."""
    with suppress(ValueError):
        return date(year, month, day) if 1900 < year < 2200 else None
    return None


def _counted(text: str) -> date | None:
    """Read a number of days as Excel counts them, or of seconds as Unix does."""
    if match := _SERIAL.fullmatch(text):
        return date(1899, 12, 30) + timedelta(int(match[1]))
    if match := _UNIX_TIME.fullmatch(text):
        return date(1970, 1, 1) + timedelta(seconds=int(match[1]))
    return None
