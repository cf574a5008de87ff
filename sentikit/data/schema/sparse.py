"""Choose the columns of a LIBSVM file, which does not say where its indices start or end."""

import numpy as np

from sentikit import limits
from sentikit._support.types import Column, Ints, Matrix
from sentikit.data.names import column_number
from sentikit.data.table import RawTable
from sentikit.errors import InputError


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
    first, end = int(not (matrix.indices == 0).any()), matrix.shape[1]
    if end - 1 <= max(limits.TABLE_COLUMNS, matrix.nnz):
        return np.arange(first, end)
    used = np.union1d(matrix.indices, [first])
    table.notes.append(f"Left out {end - first - len(used):,} features that are 0 in every row.")
    return used


def _model_indices(like: tuple[Column, ...]) -> Ints:
    """A model that was trained on any other format has its columns matched by position."""
    if (column_number(like[-1].name) or 0) > limits.TABLE_COLUMNS:
        return np.array([column_number(column.name) or 0 for column in like])
    first = int(column_number(like[0].name) != 0)
    return np.arange(first, first + len(like))
