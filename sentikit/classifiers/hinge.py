"""Minimise the hinge loss by dual coordinate descent: Hsieh et al. (2008), algorithm 1.

    minimise  ½‖w‖² + Σ_i C_i · max(0, 1 − y_i w·x_i)^p,    p = 1 (hinge) or 2 (squared hinge)

The bias is the weight of one more feature, which is always 1. At the optimum w = Σ_i α_i y_i x_i
with 0 ≤ α_i ≤ U_i, so we improve one α_i at a time. For p = 1, U_i = C_i and D_i = 0; for p = 2,
U_i = ∞ and D_i = 1 / (2 C_i).

    slope = y_i w·x_i − 1 + D_i α_i                             (1)
    α_i'  = clip(α_i − slope / (‖x_i‖² + D_i), 0, U_i)          (2)
    w     ← w + (α_i' − α_i) y_i x_i                            (3)

It stops after an epoch in which no step moved a row's own slope by as much as `tol`.
"""

from typing import Any

import numpy as np

from sentikit._support.compiled import compiled
from sentikit._support.csr import arrays
from sentikit._support.types import Floats, Ints, Matrix
from sentikit._support.validation import as_seed
from sentikit.classifiers.multiclass import BinaryFit, BinaryTask
from sentikit.classifiers.scorers import History

_MOST_REPEATS = 20


def minimise_hinge(
    X: Matrix, norms: Floats, costs: Floats, model: Any, task: BinaryTask
) -> BinaryFit:
    """Solve `task` on the sparse `X`, given each row's ‖x‖² and C, under `model`'s settings."""
    rng = np.random.default_rng(as_seed(model.random_state))
    power = 1 if getattr(model, "loss", None) == "hinge" else 2
    upper = costs if power == 1 else np.full_like(costs, np.inf)
    diagonal = np.zeros_like(costs) if power == 1 else 0.5 / costs
    w, (alpha, margins) = np.zeros(X.shape[1] + 1), np.zeros((2, X.shape[0]))
    problem = (*arrays(X), task.signs, norms + 1 + diagonal, diagonal, upper)

    # Looping here rather than in compiled code lets Ctrl-C through between epochs.
    losses: list[float] = []
    converged = False
    while not converged and len(losses) < model.max_epochs:
        converged = _sweep(*problem, rng.permutation(task.rows), alpha, w, margins) < model.tol
        shortfalls = np.maximum(1 - margins[task.rows], 0)  # From the sweep: no extra pass.
        losses.append(0.5 * w @ w + costs[task.rows] @ shortfalls**power)

        # Most α rest at a bound. Spend about as long again on those that do not.
        free = task.rows[((alpha > 0) & (alpha < upper))[task.rows]]
        if len(free) and not converged:
            repeats = np.tile(free, (min(len(task.rows) // len(free), _MOST_REPEATS), 1))
            _sweep(*problem, rng.permuted(repeats, axis=1).ravel(), alpha, w, margins)
    return BinaryFit(w[:-1], w[-1], History("loss", tuple(losses), converged))


@compiled
def _sweep(
    starts: Ints, columns: Ints, values: Floats, y: Floats, curvature: Floats, diagonal: Floats,
    upper: Floats, order: Ints, alpha: Floats, w: Floats, margins: Floats,
) -> float:  # fmt: skip
    """Update `alpha`, `w` and `margins` in place; return the largest change to a slope."""
    largest = 0.0
    for i in order:
        score = w[-1]
        for k in range(starts[i], starts[i + 1]):
            score += w[columns[k]] * values[k]
        margins[i] = y[i] * score
        slope = margins[i] - 1.0 + diagonal[i] * alpha[i]  # (1)
        improved = min(max(alpha[i] - slope / curvature[i], 0.0), upper[i])  # (2)
        step, alpha[i] = (improved - alpha[i]) * y[i], improved
        if step != 0.0:
            for k in range(starts[i], starts[i + 1]):
                w[columns[k]] += step * values[k]  # (3)
            w[-1] += step
            largest = max(largest, abs(step) * curvature[i])
    return largest
