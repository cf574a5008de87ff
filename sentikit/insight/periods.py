"""Name the period that a day is in: its week, month, quarter or year."""

from collections.abc import Callable, Iterable, Mapping
from datetime import date, timedelta

from sentikit.data.dates import WrittenDate, possible_days
from sentikit.errors import InputError, quoted

PERIODS: dict[str, Callable[[date], str]] = {
    "day": date.isoformat,
    "week": lambda day: "{}-W{:02}".format(*day.isocalendar()),
    "month": lambda day: f"{day.year}-{day.month:02}",
    "quarter": lambda day: f"{day.year}-Q{(day.month + 2) // 3}",
    "year": lambda day: str(day.year),
}


def settle_order(
    written: Mapping[str, WrittenDate], column: str, order: str | None, period: str | None
) -> dict[str, date]:
    """Return each cell's day. Refuse if its period depends on an order that nothing settles."""
    readings, named = possible_days(written, column, order), PERIODS[period or "day"]
    for cell in written if len(readings) > 1 else ():
        if len({named(days[cell]) for days in readings.values()}) > 1:
            meanings = (f"{d[cell].day} {d[cell]:%B %Y}" for d in readings.values())
            raise InputError(
                f"{quoted(cell)} in the column {quoted(column)} may be "
                f"{' or '.join(dict.fromkeys(meanings))}, and no other date there settles it.",
                fix="Give the order of day, month and year: "
                f"{' or '.join(f'--date-order {each}' for each in readings)}.",
            )
    return next(iter(readings.values()))


def fitting_period(days: Iterable[date]) -> str:
    """Return the period that cuts `days` into a readable number of steps."""
    ordered = sorted(set(days))
    span = (ordered[-1] - ordered[len(ordered) // 10]).days  # A few early reviews do not count.
    longest = {"day": 31, "week": 90, "month": 3 * 366, "quarter": 8 * 366}
    if all(day.day == 1 for day in ordered):  # They stand for whole months.
        del longest["day"], longest["week"]
    return next((period for period, most in longest.items() if span <= most), "year")


def periods_between(first: date, last: date, period: str) -> list[str]:
    """Name every period from the one that holds `first` to the one that holds `last`."""
    days = (first + timedelta(step) for step in range((last - first).days + 1))
    return list(dict.fromkeys(map(PERIODS[period], days)))
