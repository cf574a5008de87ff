"""Rank the labels that are most likely to be wrong, as in Northcutt, Jiang and Chuang (2021).

Each instance is scored by a model that was trained without it, and without any copy of it. Where
that model disagrees with the given label, the instance is a suspect, and

    confidence = 1 − P(given label | instance)                  (1)

With several labels an instance, (1) is taken for each label, and the largest counts.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.linear_model import LogisticRegression

from sentikit._support.progress import tell, track
from sentikit._support.threads import in_threads
from sentikit._support.types import Array, Floats, Ints
from sentikit.classifiers.scorers import sigmoid, softmax
from sentikit.data.cells import as_cell
from sentikit.data.dataset import Dataset, stack_samples
from sentikit.data.summary import DataSummary
from sentikit.errors import InputError, some
from sentikit.features.corpus import TrainingSet
from sentikit.features.duplicates import first_equal
from sentikit.labelling.audit_result import Audit, Suspect
from sentikit.learners.blending import blend
from sentikit.learners.calibration import fit_temperature
from sentikit.learners.dataset_corpus import make_corpus
from sentikit.learners.folds import make_folds
from sentikit.learners.learner import Learner, count_ahead
from sentikit.learners.making import make_learner
from sentikit.learners.pipeline import HeldOut
from sentikit.learners.sampling import strata
from sentikit.learners.spec import ModelSpec
from sentikit.text.copies import first_copy

__all__ = ["Audit", "Suspect", "find_suspects"]

_FOLDS = 5
_WORD_MODELS = (
    "nbsvm:normalise=true,beta=0.5,ngrams=1-2,negation=true",
    "svm:weight=tfidf,ngrams=1-2,negation=true",
    "multinomial-nb:ngrams=1-2,negation=true",
)
_LETTERS = "nbsvm:normalise=true,beta=0.5,tokens=characters,ngrams=1-5,min_df=2"
_ROWS_FOR_LETTERS = 20
_LARGE_CHARACTERS = 5_000_000  # Past this, character n-grams and rare terms cost too much.
_ROWS_A_WEIGHT = 50
_FEATURES_SHOWN = 20


def find_suspects(
    data: Dataset, learner: Learner | None, top: int | None, seed: int, jobs: int | None
) -> Audit:
    """Audit the training and test parts of `data` together."""
    data = _pooled(data)
    summary = DataSummary.of(data)
    summary.require_classes()
    spec = ModelSpec("", seed=seed)
    learners = [learner] if learner else [make_learner(m, spec) for m in _default_models(data)]
    learners[0].check(summary, len(data))
    train = make_corpus(data, jobs).training()
    folds = _folds(data, train.y, seed)
    rows = np.flatnonzero(folds >= 0)
    y, scores = train.y[rows], _out_of_fold(learners, train, folds)

    scores /= fit_temperature(scores, y)
    if data.multilabel:
        suggested, confidence = scores > 0, abs(y - sigmoid(scores)).max(axis=1)
        disagrees = (suggested != y).any(axis=1)
    else:
        P = _probabilities(scores, y)
        suggested, confidence = P.argmax(axis=1), 1 - P[np.arange(len(y)), y]  # (1)
        disagrees = suggested != y
        _note_unlearned(train.classes, y, suggested)
    ranked = np.argsort(-confidence, kind="stable")
    ranked = ranked[disagrees[ranked]][:top]
    suspects = tuple(
        Suspect(data.ids[row], data.labels[row], _label(answer, train.classes), p, _text(data, row))
        for row, answer, p in zip(
            rows[ranked].tolist(), suggested[ranked], confidence[ranked].tolist(), strict=True
        )
    )
    index = None if data.index is None else data.index[rows[ranked]]
    return Audit(suspects, len(rows), int(disagrees.sum()), index, top)


def _pooled(data: Dataset) -> Dataset:
    if (test := data.test) is None:
        return data
    tell([f"The test part ({len(test):,} instances) is audited together with the training part."])
    test_ids = test.ids if set(data.ids).isdisjoint(test.ids) else [f"test/{i}" for i in test.ids]
    return replace(
        data,
        samples=stack_samples([data.samples, test.samples]),
        labels=data.labels + test.labels,
        ids=data.ids + test_ids,
        groups=data.groups and data.groups + (test.groups or test_ids),
        index=None if data.index is None or test.index is None else data.index.append(test.index),
        test=None,
    )


def _folds(data: Dataset, y: Array, seed: int) -> Ints:
    """Return each row's fold, or −1 if it can only be trained on.

    Copies share a fold, as do the rows of a group: else a wrong label would vouch for itself.
    """
    n = len(data)
    linked = [first_equal(data.samples, n), first_equal(data.groups or data.ids, n)]
    linked += [first_copy(data.samples)] if data.kind == "text" else []
    to = np.hstack(linked)
    links = coo_array((np.ones(len(to)), (np.arange(len(to)) % n, to)), (n, n))
    unit = connected_components(links)[1]
    folds = make_folds(y, _FOLDS, seed, unit, "dealt")

    classes = strata(y)
    for members in (classes == c for c in np.unique(classes)):
        if (
            len(set(folds[members]) - {-1}) == 1
        ):  # Held out, the class would be missing in training.
            folds[np.isin(unit, unit[members])] = -1
    if len(set(classes[folds >= 0])) < 2:
        raise InputError(
            f"{data.name} is too small to audit.",
            fix="It needs at least two classes with several different instances each.",
        )
    if unchecked := [data.ids[row] for row in np.flatnonzero(folds < 0)]:
        labels = dict.fromkeys(data.labels[row] for row in np.flatnonzero(folds < 0))
        message = (
            f"Could not check the ids {some(unchecked, 5)}: their labels {some(labels, 5)} have "
            "too few other instances to learn from. A label so rare may be misspelt."
        )
        tell([message])
    return folds


def _default_models(data: Dataset) -> list[str]:
    """For text, `auto` would cross-validate again inside each fold, at six times the cost."""
    if data.kind != "text" or data.multilabel:
        return ["auto"]
    if sum(map(len, data.samples)) > _LARGE_CHARACTERS:
        return [f"{model},min_df=2" for model in _WORD_MODELS]
    return [*_WORD_MODELS, _LETTERS] if len(data) >= _ROWS_FOR_LETTERS else list(_WORD_MODELS)


def _out_of_fold(learners: Sequence[Learner], train: TrainingSet, folds: Ints) -> Floats:
    """Score the rows of each fold with models that were fitted to all the other rows, and blend."""
    held = [np.flatnonzero(folds == fold) for fold in np.unique(folds[folds >= 0])]

    def one_fold(rows: Ints) -> Floats:
        others, own = train.part(np.delete(np.arange(len(folds)), rows)), train.labelled.take(rows)
        return np.array([learner.fit(others).scores(own) for learner in learners])

    count_ahead(learners, train.labelled.corpus)
    done = track(in_threads(one_fold, held, train.jobs), "Folds", len(held))
    scores = np.hstack(list(done))[:, np.argsort(np.concatenate(held))]  # (models, rows, classes)
    y = train.y[folds >= 0]
    shares = (
        blend([HeldOut(y, own, own.argmax(axis=1)) for own in scores])[1] if learners[1:] else [1]
    )
    return np.tensordot(shares, scores, 1)


def _probabilities(scores: Floats, y: Ints) -> Floats:
    """Calibrate by matrix scaling (Guo et al. 2017), where there are rows enough for it.

    Unlike a temperature, it learns which classes are often confused, as neutral is with the others.
    """
    if len(y) < _ROWS_A_WEIGHT * scores.shape[1] ** 2:
        return softmax(scores)
    scaling = LogisticRegression().fit(scores, y)
    P = np.zeros_like(scores)
    P[:, scaling.classes_] = scaling.predict_proba(scores)
    return P


def _note_unlearned(classes: Sequence[str], y: Ints, suggested: Ints) -> None:
    """Where most of a class is suspect, the fault is more likely the model's than the labels'."""
    if missed := [classes[c] for c in np.unique(y) if (suggested[y == c] == c).mean() < 0.5]:
        message = (
            f"The model disagrees with most instances labelled {some(missed, 5)}. Such a class is "
            "rare or hard to learn, so many of its suspects will be labelled correctly."
        )
        tell([message])


def _label(answer: Array, classes: Sequence[str]) -> str | tuple[str, ...]:
    if answer.ndim:
        return tuple(classes[c] for c in np.flatnonzero(answer).tolist())
    return classes[int(answer)]


def _text(data: Dataset, row: int) -> str:
    if isinstance(data.samples, list):
        return str(data.samples[row])
    if isinstance(data.samples, np.ndarray):
        places, values = range(len(data.columns)), data.samples[row]
    else:
        sparse = data.samples[row : row + 1]
        places, values = sparse.indices, sparse.data
    shown = zip(places, values[:_FEATURES_SHOWN], strict=False)
    return ", ".join(f"{data.columns[place].name}={as_cell(value)}" for place, value in shown)
