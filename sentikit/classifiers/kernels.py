"""Set up the kernel trick, for the perceptron and the SVM.

The default γ follows the data's scale, so that γ‖x − z‖² is near 2 for two typical rows:

    γ = 1 / (n_features · variance of all the values in X)                      (1)
"""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import issparse

from sentikit import limits
from sentikit._support.csr import squared_norms
from sentikit._support.types import Floats, Matrix
from sentikit.classifiers.scorers import Kernel, KernelFunction, Linear, Votes
from sentikit.errors import InputError

_SAMPLE_ROWS = 300


def kernel_for(model: Any, X: Matrix, weights: Floats) -> KernelFunction:
    """Return the kernel that `model`'s settings describe."""
    limits.check_kernel_rows(X.shape[0])
    gamma, norms = model.gamma, squared_norms(X)
    if gamma == "scale":
        mean = np.average(np.ravel(X.sum(axis=1, dtype=float)), weights=weights) / X.shape[1]
        if issparse(X):
            variance = np.average(norms, weights=weights) / X.shape[1] - mean**2
        else:
            variance = np.average(((X - mean) ** 2).mean(axis=1), weights=weights)
        gamma = 1 / (X.shape[1] * variance) if variance > 0 else 1.0  # (1)
    if model.kernel == "poly" and gamma * norms.max() + model.coef0 > 1e30 ** (1 / model.degree):
        raise InputError(
            "The polynomial kernel's values are too large to compute with.",
            fix="Lower gamma or degree, or scale the features.",
        )
    if model.kernel == "rbf" and gamma * norms.max() > 1e12:  # Rounding would swamp ‖x − z‖².
        raise InputError(
            "The rows are too far from 0 for the rbf kernel to measure the distances between them.",
            fix="Lower gamma, or scale the features.",
        )
    return KernelFunction(model.kernel, float(gamma), int(model.degree), float(model.coef0))


def is_degenerate(kernel: KernelFunction, X: Matrix) -> bool:
    """Whether the kernel is near 0 between a typical row and all others, or near 1 for all."""
    sample = X[:: -(-X.shape[0] // _SAMPLE_ROWS)]
    K = kernel.between(sample, sample)
    lengths = np.sqrt(np.maximum(K.diagonal(), 1e-300))
    similarity = abs(K / lengths / lengths[:, None])
    alike = similarity.min() > 0.999
    np.fill_diagonal(similarity, 0)
    return bool(alike or np.median(similarity.max(axis=1)) < 1e-3)


def on_support(kernel: KernelFunction, X: Matrix, dual: Linear | Votes) -> Kernel:
    """Keep the support vectors: the rows of `X` whose `dual` weights are not all 0."""
    linear = dual.pairs if isinstance(dual, Votes) else dual
    support = np.flatnonzero(linear.weights.any(axis=0))
    linear = replace(linear, weights=linear.weights[:, support])
    inner = replace(dual, pairs=linear) if isinstance(dual, Votes) else linear
    return Kernel(kernel, X[support].astype(np.float64), inner)
