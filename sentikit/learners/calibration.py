"""Temperature scaling: Guo et al. (2017). One positive T, so that no label ever changes.

    P(c | x) = softmax(scores / T)_c

T minimises the log-loss of held-out scores. As in Platt (1999), the true class's target is
(n + 1) / (n + 2) rather than 1, so that a small, perfectly classified set cannot drive T to 0.
"""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import logsumexp

from sentikit._support.types import Array, Floats
from sentikit.classifiers.unsmoothed import LOG_ZERO

FEWEST_ROWS = 50  # With fewer held-out rows, T would be mostly noise.
_REACH = 12.0  # log T is sought this far on each side of the scores' own scale.


def fit_temperature(scores: Floats, y: Array) -> float:
    """Return T for held-out `scores` and their true classes, or table of labels, `y`."""
    if y.ndim == 2:  # Each label of each instance is a binary problem.
        scores, y = np.column_stack([np.zeros(y.size), scores.ravel()]), y.ravel().astype(np.int64)
    # Without smoothing, a probability of zero stays zero, so such rows say nothing about T.
    usable = (scores != LOG_ZERO).all(axis=1)
    if not usable.all() and usable.sum() < FEWEST_ROWS:
        return 1.0
    scores, y = scores[usable], y[usable]
    scores = scores - scores.max(axis=1, keepdims=True)
    true = scores[np.arange(len(y)), y]
    # The rest of the target goes to the best other class.
    rival = np.where(np.arange(scores.shape[1]) == y[:, None], -np.inf, scores).max(axis=1)
    aimed = true + (rival - true) / (len(y) + 2)
    scale = float(np.clip(np.median(abs(true - rival)) or 1.0, 1e-90, 1e90))

    def loss(log_T: float) -> float:
        T = scale * np.exp(log_T)
        return float((logsumexp(scores / T, axis=1) - aimed / T).mean())

    return scale * float(np.exp(minimize_scalar(loss, bounds=(-_REACH, _REACH)).x))
