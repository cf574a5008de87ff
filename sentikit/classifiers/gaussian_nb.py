"""Gaussian naive Bayes: within a class, each feature is an independent normal variable.

score(c)    = log P(c) + Σ_j log N(x_j; mean_cj, variance_cj)

mean_cj     = the mean of feature j in class c                              (1)
variance_cj = its variance there + smoothing · the largest variance of all  (2)
"""

import numpy as np

from sentikit._support.csr import dense
from sentikit._support.types import Ints, Matrix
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

    def _learn(self, X: Matrix, y: Ints, n_classes: int) -> Gaussian:
        X = dense(X, "gaussian-nb")
        means = np.array([X[y == c].mean(axis=0) for c in range(n_classes)])  # (1)
        variances = np.array([X[y == c].var(axis=0) for c in range(n_classes)])
        variances += self.smoothing * (X.var(axis=0).max() or 1.0)  # (2)
        return Gaussian(means, variances, np.log(np.bincount(y) / len(y)))
