"""Minimise a penalised loss by L-BFGS, which needs one sum over the rows for each step.

    minimise  ½‖θ‖² + Σ_i C_i · loss(x_i, y_i, θ)

A common word curves the objective far more than a rare one. So the search runs over θ_j / s_j, with

    s_j = 1 / √(1 + k Σ_i C_i x_ij²)                                        (1)

which changes the way to the minimum, but not the minimum.
"""

from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any

import numpy as np
from scipy.optimize import minimize

from sentikit import _sparse
from sentikit._progress import track
from sentikit._types import Floats, Ints, Matrix
from sentikit.distributed.blocks import Blocks, Sum, Summand
from sentikit.models.base import History

_CURVATURE = 0.01  # k in (1). It is small because most rows end up far from the boundary.


@dataclass(frozen=True, eq=False)
class Objective:
    """What to minimise, and when to stop."""

    loss: Summand
    costs: Floats  # C_i, for a row of each class.
    penalise_bias: bool
    tol: float  # Stop when an epoch lowers the objective by less than this share.
    max_epochs: int


def minimise(blocks: Blocks, objective: Objective, start: Floats) -> tuple[Floats, History]:
    """Return the best θ, searching from `start`."""
    squares = blocks.sum(partial(_squares, objective.costs), np.zeros((len(start), 1)))[1]
    scales = 1 / np.sqrt(1 + _CURVATURE * squares)  # (1)
    passes, losses = track(count(), "Passes over the rows"), list[float]()

    def value_and_gradient(scaled: Floats) -> tuple[float, Floats]:
        next(passes)
        theta = scaled.reshape(start.shape) * scales
        loss, gradient = blocks.sum(objective.loss, theta)
        theta[-1] *= objective.penalise_bias
        return loss + 0.5 * float(np.vdot(theta, theta)), ((gradient + theta) * scales).ravel()

    def record(intermediate_result: Any) -> None:  # SciPy looks for this name.
        losses.append(float(intermediate_result.fun))

    options = {"ftol": objective.tol, "gtol": 1e-10, "maxiter": objective.max_epochs}
    found = minimize(
        value_and_gradient, (start / scales).ravel(), jac=True, method="L-BFGS-B",
        callback=record, options=options,
    )  # fmt: skip
    ran_out = found.status == 1  # With 2, rounding hides any further gain.
    return found.x.reshape(start.shape) * scales, History("loss", tuple(losses), not ran_out)


def _squares(costs: Floats, X: Matrix, y: Ints, theta: Floats) -> Sum:
    squares = _sparse.with_values(X, X.data**2).T @ costs[y]
    return 0.0, np.append(squares, costs[y].sum())[:, None]
