"""Workbooks: Excel's xlsx and xls, and OpenDocument's ods.

python-calamine reads the cells. It fills in every cell up to the furthest one, and does not report
formulas, filters or totals, so each sheet's XML is scanned first.
"""

import io
import re
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, TypeAlias
from xml.etree import ElementTree

from sentikit import limits
from sentikit._support.threads import release_freed_memory
from sentikit.data.cells import as_cell
from sentikit.data.formats.cell_grid import read_grid
from sentikit.data.formats.xlsx_package import Area, Package, column_number
from sentikit.data.guards import check_cells, open_zip, parsing
from sentikit.data.names import is_usual_name, name_key
from sentikit.data.options import Name, Reading
from sentikit.data.table import Format, RawTable, stack
from sentikit.errors import InputError, some, suggest

Cell: TypeAlias = tuple[int, int]  # A row and a column.

_CELL = rb"""c\s[^<>]{0,200}?\br=["']([A-Za-z]{1,8})(\d+)["']"""
_FILLED_CELL = re.compile(_CELL + rb"[^<>]*+(?<!/)>(?!</)")
_FORMULA = re.compile(_CELL + rb"([^<>]*+)><f\b[^<>]*+>(?:[^<>]*+</f>)?(?:<v>([^<]*+))?")
_HIDDEN_ROW = re.compile(rb"""row\s[^<>]{0,300}?\bhidden=["'](?:1|true)""")
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass
class Sheet:
    """A sheet, with what its XML shows. Rows and columns count from 1, except in `merged`."""

    cells: Any = None  # The library's sheet, once it is opened.
    filled: int = 0
    lowest: Cell = (0, 0)
    rightmost: Cell = (0, 0)
    unsaved_formulas: list[int] = field(default_factory=list)  # Their columns.
    merged: list[tuple[Cell, Cell]] = field(default_factory=list)  # Corners, from 0.
    filtered: int = 0  # The number of rows that a filter hides.
    totalled: list[Area] = field(default_factory=list)  # Tables that end in a row of totals.
    ours: bool = False  # Whether sentikit added the sheet, as it does a summary.
    marks: list[str] = field(default_factory=list)  # Of the columns that sentikit added.


def read_workbook(data: bytes, name: str, reading: Reading) -> RawTable:
    """Read the sheets that --sheet names as one table, or else the only sheet that holds one."""
    with parsing(name, "a workbook"):
        sheets = _open_sheets(data, name, reading)
        titles = list(sheets) if reading.sheets else [_choose(sheets, name)]
        tables = [
            _read_sheet(sheets[title], f"{name}, sheet {title!r}" if titles[1:] else name, reading)
            for title in titles
        ]
    table = stack(tables, name)
    if len(sheets) > len(titles):
        others = some(title for title in sheets if title not in titles)
        table.notes.append(f"Read the sheet {titles[0]!r}. --sheet chooses another: {others}.")
    sheets.clear()
    release_freed_memory()  # The library held its own copy of every text.
    return table


def _open_sheets(data: bytes, name: str, reading: Reading) -> dict[str, Sheet]:
    """Return the named sheets, or else the visible ones, without those that are empty."""
    from python_calamine import (
        CalamineError,
        CalamineWorkbook,
        MergedCellsNotSupported,
        SheetVisibleEnum,
    )

    scanned = _scan(data, name) if data.startswith(b"PK") else {}
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except CalamineError:
        if scanned:
            raise
        raise InputError(
            f"{name} is not an xlsx, xls or ods workbook: "
            "it is of another kind, or has a password.",
            fix="Save it as xlsx or CSV, without a password. If it is an archive, unpack it.",
        ) from None
    named = [_find_sheet(wanted, book.sheet_names, name) for wanted in reading.sheets]
    visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    sheets = {}
    for title in named or visible:
        sheet = scanned.get(title, Sheet())
        _check_extent(sheet, title, name)
        try:
            sheet.cells = book.get_sheet_by_name(title, load_merged_cells=True)
            sheet.merged = sheet.cells.merged_cell_ranges
        except MergedCellsNotSupported:  # It is ods, so the scan has listed them.
            sheet.cells = book.get_sheet_by_name(title, load_merged_cells=False)
        if sheet.cells.height:
            sheets[title] = sheet
        if sheet.cells.height and not sheet.filled:  # An xls file cannot be scanned beforehand.
            corner = (sheet.cells.end[0] + 1, sheet.cells.end[1] + 1)
            _check_extent(Sheet(None, len(data) // 6, corner, corner), title, name)
    if not sheets:
        raise InputError(f"{name} is empty.", fix="Check --sheet, and that it was saved.")
    return sheets


def _find_sheet(wanted: Name, titles: list[str], name: str) -> str:
    by_name = {name_key(title): title for title in titles} if isinstance(wanted, str) else {}
    by_position = {str(position): title for position, title in enumerate(titles, 1)}
    if title := {**by_position, **by_name}.get(name_key(str(wanted))):
        return title
    raise InputError(f"{name} has no sheet {wanted!r}.", fix=suggest(wanted, titles))


def _choose(sheets: dict[str, Sheet], name: str) -> str:
    """Return the sheet that holds the table, as opposed to a cover or a page of notes."""
    tables = [t for t, sheet in sheets.items() if sheet.cells.height > 1 and not sheet.ours]
    tables = tables or list(sheets)
    tops = {title: chain(*sheets[title].cells.to_python(nrows=12)) for title in tables}
    headed = [title for title in tables if any(is_usual_name(str(cell)) for cell in tops[title])]
    largest = max(tables, key=lambda title: sheets[title].cells.height)
    if len(tables) > 1 and headed != [largest]:
        raise InputError(
            f"{name} has several sheets that may be the data: {some(tables)}.",
            fix="Choose with --sheet, by name or by position from 1. Repeat it to read several.",
        )
    return largest


def _read_sheet(sheet: Sheet, name: str, reading: Reading) -> RawTable:
    grid, (top, left) = sheet.cells.to_python(skip_empty_area=True), sheet.cells.start
    merged = defaultdict(list)
    # A merged cell gives its value to every row that it spans.
    for (first, column), (last, _) in sheet.merged:
        if 0 <= first - top < len(grid) and 0 <= column - left < sheet.cells.width:
            for number, row in enumerate(grid[first - top + 1 : last - top + 1], first + 2):
                row[column - left] = grid[first - top][column - left]
                merged[number].append(column - left)
    for area in sheet.totalled:
        if 0 < area.bottom - top <= len(grid):
            row = grid[area.bottom - top - 1]
            for column in range(max(area.left - 1 - left, 0), min(area.right - left, len(row))):
                row[column] = ""
    rows = ([as_cell(value).replace("\r\n", "\n") for value in row] for row in grid)

    table = read_grid(enumerate(rows, top + 1), name, Format.WORKBOOK, reading)
    table.merged, table.marks = dict(merged), sheet.marks
    table.sheet, table.first_column = sheet.cells.name, left + 1
    table.notes += [f"Skipped the row of totals in {name}, row {t.bottom}." for t in sheet.totalled]
    if sheet.filtered:
        hides = f"A filter hides {sheet.filtered:,} of the rows in {name}."
        table.notes.append(f"{hides} All {len(table):,} were read.")
    positions = [column - table.first_column for column in sheet.unsaved_formulas]
    table.uncalculated = [at for at in positions if 0 <= at < len(table.header)]
    return table


def _check_extent(sheet: Sheet, title: str, name: str) -> None:
    """Refuse a sheet that is too large, or that a stray cell makes so."""
    rows, columns = sheet.lowest[0], sheet.rightmost[1]
    allowed = max(limits.SHEET_FREE_CELLS, limits.SHEET_RATIO * sheet.filled)
    if rows * columns > min(allowed, limits.SHEET_CELLS):
        from xlsxwriter.utility import xl_col_to_name

        cells = dict.fromkeys((sheet.lowest, sheet.rightmost))
        corners = " and ".join(f"{xl_col_to_name(column - 1)}{row}" for row, column in cells)
        raise InputError(
            f"The sheet {title!r} of {name} reaches to {corners}: {rows:,} × {columns:,} cells, "
            f"past the limit of {min(allowed, limits.SHEET_CELLS):,}.",
            fix="Delete any stray cell far from the table, or save the table as CSV.",
        )
    check_cells(rows, columns, name)


def _scan(data: bytes, name: str) -> dict[str, Sheet]:
    """Scan each sheet of an xlsx or ods file."""
    with open_zip(io.BytesIO(data), name) as archive:
        for member in archive.infolist():  # This fails if it is larger than it claims to be.
            with archive.open(member) as stream:
                stream.read(member.file_size + 1)
        if "content.xml" in archive.namelist():
            return _scan_ods(archive, name)
    package = Package(data)
    sheets = {title: _scan_xlsx(package, part) for title, part in package.sheets().items()}
    marked, marks = (package.marks(), package.fingerprints()) if sheets else ({}, [])
    for title, sheet in sheets.items():
        sheet.ours, sheet.marks = title in marked, marks
    return sheets


def _scan_xlsx(package: Package, part: str) -> Sheet:
    sheet, xml, last_rows = Sheet(), package.read(part), dict[bytes, int]()
    for cell in _FILLED_CELL.finditer(xml):
        sheet.filled += 1
        last_rows[cell[1]] = max(last_rows.get(cell[1], 0), int(cell[2]))
    cells = [(row, column_number(letters)) for letters, row in last_rows.items()] or [(0, 0)]
    sheet.lowest, sheet.rightmost = max(cells), max(cells, key=lambda cell: cell[1])

    results = defaultdict(set)  # Of each column's formulas.
    for letters, _, attributes, value in _FORMULA.findall(xml) if b"<f" in xml else ():
        is_text = b'"str"' in attributes  # Then an empty result is a result.
        results[column_number(letters)].add(b"text" if is_text and not value else value)
    # XlsxWriter saves 0 as the result of every formula, and asks Excel to calculate on opening.
    zeros = {b"0"} if b'fullCalcOnLoad="1"' in package.read(package.main) else None
    sheet.unsaved_formulas = [at for at, found in results.items() if b"" in found or found == zeros]

    tables = package.linked(part, "table").values()
    for table in map(package.root, tables):
        if table.getAttribute("totalsRowCount") not in ("", "0"):
            sheet.totalled.append(Area.of(table))
    if any(b"filterColumn" in each for each in (xml, *map(package.read, tables))):
        sheet.filtered = len(_HIDDEN_ROW.findall(xml))
    return sheet


def _scan_ods(archive: zipfile.ZipFile, name: str) -> dict[str, Sheet]:
    sheets, sheet, row = {}, Sheet(), 0
    with archive.open("content.xml") as stream:
        for _, element in ElementTree.iterparse(stream):
            if element.tag == f"{_ODS}table-row":
                rows, column = int(element.get(f"{_ODS}number-rows-repeated", 1)), 0
                for cell in element:
                    if spanned := int(cell.get(f"{_ODS}number-rows-spanned", 0)):
                        sheet.merged.append(((row, column), (row + spanned - 1, column)))
                    column += int(cell.get(f"{_ODS}number-columns-repeated", 1))
                    if len(cell) or any(key.endswith("value-type") for key in cell.attrib):
                        sheet.filled, sheet.lowest = sheet.filled + 1, (row + rows, column)
                        sheet.rightmost = max(sheet.rightmost, sheet.lowest, key=lambda at: at[1])
                if element.get(f"{_ODS}visibility") == "filter":
                    sheet.filtered += rows
                row += rows
                element.clear()
            elif element.tag == f"{_ODS}table":
                title = element.get(f"{_ODS}name", "")
                _check_extent(sheet, title, name)  # The library reads all the sheets at once.
                sheets[title], sheet, row = sheet, Sheet(), 0
    return sheets
