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

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from sentikit._support.compiled import compiled
from sentikit._support.csr import arrays
from sentikit._support.types import Floats, Ints, Matrix, Seed
from sentikit._support.validation import as_seed
from sentikit.classifiers import kernels
from sentikit.classifiers.base import Classifier
from sentikit.classifiers.multiclass import BinaryFit, BinaryTask, combine
from sentikit.classifiers.scaled import Scaled
from sentikit.classifiers.scorers import History, Linear, Scorer, Votes

_GRAM_BLOCK = 500
_MOST_VISITS = 10


class Perceptron(Classifier):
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

    >>> model = Perceptron(shuffle=False).fit([[1, 0], [0, 1]], [1, 0])
    >>> model.coef_.tolist(), model.intercept_.tolist(), model.mistakes_
    ([[1.0, -1.0]], [0.0], [2.0, 0.0])
    """

    _needs_scaling = True

    def __init__(
        self, *, learning_rate: float = 1.0, tol: float = 0.0, max_epochs: int = 100,
        averaged: bool = False, shuffle: bool = True, kernel: str = "linear",
        gamma: float | str = "scale", degree: int = 3, coef0: float = 1.0,
        multiclass: str = "auto", class_weight: str | Mapping[Any, float] | None = None,
        random_state: Seed | None = 0,
    ) -> None:  # fmt: skip
        self.learning_rate = learning_rate
        self.tol = tol
        self.max_epochs = max_epochs
        self.averaged = averaged
        self.shuffle = shuffle
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.multiclass = multiclass
        self.class_weight = class_weight
        self.random_state = random_state

    def _learn(self, X: Matrix, y: Ints, n_classes: int, weights: Floats) -> Scorer:
        scorer, self._rate = self._learn_at_rate_one(X, y, weights), float(self.learning_rate)
        by_votes = self.multiclass == "ovo" and n_classes > 2  # Votes do not grow with the rate.
        return scorer if self._rate == 1 or by_votes else Scaled(scorer, self._rate)

    def _linear(self) -> Linear:
        scorer = self._scorer.inner if isinstance(self._scorer, Scaled) else self._scorer
        linear = scorer.pairs if isinstance(scorer, Votes) else scorer
        if not isinstance(linear, Linear):
            raise AttributeError("Only a linear model has weights.")
        return Linear(self._rate * linear.weights, self._rate * linear.bias)

    def _learn_at_rate_one(self, X: Matrix, y: Ints, weights: Floats) -> Scorer:
        # A row of weight 2 is visited twice in an epoch. Any fraction goes into its rate.
        visits = np.clip(np.rint(weights), 1, _MOST_VISITS).astype(np.int64)
        rates = self._row_weights(y, weights) / visits
        if self.kernel == "linear":
            sweep = partial(_sweep, *arrays(csr_array(X)))
            solve = partial(self._solve, sweep, X.shape[1], rates, visits)
            scorer, history = combine(solve, y, X.shape[1], self.multiclass)
            self._record(history)
            return scorer

        kernel = kernels.kernel_for(self, X, weights)
        self._degenerate = kernels.is_degenerate(kernel, X)
        gram = np.empty((len(y), len(y)), np.float32)
        for i in range(0, len(y), _GRAM_BLOCK):
            gram[i : i + _GRAM_BLOCK] = kernel.between(X[i : i + _GRAM_BLOCK], X)
        sweep = partial(_kernel_sweep, gram, np.empty(len(y)))
        solve = partial(self._solve, sweep, len(y), rates, visits)
        dual, history = combine(solve, y, len(y), self.multiclass)
        self._record(history)
        return kernels.on_support(kernel, X, dual)

    def _solve(
        self, sweep: Callable[..., int], width: int, rates: Floats, visits: Ints, task: BinaryTask
    ) -> BinaryFit:
        rng, y = np.random.default_rng(as_seed(self.random_state)), (task.signs + 1) / 2
        rows = np.repeat(task.rows, visits[task.rows])
        w, timed_changes = np.zeros((2, width + 1))  # The last place is b.
        mistakes: list[float] = []
        converged, steps = False, 0
        while not converged and len(mistakes) < self.max_epochs:
            order = rng.permutation(rows) if self.shuffle else rows
            mistakes.append(sweep(y, rates, order, steps, w, timed_changes))
            converged, steps = mistakes[-1] / len(order) <= self.tol, steps + len(order)
        if self.averaged:
            w -= timed_changes / steps  # (3)
        return BinaryFit(w[:-1], w[-1], History("mistakes", tuple(mistakes), converged))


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
