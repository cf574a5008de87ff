"""One two-class model for each label, with the threshold that gives it the best held-out F1."""

from collections.abc import Callable

import numpy as np

from sentikit._threads import in_threads
from sentikit._types import Bools, Floats, Ints, Matrix
from sentikit.models.scorers import Linear, PerLabel, Scorer
from sentikit.recipes.sampling import inner_folds

_FOLDS = 3


def fit_per_label(
    learn: Callable[[Matrix, Ints], Scorer], X: Matrix, Y: Bools, seed: int, jobs: int | None
) -> PerLabel:
    """Fit a scorer for each column of `Y`, by calling `learn` on labels 0 and 1."""
    folds = [(kept, X[kept], held, X[held]) for kept, held in inner_folds(Y, _FOLDS, seed)]

    def scorer_for(X: Matrix, y: Bools) -> Scorer:
        if y.any() and not y.all():
            return learn(X, y.astype(np.int64))
        return Linear(np.zeros((1, X.shape[1])), np.array([1.0 if y.any() else -1.0]))

    def one_label(y: Bools) -> tuple[Scorer, float]:
        if y.sum() < _FOLDS or not folds:
            return scorer_for(X, y), 0.0
        held_out = [
            np.diff(scorer_for(fit, y[kept]).scores(out))[:, 0] for kept, fit, _, out in folds
        ]
        truth = np.concatenate([y[held] for _, _, held, _ in folds])
        return scorer_for(X, y), best_threshold(np.concatenate(held_out), truth)

    scorers, thresholds = zip(*in_threads(one_label, list(Y.T), jobs), strict=True)
    return PerLabel(scorers, np.array(thresholds))


def best_threshold(scores: Floats, truth: Bools) -> float:
    """Return the cut, midway between two scores, above which F1 is highest.

    >>> best_threshold(np.array([-3.0, -2.0, -1.0, 1.0]), np.array([False, True, True, True]))
    -2.5
    """
    order = np.argsort(-scores, kind="stable")
    ranked = scores[order]
    f1 = 2 * np.cumsum(truth[order]) / (np.arange(1, len(order) + 1) + truth.sum())
    cuts = np.flatnonzero(np.diff(ranked))  # Equal scores cannot be parted.
    if not len(cuts):
        return 0.0
    best = cuts[f1[cuts].argmax()]
    return float(ranked[best] + ranked[best + 1]) / 2
