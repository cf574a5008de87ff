"""A column is a sequence of strings, whatever types its source had. A missing value is ""."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np

from sentikit._types import Array

Cells: TypeAlias = Sequence[str]


class NumberCells(Sequence[str]):
    """A column that came as numbers, and is spelt out only where somebody looks."""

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
    """Spell a value as it would be typed. A list becomes JSON.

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
        items = [as_cell(item) for item in value]
        ordered = items if isinstance(value, Sequence) else sorted(items)
        return json.dumps(ordered, ensure_ascii=False)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None or type(value).__name__ in ("NAType", "NaTType") else str(value)


def as_cells(values: Iterable[Any]) -> Cells:
    """Make a column of any values."""
    if isinstance(values, np.ndarray) and values.ndim == 1 and values.dtype.kind in "iuf":
        return NumberCells(values)
    return [as_cell(value) for value in values]


def glimpse(cells: Cells, most: int = 1000) -> list[str]:
    """Return filled cells from all over a column, to judge it by."""
    step = max(1, len(cells) // most)
    # Runs of rows, since rows taken at a fixed step would miss a class that comes in turns.
    runs = (cells[start : start + 50] for start in range(0, len(cells), 50 * step))
    filled = [cell for run in runs for cell in map(str.strip, run) if cell]
    if len(filled) < most // 10 and step > 1:
        return glimpse([cell for cell in cells if cell.strip()], most)
    return filled
