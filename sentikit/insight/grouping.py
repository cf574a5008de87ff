"""Sort rows into groups by the values of a column, or by the periods of its dates."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

import numpy as np

from sentikit._support.display import counted
from sentikit._support.progress import tell
from sentikit._support.types import Ints
from sentikit.data.dates import WrittenDate, may_be_version, possible_days, recognise, recognise_all
from sentikit.data.labels import in_class_order, label_key
from sentikit.data.names import words
from sentikit.data.options import Name
from sentikit.data.schema.roles import find_column
from sentikit.data.table import RawTable
from sentikit.errors import InputError, quoted, some, suggest

PERIODS: dict[str, Callable[[date], str]] = {
    "day": date.isoformat,
    "week": lambda day: "{}-W{:02}".format(*day.isocalendar()),
    "month": lambda day: f"{day.year}-{day.month:02}",
    "quarter": lambda day: f"{day.year}-Q{(day.month + 2) // 3}",
    "year": lambda day: str(day.year),
}
_UNREADABLE = 0.2  # The share of a date column's filled cells that may be something else.
_REVIEW_DATES = set(words("review published posted created submitted written recorded"))
_OTHER_DATES = set(words("reply replied response birth born dob joined scraped period"))
REVIEWED = {
    "product", "item", "sku", "asin", "variation", "variant", "category", "brand", "company", "app",
    "airline", "hotel", "restaurant", "shop", "store", "branch", "business", "course", "place",
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Grouping:
    """One --by. A row with nothing in the column has the value "", which comes last."""

    column: str
    values: list[str]  # In the order to show them. Periods that have no rows are among them.
    codes: Ints  # Each row's place in `values`.
    period: str | None


def combinations(groupings: Sequence[Grouping], rows: Ints) -> tuple[Ints, Ints]:
    """Number the combinations of values in `rows`. Return each row's, and a row that has each."""
    group, first = np.zeros(len(rows), np.int64), np.zeros(1, np.int64)
    for grouping in groupings:
        keys = group * len(grouping.values) + grouping.codes[rows]
        _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    return group, rows[first]


def chosen_groupings(table: RawTable, by: Sequence[Name], order: str | None) -> list[Grouping]:
    """Group by each "COLUMN" or "COLUMN:PERIOD". A column with two periods is named with each."""
    made = {}
    for name, period in (_split(table, each) for each in by):
        at = find_column(name, table)
        dated = period or _holds_dates(table.cells[at])
        grouping = _by_period(table, at, period, order) if dated else _by_value(table, at)
        made[grouping.column, grouping.period] = grouping
    uses = Counter(column for column, _ in made)
    return [
        replace(grouping, column=f"{column}:{period}") if period and uses[column] > 1 else grouping
        for (column, period), grouping in made.items()
    ]


def usual_groupings(
    table: RawTable, chosen: Sequence[Grouping], order: str | None
) -> list[Grouping]:
    """Group by the reviews' date, and by what they review, where `chosen` does not."""
    found, names = [], list(map(words, table.header))
    if not any(each.period for each in chosen):
        candidates = [at for at, name in enumerate(names) if _OTHER_DATES.isdisjoint(name)]
        candidates.sort(key=lambda at: _REVIEW_DATES.isdisjoint(names[at]))
        dated = next((at for at in candidates if _holds_dates(table.cells[at])), None)
        try:
            found = [] if dated is None else [_by_period(table, dated, None, order)]
        except InputError as unclear:  # Nobody asked for periods, so the rest goes on.
            tell([f"Changes over time are left out. {unclear.problem} {unclear.fix}"])
    if all(each.period for each in chosen):
        for at, name in enumerate(names):
            thing = [word for word in name if word not in ("name", "title", "id")][-1:]
            if REVIEWED.intersection(thing) and 1 < len(set(table.cells[at])) <= len(table) / 5:
                return [*found, _by_value(table, at)]
    return found


def _split(table: RawTable, by: Name) -> tuple[Name, str | None]:
    """Take the period off `by`, unless the colon is part of a column's name."""
    if not isinstance(by, str) or table.named_column(by) is not None:
        return by, None
    name, colon, period = by.rpartition(":")
    period, problem = period.strip().lower(), f"{table.name} has no column {quoted(by)}."
    if "," in by and table.named_column(by.partition(",")[0].partition(":")[0]) is not None:
        raise InputError(problem, fix="Repeat --by for each column.")
    if not colon and period in PERIODS:
        dated = (at for at, cells in enumerate(table.cells) if _holds_dates(cells))
        example = f'--by "{next(map(table.column_name, dated), "COLUMN")}:{period}"'
        raise InputError(problem, fix=f"Name the column of dates too, as in {example}.")
    if colon and period not in PERIODS:
        find_column(name, table)
        raise InputError(f"There is no period {quoted(period)}.", fix=suggest(period, PERIODS))
    return (name, period) if colon else (by, None)


def _by_value(table: RawTable, at: int) -> Grouping:
    """Values that differ only in case, spacing or a full stop are one, as most often spelt."""
    spellings, sizes, value_of = {"": ""}, Counter[str](), {}
    for cell, count in Counter(table.cells[at]).most_common():
        # Numbers stay as typed, since versions 1.1 and 1.10 differ.
        key = label_key(cell) if any(map(str.isalpha, cell)) else cell.strip()
        value_of[cell] = spellings.setdefault(key, cell.strip())
        sizes[value_of[cell]] += count
    if merged := [cell for cell, value in value_of.items() if value and cell.strip() != value]:
        column = quoted(table.column_name(at))
        tell([f"In {column}, joined {some(merged, 5)} to its usual spelling."])
    del sizes[""]
    values = in_class_order(sizes)
    if not all(value[-1].isdecimal() and not value[0].isalpha() for value in values):
        values.sort(key=lambda value: -sizes[value])
    return _coded(table, at, value_of, values, None)


def _by_period(table: RawTable, at: int, period: str | None, order: str | None) -> Grouping:
    column, cells = table.column_name(at), list(table.cells[at])
    dates = recognise_all(cells, numbers=True)
    if period in ("day", "week"):
        dates = {cell: each for cell, each in dates.items() if not each.whole_month}
    unread = [row for row, cell in enumerate(cells) if cell not in dates and cell.strip()]
    example = f"{table.where(unread[0])} has {quoted(cells[unread[0]])}" if unread else ""
    if not dates or len(unread) > max(_UNREADABLE * sum(map(bool, cells)), 1):
        raise InputError(
            f"The column {quoted(column)} does not give each row's {period or 'date'}: "
            f"{example or 'it is empty'}.",
            fix="Write dates such as 2025-01-31 or 31 Jan 2025, or leave out the period.",
        )
    if unread:
        rows = f"{counted(len(unread), 'row')} with no readable date in {quoted(column)}"
        tell([f"{rows} went in the blank group. For example, {example}."])
    days = settle_order(dates, column, order, period)
    if period is None:
        period = _fitting_period(days.values())
        other = "week" if period == "month" else "month"
        tell([f'Grouped {quoted(column)} by {period}. For {other}s, give --by "{column}:{other}".'])
    first, last = min(days.values()), max(days.values())
    every_day = (first + timedelta(step) for step in range((last - first).days + 1))
    names = {day: PERIODS[period](day) for day in every_day}
    value_of = {cell: names[day] for cell, day in days.items()}
    return _coded(table, at, value_of, list(dict.fromkeys(names.values())), period)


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


def _fitting_period(days: Iterable[date]) -> str:
    """Return the period that cuts `days` into a readable number of steps."""
    ordered = sorted(set(days))
    span = (ordered[-1] - ordered[len(ordered) // 10]).days  # A few early reviews do not count.
    longest = {"day": 31, "week": 90, "month": 3 * 366, "quarter": 8 * 366}
    if all(day.day == 1 for day in ordered):  # They stand for whole months.
        del longest["day"], longest["week"]
    return next((period for period, most in longest.items() if span <= most), "year")


def _holds_dates(cells: Iterable[str]) -> bool:
    """Numbers and dotted versions, such as 3.1.10, are dates only if a period is asked for."""
    filled = list(filter(str.strip, cells))
    sample = filled[:: 1 + len(filled) // 200]
    dated = sum(recognise(cell) is not None and not may_be_version(cell) for cell in sample)
    return dated > (1 - _UNREADABLE) * len(sample)


def _coded(
    table: RawTable, at: int, value_of: dict[str, str], values: list[str], period: str | None
) -> Grouping:
    places = {value: place for place, value in enumerate([*values, ""])}
    codes = np.array([places[value_of.get(cell, "")] for cell in table.cells[at]], np.int64)
    return Grouping(table.column_name(at), list(places), codes, period)
