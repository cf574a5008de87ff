"""Gradient descent for logistic regression, on all the rows at once or on one at a time.

The objective of `log_loss.py` is divided by Σ_i C_i, so that the rate applies to the mean loss of
a row. Then the penalty is λ/2 · ‖w‖², with λ = 1 / Σ_i C_i. In epoch t = 1, 2 ...:

    r = rate (constant),  rate / t (inverse)  or  rate / √t (inverse-root)          (1)

    batch:       θ ← θ − r · gradient / Σ_i C_i                                     (2)
    stochastic:  for each row, in a new random order,
                 w ← (1 − r λ) w − r (P_i − Y_i) x_i,    b ← b − r (P_i − Y_i)      (3)

In (3), a row that weighs more than the mean takes a longer step in proportion.
"""

import math
from dataclasses import dataclass

import numpy as np

from sentikit._support import csr
from sentikit._support.compiled import compiled
from sentikit._support.types import Floats, Ints
from sentikit.classifiers.base import Epochs
from sentikit.classifiers.log_loss import LogLoss

_POWERS = {"constant": 0.0, "inverse": 1.0, "inverse-root": 0.5}
_LARGEST_LOSS = 1e30  # Past this the weights would soon overflow, so the descent stops.
_FLAT = 0.1  # To converge, the gradient must also fall to this share of its first length.


@dataclass(frozen=True)
class Descent:
    """The settings of a descent. With no `rate`, it is halved whenever an epoch gains nothing."""

    stochastic: bool
    rate: float | None
    schedule: str
    tol: float

    def minimise(
        self, objective: LogLoss, theta: Floats, rng: np.random.Generator, epochs: Epochs
    ) -> Floats:
        """Descend from `theta`."""
        loss, gradient = objective(theta)
        first_loss, first_slope = loss, np.linalg.norm(gradient)
        # No row's loss curves by more than ‖x‖² / 4, counting the bias's feature.
        usual = 4 / (csr.squared_norms(objective.X).mean() + 1) if self.stochastic else 1.0
        rate = self.rate or usual
        while not epochs.finished:
            r = rate / (len(epochs.by_epoch) + 1) ** _POWERS[self.schedule]  # (1)
            with np.errstate(all="ignore"):
                if self.stochastic:
                    moved, enough = _stochastic_epoch(objective, theta, r, rng), 0.0
                else:
                    step = r / objective.costs.sum() * gradient
                    moved, enough = theta - step, 0.1 * float(np.vdot(step, gradient))  # (2)
                new_loss, new_gradient = objective(moved)
            if self.rate is None and not new_loss <= loss - enough:  # Armijo's rule.
                rate /= 2
                continue
            epochs.diverged = not new_loss <= first_loss
            if not new_loss < _LARGEST_LOSS:
                break
            settled = abs(loss - new_loss) <= self.tol * new_loss and not epochs.diverged
            flat = bool(np.linalg.norm(new_gradient) <= _FLAT * first_slope)
            theta, loss, gradient = moved, new_loss, new_gradient
            epochs.record(loss, theta, converged=settled and flat)
        return theta


def _stochastic_epoch(
    objective: LogLoss, theta: Floats, r: float, rng: np.random.Generator
) -> Floats:
    costs, theta = objective.costs, theta.copy()
    rows = (*csr.arrays(csr.as_csr(objective.X)), objective.y, r * costs / costs.mean())
    scores = np.zeros(max(theta.shape[1], 2))
    theta[:-1] *= _sweep(*rows, 1 - r / costs.sum(), rng.permutation(len(costs)), scores, theta)
    return theta


@compiled
def _sweep(
    starts: Ints, columns: Ints, values: Floats, y: Ints, rates: Floats, shrink: float,
    order: Ints, scores: Floats, theta: Floats,
) -> float:  # fmt: skip
    """Apply (3). Shrinking every weight would be slow, so w is θ times the `scale` returned."""
    scale, n_columns = 1.0, theta.shape[1]
    first = len(scores) - n_columns  # Of two classes, the first has no column, and scores 0.
    for i in order:
        for c in range(n_columns):
            product = 0.0
            for k in range(starts[i], starts[i + 1]):
                product += theta[columns[k], c] * values[k]
            scores[first + c] = scale * product + theta[-1, c]
        largest, total = scores.max(), 0.0
        for score in scores:
            total += math.exp(score - largest)
        scale *= shrink
        if not 1e-9 < abs(scale) < 1e9:
            for j in range(len(theta) - 1):
                for c in range(n_columns):
                    theta[j, c] *= scale
            scale = 1.0
        for c in range(n_columns):
            step = rates[i] * (math.exp(scores[first + c] - largest) / total - (y[i] == first + c))
            for k in range(starts[i], starts[i + 1]):
                theta[columns[k], c] -= step / scale * values[k]  # (3)
            theta[-1, c] -= step
    return scale
