"""Data that is already in Python: a DataFrame, a dict of columns, a list or an array."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from sentikit import limits
from sentikit._support.types import Array
from sentikit.data.cells import Cells, NumberCells, as_cell, as_cells, decode_cells
from sentikit.data.formats.headers import read_subheaders
from sentikit.data.guards import check_cells
from sentikit.data.options import Reading
from sentikit.data.table import Format, RawTable, matrix_table, numbered_header, text_table
from sentikit.errors import InputError

_NAME = "data"
_ROWS_TO_JUDGE = 50
_KINDS = "Give a path, a list of texts, rows of numbers, a DataFrame or a Hugging Face dataset."


def read_object(source: Any, labels: Any, reading: Reading) -> RawTable:
    """Make a table of `source`, with `labels` as its label column if they are given."""
    table = _as_table(source, reading)
    if labels is not None:
        cells = _label_cells(labels)
        if len(cells) != len(table):
            raise InputError(
                f"There are {len(table):,} samples but {len(cells):,} labels.",
                fix="Give one label for each sample, with None where it is unknown.",
            )
        if not table.named and all(isinstance(each, NumberCells) for each in table.cells):
            table = _as_table(np.asarray(source), reading)
        if table.fixed:
            table.cells[-1] = cells
        else:
            table.label = len(table.cells)
            table.header.append("given label" if "label" in table.header else "label")
            table.cells.append(cells)
    table.index = source.index if hasattr(source, "iloc") else None
    if table.format is Format.DATA_FRAME and labels is None and not reading.predicting:
        _drop_subheaders(table)
    return table


def _drop_subheaders(table: RawTable) -> None:
    """pandas reads the extra header rows of a survey's export as data."""
    if not table.named or any(isinstance(c, NumberCells) and len(c) and c[0] for c in table.cells):
        return  # A row that holds a number is data.
    head = islice(zip(*table.cells, strict=True), _ROWS_TO_JUDGE)
    if count := read_subheaders(table, list(enumerate(map(list, head), 1))):
        table.numbers = range(count + 1, len(table) + 1)
        table.cells = [list(cells)[count:] for cells in table.cells]
        table.index = table.index[count:]


def from_records(
    records: Sequence[Mapping[Any, Any]], name: str, format: Format, reading: Reading
) -> RawTable:
    """Make a table with a column for every key of any record."""
    records = list(map(_flat, records))
    keys = list(dict.fromkeys(key for record in records for key in record))
    check_cells(len(records), len(keys), name)
    if len(records) * len(keys) > max(10**6, limits.UNPACKED_RATIO * sum(map(len, records))):
        raise InputError(
            f"The records of {name} have {len(keys):,} different keys, "
            f"past the limit of {limits.UNPACKED_RATIO} times as many as a record holds.",
            fix="Give every record the same keys, such as text and label.",
        )
    columns = ((key, [record.get(key) for record in records]) for key in keys)
    return from_columns(columns, name, format, reading)


def _flat(record: Mapping[Any, Any]) -> Mapping[Any, Any]:
    """Name the fields of an inner object as in "review.text"."""
    if dict not in map(type, record.values()):
        return record
    flat = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat.update({f"{key}.{inner}": cell for inner, cell in _flat(value).items()})
        else:
            flat[key] = value
    return flat


def keyed_records(keyed: Mapping[Any, Mapping[Any, Any]]) -> list[Mapping[Any, Any]]:
    """List records that are keyed by id; or columns that are keyed by row, as pandas writes."""
    if not all(str(key).isdecimal() for inner in keyed.values() for key in inner):
        return [{"id": key, **record} for key, record in keyed.items()]
    rows: dict[Any, dict[Any, Any]] = {}
    for column, cells in keyed.items():
        for row, cell in cells.items():
            rows.setdefault(row, {})[column] = cell
    return list(rows.values())


def from_columns(
    columns: Iterable[tuple[Any, Sequence[Any] | Array]],
    name: str,
    format: Format,
    reading: Reading,
) -> RawTable:
    """Make a table of (name, values) pairs. A column of bytes that are not text is left out."""
    table = RawTable(name, format, [], [])
    for key, values in columns:
        try:
            cells, notes = decode_cells(values, f"The column {key!r} of {name}", reading.encoding)
        except InputError as error:
            table.notes.append(f"{error.problem} It was left out; if it is text, use --encoding.")
            continue
        table.header.append(str(key).strip())
        table.cells.append(cells)
        table.notes += notes
    return table


def _as_table(source: Any, reading: Reading) -> RawTable:
    if hasattr(source, "tocsr"):
        from scipy.sparse import csr_array

        return _numbers(csr_array(source, dtype=float), Format.SPARSE)
    if hasattr(source, "columns") and hasattr(source, "iloc"):
        return _from_frame(source, reading)
    if isinstance(source, Mapping) and all(isinstance(v, Mapping) for v in source.values()):
        return from_records(keyed_records(source), _NAME, Format.RECORDS, reading)
    if isinstance(source, Mapping):
        columns = {key: _listed(values) for key, values in source.items()}
        if len(set(map(len, columns.values()))) > 1:
            raise InputError("The columns differ in length.", fix="Give each a value in every row.")
        return from_columns(columns.items(), _NAME, Format.COLUMNS, reading)
    if isinstance(source, np.ndarray) and source.ndim == 2 and source.dtype.kind in "biuf":
        return _numbers(np.asarray(source, dtype=float), Format.ARRAY)
    rows = _listed(source)
    if rows and all(isinstance(row, Mapping) for row in rows):
        return from_records(rows, _NAME, Format.RECORDS, reading)
    if any(isinstance(row, list | tuple | np.ndarray) for row in rows):
        return _from_rows([_listed(row) for row in rows], reading)
    if rows and all(isinstance(row, int | float | np.number) for row in rows):
        raise InputError(
            "The data is one list of numbers.", fix="Give a row for each sample: [[1, 2], [3, 4]]."
        )
    texts, notes = decode_cells(rows, "A text", reading.encoding)
    return replace(text_table(_NAME, Format.TEXTS, texts), notes=notes)


def _listed(values: Any) -> list[Any]:
    scalar = isinstance(values, str | bytes) or getattr(values, "ndim", 1) == 0
    if scalar or not isinstance(values, Iterable):
        raise InputError(f"Expected a sequence, but got {type(values).__name__}.", fix=_KINDS)
    return list(values)


def _from_frame(frame: Any, reading: Reading) -> RawTable:
    width = len(frame.columns)
    named = list(frame.columns) != list(range(width))  # pandas' own numbering is no header.
    header = frame.columns if named else numbered_header(width)
    columns = ((name, frame.iloc[:, at].to_numpy()) for at, name in enumerate(header))
    return replace(from_columns(columns, _NAME, Format.DATA_FRAME, reading), named=named)


def _from_rows(rows: list[list[Any]], reading: Reading) -> RawTable:
    width = len(rows[0])
    for number, row in enumerate(rows, 1):
        if len(row) != width:
            raise InputError(
                f"Row {number} has {len(row)} values, but the first has {width}.",
                fix="Give every row the same columns; give a text as one string, not as tokens.",
            )
    if all(isinstance(value, int | float | np.number | None) for row in rows for value in row):
        return _numbers(np.array(rows, dtype=float), Format.ARRAY)
    columns = zip(numbered_header(width), zip(*rows, strict=True), strict=True)
    return replace(from_columns(columns, _NAME, Format.ROWS, reading), named=False)


def _numbers(matrix: Any, format: Format) -> RawTable:
    values = matrix if isinstance(matrix, np.ndarray) else matrix.data
    if matrix.ndim != 2 or not matrix.shape[1]:
        raise InputError(f"The {format.value} has no columns.", fix="Give a row for each sample.")
    if np.isinf(values).any():
        raise InputError(f"The {format.value} holds infinity.", fix="Use NaN for a missing value.")
    return matrix_table(_NAME, format, matrix)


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
