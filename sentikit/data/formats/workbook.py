"""Workbooks: Excel's xlsx and xls, and OpenDocument's ods."""

import io
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from sentikit._support.threads import release_freed_memory
from sentikit.data.cells import as_cell
from sentikit.data.formats.cell_grid import read_grid
from sentikit.data.formats.headers import Row
from sentikit.data.formats.sheets import SheetScan, check_extent, scan_sheets
from sentikit.data.guards import parsing
from sentikit.data.names import is_usual_name, name_key
from sentikit.data.options import Name, Reading
from sentikit.data.table import Format, RawTable, stack
from sentikit.errors import InputError, some, suggest


def read_workbook(data: bytes, name: str, reading: Reading) -> RawTable:
    """Read the sheets that --sheet names as one table, or else the only sheet that holds one."""
    with parsing(name, "a workbook"):
        scans = scan_sheets(data, name)
        sheets = _open_sheets(data, name, reading, scans)
        titles = list(sheets) if reading.sheets else [_choose(sheets, scans, name)]
        tables = []
        for title in titles:
            own_name = name if len(titles) == 1 else f"{name}, sheet {title!r}"
            tables.append(_read_sheet(sheets[title], scans[title], own_name, reading))
    table = stack(tables, name)
    if len(sheets) > len(titles):
        others = some(title for title in sheets if title not in titles)
        table.notes.append(f"Read the sheet {titles[0]!r}. --sheet chooses another: {others}.")
    del sheets
    release_freed_memory()  # The library held its own copy of every text.
    return table


def _open_sheets(
    data: bytes, name: str, reading: Reading, scans: defaultdict[str, SheetScan]
) -> dict[str, Any]:
    """Return the named sheets, or else the visible ones, without those that are empty."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except CalamineError:
        if scans:
            raise
        raise InputError(
            f"{name} is not an xlsx, xls or ods workbook: "
            "it is of another kind, or has a password.",
            fix="Save it as xlsx or CSV, without a password. If it is an archive, unpack it.",
        ) from None
    titles = [_find_sheet(wanted, book.sheet_names, name) for wanted in reading.sheets]
    titles = titles or [
        s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible
    ]
    sheets = {}
    for title in titles:
        check_extent(scans[title], title, name)
        sheet = book.get_sheet_by_name(title)
        if sheet.height:
            sheets[title] = sheet
        if sheet.height and not scans[title].filled:  # An xls file cannot be scanned beforehand.
            corner = (sheet.end[0] + 1, sheet.end[1] + 1) if sheet.end else (0, 0)
            check_extent(SheetScan(len(data) // 6, corner, corner), title, name)
    if not sheets:
        raise InputError(f"{name} is empty.", fix="Check --sheet, and that it was saved.")
    return sheets


def _read_sheet(sheet: Any, scan: SheetScan, name: str, reading: Reading) -> RawTable:
    merged: dict[int, list[int]] = defaultdict(list)
    table = read_grid(_rows(sheet, scan, merged), name, Format.WORKBOOK, reading)
    table.merged, table.marks = dict(merged), scan.marks
    table.sheet, table.first_column = sheet.name, sheet.start[1] + 1
    table.notes += [f"Skipped the row of totals in {name}, row {t.bottom}." for t in scan.totalled]
    if scan.filtered:
        table.notes.append(
            f"A filter hides {scan.filtered:,} of the rows in {name}. All {len(table):,} were read."
        )
    positions = [column - table.first_column for column in scan.unsaved_formulas]
    table.uncalculated = [at for at in positions if 0 <= at < len(table.header)]
    return table


def _rows(sheet: Any, scan: SheetScan, merged: dict[int, list[int]]) -> Iterator[Row]:
    """Yield the rows, with totals blanked.

    A merged cell gives its value to every row that it spans, and `merged` gains those places.
    """
    grid, (top, left) = sheet.to_python(skip_empty_area=True), sheet.start
    for (first, column), (last, _) in sheet.merged_cell_ranges or scan.merged:
        if 0 <= first - top < len(grid) and 0 <= column - left < sheet.width:
            for number, row in enumerate(grid[first - top + 1 : last - top + 1], first + 2):
                row[column - left] = grid[first - top][column - left]
                merged[number].append(column - left)
    for area in scan.totalled:
        if 0 < area.bottom - top <= len(grid):
            for column in range(max(area.left - 1 - left, 0), min(area.right - left, sheet.width)):
                grid[area.bottom - top - 1][column] = ""
    for number, row in enumerate(grid, top + 1):
        yield number, [as_cell(value).replace("\r\n", "\n") for value in row]


def _find_sheet(wanted: Name, titles: list[str], name: str) -> str:
    by_name = {name_key(title): title for title in titles} if isinstance(wanted, str) else {}
    by_position = {str(position): title for position, title in enumerate(titles, 1)}
    if title := {**by_position, **by_name}.get(name_key(str(wanted))):
        return title
    raise InputError(f"{name} has no sheet {wanted!r}.", fix=suggest(wanted, titles))


def _choose(sheets: dict[str, Any], scans: dict[str, SheetScan], name: str) -> str:
    """Return the sheet that holds the table, as opposed to a cover or a page of notes."""
    tables = [title for title, sheet in sheets.items() if sheet.height > 1]
    tables = [title for title in tables if not scans[title].ours] or list(sheets)
    headed = [
        title
        for title in tables
        if any(is_usual_name(str(c)) for row in sheets[title].to_python(nrows=12) for c in row)
    ]
    largest = max(tables, key=lambda title: sheets[title].height)
    if len(tables) > 1 and headed != [largest]:
        raise InputError(
            f"{name} has several sheets that may be the data: {some(tables)}.",
            fix="Choose with --sheet, by name or by position from 1. Repeat it to read several.",
        )
    return largest
