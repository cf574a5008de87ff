"""Find where a table starts, whether it has a header, and any extra header rows below that."""

import re
from collections.abc import Sequence
from typing import TypeAlias

from sentikit.data.cells import Cells, as_number, is_missing, mostly_numbers
from sentikit.data.dates import mostly_dates
from sentikit.data.names import (
    LABEL_VALUES,
    QUESTION_CODE,
    is_detail_heading,
    is_usual_name,
    name_key,
    words,
)
from sentikit.data.options import Reading
from sentikit.data.table import RawTable

Row: TypeAlias = tuple[int, list[str]]  # The line on which it starts, and its cells.

_TITLE_ROWS = 12
_QUESTION_ENDS = ("?", ":", "？")
_IMPORT_ID = re.compile(r"""\{["']ImportId["']""")
_ORANGE_TYPE = re.compile(r"[cdst]|continuous|discrete|string|text|time")
_ORANGE_FLAGS = re.compile(r"(?:(?:[cimw]|class|ignore|meta|weight|[\w-]+=\S*)(?: +|$))*")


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
    if headers:  # In a tie, the upper row is more often a detail such as "Exported by, Ann".
        order = headers if reading.predicting else headers[::-1]
        best = max(order, key=lambda at: (known(at), len(filled_cells(rows[at]))))
        return next(at for at in headers if rows[at] == rows[best]), True
    if len(rows[filled[0]]) == 1 and len(filled) > 2:  # Perhaps a title over rows with no header.
        widths = {len(rows[position]) for position in filled[1:]}
        if len(widths) == 1 and widths != {1}:
            return filled[1], False
    return filled[0], False


def _is_header(row: list[str], below: Sequence[list[str]], known: int) -> bool:
    """Whether `row` looks like names, and the rows below it like values."""
    names = filled_cells(row)
    if known == len(names):
        return True
    columns = _cells_below(row, below)
    if len(names) > 2 and names == [str(number) for number in range(len(names))]:
        return bool(known) or any(not mostly_numbers(values) for _, values in columns)  # pandas
    beside_index = len(row) == 2 and not row[0].strip()  # pandas and R leave an index unnamed.
    if len(names) == 1 and not beside_index:
        return is_detail_heading(names[0]) and all(len(filled_cells(each)) < 2 for each in below)
    unlike = _words_above_values(columns)
    if any(unlike) and (known or 2 * sum(unlike) >= len(unlike)):
        return True
    if any(name_key(cell) in map(name_key, values) for cell, values in columns):
        return known >= 2
    if known or _has_question(columns):
        return True
    if any(as_number(cell) is not None or name_key(cell) in LABEL_VALUES for cell in names):
        return False
    # A phrase is taken for a name only if some column repeats a value, as labels do.
    most_words = 4 if any(len(set(values)) < len(values) for _, values in columns) else 1
    short = all(len(cell) <= 40 and len(cell.split()) <= most_words for cell in names)
    return short and not any(cell[-1] in ".!。！" for cell in names)


def _cells_below(row: list[str], below: Sequence[list[str]]) -> list[tuple[str, list[str]]]:
    """Pair each filled cell of `row` with the filled cells below it."""
    below = [other for other in below if len(other) == len(row) and other != row]
    return [
        (cell.strip(), filled_cells([other[position] for other in below]))
        for position, cell in enumerate(row)
        if cell.strip() and (position < 100 or position == len(row) - 1)
    ]


def _words_above_values(columns: list[tuple[str, list[str]]]) -> list[bool]:
    """For each column of numbers or dates, say whether the cell above it is a word instead."""
    return [
        as_number(cell) is None and not is_missing(cell)
        for cell, values in columns
        if mostly_numbers(values) or (mostly_dates(values) and not re.search(r"\d", cell))
    ]


def _has_question(columns: list[tuple[str, list[str]]]) -> bool:
    """Whether a question stands above a column of a few answers, as in a survey."""
    for cell, values in columns:
        asks = cell.endswith(_QUESTION_ENDS) and " " in cell and cell not in values
        few_answers = 0 < 2 * len(set(values)) <= len(values)
        if asks and few_answers and 2 * sum(v[-1] in _QUESTION_ENDS for v in values) < len(values):
            return True
    return False


def read_subheaders(table: RawTable, below: Sequence[Row]) -> int:
    """Return how many of the rows below the header are part of it, and apply what they say."""
    filled = [(number, cells) for number, cells in below if filled_cells(cells)]
    rows = [[cell.strip() for cell in cells] for _, cells in filled]
    if not rows or len(table.header) < 2:
        return 0
    # A Qualtrics CSV file has the questions, then a row such as {"ImportId":"QID1"}.
    marked = (count for count, row in enumerate(rows[:2], 1) if any(map(_IMPORT_ID.match, row)))
    count = next(marked, 0) or _orange(table, rows) or _second_header(table, rows)
    if not count:
        return 0
    numbers, plural = [number for number, _ in filled[:count]], "s" if count > 1 else ""
    table.notes.append(
        f"Skipped {count} extra header row{plural} in {table.name}: "
        f"{table.format.unit}{plural} {' and '.join(map(str, numbers))}."
    )
    return sum(number <= numbers[-1] for number, _ in below)


def _orange(table: RawTable, rows: list[list[str]]) -> int:
    """Orange has a row of types, where a category may list its values, then a row of roles."""
    own = _orange_columns(len(table.header), rows)
    rows = [[row[at] if at < len(row) else "" for at in own] for row in rows]
    has_roles = len(rows) > 1 and all(map(_ORANGE_FLAGS.fullmatch, rows[1]))
    types, flags = rows[0], rows[1] if has_roles else [""] * len(own)
    lists = [cell for cell in filled_cells(types) if not _ORANGE_TYPE.fullmatch(cell)]
    if not has_roles and (lists or not all(types) or len(rows) < 2):
        return 0
    is_data = any(a == b != "" for row in rows[2:] for a, b in zip(types, row, strict=True))
    if is_data or not any(types + flags) or not all(" " in cell for cell in lists):
        return 0
    for position, kind, flag in zip(own, types, flags, strict=True):
        name, roles = table.header[position], set(flag.split())
        if roles & {"c", "class"}:
            table.label = position
        elif kind in ("s", "string", "text") and not roles & {"i", "ignore"}:
            table.kinds[name] = "text"
        elif roles & {"i", "ignore", "m", "meta", "w", "weight"}:
            table.kinds[name] = "unused"
        elif kind in ("d", "discrete", *lists):
            table.kinds[name] = "category"
    return 2 if has_roles else 1


def _orange_columns(width: int, rows: list[list[str]]) -> Sequence[int]:
    """Return the columns that Orange would have written, without any that were added by hand."""
    flags = (rows[1] if len(rows) > 1 else []) + [""] * len(rows[0])
    typed = {at for at, cell in enumerate(rows[0][:width]) if _ORANGE_TYPE.fullmatch(cell)}
    listing = {
        at
        for at, cell in enumerate(rows[0][:width])
        if " " in cell and _ORANGE_FLAGS.fullmatch(flags[at])
    }
    own = sorted(typed | listing)
    return own if typed and len(own) >= max(2, width / 2) else range(width)


def _second_header(table: RawTable, rows: list[list[str]]) -> int:
    """SurveyMonkey has a row of answer types. Other files have one of questions or units."""
    row, names = rows[0], ["".join(words(name)) for name in table.header]
    if len(row) != len(names) or row == table.header:
        return 0
    columns = _cells_below(row, rows[1:])
    unlike = _words_above_values(columns)
    new = {cell for cell, values in columns if cell not in values}
    restated = sum(
        cell in new and name == "".join(words(cell)) for name, cell in zip(names, row, strict=True)
    )
    found = (
        "Open-Ended Response" in row  # SurveyMonkey's, as is the next.
        or (not row[0] and (names[0] == "respondentid" or set(row) == {"", "Response"}))
        or restated >= 2  # As in "Start Date" below "StartDate".
        or (len(columns) >= 2 and not "".join(row).strip("-"))  # A line of dashes.
        or (sum(unlike) >= 2 and all(as_number(cell) is None for cell in row))  # Units.
        or 0 < sum(unlike) == len(columns) < len(row) - 1  # Only units, however few.
        or (any(map(QUESTION_CODE.fullmatch, table.header)) and _has_question(columns))
    )
    if found and all(row) and not all(table.header):  # The upper row only groups the columns.
        table.header = row
    elif found:  # Only this row names the columns of a multiple-choice question.
        table.header = [name or cell for name, cell in zip(table.header, row, strict=True)]
    return int(found)
