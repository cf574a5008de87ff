"""The objective of logistic regression, and Newton's method to minimise it.

θ has a column of weights for each class, and the biases as its last row. With two classes it has
only the second's column. With P the predicted probabilities and Y the true ones (0 or 1):

    loss     = ½‖w‖² + Σ_i C_i · −log P(y_i | x_i)                          (1)
    gradient = w + Σ_i C_i x_i (P_i − Y_i)                                  (2)
    H v      = v + Σ_i C_i x_i (P_i ∘ (u_i − P_i·u_i)),    u_i = x_i·v      (3)
"""

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import log_softmax

from sentikit._support.csr import issparse, with_values
from sentikit._support.types import Floats, Ints, Matrix
from sentikit.classifiers.base import Epochs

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


def log_loss(X: Matrix, y: Ints, costs: Floats, theta: Floats) -> tuple[float, Floats]:
    """Return the sums in (1) and (2) over these rows."""
    return LogLoss(X, y, costs).of_rows(theta)


def newton(objective: LogLoss, theta: Floats, tol: float, epochs: Epochs) -> Floats:
    """Repeat θ ← θ − H⁻¹ gradient, solving for the step by conjugate gradients."""
    shape, square = theta.shape, (theta.size, theta.size)
    H = LinearOperator(square, lambda v: objective.curvature(v.reshape(shape)), dtype=float)
    loss, gradient = objective(theta)
    while not epochs.finished:
        # A mostly flat preconditioner, as Hsia, Chiang and Lin (2018) advise.
        scales = 1 / (0.99 + 0.01 * objective.diagonal().ravel())
        M = LinearOperator(square, scales.__mul__, dtype=float)
        step = cg(H, -gradient.ravel(), rtol=0.1, maxiter=_CG_STEPS, M=M)[0].reshape(shape)
        slope, before = float(np.vdot(gradient, step)), loss
        for rate in [*0.5 ** np.arange(_HALVINGS), 0.0]:  # Until the loss falls enough (Armijo).
            loss, gradient = objective(moved := theta + rate * step)
            if loss <= before + 0.1 * rate * slope:
                break
        theta = moved
        epochs.record(loss, theta, converged=-0.5 * slope <= tol * loss)
    return theta
