"""Read cells as numbers, however they were typed, and recognise ratings."""

import math
import re
from collections.abc import Callable

import numpy as np

from sentikit._support.types import Floats
from sentikit.data.cells import Cells, NumberCells
from sentikit.errors import InputError

MISSING = frozenset(("", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-", ".", "<na>"))
# `float` would read 1_0 as 10, so an underscore becomes a letter, which it refuses.
_TIDY = str.maketrans({"−": "-", "\xa0": None, "\u202f": None, "．": ".", "_": "x"})
_COMMA_GROUPS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_POINT_GROUPS = re.compile(r"[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?")
_RATING = re.compile(
    r"(?:rat(?:ed|ing):? )?([+-]?\d+(?:[.,]\d+)?)"
    r"(?: ?(?:/|out of|of|von|sur|de|su|van) ?\d+(?:[.,]0)?)?(?:\W\D*)?",
    re.IGNORECASE,
)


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


def as_rating(label: str) -> float | None:
    """Return the score in a label, which may have words around it or be drawn in stars.

    >>> [as_rating(s) for s in ("4.0 out of 5 stars", "2/5", "1 - Poor", "★★★☆☆", "3 to 5 years")]
    [4.0, 2.0, 1.0, 3.0, None]
    """
    if (number := as_number(label)) is not None:
        return number
    if not label.strip("★☆⭐\ufe0f "):
        return float(label.count("★") + label.count("⭐"))
    return as_number(found[1]) if (found := _RATING.fullmatch(label.strip()[:200])) else None


def is_missing(cell: str) -> bool:
    """Whether a cell among numbers says that there is no value."""
    return cell.strip().lower() in MISSING


def mostly_numbers(cells: Cells) -> bool:
    """Whether most of the values are numbers, so that any others are mistakes."""
    values = [cell for cell in cells if not is_missing(cell)]
    return 2 * sum(as_number(cell) is not None for cell in values) > len(values)


def has_decimal_comma(cells: Cells) -> bool:
    """Whether some number, such as 5,1, has a comma that cannot be a thousands separator."""
    if isinstance(cells, NumberCells):
        return False
    commas = (cell.strip() for cell in cells if "," in cell)
    return any(as_number(cell) is not None and not _COMMA_GROUPS.fullmatch(cell) for cell in commas)


def read_numbers(
    cells: Cells, column: str, where: Callable[[int], str], decimal_comma: bool = False
) -> Floats:
    """Return a column as floats, with NaN for missing values.

    `where` names a row. `decimal_comma` says that other columns of the table have one.
    """
    if isinstance(cells, NumberCells) and not np.isinf(cells.values).any():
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
    # 1,234 is ambiguous, unless the table has decimal commas. Then 1.234 is the ambiguous one.
    has_commas = decimal_comma or has_decimal_comma(cells)
    mark, groups = (".", _POINT_GROUPS) if has_commas else (",", _COMMA_GROUPS)
    lone = (cell for cell in values if cell.count(mark) == cell.count(".") + cell.count(",") == 1)
    if unclear := next((cell for cell in lone if groups.fullmatch(cell.strip())), None):
        raise InputError(
            f"{where(cells.index(unclear))}: {unclear!r} in the column {column!r} "
            "may have a decimal mark or a thousands separator.",
            fix="Save the numbers with a decimal point and no thousands separators.",
        )
    return np.array([values[cell] for cell in cells], dtype=float)
