"""Parquet and Arrow files, with the class names that Hugging Face keeps in their schemas."""

import json
from typing import Any

import numpy as np

from sentikit.data.cells import Cells, as_cell, as_cells
from sentikit.data.guards import check_memory, parsing
from sentikit.data.options import Reading
from sentikit.data.table import RawTable

_BYTES_A_CELL = 8


def read_parquet(data: bytes, name: str, reading: Reading) -> RawTable:
    """Read a Parquet file, unless its metadata shows that it will not fit."""
    import pyarrow
    import pyarrow.parquet

    with parsing(name, "Parquet"):
        about = pyarrow.parquet.read_metadata(pyarrow.BufferReader(data))
        size = sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups))
        check_memory(max(size, about.num_rows * about.num_columns * _BYTES_A_CELL), name)
        # As dictionaries, so that a text repeated a million times is held once.
        file = pyarrow.parquet.ParquetFile(
            pyarrow.BufferReader(data), read_dictionary=about.schema.to_arrow_schema().names
        )
        return from_arrow(file.read(use_threads=False), name, "Parquet table")


def read_arrow(data: bytes, name: str, reading: Reading) -> RawTable:
    """Read an Arrow file or stream, such as `save_to_disk` writes."""
    from pyarrow import ipc

    with parsing(name, "Arrow"):
        reader = ipc.open_file(data) if data.startswith(b"ARROW1") else ipc.open_stream(data)
        return from_arrow(reader.read_all(), name, "Arrow table")


def from_arrow(arrow: Any, name: str, layout: str, features: Any = None) -> RawTable:
    """Make a table of a pyarrow RawTable, whose columns Hugging Face's `features` may describe."""
    arrow.validate(full=True)
    if features is None:
        described = json.loads((arrow.schema.metadata or {}).get(b"huggingface", "{}"))
        features = described.get("info", {}).get("features", {})
    arrow = arrow.flatten()
    table, classed = RawTable(name, layout, arrow.column_names, []), []
    for position, column in enumerate(arrow.columns):
        if names := _class_names(features.get(table.header[position])):
            table.cells.append([as_cell(_named(code, names)) for code in column.to_pylist()])
            classed.append(position)
        else:
            table.cells.append(_cells(column, name))
    table.label = classed[0] if len(classed) == 1 else None
    return table


def _cells(column: Any, name: str) -> Cells:
    from pyarrow import types

    if (types.is_integer(column.type) or types.is_floating(column.type)) and not column.null_count:
        return as_cells(np.array(column.to_pylist()))
    cells: list[str] = []
    for chunk in column.chunks:
        if types.is_dictionary(chunk.type):
            values = as_cells(chunk.dictionary.to_pylist())
            cells += ["" if at is None else values[at] for at in chunk.indices.to_pylist()]
        else:
            cells += as_cells(chunk.to_pylist())
    check_memory(sum(map(len, cells)), name)
    return cells


def _class_names(feature: Any) -> list[str]:
    """Return the names of a ClassLabel, or of a list of them."""
    if isinstance(feature, list) and feature:
        return _class_names(feature[0])
    if not isinstance(feature, dict):
        return []
    is_class = feature.get("_type") == "ClassLabel"
    return feature.get("names") or [] if is_class else _class_names(feature.get("feature"))


def _named(code: Any, names: list[str]) -> Any:
    if isinstance(code, list):
        return [names[each] for each in code if each >= 0]
    return None if code is None or code < 0 else names[code]  # −1 marks a hidden label.
