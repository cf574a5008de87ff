"""Make a RawTable of a grid of rows, as a delimited file or a sheet gives them."""

import math
from array import array
from collections.abc import Iterable
from itertools import chain, compress, dropwhile, islice

from sentikit.data.cells import Cells
from sentikit.data.formats.header import Row, filled_cells, find_start
from sentikit.data.formats.subheaders import read_subheaders
from sentikit.data.guards import check_cells
from sentikit.data.names import TOTAL, name_key
from sentikit.data.numbers import as_number
from sentikit.data.options import Reading
from sentikit.data.table import Format, RawTable, numbered_header
from sentikit.errors import InputError, some

_ROWS_TO_JUDGE = 200


def read_grid(rows: Iterable[Row], name: str, format: Format, reading: Reading) -> RawTable:
    """Make a table of `rows`, which may hold a title, a header and blank rows."""
    rows = dropwhile(lambda row: not filled_cells(row[1]), rows)
    head = list(islice(rows, _ROWS_TO_JUDGE))
    if not head:
        raise InputError(f"{name} is empty.", fix="Check that it was saved in full.")
    check_cells(1, max(len(cells) for _, cells in head), name)
    start, named = find_start([cells for _, cells in head], reading)
    first = head[start][1]
    header = [cell.strip() for cell in first] if named else numbered_header(len(first))
    table = RawTable(name, format, header, [], named=named)

    if above := [
        " ".join(filled_cells(cells))[:60] for _, cells in head[:start] if filled_cells(cells)
    ]:
        table.notes.append(f"Skipped above the table in {name}: {some(above, 3)}.")
    if named:
        table.header_number, start = head[start][0], start + 1
        start += read_subheaders(table, head[start:])
    else:
        table.notes.append(no_header_note(name))
    _fill(table, chain(head[start:], rows), first if named else None, reading.predicting)
    if named and _ends_in_totals(table):
        table.notes.append(f"Skipped the row of totals in {table.where(len(table) - 1)}.")
        table.cells = [cells[:-1] for cells in table.cells]
        table.numbers = (table.numbers or [])[:-1]
    return table


def no_header_note(name: str) -> str:
    """Return the note for a table whose first row is read as data."""
    return f"{name} seems to have no header, so its first row is data."


def _ends_in_totals(table: RawTable) -> bool:
    """Whether only the last row says "Total" or "Average", and it has a column's sum or mean."""
    if len(table) < 3:
        return False
    captions = [cells for cells in table.cells if name_key(cells[-1][:20]).rstrip(":") in TOTAL]
    return any(cells[-1] not in cells[:-1] for cells in captions) and any(
        map(_ends_in_sum_or_mean, table.cells)
    )


def _ends_in_sum_or_mean(cells: Cells) -> bool:
    if not (last := as_number(cells[-1])):
        return False
    above = [number for number in map(as_number, cells[:-1]) if number is not None]
    if math.isclose(last, sum(above), rel_tol=1e-3):
        return True
    # A review may say just "Average" and give three stars, but not 3.4. Means are often rounded.
    mean = sum(above) / max(len(above), 1)
    return last not in above and math.isclose(last, mean, rel_tol=0.015)


def _fill(table: RawTable, rows: Iterable[Row], header: list[str] | None, predicting: bool) -> None:
    """Give `table` the cells of `rows`, without the blank rows and repeated headers."""
    unit = table.format.unit
    width, lines, repeats, spacing = len(table.header), array("q"), [], []
    flat: list[str] = []  # One list, since a million small ones keep the garbage collector busy.
    blank: dict[int, bool] = {}  # The rows with nothing in them, and whether they had cells.
    for line, cells in rows:
        if len(cells) != width or not cells[0].strip() or cells == header:
            if cells == header and width > 1:
                repeats.append(line)
                continue
            if not filled_cells(cells):
                if len(cells) < width > 1:
                    spacing.append(line)
                    continue
                blank[len(lines)], cells = len(cells) >= width, [""] * width
            cells = _fit(cells, table, f"{table.name}, {unit} {line}")
        flat += cells
        lines.append(line)
    table.cells = [flat[column::width] for column in range(width)]
    if repeats:
        table.notes.append(f"Skipped the header again in {table.name}: {unit} {some(repeats, 5)}.")
    table.numbers = lines
    if blank:
        kept = _rows_to_keep(table, blank, predicting)
        spacing += [lines[row] for row in blank if not kept[row]]
        table.cells = [list(compress(cells, kept)) for cells in table.cells]
        table.numbers = lines = array("q", compress(lines, kept))
    if inside := sorted(line for line in spacing if lines and line < lines[-1]):
        table.notes.append(f"Skipped blank rows in {table.name}: {unit} {some(inside, 5)}.")


def _rows_to_keep(table: RawTable, blank: dict[int, bool], predicting: bool) -> list[bool]:
    """Decide which blank rows are data: those inside a table whose other rows have blanks too."""
    rows = end = len(table)
    alone = predicting and len(table.header) == 1  # Here a last empty text is written as "".
    own = [cells for name, cells in zip(table.header, table.cells, strict=True) if name]
    while end - 1 in blank or (end - 2 in blank and not any(cells[end - 1] for cells in own)):
        if end - 1 not in blank:
            table.notes.append(f"Skipped a stray cell below the table: {table.where(end - 1)}.")
        elif alone and blank[end - 1]:
            break
        end -= 1
    inside = sum(row < end for row in blank)
    gaps = predicting or any(inside < cells[:end].count("") < end for cells in table.cells)
    return [row < end and (gaps or row not in blank) for row in range(rows)]


def _fit(cells: list[str], table: RawTable, where: str) -> list[str]:
    """Refuse a ragged row, unless it differs only by separators at the end of a line."""
    width = len(table.header)
    if filled_cells(cells[width:]) or filled_cells(table.header[len(cells) :]):
        raise InputError(
            f"{where} has {len(cells)} field{'s' * (len(cells) != 1)}, "
            f"but the {'header' if table.named else 'first row'} has {width}.",
            fix="Put quotes around any text that holds the separator or a line break. "
            "For another separator use --delimiter, and for one text a line, --lines.",
        )
    return cells[:width] + [""] * (width - len(cells))
