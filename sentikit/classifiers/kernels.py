"""The kernel trick, for the perceptron and the SVM.

The default γ follows the data's scale, so that γ‖x − z‖² is near 2 for two typical rows:

    γ = 1 / (n_features · variance of all the values in X)                      (1)
"""

from dataclasses import dataclass, replace

import numpy as np

from sentikit import limits
from sentikit._support import csr
from sentikit._support.types import Floats, Matrix, Seed
from sentikit._support.validation import are_floats, require
from sentikit.classifiers.base import Classifier, ClassWeight, Fit
from sentikit.classifiers.multiclass import Votes
from sentikit.classifiers.scorers import Linear, Scorer, in_blocks
from sentikit.classifiers.traits import Description, Traits
from sentikit.errors import InputError

_SAMPLE_ROWS = 300


@dataclass(frozen=True)
class KernelFunction:
    """poly: K(x, z) = (γ x·z + coef0)^degree.  rbf: K(x, z) = exp(−γ ‖x − z‖²)."""

    name: str
    gamma: float
    degree: int
    coef0: float

    def between(self, X: Matrix, Z: Matrix) -> Floats:
        """Return K for each row of `X` with each row of `Z`."""
        products = csr.dense(X @ Z.T, "a kernel")
        if self.name == "poly":
            return np.asarray((self.gamma * products + self.coef0) ** self.degree)
        distances = csr.squared_norms(X)[:, None] + csr.squared_norms(Z) - 2 * products
        return np.asarray(np.exp(-self.gamma * np.maximum(distances, 0)))


@dataclass(frozen=True, eq=False)
class Kernel(Scorer):
    """Another scorer, whose features are K(x, z) for each support vector z."""

    function: KernelFunction
    support: Matrix
    inner: Linear | Votes

    def scores(self, X: Matrix) -> Floats:
        blocks = in_blocks(X, self.support.shape[0])
        return np.vstack(
            [self.inner.scores(self.function.between(b, self.support)) for b in blocks]
        )

    def validate(self, width: int) -> int:
        function, n_support = self.function, self.support.shape[0]
        require(are_floats((n_support, width), self.support), "support vectors")
        require(function.name in ("poly", "rbf") and 1 <= function.degree <= 10, "kernel")
        require(np.isfinite([function.gamma, function.degree, function.coef0]).all(), "kernel")
        return self.inner.validate(n_support)


@dataclass(kw_only=True)
class KernelClassifier(Classifier):
    """The settings of a model that can use a kernel."""

    kernel: str = "linear"
    gamma: float | str = "scale"
    degree: int = 3
    coef0: float = 1.0
    multiclass: str = "auto"
    class_weight: ClassWeight = None
    random_state: Seed | None = 0

    traits = Traits(needs_scaling=True, has_weights=True)

    def _describe_kernel(self) -> list[Description]:
        sentence = "replaces each product of two instances x and z, so that the boundary can curve"
        if self.kernel == "poly":
            formula = r"K(x, z) = (\gamma x \cdot z + c_0)^d"
            return [Description("the polynomial kernel", sentence, (formula,))]
        formula = r"K(x, z) = \exp(-\gamma \|x - z\|^2)"
        return [Description("the RBF kernel", sentence, (formula,))] if self.kernel == "rbf" else []

    def _kernel_for(self, X: Matrix, weights: Floats) -> KernelFunction:
        limits.check_kernel_rows(X.shape[0])
        gamma, norms = self.gamma, csr.squared_norms(X)
        if isinstance(gamma, str):
            mean = np.average(np.ravel(X.sum(axis=1, dtype=float)), weights=weights) / X.shape[1]
            if csr.issparse(X):
                variance = np.average(norms, weights=weights) / X.shape[1] - mean**2
            else:
                variance = np.average(((X - mean) ** 2).mean(axis=1), weights=weights)
            gamma = 1 / (X.shape[1] * variance) if variance > 0 else 1.0  # (1)
        if self.kernel == "poly" and gamma * norms.max() + self.coef0 > 1e30 ** (1 / self.degree):
            raise InputError(
                "The polynomial kernel's values are too large to compute with.",
                fix="Lower gamma or degree, or scale the features.",
            )
        if self.kernel == "rbf" and gamma * norms.max() > 1e12:  # ‖x − z‖² would be rounding.
            raise InputError(
                "The rows are too far from 0 for the rbf kernel to measure their distances.",
                fix="Lower gamma, or scale the features.",
            )
        return KernelFunction(self.kernel, float(gamma), int(self.degree), float(self.coef0))


def kernel_fit(kernel: KernelFunction, X: Matrix, dual: Fit) -> Fit:
    """Keep the support vectors: the rows of `X` whose weights in `dual` are not all 0."""
    linear = dual.scorer.pairs if isinstance(dual.scorer, Votes) else dual.scorer
    assert isinstance(linear, Linear)
    support = np.flatnonzero(linear.weights.any(axis=0))
    linear = replace(linear, weights=linear.weights[:, support])
    inner = replace(dual.scorer, pairs=linear) if isinstance(dual.scorer, Votes) else linear
    scorer = Kernel(kernel, X[support].astype(np.float64), inner)
    return Fit(scorer, dual.history, _is_degenerate(kernel, X))


def _is_degenerate(kernel: KernelFunction, X: Matrix) -> bool:
    """Whether the kernel is near 0 between a typical row and all others, or near 1 for all."""
    sample = X[:: -(-X.shape[0] // _SAMPLE_ROWS)]
    K = kernel.between(sample, sample)
    lengths = np.sqrt(np.maximum(K.diagonal(), 1e-300))
    similarity = abs(K / lengths / lengths[:, None])
    alike = similarity.min() > 0.999
    np.fill_diagonal(similarity, 0)
    return bool(alike or np.median(similarity.max(axis=1)) < 1e-3)
