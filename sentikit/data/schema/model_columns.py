"""Give data the feature columns of a model, or of the training part."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sentikit import limits
from sentikit._support.types import Column, Ints, Matrix
from sentikit.data.dataset import Dataset, Unlabelled
from sentikit.data.names import column_number, is_detail_heading, name_key
from sentikit.data.schema.guessing import guess_label, guess_text
from sentikit.data.schema.profiles import Profile
from sentikit.data.table import RawTable
from sentikit.errors import InputError, some


def match_columns(
    table: RawTable, like: Sequence[Column], free: list[Profile], text: list[int], label: int | None
) -> tuple[list[tuple[int, ...]], list[str]]:
    """Return the positions in `table` of each column of `like`, and notes on any guess."""
    kinds = [column.kind for column in like]
    found = [_by_name(table, column) for column in like]
    if "text" in kinds and text:
        found[kinds.index("text")] = tuple(text)
    if kinds == ["text"] and not found[0]:
        return _other_text(table, like[0], free)
    if not all(found) and (not table.named or _unnamed(like)):
        positions = iter(_by_position(table, free, label, sum(len(c.sources) for c in like)))
        found = [tuple(next(positions) for _ in column.sources) for column in like]
        return found, [f"The columns of {table.name} were matched by position."]
    if missing := [column for column, at in zip(like, found, strict=True) if not at]:
        raise _lacking(table.name, missing, table.header)
    return found, []


def _by_name(table: RawTable, column: Column) -> tuple[int, ...]:
    """Return the positions of all the sources of `column`, or none if one is missing."""
    if not (table.named or (column.joined and _unnamed([column]))):
        return ()
    found = [at for name in column.sources if (at := table.named_column(name)) is not None]
    return tuple(found) if len(found) == len(column.sources) else ()


def _other_text(
    table: RawTable, column: Column, free: list[Profile]
) -> tuple[list[tuple[int, ...]], list[str]]:
    """Find the text in a table whose columns are not named as the model's were."""
    present = [at for name in column.joined if (at := table.named_column(name)) is not None]
    if present:
        raise InputError(
            f"The model joins the columns {some(column.joined)} into its text, but {table.name} "
            f"has only {some(map(table.column_name, present))}.",
            fix="Add the others, or name the columns to use with --text-column.",
        )
    alone = len(table.header) == 1 and not is_detail_heading(table.header[0])
    text = 0 if alone else guess_text(table, free, False, needed=True) or 0
    note = f"Took the column {table.header[text]!r} of {table.name} as the text."
    if column.joined:
        note += (
            f" The model was trained on {some(column.joined)}; --text-column names such columns."
        )
    return [(text,)], [note]


def match_dataset(data: Dataset, like: tuple[Column, ...]) -> Dataset:
    """Give a Dataset that is already loaded the columns `like`."""
    same_kinds = [column.kind for column in data.columns] == [column.kind for column in like]
    by_position = data.kind == "text" or _unnamed(like) or _unnamed(data.columns)
    if data.columns == like or (same_kinds and by_position):
        return data
    positions = {(name_key(c.name), c.kind): at for at, c in enumerate(data.columns)}
    if missing := [c for c in like if (name_key(c.name), c.kind) not in positions]:
        raise _lacking(data.name, missing, [column.name for column in data.columns])
    samples = data.samples[:, [positions[name_key(c.name), c.kind] for c in like]]
    kinds = [column.kind for column in like]
    if kinds == ["text"]:
        samples = samples[:, 0].tolist()
    elif set(kinds) == {"number"}:
        samples = samples.astype(float)
    test, dev = (part and match_dataset(part, like) for part in (data.test, data.dev))
    return replace(data, samples=samples, columns=like, test=test, dev=dev, unlabelled=Unlabelled())


def _by_position(table: RawTable, free: list[Profile], label: int | None, count: int) -> list[int]:
    if label is None and len(table.header) == count:
        return list(range(count))
    free = [column for column in free if column.filled]
    if label is None and len(free) > count:
        label = guess_label(table, free, beside_text=False, one_class=True)
    free = [column for column in free if column.position != label]
    if len(free) != count:
        free = [column for column in free if column.could_be_feature]
    if len(free) != count:
        raise InputError(
            f"{table.name} has {len(free)} feature columns, but the model needs {count}.",
            fix="Give it the same columns, or set others aside with --ignore-column.",
        )
    return [column.position for column in free]


def _unnamed(columns: Sequence[Column]) -> bool:
    return all(column_number(name) is not None for c in columns for name in c.sources)


def _lacking(name: str, missing: list[Column], header: list[str]) -> InputError:
    return InputError(
        f"{name} lacks columns that the model needs: {some(column.name for column in missing)}.",
        fix=f"Add or rename them. It has {some(header)}.",
    )


def sparse_columns(
    table: RawTable, like: tuple[Column, ...] | None
) -> tuple[Matrix, tuple[Column, ...]]:
    """Return the matrix and its columns, each named after its index in the file."""
    from scipy.sparse import csr_array

    matrix = table.matrix
    indices = _model_indices(like) if like else _own_indices(table)
    if indices[0] == 1 and (matrix.indices == 0).any():
        raise InputError(
            f"{table.name} numbers its features from 0, but the training data did so from 1.",
            fix="Write both with indices from 1.",
        )
    positions = np.searchsorted(indices, matrix.indices).clip(max=len(indices) - 1)
    known = indices[positions] == matrix.indices
    if not known.all():
        table.notes.append(f"Left out the features of {table.name} that the training data lacks.")
    starts = np.append(0, known.cumsum())[matrix.indptr].astype(matrix.indptr.dtype)
    arrays = matrix.data[known], positions[known].astype(starts.dtype), starts
    columns = like or tuple(Column(f"column {index}", "number") for index in indices.tolist())
    return csr_array(arrays, shape=(len(table), len(indices))), columns


def _own_indices(table: RawTable) -> Ints:
    """Return every index up to the largest; or the used ones, if nearly all are unused."""
    matrix = table.matrix
    first, end = 0 if (matrix.indices == 0).any() else 1, matrix.shape[1]
    if end - 1 <= max(limits.TABLE_COLUMNS, matrix.nnz):
        return np.arange(first, end)
    used = np.union1d(matrix.indices, [first])
    table.notes.append(f"Left out {end - first - len(used):,} features that are 0 in every row.")
    return used


def _model_indices(like: tuple[Column, ...]) -> Ints:
    """A model that was trained on any other format has its columns matched by position."""
    if (column_number(like[-1].name) or 0) > limits.TABLE_COLUMNS:
        return np.array([column_number(column.name) or 0 for column in like])
    first = 0 if column_number(like[0].name) == 0 else 1
    return np.arange(first, first + len(like))
