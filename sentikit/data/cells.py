"""Turn any value into a cell, and read a cell as a number, however it was typed.

A column is a sequence of strings, whatever types its source had. A missing value is "".
"""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np

from sentikit._support.types import Array, Floats
from sentikit.data.decoding import decode
from sentikit.errors import InputError

Cells: TypeAlias = Sequence[str]
_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
_MISSING = frozenset(("", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-", ".", "<na>"))
# `float` would read 1_0 as 10, so an underscore becomes a letter, which it refuses.
_TIDY = str.maketrans({"−": "-", "\xa0": None, "\u202f": None, "．": ".", "_": "x"})
_COMMA_GROUPS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_POINT_GROUPS = re.compile(r"[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?")
_RATING = re.compile(
    r"(?:rat(?:ed|ing):? )?([+-]?\d+(?:[.,]\d+)?)"
    r"(?: ?(?:/|out of|of|von|sur|de|su|van) ?\d+(?:[.,]0)?)?(?:\W\D*)?",
    re.IGNORECASE,
)


class NumberCells(Sequence[str]):
    """A column that came as numbers, each turned into a string only when it is needed."""

    def __init__(self, values: Array) -> None:
        self.values = values

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, index: Any) -> Any:
        found = self.values[index]
        return NumberCells(found) if isinstance(index, slice) else as_cell(found)

    def __iter__(self) -> Iterator[str]:
        return map(as_cell, self.values.tolist())


def as_cell(value: Any) -> str:
    """Write a value as it would be typed. A list becomes JSON.

    >>> [as_cell(value) for value in (1.0, 0.5, None, float("nan"), "NA", ["a", 2])]
    ['1', '0.5', '', '', 'NA', '["a", "2"]']
    """
    if type(value) is str:
        return value
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, float):
        return "" if value != value else repr(value).removesuffix(".0")
    if isinstance(value, list | tuple | set | frozenset):
        items = [item if isinstance(item, dict | list) else as_cell(item) for item in value]
        ordered = items if isinstance(value, Sequence) else sorted(items, key=str)
        return json.dumps(ordered, ensure_ascii=False, default=str)
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, bytes):
        return decode(value, "A cell", None)[0]
    return "" if value is None or type(value).__name__ in ("NAType", "NaTType") else str(value)


def as_cells(values: Iterable[Any]) -> Cells:
    """Make a column of any values."""
    if isinstance(values, np.ndarray) and values.ndim == 1 and values.dtype.kind in "iuf":
        return NumberCells(values)
    return [as_cell(value) for value in values]


def decode_cells(
    values: Sequence[Any] | Array, name: str, encoding: str | None
) -> tuple[Cells, list[str]]:
    """Make a column of values that may be bytes, with a note if their encoding was a guess."""
    if getattr(values, "dtype", np.dtype(object)).kind not in "OS" or not any(
        issubclass(kind, bytes) for kind in set(map(type, values))
    ):
        return as_cells(values), []
    read = [decode(v, name, encoding) if isinstance(v, bytes) else (as_cell(v), []) for v in values]
    return [text for text, _ in read], next((notes for _, notes in read if notes), [])


def sample_cells(cells: Cells, most: int = 1000) -> list[str]:
    """Return filled cells from all over a column, from which to judge what it holds."""
    step = max(1, len(cells) // most)
    # Runs of rows, since rows taken at a fixed step would miss a class that comes in turns.
    runs = (cells[start : start + 50] for start in range(0, len(cells), 50 * step))
    filled = [cell for run in runs for cell in map(str.strip, run) if cell]
    if len(filled) < most // 10 and step > 1:
        return sample_cells([cell for cell in cells if cell.strip()], most)
    return filled


def guard_cell(cell: str) -> str:
    """Stop a spreadsheet from running a CSV cell as a formula.

    A cell that only looks guarded gains a mark too, so that `unguard_cell` restores every cell.

    >>> [guard_cell(cell) for cell in ("=SUM(A1)", "'=1", "-1.5", "'Tis fine")]
    ["'=SUM(A1)", "''=1", '-1.5', "'Tis fine"]
    """
    bare = cell.lstrip("'")
    return f"'{cell}" if bare.startswith(_FORMULA_STARTS) and not _NUMBER.fullmatch(bare) else cell


def unguard_cell(cell: str) -> str:
    """Undo `guard_cell`."""
    return cell[1:] if cell.startswith("'") and guard_cell(cell) != cell else cell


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
    return cell.strip().lower() in _MISSING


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
