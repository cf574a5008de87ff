"""Parquet and Arrow tables, with the class names that Hugging Face stores in their schemas."""

import json
from typing import Any

import numpy as np

from sentikit._support.types import Array
from sentikit.data.formats.objects import from_columns
from sentikit.data.guards import BYTES_PER_CELL, check_memory, parsing
from sentikit.data.names import LABEL, name_key
from sentikit.data.options import Reading
from sentikit.data.table import Format, RawTable
from sentikit.errors import some


def read_parquet(data: bytes, name: str, reading: Reading) -> RawTable:
    """Read a Parquet file, unless its metadata shows that it will not fit."""
    import pyarrow
    import pyarrow.parquet

    with parsing(name, "Parquet"):
        about = pyarrow.parquet.read_metadata(pyarrow.BufferReader(data))
        size = sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups))
        check_memory(max(size, about.num_rows * about.num_columns * BYTES_PER_CELL), name)
        # As dictionaries, so that a text repeated a million times is held once.
        schema = about.schema.to_arrow_schema()
        flat = [field.name for field in schema if not pyarrow.types.is_nested(field.type)]
        flat = [path for path in flat if path in about.schema.names]
        file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(data), read_dictionary=flat)
        return from_arrow(file.read(use_threads=False), name, Format.PARQUET, reading)


def read_arrow(data: bytes, name: str, reading: Reading) -> RawTable:
    """Read an Arrow file or stream, such as `save_to_disk` writes."""
    from pyarrow import ipc

    with parsing(name, "Arrow"):
        reader = ipc.open_file(data) if data.startswith(b"ARROW1") else ipc.open_stream(data)
        return from_arrow(reader.read_all(), name, Format.ARROW, reading)


def from_arrow(
    arrow: Any, name: str, format: Format, reading: Reading, features: Any = None
) -> RawTable:
    """Make a table of a pyarrow Table, whose columns Hugging Face's `features` may describe."""
    from pyarrow import types

    arrow.validate(full=True)
    if features is None:
        described = json.loads((arrow.schema.metadata or {}).get(b"huggingface", "{}"))
        features = described.get("info", {}).get("features", {})
    while any(types.is_struct(field.type) for field in arrow.schema):
        arrow = arrow.flatten()
    classes = {
        key: names for key in arrow.column_names if (names := _class_names(features.get(key)))
    }
    columns = (
        (key, _values(column, classes.get(key), name))
        for key, column in zip(arrow.column_names, arrow.columns, strict=True)
        if _fits_in_cells(column.type)
    )
    table = from_columns(columns, name, format, reading)
    if nested := [field.name for field in arrow.schema if not _fits_in_cells(field.type)]:
        table.notes.append(f"Set aside the nested columns of {name}: {some(nested)}.")
    # The only column with class names is the label, unless another is named as the label.
    labels = [key for key in table.header if name_key(key) in LABEL]
    marked = [
        at for at, key in enumerate(table.header) if key in classes and key in (labels or classes)
    ]
    table.label = marked[0] if len(marked) == 1 else None
    return table


def _fits_in_cells(kind: Any) -> bool:
    """Whether a column holds single values, or lists that could be labels."""
    from pyarrow import types

    if not types.is_nested(kind):
        return True
    item = getattr(kind, "value_type", kind)
    return not (types.is_nested(item) or types.is_floating(item) or types.is_binary(item))


def _values(column: Any, class_names: list[str] | None, name: str) -> list[Any] | Array:
    from pyarrow import types

    if class_names:
        return [_named(code, class_names) for code in column.to_pylist()]
    if (types.is_integer(column.type) or types.is_floating(column.type)) and not column.null_count:
        return np.array(column.to_pylist())
    values: list[Any] = []
    for chunk in column.chunks:
        if types.is_dictionary(chunk.type):
            distinct = chunk.dictionary.to_pylist()
            values += [None if at is None else distinct[at] for at in chunk.indices.to_pylist()]
        else:
            values += chunk.to_pylist()
    check_memory(sum(len(value) for value in values if isinstance(value, str | bytes)), name)
    return values


def _class_names(feature: Any) -> list[str]:
    """Return the names of a ClassLabel, or of a list of them."""
    if isinstance(feature, list) and feature:
        return _class_names(feature[0])
    if not isinstance(feature, dict):
        return []
    if feature.get("_type") == "ClassLabel":
        return feature.get("names") or []
    return _class_names(feature.get("feature"))


def _named(code: Any, names: list[str]) -> Any:
    if isinstance(code, list):
        return [names[each] for each in code if each >= 0]
    return None if code is None or code < 0 else names[code]  # −1 marks a hidden label.
