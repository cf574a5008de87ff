"""Scan a workbook's XML for what the workbook library does not report.

That library fills in every cell up to the furthest one, so a sheet's extent is checked first.
"""

import io
import re
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field
from typing import TypeAlias
from xml.etree import ElementTree

from sentikit import limits
from sentikit.data.formats.xlsx_package import Area, Package, column_letters, column_number
from sentikit.data.guards import check_cells, open_zip
from sentikit.errors import InputError

Cell: TypeAlias = tuple[int, int]  # A row and a column.

_CELL = rb"""c\s[^<>]{0,200}?\br=["']([A-Za-z]{1,8})(\d+)["']"""
_FILLED_CELL = re.compile(_CELL + rb"[^<>]*+(?<!/)>(?!</)")
_FORMULA = re.compile(_CELL + rb"([^<>]*+)><f\b[^<>]*+>(?:[^<>]*+</f>)?(?:<v>([^<]*+))?")
_HIDDEN_ROW = re.compile(rb"""row\s[^<>]{0,300}?\bhidden=["'](?:1|true)""")
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass
class SheetScan:
    """What was found in one sheet. Rows and columns count from 1, except in `merged`."""

    filled: int = 0
    lowest: Cell = (0, 0)
    rightmost: Cell = (0, 0)
    unsaved_formulas: list[int] = field(default_factory=list)  # Their columns.
    merged: list[tuple[Cell, Cell]] = field(default_factory=list)  # Corners, from 0. For ods.
    filtered: int = 0  # The number of rows that a filter hides.
    totalled: list[Area] = field(default_factory=list)  # Tables that end in a row of totals.
    ours: bool = False  # Whether sentikit added the sheet, as it does a summary.
    marks: list[str] = field(default_factory=list)  # Of the columns that sentikit added.


def scan_sheets(data: bytes, name: str) -> defaultdict[str, SheetScan]:
    """Scan each sheet of an xlsx or ods file. Any other kind of file gives nothing."""
    if not data.startswith(b"PK"):
        return defaultdict(SheetScan)
    with open_zip(io.BytesIO(data), name) as archive:
        for member in archive.infolist():  # This fails if it is larger than it claims to be.
            with archive.open(member) as stream:
                stream.read(member.file_size + 1)
        if "content.xml" not in archive.namelist():
            return defaultdict(SheetScan, _scan_xlsx(Package(data)))
        scans = _scan_ods(archive)
    for title, scan in scans.items():  # The library reads every sheet of an ods file at once.
        check_extent(scan, title, name)
    return defaultdict(SheetScan, scans)


def check_extent(scan: SheetScan, title: str, name: str) -> None:
    """Refuse a sheet that is too large, or that a stray cell makes so."""
    rows, columns = scan.lowest[0], scan.rightmost[1]
    allowed = max(limits.SHEET_FREE_CELLS, limits.SHEET_RATIO * scan.filled)
    if rows * columns > min(allowed, limits.SHEET_CELLS):
        cells = dict.fromkeys((scan.lowest, scan.rightmost))
        corners = " and ".join(f"{column_letters(column)}{row}" for row, column in cells)
        raise InputError(
            f"The sheet {title!r} of {name} reaches to {corners}: {rows:,} × {columns:,} cells, "
            f"past the limit of {min(allowed, limits.SHEET_CELLS):,}.",
            fix="Delete any stray cell far from the table, or save the table as CSV.",
        )
    check_cells(rows, columns, name)


def _scan_xlsx(package: Package) -> dict[str, SheetScan]:
    # XlsxWriter saves 0 as the result of every formula, and asks Excel to calculate on opening.
    unsaved = {b"", b"0"} if b'fullCalcOnLoad="1"' in package.read(package.main) else {b""}
    scans, sheets = {}, package.sheets()
    marks = package.marks() if sheets else {}
    for title, part in sheets.items():
        xml, tables = package.read(part), package.linked(part, "table").values()
        scan = scans[title] = _scan_xlsx_sheet(xml, unsaved)
        scan.ours, scan.marks = title in marks, package.fingerprints()
        for table in map(package.root, tables):
            if table.getAttribute("totalsRowCount") not in ("", "0"):
                scan.totalled.append(Area.of(table))
        if any(b"filterColumn" in each for each in (xml, *map(package.read, tables))):
            scan.filtered = len(_HIDDEN_ROW.findall(xml))
    return scans


def _scan_xlsx_sheet(xml: bytes, unsaved: set[bytes]) -> SheetScan:
    scan, last_rows = SheetScan(), dict[bytes, int]()
    for cell in _FILLED_CELL.finditer(xml):
        scan.filled += 1
        last_rows[cell[1]] = max(last_rows.get(cell[1], 0), int(cell[2]))
    cells = [(row, column_number(letters)) for letters, row in last_rows.items()] or [(0, 0)]
    scan.lowest, scan.rightmost = max(cells), max(cells, key=lambda cell: cell[1])
    results = defaultdict(set)
    for letters, _, attributes, value in _FORMULA.findall(xml) if b"<f" in xml else ():
        is_text = b'"str"' in attributes  # Then an empty result is a result.
        results[column_number(letters)].add(b"text" if is_text and not value else value)
    scan.unsaved_formulas = [
        column for column, values in results.items() if b"" in values or values <= unsaved
    ]
    return scan


def _scan_ods(archive: zipfile.ZipFile) -> dict[str, SheetScan]:
    scans, scan, row = {}, SheetScan(), 0
    with archive.open("content.xml") as stream:
        for _, element in ElementTree.iterparse(stream):
            if element.tag == f"{_ODS}table-row":
                rows, column = int(element.get(f"{_ODS}number-rows-repeated", 1)), 0
                for cell in element:
                    if spanned := int(cell.get(f"{_ODS}number-rows-spanned", 0)):
                        scan.merged.append(((row, column), (row + spanned - 1, column)))
                    column += int(cell.get(f"{_ODS}number-columns-repeated", 1))
                    if len(cell) or any(key.endswith("value-type") for key in cell.attrib):
                        scan.filled, scan.lowest = scan.filled + 1, (row + rows, column)
                        scan.rightmost = max(scan.rightmost, scan.lowest, key=lambda at: at[1])
                if element.get(f"{_ODS}visibility") == "filter":
                    scan.filtered += rows
                row += rows
                element.clear()
            elif element.tag == f"{_ODS}table":
                scans[element.get(f"{_ODS}name", "")], scan, row = scan, SheetScan(), 0
    return scans
