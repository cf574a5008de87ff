"""What a fitted model is: a few arrays that turn a matrix into a score for each class.

Scorers know nothing of scikit-learn or of training, so that a saved model loads quickly.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from sentikit._support import csr
from sentikit._support.csr import issparse
from sentikit._support.types import Array, Floats, Ints, Matrix
from sentikit._support.validation import are_floats, require

_BLOCK_NUMBERS = 4_000_000  # The largest dense table that scoring makes.


@dataclass(frozen=True, eq=False)
class Pushes:
    """Why one class beat another: each row of `amounts`, with its `bias`, sums to the lead."""

    amounts: Matrix  # Sparse, with a column for each feature.
    bias: Floats


@dataclass(frozen=True)
class History:
    """How an iterative model's training went."""

    measure: str  # "loss" or "mistakes"
    by_epoch: tuple[float, ...]
    converged: bool


class Scorer:
    """The base of the scorers below."""

    def scores(self, X: Matrix) -> Floats:
        """Return a row for each instance and a column for each class. The largest wins."""
        raise NotImplementedError

    def decide(self, scores: Floats) -> Array:
        """Return each row's class."""
        return np.asarray(scores.argmax(axis=1))

    def pushes(self, X: Matrix, winner: int, rival: int) -> Pushes | None:
        """Split `winner`'s lead over `rival` in each row of `X`, if it is a sum."""
        return None

    def weights_by_class(self) -> Floats | None:
        """Return how much each feature counts for each class against the rest, if it is linear."""
        return None

    def for_classes(self, kept: Sequence[int]) -> "Scorer":
        """Return a scorer of only the classes `kept`, in that order."""
        raise NotImplementedError

    def validate(self, width: int) -> int:
        """Check a scorer that was read from a file against `width`. Return its number of scores."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Linear(Scorer):
    """score(c) = w_c · x + b_c. A single row is the second of two classes; the first scores 0.

    With `ratios` r, the sum w_c · x is divided by ‖r_c ∘ x‖, as NBSVM on unit rows needs.
    """

    weights: Floats  # (rows, n_features)
    bias: Floats  # (rows,)
    ratios: Floats | None = None
    second_wins_ties: bool = False
    # Naive Bayes keeps these to show its working: P(w|c) = (count(w, c) + alpha) / totals[c].
    alpha: float = 0.0
    totals: Floats | None = None

    def margins(self, X: Matrix) -> Floats:
        """Return a column for each row of weights."""
        return csr.dot(X, self.weights) / self._lengths(X) + self.bias

    def scores(self, X: Matrix) -> Floats:
        margins = self.margins(X)
        return np.hstack([np.zeros_like(margins), margins]) if len(self.bias) == 1 else margins

    def decide(self, scores: Floats) -> Array:
        if self.second_wins_ties and scores.shape[1] == 2:
            return (scores[:, 1] >= scores[:, 0]).astype(np.int64)
        return super().decide(scores)

    def pushes(self, X: Matrix, winner: int, rival: int) -> Pushes:
        signs = np.zeros(max(len(self.bias), 2))
        signs[winner], signs[rival] = 1, -1
        return self.signed_pushes(X, signs[-len(self.bias) :])

    def weights_by_class(self) -> Floats:
        W = self.weights.astype(np.float64)
        if len(W) == 1:
            return np.vstack([-W, W])
        return np.asarray(W - (W.sum(axis=0) - W) / (len(W) - 1))  # Less the others' mean.

    def for_classes(self, kept: Sequence[int]) -> "Linear":
        if list(kept) == list(range(max(len(self.bias), 2))):
            return self
        ratios = None if self.ratios is None else self.ratios[kept]
        return Linear(self.weights[kept], self.bias[kept], ratios)

    def validate(self, width: int) -> int:
        rows, tables = len(self.bias), [t for t in (self.weights, self.ratios) if t is not None]
        require(are_floats((rows, width), self.weights, *tables), "weights")
        require(are_floats((rows,), self.bias), "bias")
        require(self.totals is None or are_floats((rows,), self.totals + self.alpha), "totals")
        return max(rows, 2)

    def signed_pushes(self, X: Matrix, signs: Floats) -> Pushes:
        """Split Σ_c signs_c · margin(c) over the features in each row of `X`."""
        X = csr.as_csr(X)
        factors = np.broadcast_to(signs / self._lengths(X), (X.shape[0], len(signs)))
        sizes, weights = np.diff(X.indptr), np.zeros(len(X.data))
        for c in np.flatnonzero(signs):
            weights += np.repeat(factors[:, c], sizes) * self.weights[c].take(X.indices)
        bias = np.full(X.shape[0], signs @ self.bias)
        return Pushes(csr.with_values(X, weights * X.data), bias)

    def _lengths(self, X: Matrix) -> Floats:
        if self.ratios is None:
            return np.ones(1)
        squares = csr.with_values(X, X.data**2) if issparse(X) else X**2
        lengths = np.sqrt(csr.dot(squares, self._squared_ratios))
        return np.where(lengths > 0, lengths, 1.0)

    @cached_property
    def _squared_ratios(self) -> Floats:
        return np.asarray(self.ratios, dtype=np.float64) ** 2


@dataclass(frozen=True, eq=False)
class OnPresence(Scorer):
    """Another scorer, which sees only whether each feature is above 0."""

    inner: Linear

    def scores(self, X: Matrix) -> Floats:
        return self.inner.scores(csr.presence(X))

    def pushes(self, X: Matrix, winner: int, rival: int) -> Pushes:
        return self.inner.pushes(csr.presence(X), winner, rival)

    def weights_by_class(self) -> Floats:
        return self.inner.weights_by_class()

    def validate(self, width: int) -> int:
        return self.inner.validate(width)


@dataclass(frozen=True, eq=False)
class Votes(Scorer):
    """One vote from each pair of classes. Summed margins, squashed below ⅓, break ties."""

    pairs: Linear  # A row for each of (0, 1), (0, 2) ..., positive for the later class.
    n_classes: int

    def scores(self, X: Matrix) -> Floats:
        sides = self._sides()
        blocks = []
        for block in _blocks(X, len(self.pairs.bias)):
            margins = self.pairs.margins(block)
            won = np.where(margins > 0, 1.0, -1.0) @ sides  # Wins − losses.
            total = margins @ sides
            blocks.append((won + self.n_classes - 1) / 2 + total / (3 * (abs(total) + 1)))
        return np.vstack(blocks)

    def pushes(self, X: Matrix, winner: int, rival: int) -> Pushes:
        """Explain the two classes' own classifier, since votes are not a sum over features."""
        sides = self._sides()[:, [winner, rival]].toarray()
        return self.pairs.signed_pushes(X, sides[:, 0] * abs(sides[:, 1]))

    def weights_by_class(self) -> Floats:
        return np.asarray(self._sides().T @ self.pairs.weights / (self.n_classes - 1))

    def validate(self, width: int) -> int:
        n = self.n_classes
        require(isinstance(self.pairs, Linear) and isinstance(n, int) and n > 2, "votes")
        require(self.pairs.validate(width) == n * (n - 1) // 2, "votes")
        return n

    def _sides(self) -> Matrix:
        classes = np.array(list(combinations(range(self.n_classes), 2))).ravel()
        signs = np.tile([-1.0, 1.0], len(classes) // 2)
        return csr.build(signs, classes, np.arange(0, len(classes) + 1, 2), self.n_classes)


@dataclass(frozen=True)
class KernelFunction:
    """poly: K(x, z) = (γ x·z + coef0)^degree.  rbf: K(x, z) = exp(−γ ‖x − z‖²)."""

    name: str
    gamma: float
    degree: int
    coef0: float

    def between(self, X: Matrix, Z: Matrix) -> Floats:
        """Return K for each row of `X` with each row of `Z`."""
        products = csr.dense(X @ Z.T, "a kernel")
        if self.name == "poly":
            return np.asarray((self.gamma * products + self.coef0) ** self.degree)
        distances = csr.squared_norms(X)[:, None] + csr.squared_norms(Z) - 2 * products
        return np.asarray(np.exp(-self.gamma * np.maximum(distances, 0)))


@dataclass(frozen=True, eq=False)
class Kernel(Scorer):
    """Another scorer, whose features are K(x, z) for each support vector z."""

    function: KernelFunction
    support: Matrix
    inner: Linear | Votes

    def scores(self, X: Matrix) -> Floats:
        blocks = _blocks(X, self.support.shape[0])
        return np.vstack(
            [self.inner.scores(self.function.between(b, self.support)) for b in blocks]
        )

    def validate(self, width: int) -> int:
        function, n_support = self.function, self.support.shape[0]
        require(are_floats((n_support, width), self.support), "support vectors")
        require(function.name in ("poly", "rbf") and 1 <= function.degree <= 10, "kernel")
        require(np.isfinite([function.gamma, function.degree, function.coef0]).all(), "kernel")
        return self.inner.validate(n_support)


@dataclass(frozen=True, eq=False)
class Gaussian(Scorer):
    """score(c) = log P(c) + Σ_j log N(x_j; mean_cj, variance_cj)."""

    means: Floats
    variances: Floats
    log_prior: Floats

    def scores(self, X: Matrix) -> Floats:
        X = csr.dense(X, "gaussian-nb")
        sums = [self._log_densities(X, c).sum(axis=1) for c in range(len(self.log_prior))]
        return np.asarray(np.column_stack(sums) + self.log_prior)

    def pushes(self, X: Matrix, winner: int, rival: int) -> Pushes:
        X = csr.dense(X, "gaussian-nb")
        amounts = self._log_densities(X, winner) - self._log_densities(X, rival)
        bias = self.log_prior[winner] - self.log_prior[rival]
        return Pushes(csr.as_csr(amounts), np.full(len(X), bias))

    def validate(self, width: int) -> int:
        shape = len(self.log_prior), width
        require(are_floats(shape, self.means, self.variances), "means and variances")
        require(self.log_prior.ndim == 1 and (self.variances > 0).all(), "means and variances")
        return len(self.log_prior)

    def _log_densities(self, X: Floats, c: int) -> Floats:
        spread = np.log(2 * np.pi * self.variances[c])
        return np.asarray(-0.5 * (spread + (X - self.means[c]) ** 2 / self.variances[c]))


@dataclass(frozen=True, eq=False)
class Nearest(Scorer):
    """score(c) = −distance to the nearest centre of class c."""

    centres: Floats
    names: Ints  # The class of each centre.
    n_classes: int
    unit_rows: bool  # Whether instances are first scaled to unit length, as texts are.

    def scores(self, X: Matrix) -> Floats:
        if self.unit_rows:
            X = csr.unit_rows(csr.as_csr(X).astype(np.float64))
        squares = csr.squared_norms(X)[:, None] + csr.squared_norms(self.centres)
        distances = np.sqrt(np.maximum(squares - 2 * csr.dot(X, self.centres), 0))
        scores = np.repeat(-distances.max(axis=1, keepdims=True) - 1, self.n_classes, axis=1)
        for c in np.unique(self.names):  # A class with no centre stays behind all the others.
            scores[:, c] = -distances[:, self.names == c].min(axis=1)
        return np.asarray(scores)

    def validate(self, width: int) -> int:
        names, n = self.names, self.n_classes
        require(are_floats((len(names), width), self.centres) and isinstance(n, int), "centres")
        require(names.dtype.kind == "i" and names.ndim == 1, "centres")
        require(names.min() >= 0 and names.max() < n, "centres")
        return n


@dataclass(frozen=True, eq=False)
class PerLabel(Scorer):
    """One two-class scorer for each label. A label is given where its score is above 0."""

    scorers: tuple[Scorer, ...]
    thresholds: Floats

    def scores(self, X: Matrix) -> Floats:
        return np.hstack([np.diff(scorer.scores(X)) for scorer in self.scorers]) - self.thresholds

    def decide(self, scores: Floats) -> Array:
        return scores > 0

    def pushes(self, X: Matrix, winner: int, rival: int) -> Pushes | None:
        """Split the score of the label `winner`, which has no rival."""
        own = self.scorers[winner].pushes(X, 1, 0)
        return own and Pushes(own.amounts, own.bias - self.thresholds[winner])

    def weights_by_class(self) -> Floats | None:
        tables = [scorer.weights_by_class() for scorer in self.scorers]
        rows = [table[1] for table in tables if table is not None]
        return np.array(rows) if len(rows) == len(tables) else None

    def validate(self, width: int) -> int:
        require({scorer.validate(width) for scorer in self.scorers} == {2}, "scorers")
        require(are_floats((len(self.scorers),), self.thresholds), "thresholds")
        return len(self.scorers)


def softmax(scores: Floats) -> Floats:
    """Return exp(score) / Σ exp(score) along each row. Importing SciPy's would slow `predict`."""
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))


def sigmoid(scores: Floats) -> Floats:
    """Return σ(score) = 1 / (1 + exp(−score)), without overflow."""
    return np.asarray(np.exp(-np.logaddexp(0, -scores)))


def _blocks(X: Matrix, width: int) -> list[Matrix]:
    rows = max(_BLOCK_NUMBERS // max(width, 1), 1)
    return [X[start : start + rows] for start in range(0, max(X.shape[0], 1), rows)]
