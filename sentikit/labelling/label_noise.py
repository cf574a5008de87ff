"""Tell wrong labels from a model's own mistakes.

Each instance is scored by a model that was trained without it, and without any copy of it. Then we
learn how often each class is mislabelled.

This is the noise model of Bootkrajang and Kabán (2012). An instance with held-out scores s has the
true class c with probability Q_c, and is then given the label g with probability T_cg:

    Q = softmax(a·s + s·W + b)                                  (1)
    P(g | s) = Σ_c Q_c T_cg                                     (2)
    P(c | s, g) = Q_c T_cg / P(g | s)                           (3)

a, W, b and T maximise the likelihood (2). T_cg is large only if the label g turns up even among the
clearest instances of c. So a rare class, which a model often misses, is not suspect for that alone.
"""

from itertools import starmap

import numpy as np
from scipy.optimize import minimize

from sentikit._support.progress import track
from sentikit._support.threads import in_threads
from sentikit._support.types import Array, Floats, Ints
from sentikit.classifiers.scorers import softmax
from sentikit.data.dataset import Dataset
from sentikit.errors import InputError
from sentikit.features.corpus import TrainingSet
from sentikit.features.duplicates import first_copies
from sentikit.learners.blending import blend
from sentikit.learners.folds import strata, testable_folds, units_of
from sentikit.learners.learner import Learner, count_ahead
from sentikit.model.pipeline import HeldOut

_FOLDS = 5
_WORD_MODELS = (
    "nbsvm:normalise=true,beta=0.5,ngrams=1-2,negation=true",
    "svm:weight=tfidf,ngrams=1-2,negation=true",
    "multinomial-nb:ngrams=1-2,negation=true",
)
_CHARACTER_MODEL = "nbsvm:normalise=true,beta=0.5,tokens=characters,ngrams=1-5,min_df=2"
_FEWEST_ROWS = 20  # For character n-grams.
_LARGE_CHARACTERS = 5_000_000  # Past this, character n-grams and rare terms cost too much.
_TRUSTED = 10  # A prior for T: this many right labels are assumed for each class.
_DOUBT = 0.05  # A rare label is suspect only if it is wrong with at least this probability.
_FIRST_GUESS = 3.0  # The log odds that a label is right, where the search starts.


def default_models(data: Dataset) -> list[str]:
    """Name the models to blend. On text, `auto` would take six times as long."""
    if data.kind != "text" or data.multilabel:
        return ["auto"]
    if sum(map(len, data.samples)) > _LARGE_CHARACTERS:
        return [f"{model},min_df=2" for model in _WORD_MODELS]
    return [*_WORD_MODELS, _CHARACTER_MODEL] if len(data) >= _FEWEST_ROWS else list(_WORD_MODELS)


def held_out_scores(learners: list[Learner], train: TrainingSet, seed: int) -> tuple[Ints, Floats]:
    """Return the rows that can be checked, and their blended scores."""
    folds = _folds(train, seed)

    def one_fold(rows: Ints) -> Floats:
        others, own = train.part(np.delete(np.arange(len(folds)), rows)), train.labelled.take(rows)
        return np.array([learner.fit(others).scores(own) for learner in learners])

    count_ahead(learners, train.labelled.corpus)
    held = [np.flatnonzero(folds == fold) for fold in np.unique(folds[folds >= 0])]
    scores = np.hstack(list(track(in_threads(one_fold, held, train.jobs), "Folds", len(held))))
    rows = np.concatenate(held)
    if len(learners) == 1:
        return rows, scores[0]
    _, shares = blend([HeldOut(train.y[rows], own, own.argmax(axis=1)) for own in scores])
    return rows, np.tensordot(shares, scores, 1)


def _folds(train: TrainingSet, seed: int) -> Ints:
    """Return each row's fold, or −1 if its class is too small to hold out."""
    corpus = train.labelled.corpus
    units = units_of(corpus)[first_copies(corpus)] if corpus.groups is None else units_of(corpus)
    folds = testable_folds(train.y, _FOLDS, seed, units)
    if len(set(strata(train.y)[folds >= 0])) < 2:
        raise InputError(
            "The data is too small to audit.",
            fix="It needs at least two classes with several different instances each.",
        )
    return folds


def likely_labels(scores: Floats, y: Array) -> tuple[Array, Floats]:
    """Return a suggested label for each instance, and the probability that the given one is wrong.

    The suggestion is the given label, unless the model prefers another. Even then it stays, if it
    is probably right and would win if all classes were equally common.
    """
    if y.ndim == 2:  # With several labels an instance, each is a question of two classes.
        by_label = zip(scores.T[:, :, None] * [0, 1], y.T.astype(np.int64), strict=True)
        suggested, wrong = zip(*starmap(likely_labels, by_label), strict=True)
        return np.transpose(suggested) == 1, np.max(wrong, axis=0)
    scores = scores - scores.mean(axis=1, keepdims=True)
    Q, T = _fit(scores / (scores.std() or 1), y)
    # Allow each class one more wrong label than was found, so that a lone slip is still seen.
    slips = (1 - np.eye(len(T))) / (len(T) - 1)
    counts = Q.sum(axis=0)[:, None] * T + _TRUSTED * np.eye(len(T)) + slips
    posterior, _ = _posterior(Q, counts / counts.sum(axis=1, keepdims=True), y)
    posterior[np.arange(len(y)), y] = 0
    wrong = posterior.sum(axis=1)
    only_rare = (Q / Q.mean(axis=0)).argmax(axis=1) == y
    return np.where(only_rare & (wrong < _DOUBT), y, Q.argmax(axis=1)), wrong


def _posterior(Q: Floats, T: Floats, y: Ints) -> tuple[Floats, Floats]:
    joint = Q * T.T[y] + np.finfo(float).tiny
    likelihood = joint.sum(axis=1)  # (2)
    return joint / likelihood[:, None], likelihood  # (3)


def _fit(S: Floats, y: Ints) -> tuple[Floats, Floats]:
    """Return Q and T. W models confusion between classes; its penalty grows with their number."""
    K = S.shape[1]
    given, trusted = np.eye(K)[y], _TRUSTED * np.eye(K)
    penalty = np.repeat([0.01, 0.01, K**2, 0.001], [1, K, K**2, K**2])

    def unpack(theta: Floats) -> tuple[Floats, Floats]:
        a, b, W, log_T = np.split(theta, [1, 1 + K, 1 + K + K**2])
        return softmax(a * S + S @ W.reshape(K, K) + b), softmax(log_T.reshape(K, K))  # (1)

    def loss(theta: Floats) -> tuple[float, Floats]:
        Q, T = unpack(theta)
        posterior, likelihood = _posterior(Q, T, y)
        errors, counts = Q - posterior, posterior.T @ given + trusted
        by_T = counts.sum(axis=1, keepdims=True) * T - counts
        slopes = (errors * S).sum(), errors.sum(axis=0), (S.T @ errors).ravel(), by_T.ravel()
        fit = np.log(likelihood).sum() + _TRUSTED * np.log(T.diagonal()).sum()
        return penalty @ theta**2 / 2 - fit, penalty * theta + np.hstack(slopes)

    log_T = (_FIRST_GUESS + np.log(K)) * np.eye(K).ravel()
    start = np.hstack([1, np.zeros(K + K**2), log_T])
    return unpack(minimize(loss, start, jac=True, method="L-BFGS-B").x)
