"""The support vector machine: the boundary with the widest margin. C prices the errors.

    minimise  ½‖w‖² + C · Σ_i loss(y_i (w·x_i + b)),    y_i = ±1

The linear one is solved in `hinge.py`. With a kernel, the loss is always the hinge, and
scikit-learn's LIBSVM solves each problem of two classes.
"""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from sentikit._support import csr
from sentikit._support.types import Floats, Ints, Matrix, Seed
from sentikit.classifiers import kernels
from sentikit.classifiers.base import Classifier
from sentikit.classifiers.hinge import minimise_hinge
from sentikit.classifiers.multiclass import BinaryFit, BinaryTask, combine
from sentikit.classifiers.scorers import History, KernelFunction, Scorer


class SVM(Classifier):
    """A linear or kernel SVM. After a linear fit, `loss_` holds the loss of each epoch.

    Parameters
    ----------
    C
        The price of a row inside the margin. Lower is more regularised.
    loss
        "squared-hinge" or "hinge", for the linear kernel.
    kernel
        "linear", "poly" or "rbf", shaped by `gamma`, `degree` and `coef0`.
    multiclass
        "ovr" or "ovo"; "auto" is "ovr".
    class_weight
        "balanced", or a weight for each class. It multiplies C.
    """

    _needs_scaling = True

    def __init__(
        self, *, C: float = 1.0, loss: str = "squared-hinge", tol: float = 1e-2,
        max_epochs: int = 1000, kernel: str = "linear", gamma: float | str = "scale",
        degree: int = 3, coef0: float = 1.0, multiclass: str = "auto",
        class_weight: str | Mapping[Any, float] | None = None, random_state: Seed | None = 0,
    ) -> None:  # fmt: skip
        self.C = C
        self.loss = loss
        self.tol = tol
        self.max_epochs = max_epochs
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.multiclass = multiclass
        self.class_weight = class_weight
        self.random_state = random_state

    def _learn(self, X: Matrix, y: Ints, n_classes: int, weights: Floats) -> Scorer:
        costs = self.C * self._row_weights(y, weights)
        if self.kernel == "linear":
            solve = partial(minimise_hinge, csr_array(X), csr.squared_norms(X), costs, self)
            scorer, history = combine(solve, y, X.shape[1], self.multiclass)
            self._record(history)
            return scorer

        kernel = kernels.kernel_for(self, X, weights)
        self._degenerate = kernels.is_degenerate(kernel, X)
        if issparse(X):  # LIBSVM takes only 32-bit indices.
            X = csr.with_values(X, X.data)
        solve = partial(self._solve_with_kernel, kernel, X, costs)
        dual, history = combine(solve, y, len(y), self.multiclass)
        self._record(history)
        return kernels.on_support(kernel, X, dual)

    def _solve_with_kernel(
        self, kernel: KernelFunction, X: Matrix, costs: Floats, task: BinaryTask
    ) -> BinaryFit:
        from sklearn.svm import SVC

        shape = {"gamma": kernel.gamma, "degree": kernel.degree, "coef0": kernel.coef0}
        steps = min(self.max_epochs * len(task.rows), 2**31 - 1)
        solver = SVC(kernel=kernel.name, tol=self.tol / 10 or 1e-12, max_iter=steps, **shape)
        solver.fit(X[task.rows], task.signs[task.rows], sample_weight=costs[task.rows])
        dual = np.zeros(X.shape[0])
        dual[task.rows[solver.support_]] = csr.dense(solver.dual_coef_, "a kernel")[0]
        return BinaryFit(dual, solver.intercept_[0], History("loss", (), solver.fit_status_ == 0))
