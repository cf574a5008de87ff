"""Logistic regression. For two classes P(second | x) = σ(w·x + b); for more, the softmax.

    minimise  ½‖w‖² + C · Σ_i −log P(y_i | x_i)

The bias is not penalised, and C means what it does in scikit-learn. `log_loss.py` holds the
objective, with gradient descent, Newton's method and L-BFGS; `logistic_dual.py` a faster way for
text.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import issparse

from sentikit._support.types import Floats, Ints, Matrix, Seed
from sentikit.classifiers.base import Classifier
from sentikit.classifiers.log_loss import LogLoss, gradient_descent, newton, quasi_newton
from sentikit.classifiers.logistic_dual import dual_descent
from sentikit.classifiers.multiclass import BinaryFit, BinaryTask, combine
from sentikit.classifiers.scorers import History, Linear, Scorer

_LARGE_ROWS = 30_000  # From here on, Newton's method takes too many passes over sparse rows.
_WIDE = 10  # Features for each row. On large data, dual descent pays only past this.


class LogisticRegression(Classifier):
    """Logistic regression. After fitting, `loss_` holds the objective in each epoch.

    Parameters
    ----------
    C
        The weight of the data against the penalty. Lower is more regularised.
    solver
        "gd" is the textbook's gradient descent and "newton" is Newton's method. "auto" is dual
        coordinate descent for two classes and wide sparse data, L-BFGS for other large sparse
        data, and else "newton".
    learning_rate
        The step of "gd", on the mean loss of a row. It is halved whenever the loss would rise.
    tol
        Stop when the objective is within this share of its minimum; for "gd" and L-BFGS, when
        an epoch lowers it by less than this share.
    multiclass
        "auto" is the softmax; or "ovr" or "ovo".
    class_weight
        "balanced", or a weight for each class. It multiplies C.
    """

    _needs_scaling = True

    def __init__(
        self, *, C: float = 1.0, solver: str = "auto", learning_rate: float = 1.0,
        tol: float = 1e-6, max_epochs: int = 1000, multiclass: str = "auto",
        class_weight: str | Mapping[Any, float] | None = None, random_state: Seed | None = 0,
    ) -> None:  # fmt: skip
        self.C = C
        self.solver = solver
        self.learning_rate = learning_rate
        self.tol = tol
        self.max_epochs = max_epochs
        self.multiclass = multiclass
        self.class_weight = class_weight
        self.random_state = random_state

    def _gives_probabilities(self) -> bool:
        return self.multiclass == "auto" or len(getattr(self, "classes_", ())) == 2

    def _learn(self, X: Matrix, y: Ints, n_classes: int, weights: Floats) -> Scorer:
        costs = self.C * self._row_weights(y, weights)
        if self.multiclass == "auto" and n_classes > 2:
            theta, history = self._minimise(X, y, costs, n_classes)
            self._record(history)
            return Linear(np.ascontiguousarray(theta[:-1].T), theta[-1])
        scorer, history = combine(partial(self._solve, X, costs), y, X.shape[1], self.multiclass)
        self._record(history)
        return replace(scorer, second_wins_ties=True) if isinstance(scorer, Linear) else scorer

    def _solve(self, X: Matrix, costs: Floats, task: BinaryTask) -> BinaryFit:
        y = (task.signs[task.rows] > 0).astype(np.int64)
        X = X if len(task.rows) == X.shape[0] else X[task.rows]
        theta, history = self._minimise(X, y, costs[task.rows], 1)
        return BinaryFit(theta[:-1, 0], theta[-1, 0], history)

    def _minimise(self, X: Matrix, y: Ints, costs: Floats, width: int) -> tuple[Floats, History]:
        theta: Floats = np.zeros((X.shape[1] + 1, width))
        losses: tuple[float, ...] = ()
        if self.solver == "gd":
            return gradient_descent(LogLoss(X, y, costs), theta, self)
        auto = self.solver == "auto" and issparse(X)
        large = auto and len(y) >= _LARGE_ROWS
        if auto and width == 1 and X.shape[1] > len(y) * (_WIDE if large else 1):
            theta, history = dual_descent(X, 2.0 * y - 1, costs, self)
            if history.converged:
                return theta, history
            losses = history.by_epoch  # It stalls on badly scaled data, so another finishes.
        solve = quasi_newton if large else newton
        theta, history = solve(LogLoss(X, y, costs), theta, self.tol, self.max_epochs - len(losses))
        return theta, replace(history, by_epoch=losses + history.by_epoch)
