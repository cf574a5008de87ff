"""Find where a table starts in a grid of rows, and whether it has a header."""

import re
from collections.abc import Sequence
from typing import TypeAlias

from sentikit.data.cells import Cells
from sentikit.data.dates import mostly_dates
from sentikit.data.names import LABEL_VALUES, is_usual_name, name_key
from sentikit.data.numbers import as_number, is_missing, mostly_numbers
from sentikit.data.options import Reading

Row: TypeAlias = tuple[int, list[str]]  # The line on which it starts, and its cells.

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
        """Count the cells of a row that are the names of columns."""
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
    columns = over_columns(row, below)
    if len(names) > 2 and names == [str(number) for number in range(len(names))]:
        return bool(known) or any(not mostly_numbers(values) for _, values in columns)  # pandas
    if len(names) == 1 and not (len(row) == 2 and not row[0].strip()):
        return False
    unlike = words_over_values(columns)
    if any(unlike) and (known or 2 * sum(unlike) >= len(unlike)):
        return True
    if any(name_key(cell) in map(name_key, values) for cell, values in columns):
        return known >= 2
    if known or asks_question(columns):
        return True
    if any(as_number(cell) is not None or name_key(cell) in LABEL_VALUES for cell in names):
        return False
    repeated = any(len(set(values)) < len(values) for _, values in columns)
    return all(_could_be_name(cell, 4 if repeated else 1) for cell in names)


def over_columns(row: list[str], below: Sequence[list[str]]) -> list[tuple[str, list[str]]]:
    """Pair each filled cell of `row` with the filled cells below it."""
    below = [other for other in below if len(other) == len(row) and other != row]
    return [
        (cell.strip(), filled_cells([other[position] for other in below]))
        for position, cell in enumerate(row)
        if cell.strip() and (position < 100 or position == len(row) - 1)
    ]


def words_over_values(columns: list[tuple[str, list[str]]]) -> list[bool]:
    """For each column of numbers or dates, say whether the cell above it is a word instead."""
    return [
        as_number(cell) is None and not is_missing(cell)
        for cell, values in columns
        if mostly_numbers(values) or (mostly_dates(values) and not re.search(r"\d", cell))
    ]


def asks_question(columns: list[tuple[str, list[str]]]) -> bool:
    """Whether a question stands above a column of a few answers, as in a survey."""
    return any(
        cell.endswith(("?", ":", "？")) and " " in cell and cell not in values
        and 2 * len(set(values)) <= len(values) > 0
        and 2 * sum(value[-1] in "?:？" for value in values) < len(values)
        for cell, values in columns
    )  # fmt: skip


def _could_be_name(cell: str, most_words: int) -> bool:
    return len(cell) <= 40 and len(cell.split()) <= most_words and cell[-1] not in ".!。！"
