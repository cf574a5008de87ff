"""A table's columns to a matrix: impute and scale numbers, spread categories, count text."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack, issparse

from sentikit import _sparse, limits
from sentikit._columns import Column
from sentikit._types import Array, Floats, Ints, Matrix
from sentikit.errors import InputError
from sentikit.features.corpus import Rows
from sentikit.features.settings import FeatureSettings
from sentikit.features.terms import Terms, learn_terms

_DENSE_CATEGORIES = 200  # Past this many categories in all, the matrix is sparse.


@dataclass(frozen=True, eq=False)
class Numbers:
    """Encodes numeric columns as (x − centre) / spread, with `fill` for a missing x."""

    places: Ints
    labels: list[str]
    fill: Floats
    centre: Floats
    spread: Floats

    @property
    def width(self) -> int:
        return len(self.places)

    def names(self, columns: Ints) -> list[str]:
        return [self.labels[column] for column in columns]

    def encode(self, batch: Rows) -> Matrix:
        X = _numbers(batch, self.places, self.labels)
        if issparse(X) and not self.centre.any():
            filled = np.where(np.isnan(X.data), self.fill[X.indices], X.data)
            return _sparse.with_values(X, filled / self.spread[X.indices])
        X = _sparse.dense(X, "centring")
        return (np.where(np.isnan(X), self.fill, X) - self.centre) / self.spread


@dataclass(frozen=True, eq=False)
class Categories:
    """Encodes one column as a 0 or 1 for each value seen in training; missing is a value too."""

    place: int
    label: str
    values: list[str]

    @property
    def width(self) -> int:
        return len(self.values)

    def names(self, columns: Ints) -> list[str]:
        return [f"{self.label}={self.values[column] or '(missing)'}" for column in columns]

    def encode(self, batch: Rows) -> Matrix:
        numbers = {value: number for number, value in enumerate(self.values)}
        found = np.array([numbers.get(cell, -1) for cell in _cells(batch, self.place)], np.int64)
        known = found >= 0
        starts = np.append(0, np.cumsum(known))
        return _sparse.build(np.ones(starts[-1]), found[known], starts, self.width)


@dataclass(frozen=True, eq=False)
class SideBySide:
    """Encodes a table by setting its parts' columns side by side."""

    parts: tuple[Numbers | Categories | Terms, ...]
    sparse: bool

    @property
    def width(self) -> int:
        return sum(part.width for part in self.parts)

    def names(self, columns: Ints) -> list[str]:
        names, start = np.empty(len(columns), dtype=object), 0
        for part in self.parts:
            own = (columns >= start) & (columns < start + part.width)
            names[own] = part.names(columns[own] - start)
            start += part.width
        return list(names)

    def encode(self, batch: Rows) -> Matrix:
        X = hstack([csr_array(part.encode(batch)) for part in self.parts], format="csr")
        return _sparse.with_values(X, X.data) if self.sparse else _sparse.dense(X, "the table")


def learn_columns(
    train: Rows, columns: tuple[Column, ...], settings: FeatureSettings
) -> Numbers | SideBySide:
    """Learn each column's encoding from `train`."""
    numeric = np.flatnonzero([column.kind == "number" for column in columns])
    parts: list[Numbers | Categories | Terms] = []
    if len(numeric):
        numbers = _learn_numbers(train, numeric, [columns[j].name for j in numeric], settings.scale)
        if len(numeric) == len(columns):
            return numbers
        parts.append(numbers)
    for place, column in enumerate(columns):
        if column.kind == "category":
            parts.append(Categories(place, column.name, sorted(set(_cells(train, place)))))
        elif column.kind == "text":
            parts.append(learn_terms(train, settings, place))
    categories = sum(part.width for part in parts if isinstance(part, Categories))
    has_text = any(isinstance(part, Terms) for part in parts)
    return SideBySide(tuple(parts), has_text or categories > _DENSE_CATEGORIES)


def _learn_numbers(train: Rows, places: Ints, labels: list[str], scale: bool) -> Numbers:
    X, zeros, ones = _numbers(train, places, labels), np.zeros(len(places)), np.ones(len(places))
    if issparse(X):  # Centring would fill it, so it is only scaled, into [−1, 1].
        largest = np.zeros(len(places))
        np.fmax.at(largest, X.indices, abs(X.data))
        return Numbers(places, labels, zeros, zeros, _or_one(largest) if scale else ones)
    missing = np.isnan(X)
    median = np.nanmedian(np.where(missing.all(axis=0), 0, X), axis=0)
    if not scale:
        return Numbers(places, labels, median, zeros, ones)
    X = np.where(missing, median, X)
    return Numbers(
        places, labels, median, X.mean(axis=0), _or_one(X.std(axis=0) * (np.ptp(X, 0) > 0))
    )


def _numbers(batch: Rows, places: Ints, labels: list[str]) -> Matrix:
    """Return the columns at `places`, refusing a value too large to compute with."""
    X = batch.samples()[:, places].astype(np.float64, copy=False)
    for column in (abs(X) > limits.LARGEST_VALUE).nonzero()[1][:1]:
        raise InputError(
            f"The column {labels[column]!r} holds a value past the limit of "
            f"±{limits.LARGEST_VALUE:g}.",
            fix="Rescale the column; or, if that value stands for a missing one, leave it empty.",
        )
    return X


def _or_one(spread: Floats) -> Floats:
    return np.where(spread > 0, spread, 1.0)


def _cells(batch: Rows, place: int) -> Array:
    return np.asarray(batch.corpus.samples[batch.rows, place])
