"""Minimise a penalised loss by L-BFGS, which needs one sum over the rows for each step.

    minimise  ½‖θ‖² + Σ_i C_i · loss(x_i, y_i, θ)

A common word curves the objective far more than a rare one, and every word pulls on the bias. So
the search runs over u, as if the features were centred on their means μ and then scaled:

    w_j = s_j u_j,    s_j = 1 / √(1 + k Σ_i C_i (x_ij − μ_j)²)              (1)
    b   = s_b u_b − μ·w,    s_b = 1 / √(1 + k Σ_i C_i)                      (2)

which changes the way to the minimum, but not the minimum.
"""

from collections.abc import Callable
from itertools import count
from typing import Any

import numpy as np

from sentikit._support import csr
from sentikit._support.progress import track
from sentikit._support.types import Floats, Matrix
from sentikit.classifiers.base import Epochs

_CURVATURE = 0.03  # k in (1). It is small because most rows end up far from the boundary.


def minimise(
    loss: Callable[[Floats], tuple[float, Floats]],
    moments: Floats,
    start: Floats,
    tol: float,
    epochs: Epochs,
    penalise_bias: bool = False,
) -> Floats:
    """Search from `start`, until an epoch lowers the objective by less than the share `tol`.

    `loss(θ)` gives the sum over the rows and its gradient, and `moments` are those rows' too. So
    the rows may be in memory, or on the workers of a cluster.
    """
    from scipy.optimize import minimize

    sums, squares = moments.T  # A row for each feature, then the bias.
    means = np.append(sums[:-1] / sums[-1], 0)
    scales = 1 / np.sqrt(1 + _CURVATURE * np.maximum(squares - means * sums, 0))[:, None]
    passes = track(count(), "Passes over the rows")

    def theta_at(u: Floats) -> Floats:
        theta: Floats = u.reshape(len(scales), -1) * scales  # (1)
        theta[-1] -= means @ theta  # (2)
        return theta

    def objective(u: Floats) -> tuple[float, Floats]:
        next(passes)
        value, gradient = loss(theta := theta_at(u))
        theta[-1] *= penalise_bias
        gradient = gradient + theta
        by_u = (gradient - np.outer(means, gradient[-1])) * scales
        return value + 0.5 * float(np.vdot(theta, theta)), by_u.ravel()

    def record(intermediate_result: Any) -> None:  # SciPy looks for this name.
        epochs.record(intermediate_result.fun, theta_at(intermediate_result.x))

    u = (np.vstack([start[:-1], start[-1] + means @ start]) / scales).ravel()
    options = {"ftol": tol, "gtol": 1e-10, "maxiter": epochs.limit - len(epochs.by_epoch)}
    found = minimize(objective, u, jac=True, method="L-BFGS-B", callback=record, options=options)
    epochs.converged = found.status != 1  # 1 is the limit. With 2, rounding hides any gain.
    return theta_at(found.x)


def moments(X: Matrix, costs: Floats) -> Floats:
    """Return Σ C_i x_ij and Σ C_i x_ij², as two columns. The bias is a feature that is always 1."""
    powers = X, csr.with_values(X, X.data**2)
    return np.column_stack([np.append(P.T @ costs, costs.sum()) for P in powers])
