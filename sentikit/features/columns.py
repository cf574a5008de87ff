"""A table's columns to a matrix: fill and scale numbers, one-hot encode categories, count text."""

from dataclasses import dataclass

import numpy as np

from sentikit import limits
from sentikit._support import csr
from sentikit._support.csr import issparse
from sentikit._support.types import Array, Column, Floats, Ints, Matrix
from sentikit._support.validation import are_floats, require
from sentikit.errors import InputError
from sentikit.features.corpus import Rows
from sentikit.features.encoder import Encoder
from sentikit.features.settings import FeatureSettings
from sentikit.features.terms import Terms

_DENSE_CATEGORIES = 200  # Past this many categories in all, the matrix is sparse.


@dataclass(frozen=True, eq=False)
class Numbers(Encoder):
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

    @property
    def n_numeric(self) -> int:
        return self.width

    def validate(self, kinds: list[str]) -> None:
        shape = (len(self.labels),)
        require({kinds[place] for place in self.places} == {"number"}, "numeric columns")
        require(self.places.shape == shape and isinstance(self.labels, list), "numeric columns")
        require(are_floats(shape, self.fill, self.centre, self.spread), "scaling")
        require(self.spread.all(), "scaling")

    def encode(self, rows: Rows) -> Matrix:
        X = _numbers(rows, self.places, self.labels)
        if issparse(X) and not self.centre.any():
            filled = np.where(np.isnan(X.data), self.fill[X.indices], X.data)
            return csr.with_values(X, filled / self.spread[X.indices])
        X = csr.dense(X, "centring")
        return (np.where(np.isnan(X), self.fill, X) - self.centre) / self.spread


@dataclass(frozen=True, eq=False)
class Categories(Encoder):
    """Encodes one column as a 0 or 1 for each value seen in training; missing is a value too."""

    place: int
    label: str
    values: list[str]

    @property
    def width(self) -> int:
        return len(self.values)

    def names(self, columns: Ints) -> list[str]:
        return [f"{self.label}={self.values[column] or '(missing)'}" for column in columns]

    def validate(self, kinds: list[str]) -> None:
        require(type(self.place) is int and kinds[self.place] == "category", "categories")
        require(isinstance(self.values, list), "categories")

    def encode(self, rows: Rows) -> Matrix:
        numbers = {value: number for number, value in enumerate(self.values)}
        found = np.array([numbers.get(cell, -1) for cell in _cells(rows, self.place)], np.int64)
        known = found >= 0
        starts = np.append(0, np.cumsum(known))
        return csr.build(np.ones(starts[-1]), found[known], starts, self.width)


@dataclass(frozen=True, eq=False)
class SideBySide(Encoder):
    """Encodes a table by setting its parts' columns side by side."""

    parts: tuple[Encoder, ...]  # Any numeric columns come first.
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

    @property
    def n_numeric(self) -> int:
        return sum(part.n_numeric for part in self.parts)

    def validate(self, kinds: list[str]) -> None:
        for part in self.parts:
            part.validate(kinds)
        require(min(part.width for part in self.parts) > 0, "table")

    def encode(self, rows: Rows) -> Matrix:
        from scipy.sparse import hstack

        X = hstack([csr.as_csr(part.encode(rows)) for part in self.parts], format="csr")
        return csr.with_values(X, X.data) if self.sparse else csr.dense(X, "the table")


def learn_columns(train: Rows, columns: tuple[Column, ...], settings: FeatureSettings) -> Encoder:
    """Learn each column's encoding from `train`."""
    numeric = np.flatnonzero([column.kind == "number" for column in columns])
    parts: list[Encoder] = []
    if len(numeric):
        numbers = _learn_numbers(train, numeric, [columns[j].name for j in numeric], settings.scale)
        if len(numeric) == len(columns):
            return numbers
        parts.append(numbers)
    for place, column in enumerate(columns):
        if column.kind == "category":
            parts.append(Categories(place, column.name, sorted(set(_cells(train, place)))))
        elif column.kind == "text":
            parts.append(Terms.learn(train, settings, place))
    has_text = any(column.kind == "text" for column in columns)
    other_columns = sum(part.width for part in parts) - len(numeric)
    return SideBySide(tuple(parts), has_text or other_columns > _DENSE_CATEGORIES)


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


def _numbers(rows: Rows, places: Ints, labels: list[str]) -> Matrix:
    """Return the columns at `places`, refusing a value too large to compute with."""
    X = rows.samples()[:, places].astype(np.float64, copy=False)
    for column in (abs(X) > limits.LARGEST_VALUE).nonzero()[1][:1]:
        raise InputError(
            f"The column {labels[column]!r} holds a value past the limit of "
            f"±{limits.LARGEST_VALUE:g}.",
            fix="Rescale the column; or, if that value stands for a missing one, leave it empty.",
        )
    return X


def _or_one(spread: Floats) -> Floats:
    return np.where(spread > 0, spread, 1.0)


def _cells(rows: Rows, place: int) -> Array:
    return np.asarray(rows.corpus.samples[rows.rows, place])
