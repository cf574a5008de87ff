"""Take the samples, label cells and ids out of a table."""

from dataclasses import dataclass

import numpy as np

from sentikit._columns import Column
from sentikit._types import Samples
from sentikit.data.cells import Cells
from sentikit.data.formats import libsvm
from sentikit.data.numbers import has_decimal_comma, read_numbers
from sentikit.data.options import Reading
from sentikit.data.schema.roles import Schema, find_schema
from sentikit.data.table import RawTable, numbered_header
from sentikit.errors import InputError, some


@dataclass
class Instances:
    """Every row of a table, labelled or not."""

    samples: Samples
    columns: tuple[Column, ...]
    labels: Cells
    ids: list[str]
    notes: list[str]
    label_column: str | None = None


def read_instances(table: RawTable, reading: Reading) -> Instances:
    """Find what the columns of `table` mean, and read them so."""
    table.check_sizes()
    if table.fixed:
        found = _read_fixed(table, reading)
    else:
        roles = find_schema(table, reading)
        labels = [""] * len(table) if roles.label is None else table.cells[roles.label]
        ids = _ids(table, roles)
        found = Instances(read_samples(table, roles), roles.columns, labels, ids, roles.notes)
        found.label_column = None if roles.label is None else table.header[roles.label]
    found.notes = table.notes + found.notes + _gaps(table, found)
    return found


def read_samples(table: RawTable, roles: Schema) -> Samples:
    """Return the feature columns in the form of `Dataset.samples`."""
    kinds = {column.kind for column in roles.columns}
    if kinds == {"text"} and len(roles.columns) == 1:
        return list(map(str.strip, table.cells[roles.features[0]]))
    shape = (len(table), len(roles.columns))
    samples = np.empty(shape, dtype=float if kinds == {"number"} else object)
    read = list(zip(roles.features, roles.columns, strict=True))
    comma = any(has_decimal_comma(table.cells[at]) for at, each in read if each.kind == "number")
    for index, (position, column) in enumerate(read):
        cells = table.cells[position]
        if column.kind == "number":
            samples[:, index] = read_numbers(cells, column.name, table.where, comma)
        else:
            samples[:, index] = np.array([cell.strip() for cell in cells], dtype=object)
    return samples


def take(samples: Samples, rows: list[int]) -> Samples:
    """Return some rows of `samples`."""
    if isinstance(samples, list):
        return [samples[row] for row in rows]
    return samples[np.array(rows, dtype=np.intp)]


def _ids(table: RawTable, roles: Schema | None = None) -> list[str]:
    if table.ids is not None:
        return table.ids
    if roles is not None and roles.id is not None:
        ids = list(map(str.strip, table.cells[roles.id]))
        if all(ids) and len(set(ids)) == len(ids):
            return ids
        name = table.header[roles.id]
        roles.notes.append(f"The column {name!r} has blanks or repeats, so ids are row numbers.")
    return [f"{row}" for row in range(1, len(table) + 1)]


def _read_fixed(table: RawTable, reading: Reading) -> Instances:
    like = reading.like
    kinds = [column.kind for column in like or ()]
    notes = []
    if reading.chosen_columns and like is None:
        notes.append(f"{table.name} has no columns to choose from, so column options do nothing.")
    if like and (kinds != ["text"] if table.matrix is None else set(kinds) != {"number"}):
        raise InputError(
            f"{table.name} holds {'texts' if table.matrix is None else 'only numbers'}, "
            f"but the model needs the columns {some(column.name for column in like)}.",
            fix="Give data of the kind that the model was trained on.",
        )
    if table.matrix is None:
        samples, columns = list(table.cells[0]), like or (Column("text", "text"),)
    elif libsvm.LAYOUT in table.layout:
        samples, columns = libsvm.fit_columns(table, like)
    else:
        samples, width = table.matrix, table.matrix.shape[1]
        columns = like or tuple(Column(name, "number") for name in numbered_header(width))
        if width != len(columns):
            raise InputError(
                f"{table.name} has {width} columns, but the model needs {len(columns)}.",
                fix="Give it the same columns, in the same order.",
            )
    return Instances(samples, columns, table.cells[-1], _ids(table), notes)


def _gaps(table: RawTable, found: Instances) -> list[str]:
    """Note empty texts and missing numbers."""
    if isinstance(found.samples, list):
        if all(map(str.strip, found.samples) if table.fixed else found.samples):
            return []
        rows = [row for row, text in enumerate(found.samples) if not text.strip()]
        what = "empty text" + "s" * (len(rows) > 1)
    elif isinstance(found.samples, np.ndarray):
        rows = np.flatnonzero((found.samples != found.samples).any(axis=1)).tolist()
        what = f"row{'s' * (len(rows) > 1)} with a missing number"
    else:
        return []
    return [f"Kept {len(rows):,} {what} in {table.name}: {table.places(rows)}."] if rows else []
