"""The loss that both built-in models minimise.

A text has a polarity p and a neutrality n, and its classes score (−p/2, n, p/2). The loss is the
weighted cross-entropy of their softmax. Where a corpus has no neutral class, n is left out, so
that its texts teach polarity alone.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from model_build.corpus_readers import NEUTRAL

TO_CLASSES = np.array([[-0.5, 0], [0, 1], [0.5, 0]], np.float32)  # From (p, n).


@dataclass(frozen=True)
class Targets:
    labels: np.ndarray
    weights: np.ndarray
    could_be_neutral: np.ndarray

    def loss(self, heads: np.ndarray) -> tuple[float, np.ndarray]:
        """Return the loss of `heads`, a row each for p and n, and its gradient."""
        scores = TO_CLASSES @ heads
        odds = np.exp(scores.astype(np.float64))
        odds[NEUTRAL] *= self.could_be_neutral
        total, right = odds.sum(axis=0), (self.labels, np.arange(len(self.labels)))
        errors = odds / total
        errors[right] -= 1
        gradient = TO_CLASSES.T @ (errors * self.weights)
        return self.weights @ (np.log(total) - scores[right]), gradient.astype(np.float32)


def minimise(objective: Callable, steps: np.ndarray) -> np.ndarray:
    """Run L-BFGS from 0. `steps` is each parameter's natural step, which speeds it up."""

    def rescaled(x: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = objective((x * steps).astype(np.float32))
        return value, gradient * steps

    options = {"ftol": 1e-5, "maxcor": 6}
    found = minimize(rescaled, np.zeros(len(steps)), jac=True, method="L-BFGS-B", options=options)
    return (found.x * steps).astype(np.float32)
