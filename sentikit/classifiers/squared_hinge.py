"""The squared hinge loss in the primal, which `hinge.py` minimises in the dual.

θ is one column: the weights, then the bias, which is penalised like any other weight.

    loss     = ½‖θ‖² + Σ_i C_i · s_i²,    s_i = max(0, 1 − y_i (w·x_i + b))        (1)
    gradient = θ − Σ_i 2 C_i s_i y_i (x_i, 1)                                     (2)
"""

import numpy as np

from sentikit._support.types import Floats, Matrix


def squared_hinge(X: Matrix, y: Floats, costs: Floats, theta: Floats) -> tuple[float, Floats]:
    """Return the sums in (1) and (2) for `y` in {−1, +1}. Without the penalty, parts add up.

    >>> loss, gradient = squared_hinge(np.array([[2.0]]), np.ones(1), np.ones(1), np.zeros((2, 1)))
    >>> loss, gradient.ravel().tolist()
    (1.0, [-4.0, -2.0])
    """
    shortfalls = np.maximum(1 - y * (X @ theta[:-1, 0] + theta[-1, 0]), 0)
    slopes = -2 * costs * shortfalls * y
    return float(costs @ shortfalls**2), np.append(X.T @ slopes, slopes.sum())[:, None]  # (1), (2)
