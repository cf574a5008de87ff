"""Add columns to a sheet's table, so that sorting the table keeps them with their rows.

A sheet may be too large for a tree of elements, or even to hold in memory beside its texts. So
its rows are read as a stream, and edited as bytes.
"""

import heapq
import io
import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, groupby, pairwise
from operator import itemgetter
from typing import IO, Any

from xlsxwriter.utility import xl_col_to_name

from sentikit.data.formats.xlsx_package import MOST_COLUMNS, Area, column_number, find_all, parse
from sentikit.output.edited_workbook import EditedWorkbook, append, as_xml
from sentikit.output.new_workbook import Sheet, column_widths

_SHEET_DATA = re.compile(rb"<((?:\w+:)?)sheetData\b[^>]*>")
_CELL = re.compile(rb"<(?:\w+:)?c\b([^>]*?)(?:/>|>(.*?)</(?:\w+:)?c>)", re.DOTALL)
_TAG = re.compile(rb"<(/?)")
_POSITION = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]*)(\d+)""")
_STYLE = re.compile(rb"""\ss\s*=\s*["']\d+["']""")
_SPANS = re.compile(rb"""\sspans\s*=\s*["'][^"']*["']""")
_FILLED = re.compile(rb"<(?:\w+:)?f\b|>[^<]")
_RANGE = re.compile(r"(?:^|(?<=!))(\$?[A-Z]{1,3}\$?\d*:\$?)[A-Z]{1,3}(\$?\d*)(?=,|$)")
_RANGE_NAMES = ("_FilterDatabase", "Print_Area", ".wvu.FilterData")  # How their names end.
_ROWS_GO_HERE = b"<!--rows-->"
_BLOCK_BYTES = 1 << 18


class SheetTable:
    """The Excel table, filter or block of cells that holds `reviews`, and the room to its right."""

    def __init__(self, book: EditedWorkbook, title: str, reviews: Area) -> None:
        self._book, self._title, self._part = book, title, book.sheets()[title]
        pieces = _pieces(book.open(self._part))
        head = next(pieces)
        (tail,) = deque(pieces, maxlen=1)
        self._prefix, self._sheet = _prefix(head), parse(head + _ROWS_GO_HERE + tail)

        tables = {book.root(p): p for p in book.linked(self._part, "table").values()}
        areas = {each: Area.of(each) for each in (*tables, *find_all(self._sheet, "autoFilter"))}
        shared = {
            each: area.shared_rows(reviews)
            for each, area in areas.items()
            if area.left <= reviews.left <= area.right and area.shared_rows(reviews)
        }
        self._frame = max(shared, key=shared.__getitem__, default=None)  # The table or filter.
        self._table_part = tables.pop(self._frame, "") if self._frame else ""
        frame = Area.of(self._frame) if self._frame else reviews
        rows = Area(min(frame.top, reviews.top), 1, max(frame.bottom, reviews.bottom), 1)
        rows = frame if self._table_part else rows
        taken = self._filled_columns(rows, reviews.left)
        for other in map(Area.of, (*tables, *find_all(self._sheet, "mergeCell"))):
            taken.update(range(other.left, other.right + 1) if other.shared_rows(rows) else ())

        if self._table_part:
            right = frame.right
        elif self._frame:
            right = max(column for column in taken if column <= frame.right)
        else:  # Excel sorts the block of cells that ends at the first empty column.
            right = min(c for c in taken if c >= reviews.left and c + 1 not in taken)
        gap = 0 if self._frame else 1  # Without it, a block would be sorted with its neighbour.
        end = min((c - gap for c in taken if c > right), default=MOST_COLUMNS + 1)
        self.area = Area(rows.top, frame.left if self._frame else 1, rows.bottom, right)
        self.free_columns = range(right + 1, end)

    def write(
        self, names: Mapping[int, str], header_row: int | None, rows: Mapping[int, Sequence[Any]]
    ) -> None:
        """Write the columns in `names`. `rows` has their cells, in the same order, by row."""
        headers = {header_row} if header_row and header_row >= self.area.top else set()
        if self._frame and self._frame.getAttribute("headerRowCount") != "0":
            headers |= {Area.of(self._frame).top} - rows.keys()
        rows = {**rows, **dict.fromkeys(headers, tuple(names.values()))}
        widths = column_widths(chain([list(names.values())], rows.values()))
        added = {c: width for c, width in zip(names, widths, strict=True) if c > self.area.right}
        if added:
            self._set_widths(added)
            self._widen_ranges(max(added))
        if len(added) < len(names):
            self._book.recalculate()
        if self._table_part:
            self._name_table_columns(names)
        for extent in find_all(self._sheet, "dimension"):
            own = Area.of(extent)
            corner = f"{xl_col_to_name(max([own.right, *names]) - 1)}{max([own.bottom, *rows])}"
            extent.setAttribute("ref", f"A1:{corner}")

        def spread(number: int) -> list[Any]:
            cells = dict(zip(names, rows.get(number, ()), strict=False))
            return list(map(cells.get, range(1, max(names) + 1)))

        ours, _ = self._book.render(Sheet("", map(spread, range(1, max(rows, default=0) + 1))))
        head, tail = as_xml(self._sheet).split(_ROWS_GO_HERE)
        body = self._joined_rows(ours, set(names), set(rows), headers)
        self._book.written[self._part] = chain([head], body, [tail])

    def _filled_columns(self, rows: Area, start: int) -> set[int]:
        """Return the columns from `start` on that have a value or a formula in `rows`."""
        filled, known = {start}, start
        for number, _, cells in _rows(self._book.open(self._part)):
            if rows.top <= number <= rows.bottom and _may_extend_past(cells, known):
                filled.update(c for c, cell in _cells(cells) if _FILLED.search(cell[2] or b""))
                while known + 1 in filled:
                    known += 1
        return filled

    def _joined_rows(
        self, ours: bytes, columns: set[int], numbers: set[int], headers: set[int]
    ) -> Iterator[bytes]:
        """Yield the sheet's rows. In `numbers`, the cells of `ours` replace those of `columns`."""
        prefix, first = self._prefix, min(columns)
        new = ((number, None, cells) for number, _, cells in _rows(io.BytesIO(ours)))
        merged = heapq.merge(_rows(self._book.open(self._part)), new, key=itemgetter(0))
        for number, found in groupby(merged, itemgetter(0)):
            attributes, cells, added = b' r="%d"' % number, b"", b""
            for _, stated, xml in found:
                if stated is None:
                    added = _TAG.sub(rb"<\1" + prefix, xml) if prefix else xml
                else:
                    attributes, cells = _SPANS.sub(b"", stated), xml
            if number in headers:  # Our headings take the style of the last one before them.
                before = [cell[1] for c, cell in _cells(cells) if c < first and cell[2]]
                if before and (style := _STYLE.search(before[-1])):
                    added = added.replace(b' t="inlineStr"', style[0] + b' t="inlineStr"')
            if number in numbers and _may_extend_past(cells, first - 1):
                kept = {c: cell for c, cell in _cells(cells) if c not in columns}
                placed = sorted((kept | dict(_cells(added))).items())
                cells, added = b"".join(_with_position(cell, c, number) for c, cell in placed), b""
            yield b"<%brow%b>%b%b</%brow>" % (prefix, attributes, cells, added, prefix)

    def _set_widths(self, widths: Mapping[int, int]) -> None:
        """Cut our columns out of the ranges that set widths, which may also hide them."""
        sheet = self._sheet
        if not find_all(sheet, "cols"):
            sheet.insertBefore(append(sheet, "cols"), find_all(sheet, "sheetData")[0])
        parent = find_all(sheet, "cols")[0]
        ranges = [{"min": c, "max": c, "width": w, "customWidth": 1} for c, w in widths.items()]
        for old in find_all(parent, "col"):
            own: dict[str, Any] = dict(parent.removeChild(old).attributes.items())
            low, high = int(own["min"]), int(own["max"])
            sides = (low, min(high, min(widths) - 1)), (max(low, max(widths) + 1), high)
            ranges += [own | {"min": start, "max": end} for start, end in sides if start <= end]
        for each in sorted(ranges, key=itemgetter("min")):
            append(parent, "col", **each)

    def _widen_ranges(self, right: int) -> None:
        """Extend the table, and its filters, sort ranges and print area, to the column `right`."""

        def widened(found: re.Match[str]) -> str:
            own = Area.of(found[0])
            adjoins = own.left <= self.area.right <= own.right < right
            if adjoins and own.shared_rows(self.area):
                return f"{found[1]}{xl_col_to_name(right - 1)}{found[2]}"
            return found[0]

        book = self._book
        tables = [book.root(self._table_part)] if self._table_part else []
        tags = ("autoFilter", "sortState")
        inner = [e for root in (self._sheet, *tables) for tag in tags for e in find_all(root, tag)]
        for element in (*tables, *inner):
            element.setAttribute("ref", _RANGE.sub(widened, element.getAttribute("ref")))
        position = str(list(book.sheets()).index(self._title))
        for name in find_all(book.root(book.main), "definedName"):
            is_range = name.getAttribute("name").endswith(_RANGE_NAMES)
            if is_range and name.getAttribute("localSheetId") == position and name.firstChild:
                name.firstChild.nodeValue = _RANGE.sub(widened, name.firstChild.nodeValue or "")

    def _name_table_columns(self, names: Mapping[int, str]) -> None:
        """List our columns in the Excel table, and in the query that fills it, if one does."""
        book = self._book
        listing = find_all(book.root(self._table_part), "tableColumns")[0]
        queries = list(map(book.root, book.linked(self._table_part, "queryTable").values()))
        for position, name in sorted(names.items()):
            columns = find_all(listing, "tableColumn")
            if position <= self.area.right:
                columns[position - self.area.left].setAttribute("name", name)
                continue
            id = 1 + max(int(column.getAttribute("id")) for column in columns)
            column = append(listing, "tableColumn", id=id, name=name)
            for refresh in (e for query in queries for e in find_all(query, "queryTableRefresh")):
                field = int(refresh.getAttribute("nextId") or id)
                unbound = int(refresh.getAttribute("unboundColumnsRight") or 0)
                refresh.setAttribute("nextId", str(field + 1))
                refresh.setAttribute("unboundColumnsRight", str(unbound + 1))
                fields = find_all(refresh, "queryTableFields")[0]
                append(fields, "queryTableField", id=field, dataBound=0, tableColumnId=id)
                column.setAttribute("uniqueName", str(id))
                column.setAttribute("queryTableFieldId", str(field))


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    """Yield a sheet's XML: all before its rows, then runs of whole rows, then all after them."""
    with file:
        xml = b""
        while not (opening := _SHEET_DATA.search(xml)) and (more := file.read(_BLOCK_BYTES)):
            xml += more
        assert opening is not None
        yield xml[: opening.end()]
        xml, closing = xml[opening.end() :], b"</%bsheetData" % opening[1]
        while closing not in xml and (more := file.read(_BLOCK_BYTES)):
            last_row = max(xml.rfind(b"<%brow" % opening[1]), 0)
            yield xml[:last_row]
            xml = xml[last_row:] + more
        end = max(xml.find(closing), 0)
        yield xml[:end]
        yield xml[end:] + file.read()


def _prefix(head: bytes) -> bytes:
    """Return the namespace prefix of a sheet's tags, given the first of its `_pieces`."""
    return bytes(_SHEET_DATA.findall(head)[0])


def _rows(file: IO[bytes]) -> Iterator[tuple[int, bytes, bytes]]:
    """Yield the number, attributes and cells of a sheet's rows. A row need not state its number."""
    pieces, number = _pieces(file), 0
    prefix = _prefix(next(pieces))
    for piece, _ in pairwise(pieces):  # The last piece has no rows.
        _, *found = re.split(rb"<%brow\b([^>]*?)/?>" % prefix, piece)
        for attributes, rest in zip(found[::2], found[1::2], strict=True):
            stated = _POSITION.search(attributes)
            number = int(stated[2]) if stated else number + 1
            position = b"" if stated else b' r="%d"' % number
            yield number, attributes + position, rest.rpartition(b"</%brow" % prefix)[0]


def _cells(row: bytes) -> Iterator[tuple[int, re.Match[bytes]]]:
    """Yield each cell of a row with its column, which it need not state."""
    column = 0
    for cell in _CELL.finditer(row):
        stated = _POSITION.search(cell[1])
        column = column_number(stated[1]) if stated else column + 1
        yield column, cell


def _with_position(cell: re.Match[bytes], column: int, row: int) -> bytes:
    if _POSITION.search(cell[1]):
        return cell[0]
    split, position = cell.start(1) - cell.start(), f' r="{xl_col_to_name(column - 1)}{row}"'
    return cell[0][:split] + position.encode() + cell[0][split:]


def _may_extend_past(cells: bytes, column: int) -> bool:
    """Whether a row may have cells right of `column`. For speed, only its last cell is read."""
    tail = cells[cells.rfind(b"<c ") :]
    stated = _POSITION.match(tail, len("<c"))
    return not stated or b"<c>" in tail or column_number(stated[1]) > column
