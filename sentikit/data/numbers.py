"""Read cells as numbers, however they were typed."""

import math
import re
from collections.abc import Callable

import numpy as np

from sentikit._types import Floats
from sentikit.data.cells import Cells, Numbers
from sentikit.errors import InputError

MISSING = frozenset(("", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-", ".", "<na>"))
_TIDY = str.maketrans({"−": "-", "\xa0": None, "\u202f": None, "．": ".", "_": "x"})
_COMMA_GROUPS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_POINT_GROUPS = re.compile(r"[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?")


def as_number(cell: str) -> float | None:
    """Return the finite number in a cell, taking a lone comma as the decimal mark.

    >>> [as_number(cell) for cell in (" 5,1", "1e3", "1,234.5", "five", "nan", "1_0")]
    [5.1, 1000.0, 1234.5, None, None, None]
    """
    cell = cell.strip().translate(_TIDY) if len(cell) < 100 else ""
    if ("," in cell and "." in cell) or cell.count(",") > 1:
        if _COMMA_GROUPS.fullmatch(cell):
            cell = cell.replace(",", "")
        elif _POINT_GROUPS.fullmatch(cell):
            cell = cell.replace(".", "")
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def is_missing(cell: str) -> bool:
    """Whether a cell among numbers says that there is no value."""
    return cell.strip().lower() in MISSING


def mostly_numbers(cells: Cells) -> bool:
    """Whether most of the values are numbers, so that any others are slips."""
    values = [cell for cell in cells if not is_missing(cell)]
    return 2 * sum(as_number(cell) is not None for cell in values) > len(values)


def read_numbers(cells: Cells, column: str, where: Callable[[int], str]) -> Floats:
    """Return a column as floats, with NaN for missing values. `where` names a row."""
    if isinstance(cells, Numbers) and not np.isinf(cells.values).any():
        return cells.values.astype(float)
    cells = list(cells)
    values = {cell: as_number(cell) for cell in dict.fromkeys(cells)}
    for cell, value in values.items():
        if value is None and not is_missing(cell):
            raise InputError(
                f"{where(cells.index(cell))}: {cell[:40]!r} in the column {column!r} "
                "is not a finite number.",
                fix="Correct it, leave the cell blank, or use --ignore-column.",
            )
    if unclear := _unclear_mark([cell for cell in values if values[cell] is not None]):
        raise InputError(
            f"{where(cells.index(unclear))}: {unclear!r} in the column {column!r} "
            "may have a decimal mark or a thousands separator.",
            fix="Save the numbers with a decimal point and no thousands separators.",
        )
    return np.array([values[cell] for cell in cells], dtype=float)


def _unclear_mark(numbers: list[str]) -> str | None:
    """Find a number like 1,234 whose meaning the rest of its column does not settle."""
    commas = [cell for cell in numbers if cell.count(",") == 1 and "." not in cell]
    grouped = [cell for cell in commas if _COMMA_GROUPS.fullmatch(cell.strip())]
    if len(grouped) == len(commas):
        return grouped[0] if grouped else None
    points = (cell for cell in numbers if "," not in cell)
    return next((cell for cell in points if _POINT_GROUPS.fullmatch(cell.strip())), None)
