"""Sort rows into groups by the values of a column, or by the periods of its dates."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sentikit._support.display import counted
from sentikit._support.progress import tell
from sentikit._support.types import Ints
from sentikit.data.dates import may_be_version, recognise, recognise_all
from sentikit.data.labels import in_class_order, label_key
from sentikit.data.names import words
from sentikit.data.options import Name
from sentikit.data.schema.roles import find_column
from sentikit.data.table import RawTable
from sentikit.errors import InputError, quoted, some, suggest
from sentikit.insight import periods

_UNREADABLE = 0.2  # The share of a date column's filled cells that may be something else.
_REVIEW_DATES = {"review", "published", "posted", "created", "submitted", "written", "recorded"}
_OTHER_DATES = {
    "reply",
    "replied",
    "response",
    "birth",
    "born",
    "dob",
    "joined",
    "scraped",
    "period",
}
_REVIEWED = {
    "product", "item", "sku", "asin", "variation", "variant", "category", "brand", "company", "app",
    "airline", "hotel", "restaurant", "shop", "store", "branch", "business", "course", "place",
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Grouping:
    """One --by. A row with nothing in the column has the value "", which comes last."""

    column: str
    values: list[str]  # In the order to show them. Periods that have no rows are among them.
    codes: Ints  # Each row's place in `values`.
    period: str | None = None


def chosen_groupings(table: RawTable, by: Sequence[Name], order: str | None) -> list[Grouping]:
    """Group by each of `by`. A column that is grouped by two periods is named with each."""
    made = [group_by(table, each, order) for each in by]
    distinct = list({(each.column, each.period): each for each in made}.values())
    columns = [each.column for each in distinct]
    return [
        replace(each, column=f"{each.column}:{each.period}")
        if each.period and columns.count(each.column) > 1
        else each
        for each in distinct
    ]


def usual_groupings(
    table: RawTable, chosen: Sequence[Grouping], order: str | None
) -> list[Grouping]:
    """Group by the reviews' date, and by what they review, where `chosen` does not."""
    found, named = [], {at: words(name) for at, name in enumerate(table.header)}
    if not any(each.period for each in chosen):
        dated = [
            at
            for at, name in named.items()
            if _OTHER_DATES.isdisjoint(name) and _holds_dates(list(table.cells[at]))
        ]
        for at in sorted(dated, key=lambda at: _REVIEW_DATES.isdisjoint(named[at]))[:1]:
            try:
                found.append(_by_period(table, at, None, order))
            except InputError as unclear:  # Nobody asked for periods, so the rest goes on.
                tell([f"Changes over time are left out. {unclear.problem} {unclear.fix}"])
    if all(each.period for each in chosen):
        for at, name in named.items():
            thing = [word for word in name if word not in ("name", "title", "id")][-1:]
            if _REVIEWED.intersection(thing) and 1 < len(set(table.cells[at])) <= len(table) / 5:
                return [*found, _by_value(table.column_name(at), list(table.cells[at]))]
    return found


def group_by(table: RawTable, by: str | int, date_order: str | None = None) -> Grouping:
    """Group the rows of `table` by "COLUMN" or "COLUMN:PERIOD"."""
    name, period = _split(table, by)
    position = find_column(name, table)
    column, cells = table.column_name(position), list(table.cells[position])
    if period is None and not _holds_dates(cells):
        return _by_value(column, cells)
    return _by_period(table, position, period, date_order)


def _by_period(table: RawTable, at: int, period: str | None, date_order: str | None) -> Grouping:
    column, cells = table.column_name(at), list(table.cells[at])
    readings = recognise_all(cells, numbers=True)
    if period in ("day", "week"):
        readings = {cell: each for cell, each in readings.items() if not each.whole_month}
    unread = [row for row, cell in enumerate(cells) if cell not in readings and cell.strip()]
    if not readings or len(unread) > max(_UNREADABLE * sum(map(bool, cells)), 1):
        where = (
            f"{table.where(unread[0])} has {quoted(cells[unread[0]])}" if unread else "it is empty"
        )
        raise InputError(
            f"The column {quoted(column)} does not give each row's {period or 'date'}: {where}.",
            fix="Write dates such as 2025-01-31 or 31 Jan 2025, or leave out the period.",
        )
    if unread:
        tell([
            f"{counted(len(unread), 'row')} with no readable date in {quoted(column)}, such as "
            f"{quoted(cells[unread[0]])}, went in the blank group: {table.places(unread)}."
        ])  # fmt: skip
    days = periods.settle_order(readings, column, date_order, period)
    if period is None:
        period = periods.fitting_period(days.values())
        other = "week" if period == "month" else "month"
        tell([f'Grouped {quoted(column)} by {period}. For {other}s, give --by "{column}:{other}".'])
    named = {day: periods.PERIODS[period](day) for day in set(days.values())}
    values = periods.periods_between(min(named), max(named), period)
    return _coded(column, cells, {cell: named[day] for cell, day in days.items()}, values, period)


def _split(table: RawTable, by: str | int) -> tuple[str | int, str | None]:
    """Take the period off `by`, unless the colon is part of a column's name."""
    name, colon, period = str(by).rpartition(":")
    if table.named_column(str(by)) is not None:
        return by, None
    _refuse_misuse(table, str(by))
    if not colon:
        return by, None
    if (period := period.strip().lower()) not in periods.PERIODS:
        find_column(name, table)
        raise InputError(
            f"There is no period {quoted(period)}.", fix=suggest(period, periods.PERIODS)
        )
    return name, period


def _refuse_misuse(table: RawTable, by: str) -> None:
    """Explain a period with no column, as in "month", and a list, as in "Product,Date"."""
    problem = f"{table.name} has no column {quoted(by)}."
    if (period := by.strip().lower()) in periods.PERIODS:
        dated = (at for at, cells in enumerate(table.cells) if _holds_dates(list(cells)))
        column = next(map(table.column_name, dated), "COLUMN")
        raise InputError(
            problem, fix=f'Name the column of dates too, as in --by "{column}:{period}".'
        )
    first, comma, _ = by.partition(",")
    if comma and table.named_column(first.partition(":")[0]) is not None:
        raise InputError(problem, fix="Repeat --by for each column.")


def _holds_dates(cells: list[str]) -> bool:
    """Numbers and dotted versions, such as 3.1.10, are dates only if a period is asked for."""
    filled = list(filter(str.strip, cells))
    seen = filled[:: 1 + len(filled) // 200]
    dated = sum(recognise(cell) is not None and not may_be_version(cell) for cell in seen)
    return dated > (1 - _UNREADABLE) * len(seen)


def _by_value(column: str, cells: list[str]) -> Grouping:
    """Values that differ only in case, spacing or a full stop are one, as most often spelt."""
    spellings: dict[str, str] = {"": ""}
    sizes: Counter[str] = Counter()
    value_of = {}
    for cell, count in Counter(cells).most_common():
        value_of[cell] = spellings.setdefault(_value_key(cell), cell.strip())
        sizes[value_of[cell]] += count
    if merged := [cell for cell, value in value_of.items() if value and cell.strip() != value]:
        tell([f"In {quoted(column)}, joined {some(merged, 5)} to its usual spelling."])
    del sizes[""]
    values = in_class_order(sizes)
    if not all(value[-1].isdecimal() and not value[0].isalpha() for value in values):
        values.sort(key=lambda value: -sizes[value])
    return _coded(column, cells, value_of, values, None)


def _value_key(cell: str) -> str:
    """Numbers stay as typed, since versions 1.1 and 1.10 differ."""
    return label_key(cell) if any(map(str.isalpha, cell)) else cell.strip()


def _coded(
    column: str, cells: Sequence[str], value_of: dict[str, str], values: list[str],
    period: str | None,
) -> Grouping:  # fmt: skip
    values = [*values, ""]
    places = {value: place for place, value in enumerate(values)}
    codes = np.array([places[value_of.get(cell, "")] for cell in cells], np.int64)
    return Grouping(column, values, codes, period)
