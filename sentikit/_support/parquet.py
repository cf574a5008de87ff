"""Write columns as a Parquet file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyarrow
import pyarrow.parquet

from sentikit._support.files import replacing
from sentikit._support.rows import Block, Shares, summarised


def write_parquet(path: Path, block: Block, beside: Any = None) -> None:
    """Write `block`, after the columns of the pyarrow Table `beside` if there is one."""
    columns = {name: _array(values) for name, values in summarised(block).items()}
    if beside is None:
        table = pyarrow.table(columns)
    else:
        table = beside
        for name, column in columns.items():
            table = table.append_column(name, column)
    with replacing(path) as temporary, temporary.open("wb") as file:
        pyarrow.parquet.write_table(table, file)


def _array(values: Sequence[Any]) -> Any:
    if isinstance(values, pyarrow.ChunkedArray):
        return values
    if isinstance(values, Shares):
        return pyarrow.array(values, pyarrow.float64())
    array = pyarrow.array(list(map(_storable, values)))
    return array.cast(pyarrow.string()) if pyarrow.types.is_null(array.type) else array


def _storable(value: Any) -> Any:
    """Keep a number, a bool or a list of labels. Anything else becomes valid UTF-8."""
    if value is None or isinstance(value, float | int | list | tuple):
        return value
    text = str(value)
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()
