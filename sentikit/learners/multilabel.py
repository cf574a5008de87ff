"""One two-class model for each label, with the thresholds that give the best held-out micro-F1."""

from collections.abc import Callable

import numpy as np

from sentikit._support.progress import track
from sentikit._support.threads import in_threads
from sentikit._support.types import Bools, Floats, Ints, Matrix
from sentikit.classifiers.scorers import Linear, PerLabel, Scorer
from sentikit.features.corpus import TrainingSet
from sentikit.learners.folds import inner_folds

_FOLDS = 3
_ROUNDS = 10


def fit_scorer(
    fit: Callable[[Matrix, Ints, tuple[str, ...]], Scorer], X: Matrix, train: TrainingSet, seed: int
) -> Scorer:
    """Call `fit(X, y, classes)`: once, or for each label if an instance may have several."""
    if train.y.ndim == 1:
        return fit(X, train.y, train.classes)
    return _fit_per_label(lambda X, y: fit(X, y, ("0", "1")), X, train, seed)


def _fit_per_label(
    learn: Callable[[Matrix, Ints], Scorer], X: Matrix, train: TrainingSet, seed: int
) -> PerLabel:
    Y = train.y
    folds = [(kept, X[kept], held, X[held]) for kept, held in inner_folds(train, _FOLDS, seed)]

    def scorer_for(X: Matrix, y: Bools) -> Scorer:
        if y.any() and not y.all():
            return learn(X, y.astype(np.int64))
        return Linear(np.zeros((1, X.shape[1])), np.array([1.0 if y.any() else -1.0]))

    def one_label(y: Bools) -> tuple[Scorer, Floats]:
        fitted = ((scorer_for(inside, y[kept]), outside) for kept, inside, _, outside in folds)
        held_out = [np.diff(scorer.scores(outside))[:, 0] for scorer, outside in fitted]
        return scorer_for(X, y), np.concatenate([np.empty(0), *held_out])

    done = in_threads(one_label, list(Y.T), train.jobs)
    scorers, held_out = zip(*track(done, "Labels", Y.shape[1]), strict=True)
    if not folds:
        return PerLabel(scorers, np.zeros(len(scorers)))
    truth = Y[np.concatenate([held for _, _, held, _ in folds])]
    return PerLabel(scorers, best_thresholds(np.column_stack(held_out), truth))


def best_thresholds(scores: Floats, truth: Bools) -> Floats:
    """Return each label's cut, so that micro-F1 is highest.

    If the best micro-F1 is F, an answer is worth giving when it is right more than F / 2 of the
    time (Lipton, Elkan and Naryanaswamy 2014). So cut by that rule, measure F, and repeat.

    >>> best_thresholds(np.array([[-3.0], [-2], [-1], [1]]), np.array([[0], [1], [1], [1]]) > 0)
    array([-2.5])
    """
    f1, thresholds = 0.0, np.zeros(truth.shape[1])
    for _ in range(_ROUNDS):
        for label in np.flatnonzero(truth.sum(axis=0) >= _FOLDS):  # The rarest keep their 0.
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
