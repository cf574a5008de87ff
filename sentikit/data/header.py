"""Find where a table starts in a grid of rows, and whether it has a header."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import chain, compress, dropwhile, islice
from typing import TypeAlias

from sentikit.data.cells import Cells
from sentikit.data.names import LABEL_VALUES, is_usual_name, name_key
from sentikit.data.numbers import as_number, is_missing, mostly_numbers
from sentikit.data.options import Reading
from sentikit.data.table import Table, by_line, numbered_header
from sentikit.errors import InputError, some

Row: TypeAlias = tuple[int, list[str]]  # The line on which it starts, and its cells.

_TITLE_ROWS = 12
_ROWS_TO_JUDGE = 200


def read_grid(rows: Iterable[Row], name: str, reading: Reading, unit: str = "line") -> Table:
    """Make a table of `rows`, which may hold a title, a header and blank rows."""
    rows = dropwhile(lambda row: not _filled(row[1]), rows)
    head = list(islice(rows, _ROWS_TO_JUDGE))
    if not head:
        raise InputError(f"{name} is empty.", fix="Check that it was saved in full.")
    start, named = _find_start([cells for _, cells in head], reading)
    first = head[start][1]
    header = [cell.strip() for cell in first] if named else numbered_header(len(first))
    table = Table(name, "table", header, [], named=named)

    if above := [" ".join(_filled(cells))[:60] for _, cells in head[:start] if _filled(cells)]:
        table.notes.append(f"Skipped above the table in {name}: {some(above, 3)}.")
    if not named:
        table.notes.append(f"{name} seems to have no header, so its first row is data.")
    body = chain(head[start + named :], rows)
    _fill(table, body, first if named else None, reading.predicting, unit)
    return table


def _fill(
    table: Table, rows: Iterable[Row], header: list[str] | None, predicting: bool, unit: str
) -> None:
    width, lines, repeats = len(table.header), array("q"), []
    flat: list[str] = []  # One list, since a million small ones keep the garbage collector busy.
    blank: dict[int, bool] = {}  # The rows with nothing in them, and whether they had cells.
    for line, cells in rows:
        if len(cells) != width or not cells[0].strip() or cells == header:
            if cells == header and width > 1:
                repeats.append(line)
                continue
            if not _filled(cells):
                blank[len(lines)], cells = len(cells) >= width, [""] * width
            cells = _fit(cells, table, f"{table.name}, {unit} {line}")
        flat += cells
        lines.append(line)
    table.cells = [flat[column::width] for column in range(width)]
    if repeats:
        table.notes.append(f"Skipped the header again in {table.name}: {unit} {some(repeats, 5)}.")
    if blank:
        lines = _drop_blank_rows(table, lines, blank, predicting, unit)
    table.place = by_line(lines, unit)


def _drop_blank_rows(
    table: Table, lines: "array[int]", blank: dict[int, bool], predicting: bool, unit: str
) -> "array[int]":
    """Tell spacing from empty instances: these have cells, and lie among rows with other gaps."""
    end = len(lines)
    alone = predicting and len(table.header) == 1  # Here an empty text is a blank line, or "".
    while end - 1 in blank and not (alone and blank[end - 1]):
        end -= 1
    gaps = predicting or any(len(blank) < cells.count("") < len(lines) for cells in table.cells)
    dropped = {row for row, full in blank.items() if not (alone or (full and gaps))}
    if inside := [lines[row] for row in sorted(dropped) if row < end]:
        table.notes.append(f"Skipped blank rows in {table.name}: {unit} {some(inside, 5)}.")
    kept = [row not in dropped for row in range(end)]
    table.cells = [list(compress(cells, kept)) for cells in table.cells]
    return array("q", compress(lines, kept))


def _fit(cells: list[str], table: Table, where: str) -> list[str]:
    """Refuse a ragged row, unless it differs only by separators at the end of a line."""
    width = len(table.header)
    if _filled(cells[width:]) or _filled(table.header[len(cells) :]):
        raise InputError(
            f"{where} has {len(cells)} field{'s' * (len(cells) != 1)}, "
            f"but the {'header' if table.named else 'first row'} has {width}.",
            fix="Put quotes around any text that holds the separator or a line break. "
            "For another separator use --delimiter, and for one text a line, --lines.",
        )
    return cells[:width] + [""] * (width - len(cells))


def _filled(cells: Cells) -> list[str]:
    return [cell for cell in map(str.strip, cells) if cell]


def _find_start(rows: Sequence[list[str]], reading: Reading) -> tuple[int, bool]:
    """Return the position of the table's first row, and whether that row is a header."""
    expected = set(map(name_key, reading.expected_names))
    filled = [position for position, row in enumerate(rows) if _filled(row)]
    sizes = [len(_filled(rows[position])) for position in filled]

    def known(position: int) -> int:
        return sum(is_usual_name(cell) or name_key(cell) in expected for cell in rows[position])

    # A table starts at the top, after a gap, or at a row that is fuller than all above it.
    starts = [
        position
        for rank, position in enumerate(filled[:_TITLE_ROWS])
        if rank == 0
        or known(position) >= 2
        or (position - 1 not in filled and (sizes[rank] > 1 or known(position)))
        or (sizes[rank] > max(sizes[:rank]) and (sizes[0] == 1 or known(position)))
    ]
    headers = [at for at in starts if _is_header(rows[at], rows[at + 1 :], known(at))]
    if headers:
        return max(headers, key=lambda at: (known(at), len(_filled(rows[at])))), True
    if len(rows[filled[0]]) == 1 and len(filled) > 2:  # Perhaps a title over rows with no header.
        widths = {len(rows[position]) for position in filled[1:]}
        if len(widths) == 1 and widths != {1}:
            return filled[1], False
    return filled[0], False


def _is_header(row: list[str], below: Sequence[list[str]], known: int) -> bool:
    """Whether `row` is unlike the rows below it, in the way that names are unlike values."""
    names = _filled(row)
    if known == len(names):
        return True
    below = [other for other in below if len(other) == len(row) and other != row]
    columns = [
        (cell.strip(), _filled([other[position] for other in below]))
        for position, cell in enumerate(row)
        if cell.strip() and (position < 100 or position == len(row) - 1)
    ]
    if len(names) > 2 and names == [str(number) for number in range(len(names))]:
        return bool(known) or any(not mostly_numbers(values) for _, values in columns)  # pandas
    if len(names) == 1 and not (len(row) == 2 and not row[0].strip()):
        return False
    over_numbers = [cell for cell, values in columns if mostly_numbers(values)]
    worded = [cell for cell in over_numbers if as_number(cell) is None and not is_missing(cell)]
    if worded and (known or 2 * len(worded) >= len(over_numbers)):
        return True
    if any(name_key(cell) in map(name_key, values) for cell, values in columns):
        return known >= 2
    if known:
        return True
    if any(as_number(cell) is not None or name_key(cell) in LABEL_VALUES for cell in names):
        return False
    repeated = any(len(set(values)) < len(values) for _, values in columns)
    return all(_could_be_name(cell, 4 if repeated else 1) for cell in names)


def _could_be_name(cell: str, most_words: int) -> bool:
    return len(cell) <= 40 and len(cell.split()) <= most_words and cell[-1] not in ".!。！"
