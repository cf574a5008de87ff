"""The few operations on CSR matrices that every fold repeats, without SciPy's copies.

SciPy is imported only when it is needed, since that takes longer than labelling a few texts.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from sentikit import limits
from sentikit._support.compiled import compiled, interpreting
from sentikit._support.types import Floats, Ints, Matrix

Block: TypeAlias = tuple[Ints, Ints, Floats]  # The sizes of some rows, their columns and values.


@dataclass(frozen=True, eq=False)
class BareMatrix:
    """The arrays of a CSR matrix, without SciPy. It serves a linear model on a few texts."""

    data: Floats
    indices: Ints
    indptr: Ints
    shape: tuple[int, int]


def issparse(X: Matrix) -> bool:
    """Whether `X` is a sparse matrix of any kind."""
    return isinstance(X, BareMatrix) or hasattr(X, "tocsr")


def as_csr(X: Matrix) -> Matrix:
    """Return `X` as a CSR matrix, sharing its arrays if it is one."""
    if isinstance(X, BareMatrix):
        return X
    from scipy.sparse import csr_array

    return csr_array(X)


def tidy(X: Matrix) -> Matrix:
    """Make each column occur once in a row, as the compiled loops assume. `X` is left as it is."""
    if not issparse(X):
        return X
    from scipy.sparse import csr_array

    canonical = X.format == "csr" and X.has_canonical_format  # SciPy remembers the answer.
    X = csr_array(X, copy=not canonical)
    if not canonical:
        X.sum_duplicates()
    return X


def build(values: Floats, columns: Ints, starts: Ints, width: int) -> Matrix:
    """Wrap the three CSR arrays, with 32-bit indices where they fit."""
    index: type[np.integer] = np.int32 if starts[-1] < 2**31 else np.int64
    arrays = values, columns.astype(index, copy=False), starts.astype(index, copy=False)
    if interpreting():
        return BareMatrix(*arrays, (len(starts) - 1, width))
    from scipy.sparse import csr_array

    return csr_array(arrays, shape=(len(starts) - 1, width))


def stack(parts: Iterable[Block], room: int) -> tuple[Ints, Ints, Floats]:
    """Join blocks of rows into the arrays (starts, columns, values).

    There are at most `room` entries. Each block is copied as it comes, so none is held twice.
    """
    columns, values = np.empty(room, np.uint32), np.empty(room, np.float32)
    sizes: list[Ints] = [np.zeros(1, np.int64)]
    used = 0
    for own_sizes, own_columns, own_values in parts:
        span = slice(used, used + len(own_values))
        columns[span], values[span], used = own_columns, own_values, span.stop
        sizes.append(own_sizes)
    for array in (columns, values):  # The rest was never written to, so it took no memory.
        array.resize(used, refcheck=False)
    return np.concatenate(sizes).cumsum(), columns.view(np.int32), values


def with_values(X: Matrix, values: Floats) -> Matrix:
    """Return a matrix with the pattern of `X`, which it shares, and other values."""
    return build(values, X.indices, X.indptr, X.shape[1])


def arrays(X: Matrix) -> tuple[Ints, Ints, Floats]:
    """Return (starts, columns, values) for a compiled loop. Unsigned indices run faster."""
    columns = X.indices.astype(np.int32, copy=False).view(np.uint32)
    return X.indptr.astype(np.uint64), columns, X.data


def dense(X: Matrix, what: str) -> Floats:
    """Return `X` as a NumPy array, within the limit on dense copies."""
    if issparse(X):
        limits.check_dense(X.shape[0], X.shape[1], f"The dense copy for {what}")
        X = X.toarray()
    return np.asarray(X, dtype=np.float64)


def presence(X: Matrix) -> Matrix:
    """Return 1 where `X` is above 0, and 0 elsewhere."""
    if issparse(X):
        return with_values(X, (X.data > 0).astype(np.float32))
    return (X > 0).astype(np.float32)


def take(X: Matrix, rows: Ints, places: Ints, width: int) -> Matrix:
    """Copy `rows` of `X`, moving column j to `places[j]`, or dropping it where that is −1."""
    room, starts = int(np.diff(X.indptr)[rows].sum()), np.empty(len(rows) + 1, np.int64)
    columns, values = np.empty(room, np.int32), np.empty(room, X.data.dtype)
    _take(*arrays(X), rows, places.astype(np.int32, copy=False), columns, values, starts)
    for array in (columns, values):
        array.resize(starts[-1], refcheck=False)
    return build(values, columns, starts, width)


def rows_of(X: Matrix, rows: Ints) -> Matrix:
    """Copy `rows` of `X`, keeping the order of the entries in each."""
    if len(rows) == X.shape[0] and (rows == np.arange(len(rows))).all():
        return X
    if isinstance(X, BareMatrix):
        return take(X, rows, np.arange(X.shape[1]), X.shape[1])
    return X[rows]


def group_sums(X: Matrix, groups: Ints, n_groups: int, *, of_presence: bool = False) -> Floats:
    """Sum the rows of `X`, or their presence, by group. Rows in group −1 are left out."""
    limits.check_dense(n_groups, X.shape[1], "The table of classes × features")
    if groups.shape != (X.shape[0],):
        raise ValueError(f"X has {X.shape[0]} rows but groups has shape {groups.shape}.")
    sums = np.zeros((n_groups, X.shape[1]))
    _add_rows(*arrays(as_csr(X)), groups.astype(np.int64, copy=False), of_presence, sums)
    return sums


def dot(X: Matrix, weights: Floats) -> Floats:
    """Return X · weightsᵀ, with a column for each row of `weights`."""
    if X.shape[1] != weights.shape[1]:
        raise ValueError(f"X has {X.shape[1]} columns but the weights have {weights.shape[1]}.")
    if not issparse(X):
        return np.asarray(X @ weights.T, dtype=np.float64)
    parts, products = arrays(X), np.empty((len(weights), X.shape[0]))
    kind = np.result_type(weights, np.float32)  # Widening every weight would slow a short text.
    for w, out in zip(weights, products, strict=True):
        _dot(*parts, np.ascontiguousarray(w, kind), out)
    return products.T


def squared_norms(X: Matrix) -> Floats:
    """Return ‖x‖² for each row."""
    if not issparse(X):
        return np.asarray(np.einsum("ij,ij->i", X, X), dtype=np.float64)
    norms = np.empty(X.shape[0])
    _square(X.indptr.astype(np.uint64), X.data, norms)
    return norms


def unit_rows(X: Matrix) -> Matrix:
    """Scale each row of the sparse `X` to unit length, in place. An empty row stays empty."""
    lengths = np.sqrt(squared_norms(X))
    _divide(X.indptr.astype(np.uint64), X.data, np.where(lengths > 0, lengths, 1).astype(X.dtype))
    return X


def scale_columns(X: Matrix, scales: Floats) -> Matrix:
    """Return the sparse `X` with column j multiplied by `scales[j]`."""
    if scales.shape != (X.shape[1],):
        raise ValueError(f"X has {X.shape[1]} columns but scales has shape {scales.shape}.")
    _multiply(*arrays(X)[1:], scales.astype(X.dtype), values := np.empty_like(X.data))
    return with_values(X, values)


@compiled
def _take(
    starts: Ints, columns: Ints, values: Floats, rows: Ints, places: Ints,
    new_columns: Ints, new_values: Floats, new_starts: Ints,
) -> None:  # fmt: skip
    new_starts[0] = used = 0
    for n, i in enumerate(rows):
        moved, own = new_columns[used:], columns[starts[i] : starts[i + 1]]
        for k in range(len(own)):  # In a loop of their own, these slow reads overlap.
            moved[k] = places[own[k]]
        for k, value in enumerate(values[starts[i] : starts[i + 1]]):
            place = moved[k]
            new_columns[used], new_values[used] = place, value
            used += place >= 0  # Always writing and seldom keeping beats an unpredictable branch.
        new_starts[n + 1] = used


@compiled
def _add_rows(
    starts: Ints, columns: Ints, values: Floats, groups: Ints, of_presence: bool, sums: Floats
) -> None:
    for i, group in enumerate(groups):
        if group >= 0:
            total = sums[group]
            for k in range(starts[i], starts[i + 1]):
                total[columns[k]] += (1.0 if values[k] > 0 else 0.0) if of_presence else values[k]


@compiled
def _dot(starts: Ints, columns: Ints, values: Floats, w: Floats, out: Floats) -> None:
    for i in range(len(out)):
        total = 0.0
        for k in range(starts[i], starts[i + 1]):
            total += np.float64(w[columns[k]]) * values[k]
        out[i] = total


@compiled
def _square(starts: Ints, values: Floats, out: Floats) -> None:
    for i in range(len(out)):
        total = 0.0
        for k in range(starts[i], starts[i + 1]):
            total += np.float64(values[k]) ** 2
        out[i] = total


@compiled
def _divide(starts: Ints, values: Floats, lengths: Floats) -> None:
    for i, length in enumerate(lengths):
        for k in range(starts[i], starts[i + 1]):
            values[k] /= length


@compiled
def _multiply(columns: Ints, values: Floats, scales: Floats, out: Floats) -> None:
    for k in range(len(out)):
        out[k] = scales[columns[k]] * values[k]
