"""Blend several models' scores by stacking: Breiman (1996).

    score = Σ_m w_m · score_m / σ_m

σ_m is the spread of model m's held-out scores. The weights w_m ≥ 0 minimise the held-out log-loss.
A model that earns no weight is dropped, and a blend of linear models is still linear.
"""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from sentikit._types import Floats
from sentikit.training.pipeline import HeldOut

_PULL = 3.0  # How hard the weights are held to equal ones, which steadies them on little data.
_LEAST_SHARE = 0.05


def blend(held: Sequence[HeldOut]) -> tuple[Floats, Floats]:
    """Return w_m and w_m / σ_m. The first model always has some weight."""
    centred = (each.scores - each.scores.mean(axis=1, keepdims=True) for each in held)
    spreads = np.array([float(scores.std()) or 1.0 for scores in centred])
    S = np.array([each.scores for each in held]) / spreads[:, None, None]
    equal, truth = np.full(len(S), 1 / len(S)), (np.arange(len(held[0].y)), held[0].y)

    def loss(w: Floats) -> tuple[float, Floats]:
        log_p = log_softmax(np.tensordot(w, S, 1), axis=1)
        errors = np.exp(log_p)
        errors[truth] -= 1
        pull = _PULL * (w - equal)
        return -log_p[truth].sum() + pull @ (w - equal) / 2, np.tensordot(S, errors, 2) + pull

    bounds = [(_LEAST_SHARE, None)] + [(0, None)] * (len(S) - 1)
    weights: Floats = minimize(loss, equal, jac=True, bounds=bounds).x
    weights[1:][weights[1:] < _LEAST_SHARE * weights.sum()] = 0
    return weights, weights / spreads
