"""Take the samples, label cells and ids out of a table."""

from collections import Counter
from dataclasses import replace
from itertools import chain, filterfalse
from typing import Any

import numpy as np

from sentikit._support.display import counted
from sentikit._support.types import Column, Samples
from sentikit.data.cells import has_decimal_comma, read_numbers
from sentikit.data.dataset import Dataset
from sentikit.data.non_answers import is_placeholder, with_title
from sentikit.data.options import Reading
from sentikit.data.schema.model_columns import sparse_columns
from sentikit.data.schema.roles import Schema, find_schema, row_numbers
from sentikit.data.table import Format, RawTable, numbered_header
from sentikit.errors import InputError, some


def read_instances(table: RawTable, reading: Reading) -> Dataset:
    """Return every row of `table`, labelled or not. The labels are still the cells as typed."""
    table.check_sizes()
    data = _read_fixed(table, reading) if table.fixed else _read_columns(table, reading)
    notes = (*table.notes, *data.notes, *_note_blanks(table, data.samples))
    return replace(data, name=table.name, notes=notes, index=table.index)


def _read_columns(table: RawTable, reading: Reading) -> Dataset:
    schema = find_schema(table, reading)
    _refuse_uncalculated(table, schema)
    samples, ids = read_samples(table, schema), _ids(table, schema, reading)
    labels = [""] * len(table) if schema.label is None else list(table.cells[schema.label])
    groups, used = _groups(table, schema, ids), _as_options(table, schema, reading)
    notes = tuple(schema.notes)
    return Dataset(samples, labels, ids, schema.columns, groups=groups, reading=used, notes=notes)


def _refuse_uncalculated(table: RawTable, schema: Schema) -> None:
    """A formula that no spreadsheet has calculated reads as blank, or as 0."""
    used = {*chain(*schema.features), schema.label, schema.group}
    if names := [table.column_name(at) for at in table.uncalculated if at in used]:
        raise InputError(
            f"In {table.name}, the cells of {some(names)} hold formulas with no saved values.",
            fix="Open it in Excel or LibreOffice and save it, which stores their results.",
        )


def read_samples(table: RawTable, schema: Schema) -> Samples:
    """Return the feature columns in the form of `Dataset.samples`."""
    kinds = [column.kind for column in schema.columns]
    if kinds == ["text"]:
        return _texts(table, schema.features[0], schema.columns[0].titled)
    samples = np.empty((len(table), len(kinds)), float if set(kinds) == {"number"} else object)
    features = list(zip(schema.features, schema.columns, strict=True))
    comma = any(has_decimal_comma(table.cells[at[0]]) for at, c in features if c.kind == "number")
    for index, (positions, column) in enumerate(features):
        if column.kind == "number":
            cells = table.cells[positions[0]]
            samples[:, index] = read_numbers(cells, column.name, table.where, comma)
        else:
            samples[:, index] = np.array(_texts(table, positions), dtype=object)
    return samples


def _texts(table: RawTable, positions: tuple[int, ...], titled: bool = False) -> list[str]:
    """Return the cells of one column; or of several, each on its own line, without placeholders."""
    columns = [map(str.strip, table.cells[at]) for at in positions]
    if len(columns) == 1:
        return list(columns[0])
    rows = zip(*columns, strict=True)
    if titled:
        return list(map(with_title, rows))
    return ["\n".join(filterfalse(is_placeholder, cells)) for cells in rows]


def _ids(table: RawTable, schema: Schema, reading: Reading) -> list[str]:
    if schema.id is None or (table.ids is not None and reading.id_column is None):
        return table.ids or row_numbers(table)
    ids, name = list(map(str.strip, table.cells[schema.id])), table.column_name(schema.id)
    if all(ids) and len(set(ids)) == len(ids):
        return ids
    if reading.id_column is not None:
        counts = Counter(ids)
        row = next(row for row, each in enumerate(ids) if not each or counts[each] > 1)
        fault = f"the id {ids[row][:60]!r} occurs more than once" if ids[row] else "the id is blank"
        raise InputError(
            f"{table.where(row)}: {fault} in the column {name!r}.",
            fix="Give every row its own id, or leave out --id-column to use row numbers.",
        )
    schema.notes.append(f"The column {name!r} has blanks or repeats, so ids are row numbers.")
    return row_numbers(table)


def _groups(table: RawTable, schema: Schema, ids: list[str]) -> list[str] | None:
    if schema.group is None:
        return None
    groups = list(map(str.strip, table.cells[schema.group]))
    if blank := [row for row, group in enumerate(groups) if not group]:
        schema.notes.append(f"Rows with a blank group stand alone: {table.places(blank)}.")
    return [group or f"(only {id})" for group, id in zip(groups, ids, strict=True)]


def _as_options(table: RawTable, schema: Schema, reading: Reading) -> dict[str, Any]:
    """Return the options of `load` that would choose the same columns."""
    names = [list(map(table.column_name, positions)) for positions in schema.features]
    options: dict[str, Any] = {}
    if schema.columns[0].kind == "text":
        options["text_column"] = names.pop(0)
    if names:
        options["feature_columns"] = [name for each in names for name in each]
    given_id = None if reading.id_column is None else schema.id
    roles = {"label_column": schema.label, "id_column": given_id, "group_column": schema.group}
    return options | {role: table.column_name(at) for role, at in roles.items() if at is not None}


def _read_fixed(table: RawTable, reading: Reading) -> Dataset:
    """Read a table that holds only texts or only a matrix, with no columns to choose from."""
    like = reading.like
    kinds = [column.kind for column in like or ()]
    notes = []
    if reading.group_column is not None and like is None:
        raise InputError(
            f"{table.name} has no columns, so --group-column cannot name one.",
            fix="Put the data in a table, with a column for the group.",
        )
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
    elif table.format is Format.LIBSVM:
        samples, columns = sparse_columns(table, like)
    else:
        samples, width = table.matrix, table.matrix.shape[1]
        columns = like or tuple(Column(name, "number") for name in numbered_header(width))
        if width != len(columns):
            raise InputError(
                f"{table.name} has {width} columns, but the model needs {len(columns)}.",
                fix="Give it the same columns, in the same order.",
            )
    ids = table.ids or row_numbers(table)
    return Dataset(samples, list(table.cells[-1]), ids, columns, notes=tuple(notes))


def _note_blanks(table: RawTable, samples: Samples) -> list[str]:
    """Note empty texts and missing numbers."""
    if isinstance(samples, list):
        if all(map(str.strip, samples) if table.fixed else samples):
            return []
        rows = [row for row, text in enumerate(samples) if not text.strip()]
        what = counted(len(rows), "empty text")
    elif isinstance(samples, np.ndarray):
        rows = np.flatnonzero((samples != samples).any(axis=1)).tolist()
        what = f"{counted(len(rows), 'row')} with a missing number"
    else:
        return []
    return [f"Found {what} in {table.name}: {table.places(rows)}."] if rows else []
