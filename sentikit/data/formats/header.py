"""Find where a table starts in a grid of rows, and whether it has a header."""

from collections.abc import Sequence

from sentikit.data.cells import Cells
from sentikit.data.names import LABEL_VALUES, is_usual_name, name_key
from sentikit.data.numbers import as_number, is_missing, mostly_numbers
from sentikit.data.options import Reading

_TITLE_ROWS = 12


def filled_cells(cells: Cells) -> list[str]:
    """Return the cells that are not blank, without their padding."""
    return [cell for cell in map(str.strip, cells) if cell]


def find_start(rows: Sequence[list[str]], reading: Reading) -> tuple[int, bool]:
    """Return the position of the table's first row, and whether that row is a header."""
    expected = set(map(name_key, reading.expected_names))
    filled = [position for position, row in enumerate(rows) if filled_cells(row)]
    sizes = [len(filled_cells(rows[position])) for position in filled]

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
    headers = [
        at
        for at in starts
        if (known(at) or at == filled[0] or 2 * at < len(rows))
        and _is_header(rows[at], rows[at + 1 :], known(at))
    ]
    if headers:  # Of two alike, the upper is likelier to be a detail such as "Exported by, Ann".
        order = headers if reading.predicting else headers[::-1]
        best = max(order, key=lambda at: (known(at), len(filled_cells(rows[at]))))
        return next(at for at in headers if rows[at] == rows[best]), True
    if len(rows[filled[0]]) == 1 and len(filled) > 2:  # Perhaps a title over rows with no header.
        widths = {len(rows[position]) for position in filled[1:]}
        if len(widths) == 1 and widths != {1}:
            return filled[1], False
    return filled[0], False


def _is_header(row: list[str], below: Sequence[list[str]], known: int) -> bool:
    """Whether `row` is unlike the rows below it, in the way that names are unlike values."""
    names = filled_cells(row)
    if known == len(names):
        return True
    below = [other for other in below if len(other) == len(row) and other != row]
    columns = [
        (cell.strip(), filled_cells([other[position] for other in below]))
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
