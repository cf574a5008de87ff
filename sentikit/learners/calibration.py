"""Set a model's confidence, and the boundaries between its classes, from held-out scores.

Confidence is set by temperature scaling, which changes no label: Guo et al. (2017).

    P(c | x) = softmax(scores / T)_c

T minimises the log-loss of held-out scores. As in Platt (1999), the true class's target is
(n + 1) / (n + 2) rather than 1, so that a small, perfectly classified set cannot drive T to 0.
"""

import numpy as np
from scipy.special import logsumexp

from sentikit._support.types import Array, Bools, Floats
from sentikit.classifiers.scorers import LOG_ZERO
from sentikit.learners.metrics import wilson
from sentikit.model.pipeline import HeldOut

FEWEST_ROWS = 50  # With fewer held-out rows, T would be mostly noise.
_REACH = 12.0  # log T is sought this far on each side of the scores' own scale.
_F1_ROUNDS, _FEWEST_CASES = 10, 3  # For the thresholds of several labels.
_FEWEST_PASSING = 10  # Rows above a threshold for precision. Fewer may all be right by luck.


def fit_temperature(scores: Floats, y: Array) -> float:
    """Return T for held-out `scores` and their true classes, or table of labels, `y`."""
    from scipy.optimize import minimize_scalar  # Slow to import, and often not needed.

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


def offsets_for_precision(
    held: HeldOut, offsets: Floats, c: int, wanted: float
) -> tuple[Floats, float]:
    """Move the offset of class `c`, to get the most recall at the precision `wanted`.

    The lowest threshold that passes overfits these rows. So precision must pass by one standard
    error (Wilson's lower bound), or it would usually fall short on new rows.
    Also return the best such bound. If that falls short, the offsets are those that give it.
    """
    scores = held.scores + offsets
    leads = scores[:, c] - np.delete(scores, c, axis=1).max(axis=1)
    order = np.argsort(-leads, kind="stable")
    leads, n = np.append(leads[order], leads.min() - 1), np.arange(1, len(order) + 1)
    p = np.cumsum(held.y[order] == c) / n
    lower = wilson(p, n, z=1)[0]
    lower[leads[:-1] == leads[1:]] = 0  # No threshold lies between equal scores.
    lower[n < _FEWEST_PASSING] = 0
    passing = np.flatnonzero(lower >= min(wanted, lower.max()))
    moved = offsets.copy()
    moved[c] -= leads[passing[-1] : passing[-1] + 2].mean()
    return moved, float(lower.max())


def best_thresholds(scores: Floats, truth: Bools) -> Floats:
    """Return each label's cut, so that micro-F1 is highest.

    If the best micro-F1 is F, an answer is worth giving when it is right more than F / 2 of the
    time (Lipton, Elkan and Naryanaswamy 2014). So cut by that rule, measure F, and repeat.

    >>> best_thresholds(np.array([[-3.0], [-2], [-1], [1]]), np.array([[0], [1], [1], [1]]) > 0)
    array([-2.5])
    """
    f1, thresholds = 0.0, np.zeros(truth.shape[1])
    for _ in range(_F1_ROUNDS):
        for label in np.flatnonzero(truth.sum(axis=0) >= _FEWEST_CASES):  # The rest keep 0.
            thresholds[label] = _cut(scores[:, label], truth[:, label] - max(f1, 0.01) / 2)
        given = scores > thresholds
        before, f1 = f1, 2 * (given & truth).sum() / max(given.sum() + truth.sum(), 1)
        if f1 == before:
            break
    return thresholds


def _cut(scores: Floats, gains: Floats) -> float:
    """Return the cut, midway between two scores, above which the `gains` sum to most."""
    order = np.argsort(-scores, kind="stable")
    ranked = scores[order]
    cuts = np.flatnonzero(np.diff(ranked))  # No cut lies between equal scores.
    if not len(cuts):
        return 0.0
    best = cuts[np.cumsum(gains[order])[cuts].argmax()]
    return float(ranked[best] + ranked[best + 1]) / 2
