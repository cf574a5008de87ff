"""The objective of logistic regression, and three ways to minimise it.

θ has a column of weights for each class, and the biases as its last row. With two classes it has
only the second's column. With P the predicted probabilities and Y the true ones (0 or 1):

    loss     = ½‖w‖² + Σ_i C_i · −log P(y_i | x_i)                          (1)
    gradient = w + Σ_i C_i x_i (P_i − Y_i)                                  (2)
    H v      = v + Σ_i C_i x_i (P_i ∘ (u_i − P_i·u_i)),    u_i = x_i·v      (3)
"""

from typing import Any

import numpy as np
from scipy.sparse import issparse
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import log_softmax

from sentikit._support.csr import with_values
from sentikit._support.types import Floats, Ints, Matrix
from sentikit.classifiers import lbfgs
from sentikit.classifiers.scorers import History

_HALVINGS = 60
_CG_STEPS = 250


class LogLoss:
    """(1) to (3) on some rows. The penalty is kept apart, so that parts can be summed."""

    def __init__(self, X: Matrix, y: Ints, costs: Floats) -> None:
        values = X.data if issparse(X) else X
        values = values.astype(np.float64, copy=False)
        self.X, self.y, self.costs = with_values(X, values) if issparse(X) else values, y, costs

    def of_rows(self, theta: Floats) -> tuple[float, Floats]:
        """Return the sums in (1) and (2), and remember P for `curvature`."""
        scores = self._forwards(theta)
        if theta.shape[1] == 1:
            scores = np.hstack([np.zeros_like(scores), scores])
        log_p, truth = log_softmax(scores, axis=1), (np.arange(len(self.y)), self.y)
        errors = np.exp(log_p)
        self.P = errors[:, -theta.shape[1] :].copy()
        errors[truth] -= 1
        return -float(self.costs @ log_p[truth]), self._backwards(errors[:, -theta.shape[1] :])

    def __call__(self, theta: Floats) -> tuple[float, Floats]:
        """Return the loss and its gradient."""
        loss, gradient = self.of_rows(theta)
        w = theta[:-1]
        gradient[:-1] += w  # (2)
        return loss + 0.5 * float(np.vdot(w, w)), gradient  # (1)

    def curvature(self, v: Floats) -> Floats:
        """Return H v at the latest θ."""
        weighted = self.P * self._forwards(v)
        product = self._backwards(weighted - self.P * weighted.sum(axis=1, keepdims=True))  # (3)
        product[:-1] += v[:-1]
        return product

    def diagonal(self) -> Floats:
        """Return the diagonal of H at the latest θ."""
        squares = with_values(self.X, self.X.data**2) if issparse(self.X) else self.X**2
        spread = self.costs[:, None] * self.P * (1 - self.P)
        return np.vstack([squares.T @ spread + 1, spread.sum(axis=0) + 1e-12])

    def _forwards(self, theta: Floats) -> Floats:
        return np.asarray(self.X @ theta[:-1] + theta[-1])

    def _backwards(self, errors: Floats) -> Floats:
        errors = self.costs[:, None] * errors
        return np.vstack([self.X.T @ errors, errors.sum(axis=0)])


def gradient_descent(objective: LogLoss, theta: Floats, model: Any) -> tuple[Floats, History]:
    """Repeat θ ← θ − r · gradient / Σ C_i, under `model`'s settings."""
    rate = model.learning_rate / objective.costs.sum()
    loss, gradient = objective(theta)
    losses: list[float] = []
    converged = False
    while not converged and len(losses) < model.max_epochs:
        before = loss
        theta, loss, gradient, rate = _step_down(objective, theta, loss, gradient, -gradient, rate)
        losses.append(loss)
        converged = before - loss <= model.tol * loss
    return theta, History("loss", tuple(losses), converged)


def newton(objective: LogLoss, theta: Floats, tol: float, epochs: int) -> tuple[Floats, History]:
    """Repeat θ ← θ − H⁻¹ gradient, solving for the step by conjugate gradients."""
    shape, square = theta.shape, (theta.size, theta.size)
    H = LinearOperator(square, lambda v: objective.curvature(v.reshape(shape)), dtype=float)
    loss, gradient = objective(theta)
    losses: list[float] = []
    converged = False
    while not converged and len(losses) < epochs:
        # A mostly flat preconditioner, as Hsia, Chiang and Lin (2018) advise.
        scales = 1 / (0.99 + 0.01 * objective.diagonal().ravel())
        M = LinearOperator(square, scales.__mul__, dtype=float)
        step = cg(H, -gradient.ravel(), rtol=0.1, maxiter=_CG_STEPS, M=M)[0].reshape(shape)
        promised = -0.5 * np.vdot(gradient, step)
        theta, loss, gradient, _ = _step_down(objective, theta, loss, gradient, step, 1.0)
        losses.append(loss)
        converged = bool(promised <= tol * loss)
    return theta, History("loss", tuple(losses), converged)


def quasi_newton(
    objective: LogLoss, theta: Floats, tol: float, epochs: int
) -> tuple[Floats, History]:
    """Use L-BFGS, which needs no H and so passes over the rows only once an epoch."""
    moments = lbfgs.moments(objective.X, objective.costs)
    problem = lbfgs.Objective(objective.of_rows, moments, penalise_bias=False)
    return lbfgs.minimise(problem, theta, tol, epochs)


def _step_down(
    objective: LogLoss, theta: Floats, loss: float, gradient: Floats, step: Floats, rate: float
) -> tuple[Floats, float, Floats, float]:
    """Move along `step`, halving `rate` until the loss falls enough (Armijo's rule)."""
    slope = float(np.vdot(gradient, step))
    for _ in range(_HALVINGS):
        moved = theta + rate * step
        new_loss, new_gradient = objective(moved)
        if new_loss <= loss + 0.1 * rate * slope:
            return moved, new_loss, new_gradient, rate
        rate /= 2
    return theta, *objective(theta), rate
