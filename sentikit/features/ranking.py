"""χ² and mutual information on the 2 × 2 table: Manning, Raghavan and Schütze (2008), 13.5.

For a class and a term, count documents:

                    in the class    not in it
    with the term        A              B
    without it           C              D            N = A + B + C + D

    χ² = N (AD − CB)² / ((A + C)(B + D)(A + B)(C + D)),  or 0 where a margin is 0          (1)
    MI = Σ over the cells of (cell / N) · log₂(N · cell / (its row · its column))          (2)

A numeric feature is cut in two at the decile that scores highest, and "above the cut" is its term.
"""

from dataclasses import dataclass

import numpy as np

from sentikit._support.csr import dense, group_sums, issparse
from sentikit._support.types import Array, Floats, Ints, Matrix
from sentikit.features.corpus import class_sizes

_DECILES = np.arange(10) / 10


def chi2(A: Array, B: Array, C: Array, D: Array) -> Floats:
    """Return (1).

    >>> float(chi2(*np.array([49.0, 27652, 141, 774106])).round(2))
    284.29
    """
    margins = ((A + C) * (B + D)) * ((A + B) * (C + D))
    return np.asarray((A + B + C + D) * (A * D - C * B) ** 2 / np.maximum(margins, 1))


def mi_parts(A: Array, B: Array, C: Array, D: Array) -> list[Floats]:
    """Return the four summands of (2). An empty cell adds 0."""
    N = A + B + C + D
    cells = (A, A + B, A + C), (B, A + B, B + D), (C, C + D, A + C), (D, C + D, B + D)
    return [
        cell / N * np.log2(np.maximum(N * cell, 1) / np.maximum(row * column, 1))
        for cell, row, column in cells
    ]


def mi(A: Array, B: Array, C: Array, D: Array) -> Floats:
    """Return (2), in bits.

    >>> float(mi(*np.array([49.0, 27652, 141, 774106])).round(7))
    0.0001105
    """
    a, b, c, d = mi_parts(A, B, C, D)
    return np.asarray(np.maximum((a + b) + (c + d), 0))  # In pairs: mirrored tables tie exactly.


MEASURES = {"chi2": chi2, "mi": mi}


@dataclass(frozen=True, eq=False)
class Tables:
    """The 2 × 2 table of every class with every feature."""

    A: Floats  # (n_classes, n_features)
    having: Floats  # A + B: (n_features,), or like A where each class has its own cut.
    sizes: Floats  # A + C: (n_classes,)
    N: int
    cuts: Floats | None = None  # Like A, if there are numeric features; NaN for the others.

    def cells(self, c: int) -> tuple[Floats, Floats, Floats, Floats]:
        """Return A, B, C and D for class `c`."""
        A = self.A[c]
        B = (self.having if self.having.ndim == 1 else self.having[c]) - A
        return A, B, self.sizes[c] - A, self.N - self.sizes[c] - B

    def best_first(self, by: str) -> Ints:
        """Order the features by their best class's score. Ties keep the order of the columns."""
        best = np.zeros(self.A.shape[1])
        for c in range(len(self.sizes)):
            np.maximum(best, MEASURES[by](*self.cells(c)), out=best)
        return np.argsort(-best, kind="stable")


def count_tables(X: Matrix, y: Array, n_classes: int, by: str, numeric: int = 0) -> Tables:
    """Count the tables. `y` is each row's class, or a table of which labels each row has.

    Every column of a dense `X` is numeric; of a sparse one, only the first `numeric`.
    """
    sizes = class_sizes(y, n_classes).astype(float)
    if issparse(X) and numeric:
        head = count_tables(dense(X[:, :numeric], "ranking"), y, n_classes, by)
        A, having = _count(X, y, n_classes)
        having, cuts = np.tile(having, (n_classes, 1)), np.full(A.shape, np.nan)
        A[:, :numeric], having[:, :numeric], cuts[:, :numeric] = head.A, head.having, head.cuts
        return Tables(A, having, sizes, len(y), cuts)
    if issparse(X):
        return Tables(*_count(X, y, n_classes), sizes, len(y))

    A, having, cuts = np.zeros((3, n_classes, X.shape[1]))
    best = np.full(A.shape, -1.0)
    for cut in np.quantile(X, _DECILES, axis=0, method="lower"):
        trial = Tables(*_count((cut < X).astype(np.float32), y, n_classes), sizes, len(y))
        scores = np.array([MEASURES[by](*trial.cells(c)) for c in range(n_classes)])
        for kept, new in ((A, trial.A), (having, trial.having), (cuts, cut)):
            np.copyto(kept, new, where=scores > best)
        best = np.maximum(best, scores)
    return Tables(A, having, sizes, len(y), cuts)


def _count(X: Matrix, y: Array, n_classes: int) -> tuple[Floats, Floats]:
    """Return A and A + B."""
    if y.ndim == 1:
        A = group_sums(X, y, n_classes, of_presence=True)
        return A, A.sum(axis=0)
    groups = [*(y.T.astype(np.int64) - 1), np.zeros(len(y), np.int64)]
    sums = np.vstack([group_sums(X, group, 1, of_presence=True) for group in groups])
    return sums[:-1], sums[-1]
