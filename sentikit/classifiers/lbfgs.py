"""Minimise a penalised loss by L-BFGS, which needs one sum over the rows for each step.

    minimise  ½‖θ‖² + Σ_i C_i · loss(x_i, y_i, θ)

A common word curves the objective far more than a rare one, and every word pulls on the bias. So
the search runs over u, as if the features were centred on their means μ and then scaled:

    w_j = s_j u_j,    s_j = 1 / √(1 + k Σ_i C_i (x_ij − μ_j)²)              (1)
    b   = s_b u_b − μ·w,    s_b = 1 / √(1 + k Σ_i C_i)                      (2)

which changes the way to the minimum, but not the minimum.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from sentikit._support import csr
from sentikit._support.progress import track
from sentikit._support.types import Floats, Matrix
from sentikit.classifiers.epochs import Epochs

_CURVATURE = 0.03  # k in (1). It is small because most rows end up far from the boundary.


@dataclass(frozen=True, eq=False)
class Objective:
    """What to minimise. The rows may be in memory, or on the workers of a cluster."""

    loss: Callable[[Floats], tuple[float, Floats]]  # The sum over the rows at θ, and its gradient.
    moments: Floats  # The function `moments`, summed over all the rows.
    penalise_bias: bool


@dataclass(frozen=True, eq=False)
class _Coordinates:
    """The change of variables (1) and (2). Each array has a row for each feature, then the bias."""

    scales: Floats
    means: Floats  # 0 for the bias.

    def theta(self, u: Floats) -> Floats:
        theta = u.reshape(len(self.scales), -1) * self.scales  # (1)
        theta[-1] -= self.means @ theta  # (2)
        return theta

    def u(self, theta: Floats) -> Floats:
        return (np.vstack([theta[:-1], theta[-1] + self.means @ theta]) / self.scales).ravel()

    def gradient(self, by_theta: Floats) -> Floats:
        return ((by_theta - np.outer(self.means, by_theta[-1])) * self.scales).ravel()


def minimise(objective: Objective, start: Floats, tol: float, epochs: Epochs) -> Floats:
    """Search from `start`, until an epoch lowers the objective by less than the share `tol`."""
    from scipy.optimize import minimize

    sums, squares = objective.moments.T
    means = np.append(sums[:-1] / sums[-1], 0)
    scales = 1 / np.sqrt(1 + _CURVATURE * np.maximum(squares - means * sums, 0))  # (1), (2)
    coordinates = _Coordinates(scales[:, None], means)
    passes = track(count(), "Passes over the rows")

    def value_and_gradient(u: Floats) -> tuple[float, Floats]:
        next(passes)
        theta = coordinates.theta(u)
        loss, gradient = objective.loss(theta)
        theta[-1] *= objective.penalise_bias
        return loss + 0.5 * float(np.vdot(theta, theta)), coordinates.gradient(gradient + theta)

    def record(intermediate_result: Any) -> None:  # SciPy looks for this name.
        epochs.record(intermediate_result.fun, coordinates.theta(intermediate_result.x))

    options = {"ftol": tol, "gtol": 1e-10, "maxiter": epochs.limit - len(epochs.values)}
    found = minimize(
        value_and_gradient, coordinates.u(start), jac=True, method="L-BFGS-B",
        callback=record, options=options,
    )  # fmt: skip
    epochs.converged = found.status != 1  # 1 is the limit. With 2, rounding hides any gain.
    return coordinates.theta(found.x)


def moments(X: Matrix, costs: Floats) -> Floats:
    """Return Σ C_i x_ij and Σ C_i x_ij², as two columns. The bias is a feature that is always 1."""
    powers = X, csr.with_values(X, X.data**2)
    return np.column_stack([np.append(P.T @ costs, costs.sum()) for P in powers])
