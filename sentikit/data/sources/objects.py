"""Data that is already in Python: a DataFrame, a dict of columns, a list or an array."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from sentikit import limits
from sentikit.data.cells import Cells, NumberCells, as_cell, as_cells
from sentikit.data.guards import check_cells
from sentikit.data.table import RawTable, matrix_table, numbered_header, text_table
from sentikit.errors import InputError

_NAME = "data"
_KINDS = "Give a path, a list of texts, rows of numbers, a DataFrame or a Hugging Face dataset."


def read_object(source: Any, labels: Any) -> RawTable:
    """Make a table of `source`, with `labels` as its label column if they are given."""
    table = _as_table(source)
    if labels is not None:
        cells = _label_cells(labels)
        if len(cells) != len(table):
            raise InputError(
                f"There are {len(table):,} samples but {len(cells):,} labels.",
                fix="Give one label for each sample, with None where it is unknown.",
            )
        if not table.named and all(isinstance(each, NumberCells) for each in table.cells):
            table = _as_table(np.asarray(source))
        if table.fixed:
            table.cells[-1] = cells
        else:
            table.label = len(table.cells)
            table.header.append("given label" if "label" in table.header else "label")
            table.cells.append(cells)
    table.index = source.index if hasattr(source, "iloc") else None
    return table


def from_records(records: list[Mapping[Any, Any]], name: str, layout: str) -> RawTable:
    """Make a table with a column for every key of any record."""
    keys = list(dict.fromkeys(key for record in records for key in record))
    check_cells(len(records), len(keys), name)
    if len(records) * len(keys) > max(10**6, limits.UNPACKED_RATIO * sum(map(len, records))):
        raise InputError(
            f"The records of {name} have {len(keys):,} different keys, "
            f"past the limit of {limits.UNPACKED_RATIO} times as many as a record holds.",
            fix="Give every record the same keys, such as text and label.",
        )
    cells: list[Cells] = [[as_cell(record.get(key)) for record in records] for key in keys]
    return RawTable(name, layout, [str(key).strip() for key in keys], cells)


def _as_table(source: Any) -> RawTable:
    if hasattr(source, "tocsr"):
        from scipy.sparse import csr_array

        return _numbers(csr_array(source, dtype=float), "sparse matrix")
    if hasattr(source, "columns") and hasattr(source, "iloc"):
        return _from_frame(source)
    if isinstance(source, Mapping):
        cells = [as_cells(_listed(values)) for values in source.values()]
        if len(set(map(len, cells))) > 1:
            raise InputError("The columns differ in length.", fix="Give each a value in every row.")
        return RawTable(_NAME, "dict of columns", list(map(str, source)), cells)
    if isinstance(source, np.ndarray) and source.ndim == 2 and source.dtype.kind in "biuf":
        return _numbers(np.asarray(source, dtype=float), "array")
    rows = _listed(source)
    if rows and all(isinstance(row, Mapping) for row in rows):
        return from_records(rows, _NAME, "list of records")
    if any(isinstance(row, list | tuple | np.ndarray) for row in rows):
        return _from_rows([_listed(row) for row in rows])
    if rows and all(isinstance(row, int | float | np.number) for row in rows):
        raise InputError(
            "The data is one list of numbers.", fix="Give a row for each sample: [[1, 2], [3, 4]]."
        )
    return text_table(_NAME, "list of texts", as_cells(rows))


def _listed(values: Any) -> list[Any]:
    scalar = isinstance(values, str | bytes) or getattr(values, "ndim", 1) == 0
    if scalar or not isinstance(values, Iterable):
        raise InputError(f"Expected a sequence, but got {type(values).__name__}.", fix=_KINDS)
    return list(values)


def _from_frame(frame: Any) -> RawTable:
    header = [str(name).strip() for name in frame.columns]
    cells = [as_cells(frame.iloc[:, at].to_numpy()) for at in range(len(header))]
    if list(frame.columns) == list(range(len(header))):  # pandas' own numbering is no header.
        return RawTable(_NAME, "DataFrame", numbered_header(len(header)), cells, named=False)
    return RawTable(_NAME, "DataFrame", header, cells)


def _from_rows(rows: list[list[Any]]) -> RawTable:
    width = len(rows[0])
    for number, row in enumerate(rows, 1):
        if len(row) != width:
            raise InputError(
                f"Row {number} has {len(row)} values, but the first has {width}.",
                fix="Give every row the same columns; give a text as one string, not as tokens.",
            )
    if all(isinstance(value, int | float | np.number | None) for row in rows for value in row):
        return _numbers(np.array(rows, dtype=float), "array")
    cells = [as_cells(column) for column in zip(*rows, strict=True)]
    return RawTable(_NAME, "list of rows", numbered_header(width), cells, named=False)


def _numbers(matrix: Any, layout: str) -> RawTable:
    values = matrix if isinstance(matrix, np.ndarray) else matrix.data
    if matrix.ndim != 2 or not matrix.shape[1]:
        raise InputError(f"The {layout} has no columns.", fix="Give a row for each sample.")
    if np.isinf(values).any():
        raise InputError(f"The {layout} holds infinity.", fix="Use NaN for a missing value.")
    return matrix_table(_NAME, layout, matrix)


def _label_cells(labels: Any) -> Cells:
    if getattr(labels, "ndim", 1) != 2:
        return as_cells(labels if getattr(labels, "ndim", 0) == 1 else _listed(labels))
    matrix = labels.toarray() if hasattr(labels, "toarray") else np.asarray(labels)
    if matrix.shape[1] == 1:
        return as_cells(matrix[:, 0])
    if not np.isin(matrix, (0, 1)).all():
        return as_cells(list(matrix))
    names = np.array(getattr(labels, "columns", range(matrix.shape[1])))  # A column for each label.
    return [as_cell(names[row == 1]) for row in matrix]
