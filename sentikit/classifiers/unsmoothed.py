"""Score naive Bayes without smoothing (α = 0), where a probability can be exactly zero.

A class is impossible if any factor in its product of probabilities is zero. Scores and model
files must be finite, so log 0 is written as LOG_ZERO, and an impossible class scores LOG_ZERO
however many of its factors are zero. Impossible classes therefore tie, and the first one wins.
"""

from functools import cached_property

import numpy as np

from sentikit._support import csr
from sentikit._support.types import Floats, Matrix
from sentikit.classifiers.scorers import Linear, Pushes

LOG_ZERO = -1e6  # exp(LOG_ZERO) is exactly 0 in floating point.
_ROUNDING = 1e-9  # Log-probabilities that are closer than this are a tie.


def log_ratio(counts: Floats, totals: Floats) -> Floats:
    """Return log(counts / totals), or LOG_ZERO where the count is 0."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(counts > 0, np.log(counts) - np.log(totals), LOG_ZERO)


class Unsmoothed(Linear):
    """A linear scorer in which a word can rule a class out.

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
