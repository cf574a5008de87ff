"""What a fitted model is: a few arrays that turn a matrix into a score for each class.

These scorers serve many models. One that serves a single model is in that model's file.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sentikit._support import csr
from sentikit._support.types import Array, Floats, Matrix
from sentikit._support.validation import are_floats, require

LOG_ZERO = -1e6  # exp(LOG_ZERO) is exactly 0 in floating point.
_ROUNDING = 1e-9  # Log-probabilities that are closer than this are a tie.
_BLOCK_NUMBERS = 4_000_000  # The largest dense table that scoring makes.


@dataclass(frozen=True, eq=False)
class Pushes:
    """Why one class beat another: each row of `amounts`, with its `bias`, sums to the lead."""

    amounts: Matrix  # Sparse, with a column for each feature.
    bias: Floats


class Scorer:
    """The base of the scorers. Each is a frozen dataclass, whose fields a model file holds."""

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
        return self.from_margins(self.margins(X))

    def from_margins(self, margins: Floats) -> Floats:
        """Return a column for each class."""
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
        squares = csr.with_values(X, X.data**2) if csr.issparse(X) else X**2
        lengths = np.sqrt(csr.dot(squares, self._squared_ratios))
        return np.where(lengths > 0, lengths, 1.0)

    @cached_property
    def _squared_ratios(self) -> Floats:
        return np.asarray(self.ratios, dtype=np.float64) ** 2


class Unsmoothed(Linear):
    """Naive Bayes with α = 0, where one factor of zero makes a class impossible.

    Scores and model files must be finite, so log 0 is written as LOG_ZERO. An impossible class
    scores LOG_ZERO however many of its factors are zero, so such classes tie, and the first wins.

    A weight of LOG_ZERO rules the class out when the word is present. A weight of −LOG_ZERO, which
    only Bernoulli naive Bayes has, rules it out when the word is absent.
    """

    def scores(self, X: Matrix) -> Floats:
        """Return log P(c|x) less that of the likeliest class, or LOG_ZERO if c is impossible."""
        possible = self._zero_factors.margins(csr.presence(X)) == 0
        joint = self._other_factors.margins(X)
        scores = joint - joint.max(axis=1, keepdims=True, where=possible, initial=-np.inf)
        scores[scores > -_ROUNDING] = 0
        return np.where(possible, np.maximum(scores, LOG_ZERO / 2), LOG_ZERO)

    def pushes(self, X: Matrix, winner: int, rival: int) -> Pushes:
        """If a class is impossible, divide LOG_ZERO equally among the words that rule it out."""
        X, pair = csr.as_csr(X), [winner, rival]
        usual, scores = self._other_factors.pushes(X, winner, rival), self.scores(X)
        row = np.repeat(np.arange(X.shape[0]), np.diff(X.indptr))  # Of each entry.
        n_zeros = self._zero_factors.margins(csr.presence(X))[:, pair][row]
        rules_out = (self.weights[np.ix_(pair, X.indices)] == LOG_ZERO).T & (X.data > 0)[:, None]
        shares = (rules_out / np.maximum(n_zeros, 1)) @ np.array([LOG_ZERO, -LOG_ZERO])
        amounts = np.where(n_zeros.any(axis=1), shares, usual.amounts.data)
        bias = scores[:, winner] - scores[:, rival] - np.bincount(row, amounts, X.shape[0])
        return Pushes(csr.with_values(X, amounts), bias)

    @cached_property
    def _zero_factors(self) -> Linear:
        """Counts each class's factors that are zero, given which words are present."""
        if_present, if_absent = self.weights == LOG_ZERO, self.weights == -LOG_ZERO
        return Linear(1.0 * if_present - if_absent, 1.0 * if_absent.sum(axis=1))

    @cached_property
    def _other_factors(self) -> Linear:
        """Sums the logs of the factors that are not zero."""
        return Linear(np.where(self._zero_factors.weights == 0, self.weights, 0), self.bias)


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


@dataclass(frozen=True, eq=False)
class Stacked(Scorer):
    """A linear layer that takes the classes of `inner` to new ones.

    score = A · (s − mean(s)) + b, where s are the scores of `inner`, and `top` holds A and b.
    """

    inner: Scorer
    top: Linear

    def scores(self, X: Matrix) -> Floats:
        return self.top.scores(centred(self.inner.scores(X)))

    def pushes(self, X: Matrix, winner: int, rival: int) -> Pushes | None:
        # These shares add up to 0, so each class's score can be measured from the first class's.
        shares = centred(self.top.weights[[winner]] - self.top.weights[[rival]])[0]
        amounts, bias = 0, self.top.bias[winner] - self.top.bias[rival]
        for c in range(1, len(shares)):
            if (lead := self.inner.pushes(X, c, 0)) is None:
                return None
            amounts, bias = amounts + shares[c] * lead.amounts, bias + shares[c] * lead.bias
        return Pushes(amounts, bias)

    def weights_by_class(self) -> Floats | None:
        if (table := self.inner.weights_by_class()) is None:
            return None
        less_the_mean = table * (len(table) - 1) / len(table)
        return Linear(self.top.weights @ less_the_mean, self.top.bias).weights_by_class()

    def validate(self, width: int) -> int:
        require(isinstance(self.top, Linear) and len(self.top.bias) > 1, "top layer")
        return self.top.validate(self.inner.validate(width))


def centred(scores: Floats) -> Floats:
    """Take each row's mean from it, which changes no probability."""
    return np.asarray(scores - scores.mean(axis=1, keepdims=True))


def log_ratio(counts: Floats, totals: Floats) -> Floats:
    """Return log(counts / totals), or LOG_ZERO where the count is 0."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(counts > 0, np.log(counts) - np.log(totals), LOG_ZERO)


def softmax(scores: Floats) -> Floats:
    """Return exp(score) / Σ exp(score) along each row. Importing SciPy's would slow `predict`."""
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))


def sigmoid(scores: Floats) -> Floats:
    """Return σ(score) = 1 / (1 + exp(−score)), without overflow."""
    return np.asarray(np.exp(-np.logaddexp(0, -scores)))


def in_blocks(X: Matrix, width: int) -> list[Matrix]:
    """Cut `X` into blocks of rows, so that `width` numbers for each row stay small."""
    rows = max(_BLOCK_NUMBERS // max(width, 1), 1)
    return [X[start : start + rows] for start in range(0, max(X.shape[0], 1), rows)]
