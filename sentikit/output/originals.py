"""The input's values with their own types. Reading turned them all into strings."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time
from typing import Any

from sentikit.data.cells import Cells, NumberCells
from sentikit.data.dataset import Dataset
from sentikit.data.dates import real_dates
from sentikit.data.table import Format, RawTable
from sentikit.model.answers import Columns, input_columns

_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")
_EXACT_DIGITS = 15  # A float holds this many without loss.


def parquet_table(table: RawTable | None) -> Any:
    """Return the pyarrow Table that `table` was read from, or None if it was not Parquet."""
    files = [] if table is None else table.shards or [table]
    if table is None or not all(file.format is Format.PARQUET and file.contents for file in files):
        return None
    import pyarrow
    import pyarrow.parquet

    tables = [pyarrow.parquet.ParquetFile(pyarrow.BufferReader(f.contents)).read() for f in files]
    try:
        whole = pyarrow.concat_tables(tables, promote_options="permissive")
    except pyarrow.ArrowException:  # The shards disagree about a column's type.
        return None
    return whole.drop_columns(sorted(set(files[0].header) - set(table.header)))


def typed_columns(inputs: Dataset) -> Columns:
    """Return the input's columns for a format that tells numbers from text."""
    if inputs.table is None:
        return input_columns(inputs)
    if (arrow := parquet_table(inputs.table)) is not None:
        return list(zip(arrow.column_names, (c.to_pylist() for c in arrow.columns), strict=True))
    points = inputs.table.separator != ";"  # There, 1.250 may be a whole number.
    return [(name, typed_cells(cells, points)) for name, cells in input_columns(inputs)]


def typed_cells(cells: Cells, points: bool) -> Sequence[Any]:
    """Return a column as numbers or as dates, if it holds nothing else; otherwise as text."""
    numbers = numbers_or_text(cells, points)
    if numbers is not cells or (dates := real_dates(cells)) is None:
        return numbers
    if any(isinstance(day, datetime) for day in dates):  # Parquet needs one type for a column.
        return [datetime.combine(day, time()) if type(day) is date else day for day in dates]
    return dates


def numbers_or_text(cells: Cells, points: bool) -> Sequence[Any]:
    """Make numbers of a column that holds nothing else, if that loses nothing.

    >>> numbers_or_text(["5", "", "4.5"], True), numbers_or_text(["9.90", "1.25"], True)
    ([5, None, 4.5], [9.9, 1.25])
    >>> numbers_or_text(["007", "12"], True), numbers_or_text(["1.1", "1.10"], True)
    (['007', '12'], ['1.1', '1.10'])
    """
    if isinstance(cells, NumberCells):
        return list(cells.values.tolist())
    numbers: dict[str, float] = {}
    for cell in filter(None, dict.fromkeys(cells)):
        found = _PLAIN_NUMBER.fullmatch(cell)
        if not found or (found[2] and not points):
            return cells
        if len(cell) > _EXACT_DIGITS and repr(float(cell)) != cell:
            return cells
        numbers[cell] = float(cell) if found[2] else int(cell)
    return list(map(numbers.get, cells)) if len(set(numbers.values())) == len(numbers) else cells
