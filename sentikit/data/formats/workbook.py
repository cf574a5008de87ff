"""Excel's xlsx workbooks."""

import io
import re
from typing import Any

from sentikit.data.cells import as_cell
from sentikit.data.formats.grid import read_grid
from sentikit.data.guards import check_cells, parsing
from sentikit.data.names import is_usual_name, name_key
from sentikit.data.options import Reading
from sentikit.data.sources.unpacking import open_zip
from sentikit.data.table import RawTable
from sentikit.errors import InputError, some, suggest

_FILLED_CELL = re.compile(rb"""c\s[^<>]{0,200}?\br=["']([A-Za-z]+)(\d+)["'][^<>]*+(?<!/)>""")


def read_workbook(data: bytes, name: str, reading: Reading) -> RawTable:
    """Read the sheet that --sheet names, or else the only one that holds a table."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with parsing(name, "a workbook"):
        _check(data, name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if reading.sheet is not None:
            titles = [_find_sheet(reading.sheet, book.sheet_names, name)]
        else:
            titles = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        sheets = {title: book.get_sheet_by_name(title) for title in titles}
        filled = {title: sheet for title, sheet in sheets.items() if sheet.height}
        if not filled:
            raise InputError(f"{name} is empty.", fix="Check --sheet, and that it was saved.")
        title = _choose(filled, name)
        grid = filled[title].to_python(skip_empty_area=True)
        top = (filled[title].start or (0, 0))[0]
    rows = ((number, list(map(_cell, row))) for number, row in enumerate(grid, top + 1))
    table = read_grid(rows, name, reading, unit="row")
    table.layout = "workbook"
    if len(filled) > 1:
        table.notes.append(f"Read the sheet {title!r} of {some(filled)}; --sheet names another.")
    return table


def _cell(value: Any) -> str:
    return as_cell(value).replace("\r\n", "\n")


def _check(data: bytes, name: str) -> None:
    """Enforce the limits first: the library fills in every cell between the furthest two."""
    if not data.startswith(b"PK"):
        raise _not_xlsx(name)
    with open_zip(io.BytesIO(data), name) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise _not_xlsx(name)
        for member in archive.infolist():
            with archive.open(member) as stream:
                contents = stream.read(member.file_size + 1)
            rows, columns = 0, set()
            for cell in _FILLED_CELL.finditer(contents if b"sheetData" in contents else b""):
                rows = max(rows, int(cell[2]))
                columns.add(cell[1].upper())
            check_cells(rows, max(map(_column_number, columns), default=0), name)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(letters[:8][::-1]))


def _not_xlsx(name: str) -> InputError:
    return InputError(
        f"{name} is not an xlsx workbook: it is of another kind, or has a password.",
        fix="Save it as xlsx or CSV, without a password. If it is an archive, unpack it.",
    )


def _find_sheet(wanted: str | int, titles: list[str], name: str) -> str:
    by_name = {name_key(title): title for title in titles} if isinstance(wanted, str) else {}
    by_position = {str(position): title for position, title in enumerate(titles, 1)}
    if title := {**by_position, **by_name}.get(name_key(str(wanted))):
        return title
    raise InputError(f"{name} has no sheet {wanted!r}.", fix=suggest(wanted, titles))


def _choose(sheets: dict[str, Any], name: str) -> str:
    """Tell the table from a cover sheet or a page of notes."""
    tables = [title for title, sheet in sheets.items() if sheet.height > 1] or list(sheets)
    headed = [
        title
        for title in tables
        if any(is_usual_name(str(c)) for row in sheets[title].to_python(nrows=12) for c in row)
    ]
    largest = max(tables, key=lambda title: sheets[title].height)
    if len(tables) > 1 and headed != [largest]:
        raise InputError(
            f"{name} has several sheets that may be the data: {some(tables)}.",
            fix="Choose one with --sheet, by its name or its position from 1.",
        )
    return largest
