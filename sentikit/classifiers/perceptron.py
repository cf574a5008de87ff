"""The perceptron: Rosenblatt (1958). From w = 0 and b = 0, for each instance in turn:

    ŷ = 1 if w·x + b > 0, else 0                                            (1)
    w ← w + r (y − ŷ) x,    b ← b + r (y − ŷ)                               (2)

It stops when an epoch's share of mistakes is at most `tol`, or after `max_epochs`.

From zero weights, the rate r only multiplies w and b, so it cannot change a prediction. To keep
rounding from doing so, we train with r = 1 and multiply the scores by r afterwards.

The averaged perceptron predicts with the mean of w over all T steps. A change made after t steps
counts in T − t of them, so that mean is w − Σ t · change / T.              (3)

By (2), w is a sum of training rows, Σ_j a_j x_j. So w·x = Σ_j a_j x_j·x, and a kernel K(x_j, x)
can replace x_j·x. A mistake on row i then changes only a_i.           (4)
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from sentikit._support import csr
from sentikit._support.compiled import compiled
from sentikit._support.types import Floats, Ints, Matrix
from sentikit._support.validation import require
from sentikit.classifiers.base import Epochs, Examples, Fit, generator
from sentikit.classifiers.kernels import KernelClassifier, KernelFunction, kernel_fit
from sentikit.classifiers.multiclass import BinaryTask, Solution, describe_multiclass, solve_each
from sentikit.classifiers.scorers import Pushes, Scorer
from sentikit.classifiers.traits import Description, Reference
from sentikit.errors import InputError

_GRAM_BLOCK = 500
_MOST_VISITS = 10
_SOURCE = Reference(
    "Rosenblatt 1958",
    "Rosenblatt, F. (1958). The perceptron: a probabilistic model for information storage and "
    "organization in the brain. Psychological Review 65(6).",
)


@dataclass(kw_only=True)
class Perceptron(KernelClassifier):
    """The textbook's perceptron. After fitting, `mistakes_` holds the mistakes of each epoch.

    Parameters
    ----------
    learning_rate
        r in (2). It scales the weights and the scores, and changes no prediction.
    averaged
        Predict with the mean of the weights over all steps, which is steadier.
    shuffle
        Visit the instances in a new order each epoch, drawn from `random_state`.
    kernel
        "linear", "poly" or "rbf", shaped by `gamma`, `degree` and `coef0`.
    multiclass
        "ovr" or "ovo"; "auto" is "ovr".
    class_weight
        "balanced", or a weight for each class. It multiplies r.

    Examples
    --------
    The first row is wrong, so w = (1, 0) and b = 1. Then the second is, so w = (1, −1) and b = 0.

    >>> import sentikit
    >>> model = sentikit.Perceptron(shuffle=False).fit([[1, 0], [0, 1]], [1, 0])
    >>> model.coef_.tolist(), model.intercept_.tolist(), model.mistakes_
    ([[1.0, -1.0]], [0.0], [2.0, 0.0])
    """

    learning_rate: float = 1.0
    tol: float = 0.0
    max_epochs: int = 100
    averaged: bool = False
    shuffle: bool = True

    def check_settings(self) -> None:
        super().check_settings()
        if self.learning_rate is None:
            raise InputError("The perceptron needs a learning_rate.", fix="Give a number above 0.")

    def describe(self, n_classes: int) -> list[Description]:
        sentence = (
            "answers 1 or 0 by the sign of a weighted sum. After each mistake, it moves the "
            "weights w and the bias b towards the true answer y, at the learning rate r"
        )
        if self.class_weight is not None:
            sentence += " times the weight of the true class"
        if self.averaged:
            sentence += ". It is tested with the means of w and b over all its steps"
        formula = (
            r"\hat{y} = [w \cdot x + b > 0], \qquad w \leftarrow w + r (y - \hat{y}) x, \qquad "
            r"b \leftarrow b + r (y - \hat{y})"
        )
        own = Description("the perceptron", sentence, (formula,), _SOURCE)
        return [own, *self._describe_kernel(), *describe_multiclass(self.multiclass, n_classes)]

    def learn(self, data: Examples) -> Fit:
        X, n_rows = data.X, len(data.y)
        if self.kernel == "linear":
            solve = partial(self._solve, partial(_sweep, *csr.arrays(csr.as_csr(X))), data)
            fit = solve_each(solve, data, self.multiclass, X.shape[1])
        else:  # By (4), the features are the kernel's values with each training row.
            kernel = self._kernel_for(X, data.weights)
            held_out = None if data.held_out is None else _gram(kernel, data.held_out, X)
            data = replace(data, X=_gram(kernel, X, X), held_out=held_out)
            solve = partial(self._solve, partial(_kernel_sweep, data.X, np.empty(n_rows)), data)
            fit = kernel_fit(kernel, X, solve_each(solve, data, self.multiclass, n_rows))
        by_votes = self.multiclass == "ovo" and len(data.classes) > 2  # The rate changes no vote.
        if self.learning_rate == 1 or by_votes:
            return fit
        return replace(fit, scorer=Scaled(fit.scorer, float(self.learning_rate)))

    def _solve(self, sweep: Callable[..., int], data: Examples, task: BinaryTask) -> Solution:
        # A row of weight 2 is visited twice in an epoch. Any fraction goes into its rate.
        visits = np.clip(np.rint(data.weights), 1, _MOST_VISITS).astype(np.int64)
        rates = data.row_weights(self.class_weight) / visits
        rows, y = np.repeat(task.rows, visits[task.rows]), (task.signs + 1) / 2
        w, timed_changes = np.zeros((2, data.X.shape[1] + 1))  # The last place is b.
        epochs = Epochs("mistakes", limit=self.max_epochs, held_out=data.held_out)
        rng, steps = generator(self.random_state), 0
        while not epochs.finished:
            order = rng.permutation(rows) if self.shuffle else rows
            mistakes = sweep(y, rates, order, steps, w, timed_changes)
            steps += len(order)
            theta = w - timed_changes / steps if self.averaged else w  # (3)
            epochs.record(mistakes, theta, converged=mistakes / len(order) <= self.tol)
        return theta, epochs


@compiled
def _sweep(
    starts: Ints, columns: Ints, values: Floats,
    y: Floats, rates: Floats, order: Ints, steps: int, w: Floats, timed_changes: Floats,
) -> int:  # fmt: skip
    """Run one epoch, updating `w` in place; return its mistakes."""
    mistakes = 0
    for t, i in enumerate(order):
        score = w[-1]
        for k in range(starts[i], starts[i + 1]):
            score += w[columns[k]] * values[k]
        change = rates[i] * (y[i] - (score > 0))  # (1)
        if change != 0:
            mistakes += 1
            for k in range(starts[i], starts[i + 1]):
                w[columns[k]] += change * values[k]  # (2)
                timed_changes[columns[k]] += (steps + t) * change * values[k]
            w[-1] += change
            timed_changes[-1] += (steps + t) * change
    return mistakes


def _gram(kernel: KernelFunction, rows: Matrix, X: Matrix) -> Floats:
    """Return K for each of `rows` with each row of `X`, in 32 bits to halve the memory."""
    gram = np.empty((rows.shape[0], X.shape[0]), np.float32)
    for i in range(0, len(gram), _GRAM_BLOCK):
        gram[i : i + _GRAM_BLOCK] = kernel.between(rows[i : i + _GRAM_BLOCK], X)
    return gram


@compiled
def _kernel_sweep(
    gram: Floats, scores: Floats, y: Floats, rates: Floats, order: Ints, steps: int, a: Floats,
    timed_changes: Floats,
) -> int:  # fmt: skip
    """Run one epoch of (4). Mistakes are few, so every row's score is kept up to date."""
    for i in range(len(gram)):
        scores[i] = 0.0
    for j in range(len(gram)):
        if a[j] != 0:
            for i in range(len(gram)):
                scores[i] += a[j] * gram[j, i]
    mistakes = 0
    for t, i in enumerate(order):
        change = rates[i] * (y[i] - (scores[i] + a[-1] > 0))  # (1)
        if change != 0:
            mistakes += 1
            for j in range(len(gram)):
                scores[j] += change * gram[i, j]
            for place in (i, len(gram)):
                a[place] += change  # (4)
                timed_changes[place] += (steps + t) * change
    return mistakes


@dataclass(frozen=True, eq=False)
class Scaled(Scorer):
    """score(c) = factor · inner score(c).

    Scaling the weights instead would break ties: in floating point, 0.1 + 0.2 − 0.3 is above 0.
    """

    inner: Scorer
    factor: float

    def scores(self, X: Matrix) -> Floats:
        return self.factor * self.inner.scores(X)

    def pushes(self, X: Matrix, winner: int, rival: int) -> Pushes | None:
        own = self.inner.pushes(X, winner, rival)
        return own and Pushes(self.factor * own.amounts, self.factor * own.bias)

    def weights_by_class(self) -> Floats | None:
        weights = self.inner.weights_by_class()
        return None if weights is None else self.factor * weights

    def validate(self, width: int) -> int:
        require(isinstance(self.factor, float) and 0 < self.factor < 1e100, "factor")
        return self.inner.validate(width)
