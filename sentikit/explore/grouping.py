"""Sort rows into groups by the values of a column, or by the periods of its dates."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sentikit._io.progress import tell
from sentikit._io.tables import counted
from sentikit._types import Ints
from sentikit.data.labels import in_class_order
from sentikit.data.names import name_key
from sentikit.data.schema.roles import find_column
from sentikit.data.table import RawTable
from sentikit.errors import InputError, quoted, some, suggest
from sentikit.explore import dates

_UNREADABLE = 0.2  # The share of a date column's filled cells that may be something else.


@dataclass(frozen=True, eq=False)
class Grouping:
    """One --by. A row with nothing in the column has the value "", which comes last."""

    column: str
    values: list[str]  # In the order to show them. Periods that have no rows are among them.
    codes: Ints  # Each row's place in `values`.
    period: str | None = None


def group_by(table: RawTable, by: str | int, date_order: str | None = None) -> Grouping:
    """Group the rows of `table` by "COLUMN" or "COLUMN:PERIOD"."""
    name, period = _split(table, by)
    position = find_column(name, table)
    column, cells = table.column_name(position), list(table.cells[position])
    if period is None and not _holds_dates(cells):
        return _by_value(column, cells)

    readings = dates.read_dates(cells, period or "month")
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
    days = dates.settle_order(readings, column, date_order, period)
    if period is None:
        period = dates.fitting_period(days.values())
        other = "week" if period == "month" else "month"
        tell([f'Grouped {quoted(column)} by {period}. For {other}s, give --by "{column}:{other}".'])
    named = {day: dates.PERIODS[period](day) for day in set(days.values())}
    values = dates.periods_between(min(named), max(named), period)
    return _coded(column, cells, {cell: named[day] for cell, day in days.items()}, values, period)


def _split(table: RawTable, by: str | int) -> tuple[str | int, str | None]:
    """Take the period off `by`, unless the colon is part of a column's name."""
    name, colon, period = str(by).rpartition(":")
    if table.named_column(str(by)) is not None:
        return by, None
    _refuse_misuse(table, str(by))
    if not colon:
        return by, None
    if (period := period.strip().lower()) not in dates.PERIODS:
        find_column(name, table)
        raise InputError(
            f"There is no period {quoted(period)}.", fix=suggest(period, dates.PERIODS)
        )
    return name, period


def _refuse_misuse(table: RawTable, by: str) -> None:
    """Explain a period with no column, as in "month", and a list, as in "Product,Date"."""
    problem = f"{table.name} has no column {quoted(by)}."
    if (period := by.strip().lower()) in dates.PERIODS:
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
    written = [cell for cell in seen if not cell.replace(".", "").isdecimal() or cell[-5:-4] == "."]
    readings = dates.read_dates(written, "day")
    return sum(cell in readings for cell in written) > (1 - _UNREADABLE) * len(seen)


def _by_value(column: str, cells: list[str]) -> Grouping:
    """Values that differ only in case or spacing are one, under their commonest spelling."""
    spellings: dict[str, str] = {"": ""}
    sizes: Counter[str] = Counter()
    value_of = {}
    for cell, count in Counter(cells).most_common():
        value_of[cell] = spellings.setdefault(name_key(cell), cell.strip())
        sizes[value_of[cell]] += count
    if merged := [cell for cell, value in value_of.items() if value and cell.strip() != value]:
        tell([f"In {quoted(column)}, ignored the capitals and spacing of {some(merged, 5)}."])
    del sizes[""]
    values = in_class_order(sizes)
    if not all(value[-1].isdecimal() and not value[0].isalpha() for value in values):
        values.sort(key=lambda value: -sizes[value])
    return _coded(column, cells, value_of, values, None)


def _coded(
    column: str, cells: Sequence[str], value_of: dict[str, str], values: list[str],
    period: str | None,
) -> Grouping:  # fmt: skip
    values = [*values, ""]
    places = {value: place for place, value in enumerate(values)}
    codes = np.array([places[value_of.get(cell, "")] for cell in cells], np.int64)
    return Grouping(column, values, codes, period)
