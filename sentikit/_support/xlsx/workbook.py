"""A workbook that is being written."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, count, islice, zip_longest
from pathlib import Path
from typing import Any

from sentikit._support.display import counted
from sentikit._support.files import replacing
from sentikit._support.progress import tell
from sentikit._support.xlsx.cells import (
    CELL_CHARACTERS,
    BoldText,
    CellWriter,
    WrappedText,
    column_letters,
)
from sentikit._support.xlsx.columns import MOST_COLUMNS, NewColumns, add_columns, sheet_parts
from sentikit._support.xlsx.parts import BOOK, Package, append, find_all
from sentikit.errors import InputError

MOST_ROWS = 1_048_576
_TITLE_CHARACTERS = 31
_NOT_IN_TITLES = re.compile(r"[\x00-\x1f\\/?*:\[\]]|^'|'$")
_ROWS_TO_MEASURE, _NARROWEST, _WIDEST = 200, 9, 60
_LINE_POINTS, _TALLEST = 15, 409
_FROZEN_HEADER = (
    '<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" '
    'activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
)
# Parts that an edited .xlsx file cannot hold, by a word in their names.
_DROPPED = {"vbaProject": "macros", "_xmlsignatures": "digital signature"}


@dataclass(frozen=True)
class Sheet:
    """A new sheet. A cell is a string, number, bool, date, None, or a styled value."""

    title: str
    rows: Iterable[Sequence[Any]]
    header: Sequence[str] = ()  # A first row that is bold, and stays in view.
    hidden: bool = False


class Workbook:
    """An empty workbook, or a copy of the xlsx file whose `contents` are given."""

    def __init__(self, contents: bytes | None = None) -> None:
        self._package = Package(contents)
        self._writer = CellWriter(self._package)

    def add_sheet(self, sheet: Sheet) -> str:
        """Add a last sheet. Return its title, which gains a number if it is taken."""
        package, title = self._package, self._free_title(sheet.title)
        rows = chain([list(map(BoldText, sheet.header))] if sheet.header else [], sheet.rows)
        first = list(islice(rows, _ROWS_TO_MEASURE))
        widths = "".join(
            f'<col min="{n}" max="{n}" width="{width}" customWidth="1"/>'
            for n, width in enumerate(_widths(first), 1)
        )
        xml = (
            f'<worksheet xmlns="{package.root(BOOK).namespaceURI}">'
            f"{_FROZEN_HEADER if sheet.header else ''}"
            f"{widths and f'<cols>{widths}</cols>'}"
            f"<sheetData>{''.join(self._rows(chain(first, rows)))}</sheetData></worksheet>"
        )
        names = (f"xl/worksheets/sheet{number}.xml" for number in count(1))
        link = package.add(next(name for name in names if name not in package), xml, "worksheet")
        listing = find_all(package.root(BOOK), "sheets")[0]
        ids = [int(each.getAttribute("sheetId")) for each in find_all(listing, "sheet")]
        state = "hidden" if sheet.hidden else "visible"
        entry = append(listing, "sheet", name=title, sheetId=max(ids, default=0) + 1, state=state)
        entry.setAttribute("xmlns:r", package.link_namespace)
        entry.setAttribute("r:id", link)
        return title

    def add_columns(
        self, title: str, names: Sequence[str], header_row: int | None,
        rows: dict[int, Sequence[Any]],
    ) -> None:  # fmt: skip
        """Add columns beside a sheet's table. `rows` has their cells by row number, from 1."""
        widths = _widths([names, *islice(rows.values(), _ROWS_TO_MEASURE)])
        new = NewColumns(names, header_row, rows, widths)
        add_columns(self._package, sheet_parts(self._package)[title], new, self._writer)

    def save(self, path: Path) -> None:
        """Write the file, whole or not at all, and note what it could not hold."""
        dropped = [what for word, what in _DROPPED.items() if self._package.remove(word)]
        with replacing(path) as temporary:
            self._package.save(temporary)
        tell(f"{path} does not keep the input's {what}." for what in dropped)
        if self._writer.shortened:
            message = (
                f"Cut {counted(self._writer.shortened, 'cell')} to Excel's limit of "
                f"{CELL_CHARACTERS:,} characters. The other formats keep every text whole."
            )
            tell([message])

    def _rows(self, rows: Iterable[Sequence[Any]]) -> Iterator[str]:
        cell = self._writer.cell
        for number, row in enumerate(rows, 1):
            if number > MOST_ROWS or len(row) > MOST_COLUMNS:
                check_size(number, len(row))
            cells = [cell(f"{column_letters(n)}{number}", value) for n, value in enumerate(row, 1)]
            yield f'<row r="{number}"{_height(row)}>{"".join(cells)}</row>'

    def _free_title(self, wanted: str) -> str:
        taken = {title.lower() for title in sheet_parts(self._package)}
        endings = chain([""], (f" {number}" for number in count(2)))
        titles = (wanted[: _TITLE_CHARACTERS - len(ending)] + ending for ending in endings)
        allowed = (_NOT_IN_TITLES.sub("_", title) for title in titles)
        return next(title for title in allowed if title and title.lower() not in taken)


def check_size(rows: int, columns: int) -> None:
    """Refuse a table that does not fit on a sheet."""
    if rows > MOST_ROWS or columns > MOST_COLUMNS:
        raise InputError(
            f"The table is past Excel's limit of {MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns.",
            fix="Write a .csv or .parquet file.",
        )


def _height(row: Sequence[Any]) -> str:
    """Make room for wrapped text. Not every program does so on opening the file."""
    texts = [value for value in row if type(value) is WrappedText]
    if not texts:
        return ""
    lines = max(len(text) // _WIDEST + text.count("\n") + 1 for text in texts)
    return f' ht="{min(lines * _LINE_POINTS, _TALLEST)}" customHeight="1"'


def _widths(rows: Sequence[Sequence[Any]]) -> list[int]:
    """Fit each column to its cells. A cell that is alone in its row may run on to the right."""

    def length(value: Any) -> int:
        if value is None or isinstance(value, float):
            return 0
        return 18 if isinstance(value, datetime) else len(str(value))

    columns = zip_longest(*([row for row in rows if len(row) > 1] or rows))
    return [min(max(_NARROWEST, *map(length, column)) + 3, _WIDEST) for column in columns]
