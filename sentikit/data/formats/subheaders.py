"""The extra header rows that Qualtrics, SurveyMonkey and Orange write below the columns' names."""

import re
from collections.abc import Sequence

from sentikit.data.formats.header import (
    Row,
    asks_question,
    filled_cells,
    over_columns,
    words_over_values,
)
from sentikit.data.names import QUESTION_CODE, words
from sentikit.data.numbers import as_number
from sentikit.data.table import RawTable

_IMPORT_ID = re.compile(r"""\{["']ImportId["']""")
_ORANGE_TYPE = re.compile(r"[cdst]|continuous|discrete|string|text|time")
_ORANGE_FLAGS = re.compile(r"(?:(?:[cimw]|class|ignore|meta|weight|[\w-]+=\S*)(?: +|$))*")


def read_subheaders(table: RawTable, below: Sequence[Row]) -> int:
    """Return how many of the rows below the header are part of it, and apply what they say."""
    filled = [(number, cells) for number, cells in below if filled_cells(cells)]
    rows = [[cell.strip() for cell in cells] for _, cells in filled]
    if not rows or len(table.header) < 2:
        return 0
    count = _qualtrics(rows) or _orange(table, rows) or _second_header(table, rows)
    if not count:
        return 0
    numbers, plural = [number for number, _ in filled[:count]], "s" * (count > 1)
    table.notes.append(
        f"Skipped {count} extra header row{plural} in {table.name}: "
        f"{table.format.unit}{plural} {' and '.join(map(str, numbers))}."
    )
    return sum(number <= numbers[-1] for number, _ in below)


def _qualtrics(rows: list[list[str]]) -> int:
    """A Qualtrics CSV file has the questions, then a row such as {"ImportId":"QID1"}."""
    marked = (any(map(_IMPORT_ID.match, row)) for row in rows[:2])
    return next((count for count, found in enumerate(marked, 1) if found), 0)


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
    return 1 + has_roles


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
    columns = over_columns(row, rows[1:])
    unlike = words_over_values(columns)
    new = {cell for cell, values in columns if cell not in values}
    restated = sum(
        cell in new and name == "".join(words(cell)) for name, cell in zip(names, row, strict=True)
    )
    found = (
        "Open-Ended Response" in row
        or (not row[0] and (names[0] == "respondentid" or set(row) == {"", "Response"}))
        or restated >= 2
        or (len(columns) >= 2 and not "".join(row).strip("-"))  # A rule under the header.
        or (sum(unlike) >= 2 and all(as_number(cell) is None for cell in row))
        or (any(map(QUESTION_CODE.fullmatch, table.header)) and asks_question(columns))
    )
    if found and all(row) and not all(table.header):  # The upper row only groups the columns.
        table.header = row
    elif found:  # The parts of a question with several answers are named only in this row.
        table.header = [name or cell for name, cell in zip(table.header, row, strict=True)]
    return int(found)
