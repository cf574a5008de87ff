"""Logistic regression. For two classes P(second | x) = σ(w·x + b); for more, the softmax.

    minimise  ½‖w‖² + C · Σ_i −log P(y_i | x_i)

The bias is not penalised, and C means what it does in scikit-learn. `log_loss.py` holds the
objective and Newton's method. The other solvers are in `gradient_descent.py`, `lbfgs.py` and, for
text, `logistic_dual.py`.
"""

from dataclasses import dataclass, replace

import numpy as np

from sentikit._support.csr import issparse, rows_of
from sentikit._support.types import Floats, Ints, Matrix, Seed
from sentikit.classifiers import lbfgs
from sentikit.classifiers.base import (
    Classifier,
    ClassWeight,
    Epochs,
    Examples,
    Fit,
    SummedExamples,
    generator,
)
from sentikit.classifiers.gradient_descent import Descent
from sentikit.classifiers.log_loss import LogLoss, log_loss, newton
from sentikit.classifiers.logistic_dual import dual_descent
from sentikit.classifiers.multiclass import (
    BinaryTask,
    Solution,
    describe_multiclass,
    joined,
    solve_each,
)
from sentikit.classifiers.scorers import Linear
from sentikit.classifiers.traits import HASTIE, Description, Traits, objective
from sentikit.errors import InputError

_LARGE_ROWS = 30_000  # From here on, Newton's method takes too many passes over sparse rows.
_WIDE = 10  # Features for each row. On large data, dual descent pays only past this.


@dataclass(kw_only=True)
class LogisticRegression(Classifier):
    """Logistic regression. After fitting, `loss_` holds the objective in each epoch.

    Parameters
    ----------
    C
        The weight of the data against the penalty. Lower is more regularised.
    solver
        "gd" is gradient descent, "sgd" stochastic gradient descent and "newton" Newton's method.
        "auto" is "gd" if a learning rate or a schedule is given, and otherwise the fastest solver.
    learning_rate
        The step of "gd" and "sgd", on the mean loss of a row. It is used as given. With None, the
        solver finds a rate that lowers the loss.
    schedule
        In epoch t, the rate is "constant", divided by t ("inverse") or by √t ("inverse-root").
    tol
        Stop when the objective is within this share of its minimum; for "gd", "sgd" and L-BFGS,
        when an epoch changes it by less than this share.
    multiclass
        "auto" is the softmax; or "ovr" or "ovo".
    class_weight
        "balanced", or a weight for each class. It multiplies C.
    """

    C: float = 1.0
    solver: str = "auto"
    learning_rate: float | None = None
    schedule: str = "constant"
    tol: float = 1e-6
    max_epochs: int = 1000
    multiclass: str = "auto"
    class_weight: ClassWeight = None
    random_state: Seed | None = 0

    @property
    def traits(self) -> Traits:
        by_lbfgs = self.solver == "auto" and not self.descends() and self.multiclass != "ovo"
        return Traits(learns_from_sums=by_lbfgs, needs_scaling=True, has_weights=True)

    def descends(self) -> bool:
        """Whether the settings ask for gradient descent, stochastic or not."""
        steps_given = self.learning_rate is not None or self.schedule != "constant"
        return steps_given or self.solver in ("gd", "sgd")

    def check_settings(self) -> None:
        super().check_settings()
        if self.solver == "newton" and self.descends():
            raise InputError(
                "Newton's method takes no learning_rate or schedule.",
                fix="Leave them out, or use solver=gd or solver=sgd.",
            )

    def gives_probabilities(self, n_classes: int) -> bool:
        return self.multiclass == "auto" or n_classes == 2

    def describe(self, n_classes: int) -> list[Description]:
        if softmax := self.multiclass == "auto" and n_classes > 2:
            model, penalty = r"P(c|x) \propto \exp(w_c \cdot x + b_c)", r"\sum_c \|w_c\|^2"
            loss = r"\log(1 / P(y_i|x_i))"
        else:
            model, penalty = r"P(+1|x) = 1 / (1 + \exp(-w \cdot x - b))", r"\|w\|^2"
            loss = r"\log(1 + \exp(-y_i (w \cdot x_i + b)))"
        sentence = (
            "turns a weighted sum of the features into a probability, and learns the weights w "
            f"that make the true classes y{'' if softmax else ' = ±1'} likely; a smaller C keeps "
            "them smaller"
        )
        formulas = model, objective(penalty, loss, self.class_weight)
        own = Description("logistic regression", sentence, formulas, HASTIE)
        return [own] if softmax else [own, *describe_multiclass(self.multiclass, n_classes)]

    def learn(self, data: Examples) -> Fit:
        costs, n_classes = self.C * data.row_weights(self.class_weight), len(data.classes)

        def solve(X: Matrix, y: Ints, costs: Floats, n_columns: int) -> Solution:
            epochs = Epochs(limit=self.max_epochs, held_out=data.held_out)
            if isinstance(data, SummedExamples):
                return data.minimise(log_loss, y, costs, n_columns, self.tol, epochs), epochs
            return self._minimise(X, y, costs, n_columns, epochs), epochs

        def binary(task: BinaryTask) -> Solution:
            y = (task.signs[task.rows] > 0).astype(np.int64)
            return solve(rows_of(data.X, task.rows), y, costs[task.rows], 1)

        if self.multiclass == "auto" and n_classes > 2:
            return joined([solve(data.X, data.y, costs, n_classes)], data)
        fit = solve_each(binary, data, self.multiclass, data.X.shape[1])
        if isinstance(fit.scorer, Linear):
            return replace(fit, scorer=replace(fit.scorer, second_wins_ties=True))
        return fit

    def _minimise(
        self, X: Matrix, y: Ints, costs: Floats, n_columns: int, epochs: Epochs
    ) -> Floats:
        theta: Floats = np.zeros((X.shape[1] + 1, n_columns))
        rng = generator(self.random_state)
        if self.descends():
            descent = Descent(self.solver == "sgd", self.learning_rate, self.schedule, self.tol)
            return descent.minimise(LogLoss(X, y, costs), theta, rng, epochs)
        choosing = self.solver == "auto" and issparse(X)
        large = choosing and len(y) >= _LARGE_ROWS
        if choosing and n_columns == 1 and X.shape[1] > len(y) * (_WIDE if large else 1):
            theta = dual_descent(X, 2.0 * y - 1, costs, self.tol, rng, epochs)
            if epochs.finished:  # It stalls on badly scaled data. Then another solver goes on.
                return theta
        loss = LogLoss(X, y, costs)
        if large:
            moments = lbfgs.moments(loss.X, costs)
            return lbfgs.minimise(loss.of_rows, moments, theta, self.tol, epochs)
        return newton(loss, theta, self.tol, epochs)
