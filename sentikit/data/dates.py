"""Recognise dates as people and programs write them.

The whole cell must be a date. Its time, zone and weekday are set aside, and `strptime` reads the
rest, since it never guesses: dateutil and pandas try another order when the given one fails.
No zone is converted, so the day is the one that was written.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import lru_cache

from sentikit.errors import InputError, quoted

ORDERS = ("dmy", "mdy", "ymd")

# A month's name is replaced by # and its number, since strptime's %b depends on the locale.
_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:end]: f"#{n}" for n, name in enumerate(_NAMES.split(), 1) for end in (3, 4, None)}
_FORMATS = ("%Y %m %d", "%Y #%m %d", "%d #%m %Y", "#%m %d %Y", "#%m %d %y")
_FORMATS_BY_ORDER = {
    "dmy": ("%d %m %Y", "%d %m %y", "%d #%m %y"),
    "mdy": ("%m %d %Y", "%m %d %y", "%d #%m %y"),
    "ymd": ("%y %m %d", "%y #%m %d"),
}
_MONTH_FORMATS = ("%Y %m", "%m %Y", "#%m %Y", "%Y #%m", "#%m %y")

_LEAD = re.compile(r"(?:reviewed|posted|published|written|updated|submitted)\b(?:.* on\b)?:? ")
_TIME = re.compile(
    r"(?:^|,? at |,? |(?<=\d)t|(?<=\d{4}):)(?P<hour>\d\d?)"
    r"(?::|(?<=\d\d[ t]\d\d)\.|(?<=\d\d \d)\.)(?P<minute>\d\d)"  # Dots only after a date.
    r"(?:[:.](?P<second>\d\d(?:[.,]\d+)?))?(?: ?(?P<half>[ap])\.?m\b\.?)?"
    r"(?P<zone>(?: ?(?:z|utc|gmt|[a-z]{1,3}[sdec]t|cet)\b)?(?: ?[-+]\d\d?:?(?:\d\d)?)?"
    r"(?: \([a-z ]+\)| [a-z]+/[a-z_]+)?)"
)
_FILLER = re.compile(
    r"^(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b"
    r"|(?<=\d)(?:st|nd|rd|th)\b| of\b"
)
_SHAPE = re.compile(  # So that the list "4, 12, 25" is no date, nor is "Jan 25", with no year.
    r"\d+([-/.]) ?\d+(?:\1 ?\d+)?|\d+ \d+,? \d{4}|\d+[年년] ?\d+[月월](?: ?\d+[日일])?"
    r"|(?![a-z]+\W? \d\d$)(?=.*[a-z])[-/., '’\da-z]+"
)
_DAY_AND_NAME = re.compile(r"\D*\d\d[^\d:]*[a-z]{3}", re.IGNORECASE)
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:t?\d{6}z?)?")
_SERIAL = re.compile(r"([2-6]\d{4})(?:[.,]\d+)?")  # Excel's days, from 1954 to 2091.
_UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3}|\.\d+)?")  # In seconds or milliseconds.
_LONGEST_CELL = 100


@dataclass(frozen=True)
class WrittenDate:
    """What one cell says. A month alone is given as its first day."""

    days: Mapping[str, date]  # For each of `ORDERS` in which the cell is a date.
    whole_month: bool = False
    clock: time | None = None
    extra: str = ""  # Its time zone, and words such as "Reviewed in Canada on".


def recognise(cell: str, *, numbers: bool = False) -> WrittenDate | None:
    """Return the date in a cell. With `numbers`, also 20250103, Excel's days and Unix time."""
    if len(cell) > _LONGEST_CELL:
        return None
    text, clock, extra = " ".join(cell.lower().split()), None, ""
    if lead := _LEAD.match(text):
        text, extra = text[lead.end() :], lead[0]
    if found := _TIME.search(text):
        if (clock := _clock(found)) is None:
            return None
        text, extra = f"{text[: found.start()]} {text[found.end() :]}", extra + found["zone"]
    if numbers and (day := _from_number(text.strip())):
        return WrittenDate(dict.fromkeys(ORDERS, day))
    days, whole_month = _days_by_order(text)
    return WrittenDate(days, whole_month, clock, extra) if days else None


def mostly_dates(cells: Collection[str]) -> bool:
    """Whether most of the cells are dates."""
    return 2 * sum(recognise(cell) is not None for cell in cells) > len(cells)


def recognise_all(cells: Iterable[str], *, numbers: bool = False) -> dict[str, WrittenDate]:
    """Return the date in each distinct cell that has one."""
    found = {cell: recognise(cell, numbers=numbers) for cell in dict.fromkeys(cells)}
    return {cell: written for cell, written in found.items() if written}


def possible_days(
    written: Mapping[str, WrittenDate], column: str, order: str | None = None
) -> dict[str, dict[str, date]]:
    """Return every cell's day, for each order of day, month and year that fits the whole column."""
    unfit = {each: cell for each in ORDERS for cell in written if each not in written[cell].days}
    if order in unfit:
        raise InputError(
            f"{quoted(unfit[order])} in the column {quoted(column)} is not in the order {order}.",
            fix="Leave out --date-order, or give another.",
        )
    orders = [order] if order else [each for each in ORDERS if each not in unfit]
    if not orders:
        raise InputError(
            f"The column {quoted(column)} has dates in different orders, such as "
            f"{quoted(unfit['mdy'])} and {quoted(unfit['dmy'])}.",
            fix="Write them all one way, such as 2025-01-31.",
        )
    if not order and orders == list(ORDERS) and any(map(_DAY_AND_NAME.match, written)):
        orders.remove("ymd")  # 03-Jan-25 has the day first, as Excel and Oracle write it.
    days = {each: {cell: own.days[each] for cell, own in written.items()} for each in orders}
    # 28/01/25 is in 2025 if 2028 is yet to come.
    this_year = date.today().year
    past = {each: own for each, own in days.items() if max(own.values()).year <= this_year}
    return past or days


def real_dates(cells: Sequence[str]) -> list[date | datetime | None] | None:
    """Return a column as dates, with None for a blank; or None if it is unclear or inexact.

    >>> real_dates(["25/01/2025 16:30", ""]), real_dates(["03/01/2025"])
    ([datetime.datetime(2025, 1, 25, 16, 30), None], None)
    """
    filled = dict.fromkeys(filter(str.strip, cells))
    if not filled or not all(map(recognise, filled)) or all(map(may_be_version, filled)):
        return None
    written = recognise_all(filled)
    extras = {each.extra.strip() for each in written.values()}
    if len(extras) > 1 or _LEAD.match(f"{min(extras)} "):
        return None
    try:
        days, *others = possible_days(written, "").values()
    except InputError:
        return None
    if any(other != days for other in others) or any(w.whole_month for w in written.values()):
        return None
    for cell, each in written.items():
        if each.clock is not None:
            days[cell] = datetime.combine(days[cell], each.clock)
    return [days.get(cell) for cell in cells]


def may_be_version(cell: str) -> bool:
    """Whether a cell is like 3.1.10, which is more often a version than a date."""
    return cell.replace(".", "").strip().isdecimal() and not re.search(r"\.\d+\.\d{4}", cell)


def _clock(found: re.Match[str]) -> time | None:
    hour, seconds = int(found["hour"]), float((found["second"] or "0").replace(",", "."))
    if found["half"]:
        hour = hour % 12 + (12 if found["half"] == "p" else 0)
    with suppress(ValueError):
        return time(hour, int(found["minute"]), int(seconds), round(seconds % 1 * 1e6) % 10**6)
    return None


@lru_cache(maxsize=1 << 14)  # Times make most cells distinct, but days repeat.
def _days_by_order(text: str) -> tuple[dict[str, date], bool]:
    """Return the day in each order that fits, and whether the text names only a month."""
    text = " ".join(_FILLER.sub("", text.strip(" ,")).split()).strip(" ,.")
    parts = re.findall(r"\d+|[a-z]+", text)
    if not (2 <= len(parts) <= 3 and _SHAPE.fullmatch(text)):
        return {}, False
    fields = " ".join(_MONTHS.get(part, part) for part in parts)
    if len(parts) == 2:
        month = None if text.replace(".", "").isdecimal() else _parse(fields, _MONTH_FORMATS)
        return dict.fromkeys(ORDERS, month) if month else {}, True
    days = {each: _parse(fields, _FORMATS + _FORMATS_BY_ORDER[each]) for each in ORDERS}
    return {order: day for order, day in days.items() if day}, False


def _parse(fields: str, formats: Iterable[str]) -> date | None:
    # strptime caches only five formats, so skip those with the name or year in another place.
    shape = re.sub(r"\d\d?", "d", re.sub(r"\d{4}", "Y", fields))
    for each in (each for each in formats if re.sub("[my]", "d", each).replace("%", "") == shape):
        with suppress(ValueError):
            day = datetime.strptime(fields, each).date()
            return day if 1900 < day.year < 2200 else None  # Year 9999 often means no date.
    return None


def _from_number(text: str) -> date | None:
    if match := _COMPACT.fullmatch(text):
        return _parse(" ".join(match.groups()), _FORMATS[:1])
    if match := _SERIAL.fullmatch(text):
        return date(1899, 12, 30) + timedelta(int(match[1]))
    if match := _UNIX_TIME.fullmatch(text):
        return date(1970, 1, 1) + timedelta(seconds=int(match[1]))
    return None
