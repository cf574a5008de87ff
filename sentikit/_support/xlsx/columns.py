"""Add columns to the right of a sheet's table, and change nothing that is already there."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from xml.dom.minidom import Element

from sentikit._support.xlsx.cells import CellWriter, column_letters, column_number
from sentikit._support.xlsx.parts import BOOK, Package, append, find_all
from sentikit.errors import InputError

MOST_COLUMNS = 16_384

# The rows may be too many for a tree of elements, so they are edited as text.
_SHEET_DATA = re.compile(r"<((?:\w+:)?)sheetData\b[^>]*>")
_ROW = re.compile(r"<(?:\w+:)?row\b([^>]*?)/?>")
_CELL = re.compile(r"<(?:\w+:)?c\b([^>]*?)(?:/>|>(.*?)</(?:\w+:)?c>)", re.DOTALL)
_CELL_TAG = re.compile(r"<(/?)(?=(?:c|v|is|t)\b)")
_POSITION = re.compile(r"""\sr\s*=\s*["']([A-Za-z]*)(\d+)""")
_STYLE = re.compile(r"""\ss\s*=\s*["']\d+["']""")
_SPANS = re.compile(r"""\sspans\s*=\s*["'][^"']*["']""")
_FILLED = re.compile(r"<(?:\w+:)?f\b|>[^<]")
_RANGE_END = re.compile(r"(?<=:)(\$?)([A-Za-z]+)(?=\$?\d+$)")


@dataclass(frozen=True)
class NewColumns:
    """What to add to one sheet. Rows count from 1."""

    names: Sequence[str]
    header_row: int | None
    rows: Mapping[int, Sequence[Any]]
    widths: Sequence[float]


def add_columns(package: Package, part: str, new: NewColumns, writer: CellWriter) -> None:
    """Add `new` to the sheet in `part`. A filter or table beside them grows to include them."""
    xml = package.read(part).decode("utf-8-sig")
    opening = _SHEET_DATA.search(xml)
    assert opening is not None  # The sheet has been read, so it has rows.
    prefix, end = opening[1], xml.rindex(f"</{opening[1]}sheetData")
    rows = dict(_split_rows(xml[opening.end() : end], prefix))
    package.write(part, xml[: opening.end()] + "<!--rows-->" + xml[end:])
    sheet = package.root(part)

    top = new.header_row or min(new.rows, default=1)
    last = _last_column(rows, sheet, top)
    if last + len(new.names) > MOST_COLUMNS:
        raise InputError(
            f"The sheet has no room for more columns: Excel's limit is {MOST_COLUMNS:,}.",
            fix="Choose the columns to write with --columns, or write a .csv file.",
        )
    header = {} if new.header_row is None else {new.header_row: new.names}
    for number, values in {**header, **new.rows}.items():
        attributes, cells = rows.get(number, (f' r="{number}"', ""))
        style = _last_style(cells, last) if number == new.header_row else ""
        added = "".join(
            writer.cell(f"{column_letters(column)}{number}", value, style)
            for column, value in enumerate(values, last + 1)
        )
        added = _CELL_TAG.sub(rf"<\1{prefix}", added) if prefix else added
        rows[number] = _SPANS.sub("", attributes), _insert(cells, added, last, len(values))

    _set_widths(sheet, last + 1, new.widths)
    _widen_ranges(package, part, new, last)
    body = "".join(f"<{prefix}row{a}>{c}</{prefix}row>" for _, (a, c) in sorted(rows.items()))
    package.write(part, package.read(part).decode().replace("<!--rows-->", body, 1))


def _split_rows(xml: str, prefix: str) -> Iterator[tuple[int, tuple[str, str]]]:
    """Yield each row's number, attributes and cells. A row need not state its number."""
    number, pieces = 0, _ROW.split(xml)
    for attributes, rest in zip(pieces[1::2], pieces[2::2], strict=True):
        stated = _POSITION.search(attributes)
        number = int(stated[2]) if stated else number + 1
        attributes += "" if stated else f' r="{number}"'
        yield number, (attributes, rest.rpartition(f"</{prefix}row")[0])


def _split_cells(cells: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Yield each cell of a row with its column, which it need not state."""
    column = 0
    for cell in _CELL.finditer(cells):
        stated = _POSITION.search(cell[1])
        column = column_number(stated[1]) if stated else column + 1
        yield column, cell


def _may_pass(cells: str, column: int) -> bool:
    """Whether a row may go on past `column`. A look at its last cell spares splitting most rows."""
    tail = cells[cells.rfind("<c ") :]
    stated = _POSITION.match(tail, len("<c"))
    return not stated or "<c>" in tail or column_number(stated[1]) > column


def _last_column(rows: Mapping[int, tuple[str, str]], sheet: Element, top: int) -> int:
    """Return the last column that has a value, a formula or a merged cell, from row `top` on."""
    last = 0
    for cells in (cells for number, (_, cells) in rows.items() if number >= top):
        for column, cell in _split_cells(cells) if _may_pass(cells, last) else ():
            if column > last and _FILLED.search(cell[2] or ""):
                last = column
    merged = [_corners(each.getAttribute("ref")) for each in find_all(sheet, "mergeCell")]
    return max([last, *(right for _, right, bottom in merged if bottom >= top)])


def _last_style(cells: str, last: int) -> str:
    """Return the style of the last heading, for ours to match."""
    filled = [cell[1] for column, cell in _split_cells(cells) if column <= last and cell[2]]
    return found[0] if filled and (found := _STYLE.search(filled[-1])) else ""


def _insert(cells: str, added: str, last: int, count: int) -> str:
    """Put `added` after column `last`, in the place of any cells that have only a format."""
    if cells.endswith(("</c>", "/>")) and not _may_pass(cells, last):
        return cells + added
    placed = list(_split_cells(cells))
    start = max((cell.end() for column, cell in placed if column <= last), default=0)
    end = max((cell.end() for column, cell in placed if column <= last + count), default=0)
    return cells[:start] + added + cells[end:]


def _corners(cells: str) -> tuple[int, int, int]:
    """Return the top row, last column and bottom row of a range.

    >>> _corners("B3:D9"), _corners("C2")
    ((3, 4, 9), (2, 3, 2))
    """
    found = re.findall(r"([A-Za-z]+)\$?(\d+)", cells) or [("A", "0")]
    return int(found[0][1]), column_number(found[-1][0]), int(found[-1][1])


def _set_widths(sheet: Element, first: int, widths: Sequence[float]) -> None:
    """Cut our columns out of the ranges that set widths, which may also hide them."""
    if not find_all(sheet, "cols"):
        sheet.insertBefore(append(sheet, "cols"), find_all(sheet, "sheetData")[0])
    parent = find_all(sheet, "cols")[0]
    ranges = [
        {"min": n, "max": n, "width": w, "customWidth": 1} for n, w in enumerate(widths, first)
    ]
    for old in find_all(parent, "col"):
        own: dict[str, Any] = dict(parent.removeChild(old).attributes.items())
        low, high = int(own["min"]), int(own["max"])
        sides = (low, min(high, first - 1)), (max(low, first + len(widths)), high)
        ranges += [own | {"min": start, "max": end} for start, end in sides if start <= end]
    for each in sorted(ranges, key=lambda each: each["min"]):
        append(parent, "col", **each)


def _widen_ranges(package: Package, part: str, new: NewColumns, last: int) -> None:
    """Sorting a filter or a table moves only its own columns, so ours must be among them."""
    sheet, letters = package.root(part), column_letters(last + len(new.names))

    def adjoins(element: Element) -> bool:
        top, right, _ = _corners(element.getAttribute("ref"))
        return top == new.header_row and last <= right < last + len(new.names)

    def widen(element: Element) -> None:
        element.setAttribute("ref", _RANGE_END.sub(rf"\1{letters}", element.getAttribute("ref")))

    for extent in find_all(sheet, "dimension"):
        _, right, bottom = _corners(extent.getAttribute("ref"))
        right, bottom = max(right, last + len(new.names)), max([bottom, *new.rows])
        extent.setAttribute("ref", f"A1:{column_letters(right)}{bottom}")
    for own in filter(adjoins, find_all(sheet, "autoFilter")):
        widen(own)
        _widen_filter_name(package, part, letters)
    for table in filter(adjoins, map(package.root, package.linked(part, "table").values())):
        # A table that a query fills, or that has no header, cannot simply gain a column.
        if not table.getAttribute("tableType") and table.getAttribute("headerRowCount") != "0":
            for element in (table, *find_all(table, "autoFilter")):
                widen(element)
            parent = find_all(table, "tableColumns")[0]
            ids = [int(column.getAttribute("id")) for column in find_all(parent, "tableColumn")]
            for id, name in enumerate(new.names, max(ids) + 1):
                append(parent, "tableColumn", id=id, name=name)
            parent.setAttribute("count", str(len(ids) + len(new.names)))


def _widen_filter_name(package: Package, part: str, letters: str) -> None:
    """The workbook keeps each sheet's filter range again, under a hidden name."""
    position = str(list(sheet_parts(package).values()).index(part))
    for name in find_all(package.root(BOOK), "definedName"):
        which = name.getAttribute("name"), name.getAttribute("localSheetId")
        if which == ("_xlnm._FilterDatabase", position) and (text := name.firstChild):
            text.nodeValue = _RANGE_END.sub(rf"\1{letters}", text.nodeValue or "")


def sheet_parts(package: Package) -> dict[str, str]:
    """Return each sheet's part by its title, in order. A sheet that is only a chart has ""."""
    parts = package.linked(BOOK, "worksheet")
    return {
        sheet.getAttribute("name"): next(
            (parts.get(id, "") for key, id in sheet.attributes.items() if key.endswith(":id")), ""
        )
        for sheet in find_all(find_all(package.root(BOOK), "sheets")[0], "sheet")
    }
