"""Matrix to matrix: select, reduce, and map to a higher dimension."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from sentikit import limits
from sentikit._support import csr
from sentikit._support.csr import issparse
from sentikit._support.types import Floats, Ints, Matrix
from sentikit._support.validation import are_floats, require
from sentikit.errors import InputError

Namer: TypeAlias = Callable[[Ints], list[str]]


class Step:
    """The base of the steps. Each is a frozen dataclass, whose fields a model file holds."""

    def transform(self, X: Matrix) -> Matrix:
        """Return the new matrix."""
        raise NotImplementedError

    def names(self, before: Namer, columns: Ints) -> list[str]:
        """Name `columns` of the new matrix. `before` names those of the old one."""
        raise NotImplementedError

    def validate(self, width: int) -> int:
        """Check a step that was read from a file against the old `width`. Return the new one."""
        raise NotImplementedError

    def n_numeric(self, before: int) -> int:
        """Say how many of the first columns of a sparse matrix still hold measurements."""
        return 0


@dataclass(frozen=True, eq=False)
class Keep(Step):
    """Keeps some columns, in rising order."""

    columns: Ints

    def transform(self, X: Matrix) -> Matrix:
        if not issparse(X):
            return X[:, self.columns]
        places = np.full(X.shape[1], -1, np.int32)
        places[self.columns] = np.arange(len(self.columns))
        return csr.take(X, np.arange(X.shape[0]), places, len(self.columns))

    def names(self, before: Namer, columns: Ints) -> list[str]:
        return before(self.columns[columns])

    def validate(self, width: int) -> int:
        kept = self.columns
        rising = kept.dtype.kind == "i" and kept.ndim == 1 and (np.diff(kept) > 0).all()
        require(rising and kept[0] >= 0 and kept[-1] < width, "selection")
        return len(kept)

    def n_numeric(self, before: int) -> int:
        return int((self.columns < before).sum())


@dataclass(frozen=True, eq=False)
class Project(Step):
    """Projects rows onto a few directions."""

    directions: Floats  # (n_components, n_features)
    offset: Floats

    def transform(self, X: Matrix) -> Matrix:
        return csr.dot(X, self.directions) - self.offset

    def names(self, before: Namer, columns: Ints) -> list[str]:
        return [f"component {column + 1}" for column in columns]

    def validate(self, width: int) -> int:
        require(self.offset.ndim == 1, "projection")
        require(are_floats((len(self.offset), width), self.directions), "projection")
        return len(self.offset)


@dataclass(frozen=True, eq=False)
class Poly2(Step):
    """Adds the product of each pair of features.

    >>> Poly2(2).transform(np.array([[2.0, 3.0]])).tolist()  # x, y, x², xy, y²
    [[2.0, 3.0, 4.0, 6.0, 9.0]]
    """

    n_features: int

    def transform(self, X: Matrix) -> Matrix:
        width = self.n_features * (self.n_features + 3) // 2
        limits.check_dense(X.shape[0], width, "The poly2 map")
        X = csr.dense(X, "the poly2 map")
        return np.hstack([X, *(X[:, [j]] * X[:, j:] for j in range(self.n_features))])

    def names(self, before: Namer, columns: Ints) -> list[str]:
        plain = before(np.arange(self.n_features))
        left, right = np.triu_indices(self.n_features)
        return [
            plain[j] if k < 0 else f"{plain[left[k]]} × {plain[right[k]]}"
            for j, k in zip(columns, columns - self.n_features, strict=True)
        ]

    def validate(self, width: int) -> int:
        require(type(self.n_features) is int and self.n_features == width, "poly2 map")
        return width * (width + 3) // 2


def learn_projection(X: Matrix, components: int) -> Project:
    """Find the principal components; for sparse `X`, which centring would fill, truncated SVD."""
    from sklearn.decomposition import PCA, TruncatedSVD

    if components > min(X.shape) or X.shape[1] < 2:
        raise InputError(
            f"Cannot reduce {X.shape[1]:,} features of {X.shape[0]:,} training instances to "
            f"{components:,}.",
            fix="Give --reduce a number that is below both.",
        )
    limits.check_dense(max(X.shape), components, "The projection")
    with np.errstate(invalid="ignore"):  # Constant data has no variance to take shares of.
        found = (TruncatedSVD if issparse(X) else PCA)(components, random_state=0).fit(X)
    directions = found.components_.astype(np.float64)
    return Project(directions, np.zeros(components) if issparse(X) else directions @ found.mean_)
