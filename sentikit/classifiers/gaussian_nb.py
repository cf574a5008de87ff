"""Gaussian naive Bayes: within a class, each feature is an independent normal variable.

score(c)    = log P(c) + Σ_j log N(x_j; mean_cj, variance_cj)

mean_cj     = the mean of feature j in class c                              (1)
variance_cj = its variance there + smoothing · the largest variance of all  (2)
"""

import numpy as np

from sentikit._support.csr import dense
from sentikit._support.types import Floats, Ints, Matrix
from sentikit.classifiers.base import Classifier
from sentikit.classifiers.scorers import Gaussian


class GaussianNB(Classifier):
    """Naive Bayes on real numbers.

    Parameters
    ----------
    smoothing
        In (2). It stops a feature that is constant in a class from ruling that class out.
    """

    def __init__(self, *, smoothing: float = 1e-9) -> None:
        self.smoothing = smoothing

    def _gives_probabilities(self) -> bool:
        return True

    def _learn(self, X: Matrix, y: Ints, n_classes: int, weights: Floats) -> Gaussian:
        X = dense(X, "gaussian-nb")
        by_class = [_moments(X[y == c], weights[y == c]) for c in range(n_classes)]
        means, variances = map(np.array, zip(*by_class, strict=True))  # (1)
        variances += self.smoothing * (_moments(X, weights)[1].max() or 1.0)  # (2)
        return Gaussian(means, variances, np.log(np.bincount(y, weights) / weights.sum()))


def _moments(X: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Return the weighted mean and variance of each column."""
    mean = np.average(X, axis=0, weights=weights)
    return mean, np.average((X - mean) ** 2, axis=0, weights=weights)
