"""Make a RawTable of a grid of rows, as a delimited file or a sheet gives them."""

from array import array
from collections.abc import Iterable
from itertools import chain, compress, dropwhile, islice

from sentikit._support.display import counted
from sentikit.data.formats.footers import FOOTER_ROWS, drop_footer
from sentikit.data.formats.header import Row, filled_cells, find_start
from sentikit.data.formats.subheaders import read_subheaders
from sentikit.data.guards import check_cells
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
    return table


def no_header_note(name: str) -> str:
    """Return the note for a table whose first row is read as data."""
    return f"{name} seems to have no header, so its first row is data."


def _fill(table: RawTable, rows: Iterable[Row], header: list[str] | None, predicting: bool) -> None:
    """Give `table` the cells of `rows`, without blank rows, repeated headers or a footer."""
    unit = table.format.unit
    width, lines, repeats, spacing = len(table.header), array("q"), [], []
    flat: list[str] = []  # One list, since a million small ones keep the garbage collector busy.
    blank: dict[int, bool] = {}  # The rows with nothing in them, and whether they had cells.
    ragged: dict[int, InputError] = {}  # By row. A footer may have any number of fields.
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
            if filled_cells(cells[width:]) or filled_cells(table.header[len(cells) :]):
                ragged[len(lines)] = _ragged(len(cells), table, f"{table.name}, {unit} {line}")
                if len(ragged) > FOOTER_ROWS:
                    raise ragged[min(ragged)]
            cells = cells[:width] + [""] * (width - len(cells))
        flat += cells
        lines.append(line)
    table.cells = [flat[column::width] for column in range(width)]
    if repeats:
        table.notes.append(f"Skipped the header again in {table.name}: {unit} {some(repeats, 5)}.")
    table.numbers = lines
    drop_footer(table)
    if ragged and min(ragged) < len(table):
        raise ragged[min(ragged)]
    del lines[len(table) :]
    if blank := {row: had_cells for row, had_cells in blank.items() if row < len(table)}:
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
    while end - 1 in blank and not (alone and blank[end - 1]):
        end -= 1
    inside = sum(row < end for row in blank)
    gaps = predicting or any(inside < cells[:end].count("") < end for cells in table.cells)
    return [row < end and (gaps or row not in blank) for row in range(rows)]


def _ragged(fields: int, table: RawTable, where: str) -> InputError:
    return InputError(
        f"{where} has {counted(fields, 'field')}, "
        f"but the {'header' if table.named else 'first row'} has {len(table.header)}.",
        fix="Put quotes around any text that holds the separator or a line break. "
        "For another separator use --delimiter, and for one text a line, --lines.",
    )
