"""A column is a sequence of strings, whatever types its source had. A missing value is ""."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np

from sentikit._support.types import Array
from sentikit.data.decoding import decode

Cells: TypeAlias = Sequence[str]
_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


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
