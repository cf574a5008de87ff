"""Logistic regression by dual coordinate descent: Yu, Huang and Lin (2011).

At the optimum w = Σ_i α_i y_i x_i, with α_i = C_i σ(−margin_i) and margin_i = y_i (w·x_i + b).
So we improve one α_i = C_i σ(t_i) at a time, by Newton's method on

    t + margin_i + ‖x_i‖² (C_i σ(t) − α_i) = 0                              (1)
    w ← w + (α_i' − α_i) y_i x_i                                            (2)

An unpenalised bias requires Σ_i α_i y_i = 0, which the method of multipliers enforces: b is the
weight of a constant feature, and after each epoch it also moves in proportion to that sum.   (3)

The duality gap bounds the distance from the minimum, and says when to stop:

    gap = Σ_i C_i · KL(σ(t_i) ‖ σ(−margin_i))                               (4)
"""

import math

import numpy as np
from scipy.special import expit, log_expit

from sentikit._support import csr
from sentikit._support.compiled import compiled
from sentikit._support.types import Floats, Ints, Matrix
from sentikit.classifiers.base import Epochs

_EPOCHS = 60
_NEARLY = 4  # The gap estimated in a sweep is up to this many times the exact one.
_START = -20.0  # t for an α that is nearly 0, as suits w = 0.
_BIAS_SHARE = 0.1  # The constant feature's square, as a share of the mean ‖x‖².


def dual_descent(
    X: Matrix, y: Floats, costs: Floats, tol: float, rng: np.random.Generator, epochs: Epochs
) -> Floats:
    """Return θ, one column with the bias last, for the sparse `X` and signs `y`."""
    norms = csr.squared_norms(X)
    constant = _BIAS_SHARE * float(norms.mean())
    problem = (*csr.arrays(X), y, costs, norms + constant, constant)
    w, t = np.zeros(X.shape[1] + 1), np.full(len(y), _START)
    alpha, margins = np.zeros((2, len(y)))

    while not epochs.finished and len(epochs.by_epoch) < _EPOCHS:
        before = t.copy()
        _sweep(*problem, rng.permutation(len(y)), t, alpha, w, margins)
        penalty, excess = 0.5 * (w[:-1] @ w[:-1]), alpha @ y
        drift = abs(excess) * (1 + abs(w[-1]))
        loss, converged = penalty - costs @ log_expit(margins), False  # From the sweep.
        if _gap(before, margins, costs) + drift <= _NEARLY * tol * loss:
            exact = y * (csr.dot(X, w[None, :-1])[:, 0] + w[-1])
            loss = penalty - costs @ log_expit(exact)
            converged = bool(_gap(t, exact, costs) + drift <= tol * loss)
        w[-1] += 0 if converged else constant * excess  # (3)
        epochs.record(loss, w, converged=converged)
    return w[:, None]


def _gap(t: Floats, margins: Floats, costs: Floats) -> float:
    sides = (expit(s * t) * (log_expit(s * t) - log_expit(-s * margins)) for s in (1, -1))
    return float(costs @ sum(sides))  # (4)


@compiled
def _sweep(
    starts: Ints, columns: Ints, values: Floats, y: Floats, costs: Floats, norms: Floats,
    constant: float, order: Ints, t: Floats, alpha: Floats, w: Floats, margins: Floats,
) -> None:  # fmt: skip
    """Update `t`, `alpha`, `w` and `margins` in place."""
    for i in order:
        score = w[-1]
        for k in range(starts[i], starts[i + 1]):
            score += w[columns[k]] * values[k]
        margins[i] = y[i] * score
        rest = margins[i] - norms[i] * alpha[i]
        reach = norms[i] * costs[i]
        # The left side of (1) is convex below 0 and concave above, so Newton's method cannot
        # overshoot from 0, nor from any point between 0 and the root.
        low, high = (-math.inf, 0.0) if rest + reach / 2 > 0 else (0.0, math.inf)
        root = min(max(t[i], low), high)
        for _ in range(100):
            share = 1 / (1 + math.exp(min(-root, 700.0)))
            move = (root + rest + reach * share) / (1 + reach * share * (1 - share))  # (1)
            root = min(max(root - move, low), high)
            if abs(move) < 1e-4:
                break
        improved = costs[i] / (1 + math.exp(min(-root, 700.0)))
        step = (improved - alpha[i]) * y[i]
        t[i], alpha[i] = root, improved
        for k in range(starts[i], starts[i + 1]):
            w[columns[k]] += step * values[k]  # (2)
        w[-1] += step * constant
