"""Gaussian naive Bayes: within a class, each feature is an independent normal variable.

score(c)    = log P(c) + Σ_j log N(x_j; mean_cj, variance_cj)

mean_cj     = the mean of feature j in class c                              (1)
variance_cj = its variance there + smoothing · the largest variance of all  (2)
"""

from dataclasses import dataclass

import numpy as np

from sentikit._support import csr
from sentikit._support.types import Floats, Matrix
from sentikit._support.validation import are_floats, require
from sentikit.classifiers.base import Classifier, Examples, Fit
from sentikit.classifiers.scorers import Pushes, Scorer
from sentikit.classifiers.traits import BEST_CLASS, HASTIE, Description


@dataclass(kw_only=True)
class GaussianNB(Classifier):
    """Naive Bayes on real numbers.

    Parameters
    ----------
    smoothing
        In (2). It stops a feature that is constant in a class from ruling that class out.
    """

    smoothing: float = 1e-9

    def gives_probabilities(self, n_classes: int) -> bool:
        return True

    def describe(self, n_classes: int) -> list[Description]:
        sentence = (
            "chooses the most probable class c, treating each feature j as an independent normal "
            "variable with the mean μ and variance σ² that it has in that class"
        )
        formula = BEST_CLASS + r"P(c) \prod_j N(x_j; \mu_{cj}, \sigma_{cj}^2)"
        return [Description("Gaussian naive Bayes", sentence, (formula,), HASTIE)]

    def learn(self, data: Examples) -> Fit:
        X, y, weights = csr.dense(data.X, "gaussian-nb"), data.y, data.weights
        by_class = [_moments(X[y == c], weights[y == c]) for c in range(len(data.classes))]
        means, variances = map(np.array, zip(*by_class, strict=True))  # (1)
        variances += self.smoothing * (_moments(X, weights)[1].max() or 1.0)  # (2)
        return Fit(Gaussian(means, variances, np.log(data.sizes() / weights.sum())))


def _moments(X: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Return the weighted mean and variance of each column."""
    mean = np.average(X, axis=0, weights=weights)
    return mean, np.average((X - mean) ** 2, axis=0, weights=weights)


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
