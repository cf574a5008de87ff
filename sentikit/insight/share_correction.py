"""Correct a model's shares with a random sample that a person checked.

This is prediction-powered inference (Angelopoulos et al. 2023), with the weight that PPI++ tunes
(Angelopoulos, Duchi and Zrnic 2023). For one class, y is 1 where the person chose it and f is the
model's probability of it. Of N rows, n are checked:

    β     = cov(y, f) / var(f), over the checked rows                          (1)
    share = mean_n(y) + β · (mean_N(f) − mean_n(f))                            (2)
    var   = var_n(y − βf) · (1/n − 1/N) + share · (1 − share) / N              (3)

PPI++'s λ is β · (N − n) / N. Its normal interval is too short for a small share, so we give
Wilson's, for the size of a simple sample that has the variance (3): share · (1 − share) / var.
"""

from dataclasses import dataclass

import numpy as np

from sentikit._support.types import Floats, Ints
from sentikit.learners.metrics import wilson

ENOUGH = 30  # A group needs this many checked rows to get its own correction.
_UNSEEN_ERRORS = 1.0  # Added to the squared errors in (3): a small sample may happen to have none.


@dataclass(frozen=True, eq=False)
class Correction:
    """The model's probabilities for all rows, and the person's class for some."""

    f: Floats  # (rows, classes)
    checked: Ints  # Each row's class, or −1.

    def shares(self, group: Ints, groups: int) -> tuple[Floats, Floats, Floats]:
        """Return the share, low and high of each class in each group.

        A group's interval rests on its own checked rows, so with none it is 0 to 1. With few, it
        keeps the model's share, moved only as far as that interval requires: the model may err
        quite differently in it than in other groups.
        """
        rows = np.flatnonzero(self.checked >= 0)
        y, f, own = np.eye(self.f.shape[1])[self.checked[rows]], self.f[rows], group[rows]
        N, n = (np.bincount(each, minlength=groups)[:, None] for each in (group, own))
        beta = _slope(y, f)  # (1)
        errors = y - beta * f
        predicted, bias = beta * _means(self.f, group, N), _means(errors, own, n)
        share = np.clip(predicted + bias, 0, 1)  # (2)

        squares = n * _means((errors - bias[own]) ** 2, own, n) + _UNSEEN_ERRORS
        spread = (share * n + 1) * ((1 - share) * n + 1) / (n + 2) ** 2  # Never 0.
        sampled = squares / np.maximum(n - 1, 1) * (1 / np.maximum(n, 1) - 1 / N)
        effective_n = np.clip(spread / (sampled + spread / N), n, N)  # (3)
        low, high = wilson(share, np.where(n < ENOUGH, n, effective_n))

        counted = _means(np.eye(self.f.shape[1])[self.f.argmax(axis=1)], group, N)
        thin = (n < ENOUGH) & (n < N) & (groups > 1)
        share = np.where(thin, np.clip(counted, low, high), share)
        share /= share.sum(axis=1, keepdims=True)
        return share, np.minimum(low, share), np.maximum(high, share)


def _slope(y: Floats, f: Floats) -> Floats:
    """Return (1), within bounds: a handful of rows can give it any value."""
    f = f - f.mean(axis=0)
    return np.asarray(np.clip((y * f).sum(axis=0) / np.maximum((f * f).sum(axis=0), 1e-12), 0, 2))


def _means(values: Floats, group: Ints, sizes: Ints) -> Floats:
    sums = [np.bincount(group, column, len(sizes)) for column in values.T]
    return np.column_stack(sums) / np.maximum(sizes, 1)
