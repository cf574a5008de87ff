"""The support vector machine: the boundary with the widest margin. C prices the errors.

    minimise  ½‖w‖² + ½b² + Σ_i C_i · max(0, 1 − y_i (w·x_i + b))^p,    y_i = ±1

with p = 1 (hinge) or 2 (squared hinge). The bias b is the weight of one more feature, which is
always 1, so it is penalised too.

We solve it by dual coordinate descent: Hsieh et al. (2008), algorithm 1. At the optimum
w = Σ_i α_i y_i x_i with 0 ≤ α_i ≤ U_i, so we improve one α_i at a time. For p = 1, U_i = C_i and
D_i = 0; for p = 2, U_i = ∞ and D_i = 1 / (2 C_i).

    slope = y_i w·x_i − 1 + D_i α_i                             (1)
    α_i'  = clip(α_i − slope / (‖x_i‖² + D_i), 0, U_i)          (2)
    w     ← w + (α_i' − α_i) y_i x_i                            (3)

It stops after an epoch in which no step moved a row's own slope by as much as `tol`.

With a kernel, p is 1, the bias is not penalised, and scikit-learn's LIBSVM is the solver.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from sentikit._support import csr
from sentikit._support.compiled import compiled
from sentikit._support.types import Floats, Ints, Matrix
from sentikit.classifiers.base import Epochs, Examples, Fit, generator
from sentikit.classifiers.kernels import KernelClassifier, KernelFunction, kernel_fit
from sentikit.classifiers.multiclass import BinaryTask, Solution, describe_multiclass, solve_each
from sentikit.classifiers.traits import Description, Reference, objective

_MOST_REPEATS = 20
_SOURCE = Reference(
    "Cortes and Vapnik 1995",
    "Cortes, C. and Vapnik, V. (1995). Support-vector networks. Machine Learning 20(3).",
)


@dataclass(kw_only=True)
class SVM(KernelClassifier):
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

    C: float = 1.0
    loss: str = "squared-hinge"
    tol: float = 1e-2
    max_epochs: int = 1000

    def describe(self, n_classes: int) -> list[Description]:
        sentence = (
            "(support vector machine) finds the boundary with the widest margin between the "
            "classes y = ±1. C is the cost of an instance inside the margin"
        )
        if self.kernel == "linear":
            penalty, x, squared = r"(\|w\|^2 + b^2)", "x_i", self.loss != "hinge"
        else:
            penalty, x, squared = r"\|w\|^2", r"\phi(x_i)", False
            sentence += ", and φ(x) · φ(z) is the kernel K(x, z)"
        loss = rf"\max(0, 1 - y_i (w \cdot {x} + b)){'^2' if squared else ''}"
        formula = objective(penalty, loss, self.class_weight)
        own = Description("the SVM", sentence, (formula,), _SOURCE)
        return [own, *self._describe_kernel(), *describe_multiclass(self.multiclass, n_classes)]

    def learn(self, data: Examples) -> Fit:
        X, costs = data.X, self.C * data.row_weights(self.class_weight)
        if self.kernel == "linear":
            X, norms = csr.as_csr(X), csr.squared_norms(X)

            def solve(task: BinaryTask) -> Solution:
                epochs = Epochs(limit=self.max_epochs, held_out=data.held_out)
                return self.minimise(X, norms, costs, task, epochs), epochs

            return solve_each(solve, data, self.multiclass, X.shape[1])
        kernel = self._kernel_for(X, data.weights)
        X = csr.with_values(X, X.data) if csr.issparse(X) else X  # LIBSVM needs 32-bit indices.
        with_kernel = partial(self._solve_with_kernel, kernel, X, costs)
        return kernel_fit(kernel, X, solve_each(with_kernel, data, self.multiclass, len(costs)))

    def minimise(
        self, X: Matrix, norms: Floats, costs: Floats, task: BinaryTask, epochs: Epochs
    ) -> Floats:
        """Return w and then b for the sparse `X`, given each row's ‖x‖² and C."""
        rng, power = generator(self.random_state), 1 if self.loss == "hinge" else 2
        upper = costs if power == 1 else np.full_like(costs, np.inf)
        diagonal = np.zeros_like(costs) if power == 1 else 0.5 / costs
        w, (alpha, margins) = np.zeros(X.shape[1] + 1), np.zeros((2, X.shape[0]))
        problem = (*csr.arrays(X), task.signs, norms + 1 + diagonal, diagonal, upper)

        # Looping here rather than in compiled code lets Ctrl-C through between epochs.
        while not epochs.finished:
            converged = _sweep(*problem, rng.permutation(task.rows), alpha, w, margins) < self.tol
            shortfalls = np.maximum(1 - margins[task.rows], 0)  # From the sweep: no extra pass.
            loss = 0.5 * (w @ w) + costs[task.rows] @ shortfalls**power

            # Most α rest at a bound. Spend about as long again on those that do not.
            free = task.rows[((alpha > 0) & (alpha < upper))[task.rows]]
            if len(free) and not converged:
                repeats = np.tile(free, (min(len(task.rows) // len(free), _MOST_REPEATS), 1))
                _sweep(*problem, rng.permuted(repeats, axis=1).ravel(), alpha, w, margins)
            epochs.record(loss, w, converged=converged)
        return w

    def _solve_with_kernel(
        self, kernel: KernelFunction, X: Matrix, costs: Floats, task: BinaryTask
    ) -> Solution:
        from sklearn.svm import SVC

        shape = {"gamma": kernel.gamma, "degree": kernel.degree, "coef0": kernel.coef0}
        steps = min(self.max_epochs * len(task.rows), 2**31 - 1)
        solver = SVC(kernel=kernel.name, tol=self.tol / 10 or 1e-12, max_iter=steps, **shape)
        solver.fit(X[task.rows], task.signs[task.rows], sample_weight=costs[task.rows])
        dual = np.append(np.zeros(X.shape[0]), solver.intercept_)
        dual[task.rows[solver.support_]] = csr.dense(solver.dual_coef_, "a kernel")[0]
        return dual, Epochs(limit=self.max_epochs, converged=solver.fit_status_ == 0)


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


def squared_hinge(X: Matrix, y: Floats, costs: Floats, theta: Floats) -> tuple[float, Floats]:
    """Return the objective's sum over these rows for p = 2, and its gradient. Parts add up.

    θ is one column: the weights, then the bias.

    >>> loss, gradient = squared_hinge(np.array([[2.0]]), np.ones(1), np.ones(1), np.zeros((2, 1)))
    >>> loss, gradient.ravel().tolist()
    (1.0, [-4.0, -2.0])
    """
    shortfalls = np.maximum(1 - y * (X @ theta[:-1, 0] + theta[-1, 0]), 0)
    slopes = -2 * costs * shortfalls * y
    return float(costs @ shortfalls**2), np.append(X.T @ slopes, slopes.sum())[:, None]
