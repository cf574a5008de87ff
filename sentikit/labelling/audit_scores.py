"""Score each instance with a model that was trained without it, and without any copy of it."""

import numpy as np

from sentikit._support.progress import track
from sentikit._support.threads import in_threads
from sentikit._support.types import Floats, Ints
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
