"""Write new sheets with XlsxWriter. A string is always written as text, never as a formula."""

import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import chain, islice, zip_longest
from tempfile import TemporaryDirectory
from typing import Any

import xlsxwriter

from sentikit._support.display import counted
from sentikit._support.progress import tell
from sentikit._support.types import Block, Shares, summarised
from sentikit.data.formats.xlsx_package import MOST_COLUMNS, MOST_ROWS
from sentikit.errors import InputError
from sentikit.output.own_columns import EXACT_DIGITS
from sentikit.output.text_rows import as_text

CELL_CHARACTERS = 32_767  # Excel's limit.
_FIRST_SAFE_DAY = date(1900, 3, 1)  # Excel counts a 29 February 1900 that never was.
_ROWS_TO_MEASURE, _NARROWEST, _WIDEST = 200, 9, 60
_LINE_POINTS, _TALLEST = 15, 409
_SURROGATE = re.compile("[\ud800-\udfff]")


class BoldText(str):
    """Text that is shown in bold."""


class WrappedText(str):
    """Text that is wrapped, so that all of it can be read."""


class Percentage(float):
    """A number that is shown as a percentage."""


# The number formats are Excel's built-in ones, which follow the reader's locale.
_FORMATS: dict[type, dict[str, Any]] = {
    BoldText: {"bold": True},
    WrappedText: {"text_wrap": True, "valign": "top"},
    Percentage: {"num_format": 10},
    date: {"num_format": 14},
    time: {"num_format": 21},
    datetime: {"num_format": 22},
    timedelta: {"num_format": 46},
}


@dataclass(frozen=True)
class Sheet:
    """A new sheet. A cell is a string, number, bool, date, None, or a styled value."""

    title: str
    rows: Iterable[Sequence[Any]]
    header: Sequence[str] = ()  # A first row that is bold, and stays in view.
    hidden: bool = False


def as_sheet(title: str, block: Block) -> Sheet:
    """Make a sheet of `block`, unless it is too large for one."""
    _check_size(1 + max(map(len, block.values())), len(block))
    return Sheet(title, sheet_rows(block), list(block))


def sheet_rows(block: Block) -> Iterator[Sequence[Any]]:
    """Yield the rows of `block` as a workbook holds them."""
    columns: list[Iterable[Any]] = []
    for values in summarised(block).values():
        if isinstance(values, Shares):
            columns.append(None if share is None else Percentage(share) for share in values)
        else:
            columns.append(values)
    return zip(*columns, strict=True)


def new_workbook(sheets: Sequence[Sheet], *, from_1904: bool = False) -> bytes:
    """Return an xlsx file that opens at its first visible sheet. Titles must be valid."""
    file = io.BytesIO()
    options = {"constant_memory": True, "use_zip64": True, "date_1904": from_1904}
    with (
        TemporaryDirectory() as folder,
        xlsxwriter.Workbook(file, options | {"tmpdir": folder}) as book,
    ):
        book.set_properties({"created": datetime(1980, 1, 1)})  # The same rows give the same bytes.
        formats = {kind: book.add_format(format) for kind, format in _FORMATS.items()}
        pages = [book.add_worksheet(sheet.title) for sheet in sheets]
        next((p for p, s in zip(pages, sheets, strict=True) if not s.hidden), pages[0]).activate()
        cut = sum(_fill(page, sheet, formats) for page, sheet in zip(pages, sheets, strict=True))
    if cut:
        message = (
            f"Cut {counted(cut, 'cell')} to Excel's limit of {CELL_CHARACTERS:,} characters. "
            "The other formats keep every text whole."
        )
        tell([message])
    return file.getvalue()


def column_widths(rows: Iterable[Sequence[Any]]) -> list[int]:
    """Fit each column to its first cells. A cell alone in its row may run on to the right."""

    def length(value: Any) -> int:
        if value is None or isinstance(value, float):
            return 0
        return 18 if isinstance(value, datetime) else len(str(value))

    first = list(islice(rows, _ROWS_TO_MEASURE))
    columns = zip_longest(*([row for row in first if len(row) > 1] or first))
    return [min(max(_NARROWEST, *map(length, column)) + 3, _WIDEST) for column in columns]


def _check_size(rows: int, columns: int) -> None:
    if rows > MOST_ROWS or columns > MOST_COLUMNS:
        raise InputError(
            f"The table is past Excel's limit of {MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns.",
            fix="Write a .csv or .parquet file.",
        )


def _fill(page: Any, sheet: Sheet, formats: dict[type, Any]) -> int:
    """Write `sheet` on XlsxWriter's `page`. Return how many texts were too long for a cell."""
    rows = chain([list(map(BoldText, sheet.header))] if sheet.header else [], sheet.rows)
    first, cut = list(islice(rows, _ROWS_TO_MEASURE)), 0
    for column, width in enumerate(column_widths(first)):
        page.set_column(column, column, width)
    if sheet.header:
        page.freeze_panes(1, 0)
    if sheet.hidden:
        page.hide()
    for row, values in enumerate(chain(first, rows)):
        _check_size(row + 1, len(values))
        if wrapped := [value for value in values if type(value) is WrappedText]:
            # Not every program makes room for wrapped text on opening the file.
            lines = max(len(text) // _WIDEST + text.count("\n") + 1 for text in wrapped)
            page.set_row(row, min(lines * _LINE_POINTS, _TALLEST))
        for column, value in enumerate(values):
            if value is not None and value != "" and value == value:  # NaN is not equal to itself.
                cut += _write_cell(page, (row, column), value, formats)
    return cut


def _write_cell(page: Any, at: tuple[int, int], value: Any, formats: dict[type, Any]) -> bool:
    """Write one value, and return whether it had to be cut."""
    format = formats.get(type(value))
    if isinstance(value, str) or not _fits_a_number(value):
        whole = as_text(value)
        text = _shortened(whole)
        format = format if isinstance(value, str) else None
        text = text if text.isascii() else _SURROGATE.sub("\ufffd", text)
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for XML.
            page.write_rich_string(*at, text[0], text[1], text[2:], *filter(None, [format]))
        else:
            page.write_string(*at, text, format)
        return len(text) < len(whole)
    if isinstance(value, bool):
        page.write_boolean(*at, value)
    elif isinstance(value, date | time | timedelta):
        page.write_datetime(*at, value, format or formats[datetime])
    else:
        page.write_number(*at, value, format)
    return False


def _shortened(text: str) -> str:
    """Cut a text to fit in a cell. Excel counts an emoji as two characters."""
    if len(text) <= CELL_CHARACTERS // 2:
        return text
    units = text.encode("utf-16-le", "surrogatepass")
    if len(units) <= 2 * CELL_CHARACTERS:
        return text
    return units[: 2 * CELL_CHARACTERS - 2].decode("utf-16-le", "ignore") + "…"


def _fits_a_number(value: Any) -> bool:
    """Whether Excel can hold `value` exactly as a number, which is also how it holds dates."""
    if isinstance(value, float):
        return math.isfinite(value)
    if isinstance(value, int):
        return bool(abs(value) < 10**EXACT_DIGITS)
    if isinstance(value, Decimal):
        return len(value.normalize().as_tuple().digits) <= EXACT_DIGITS
    if getattr(value, "tzinfo", None):  # Excel has no time zones.
        return False
    if isinstance(value, date):
        return value.toordinal() >= _FIRST_SAFE_DAY.toordinal()
    return isinstance(value, time | timedelta)
