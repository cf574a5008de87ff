"""Let any object with `fit` and `predict` stand beside our own models."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn import pipeline as sklearn_pipeline
from sklearn.base import BaseEstimator, clone
from sklearn.utils import get_tags

from sentikit._support.csr import dense
from sentikit._support.types import Array, Estimator, Floats, Ints, Matrix
from sentikit.classifiers.base import Examples, Fit
from sentikit.classifiers.scorers import Scorer
from sentikit.classifiers.traits import SCIKIT_LEARN, Description, Traits
from sentikit.data.dataset import DataSummary
from sentikit.errors import InputError, some
from sentikit.features.chain import Features, learn_features
from sentikit.features.corpus import Rows, TrainingSet
from sentikit.features.encoder import Custom
from sentikit.learners.classifier import fit_labels
from sentikit.learners.learner import Learner, check_features
from sentikit.model.pipeline import Diagnostics, Member, Pipeline

_SCORING_METHODS = ("decision_function", "predict_log_proba", "predict_proba")  # The best first.
_TRIAL_TEXTS = ["a good film", "a dull film, and long"]


@dataclass(frozen=True, eq=False)
class OutsideLearner(Learner):
    """Fits copies of someone else's `estimator`, on the labels as they are written."""

    estimator: Estimator

    @cached_property
    def traits(self) -> Traits:
        return Traits("texts" if _reads_texts(self.estimator) else "rows")

    def describe(self, n_classes: int) -> list[Description]:
        name, tested = self.spec.name, "fitted and tested on the same instances as the other models"
        if not type(self.estimator).__module__.startswith("sklearn."):
            return [Description(name, f"is the author's own classifier, {tested}")]
        steps = " and ".join(type(s).__name__ for _, s in getattr(self.estimator, "steps", []))
        whole = f"{name} of {steps}" if steps else name
        return [Description(name, f"is scikit-learn's {whole}, {tested}", (), SCIKIT_LEARN)]

    def defaults(self) -> dict[str, Any]:
        return dict(getattr(self.estimator, "get_params", dict)())

    def check_settings(self) -> None:
        check_features(self.spec.options)  # Its own settings follow its own rules.

    def check(self, data: DataSummary, n_rows: int) -> None:
        super().check(data, n_rows)
        if data.multilabel and self.traits.reads == "texts":
            raise InputError(
                "With several labels, the models for all of them share one vectoriser.",
                fix="Give the vectoriser as features=, and the classifier as the model.",
            )

    def learn(self, train: TrainingSet) -> Pipeline:
        features = Features(Custom())
        if self.traits.reads == "rows":
            features = learn_features(train, self.features, self.spec.transformer)
        X = features.transform(train.labelled)
        data = Examples(X, train.y, train.classes, np.ones(len(train.y)))
        members = (Member(features, fit_labels(self._fit, data, train, self.spec.seed).scorer),)
        diagnostics = Diagnostics(X.shape[1] if self.traits.reads == "rows" else None)
        kind = OutsidePipeline if train.y.ndim == 1 else Pipeline
        return kind(members, diagnostics=diagnostics)

    def _fit(self, data: Examples) -> Fit:
        fresh = clone(self.estimator, safe=False)
        # A column for each class rather than for each pair. It changes no prediction.
        by_class = {k: "ovr" for k in self.defaults() if k.endswith("decision_function_shape")}
        if changes := {**self.spec.settings, **by_class}:
            fresh.set_params(**changes)
        fresh.fit(_own_copy(fresh, data.X), np.array(data.classes)[data.y])
        return Fit(OutsideScorer(fresh, tuple(data.classes)))


@dataclass(frozen=True, eq=False)
class OutsideScorer(Scorer):
    """Someone else's fitted estimator."""

    estimator: Any
    classes: tuple[str, ...]

    @property
    def method(self) -> str | None:
        """The estimator's method that gives scores."""
        return next((name for name in _SCORING_METHODS if hasattr(self.estimator, name)), None)

    def predict(self, X: Matrix) -> Ints:
        """Return each row's index in `classes`."""
        places = {label: place for place, label in enumerate(self.classes)}
        labels = [str(label) for label in self.estimator.predict(_own_copy(self.estimator, X))]
        if unknown := set(labels) - set(places):
            raise InputError(
                f"{type(self.estimator).__name__} predicted {some(sorted(unknown))}.",
                fix=f"It must answer with the labels that it was given: {some(self.classes)}.",
            )
        return np.array([places[label] for label in labels], np.int64)

    def scores(self, X: Matrix) -> Floats:
        """Return the model's scores; for a model with none, 1 for its choice and 0 otherwise."""
        if self.method is None:
            return np.eye(len(self.classes))[self.predict(X)]
        with np.errstate(divide="ignore"):
            scores = self.by_class(self.method, X)
            scores = np.log(scores) if self.method == "predict_proba" else scores
        return np.nan_to_num(scores, neginf=-1e3, posinf=1e3)

    def by_class(self, method: str, X: Matrix) -> Floats:
        """Call `method`, and put its columns in the order of `classes`."""
        found = np.asarray(getattr(self.estimator, method)(_own_copy(self.estimator, X)), float)
        if found.ndim == 1:
            first = 1 - found if method == "predict_proba" else np.zeros_like(found)
            found = np.column_stack([first, found])
        if found.shape[1] != len(self.classes):
            raise InputError(
                f"{type(self.estimator).__name__}.{method} gave {found.shape[1]} columns for "
                f"{len(self.classes)} classes.",
                fix="It must give one for each class, as decision_function_shape='ovr' does.",
            )
        theirs = [str(label) for label in getattr(self.estimator, "classes_", sorted(self.classes))]
        return found[:, [theirs.index(label) for label in self.classes]]


class OutsidePipeline(Pipeline):
    """Here the estimator's own `predict` decides, whatever its scores say."""

    @property
    def _scorer(self) -> OutsideScorer:
        scorer = self.members[0].scorer
        assert isinstance(scorer, OutsideScorer)
        return scorer

    @property
    def has_scores(self) -> bool:
        return self._scorer.method is not None

    def decide(self, rows: Rows, scores: Floats) -> Array:
        if self.offsets is not None:  # A threshold of ours was asked for.
            return super().decide(rows, scores)
        return self._scorer.predict(self.members[0].features.transform(rows))

    def probabilities(self, rows: Rows, scores: Floats) -> Floats | None:
        if self.temperature is not None or not hasattr(self._scorer.estimator, "predict_proba"):
            return super().probabilities(rows, scores)
        return self._scorer.by_class("predict_proba", self.members[0].features.transform(rows))


def _reads_texts(estimator: object) -> bool:
    """Whether it says so, holds a vectoriser, or starts with a step that makes numbers of texts."""
    for part in _parts(estimator):
        if getattr(part, "reads", None) == "texts":
            return True
        if isinstance(part, BaseEstimator) and not get_tags(part).input_tags.two_d_array:
            return True
    pipelines = (part for part in _parts(estimator) if isinstance(part, sklearn_pipeline.Pipeline))
    return any(_makes_numbers_of_texts(pipeline[:-1]) for pipeline in pipelines)


def _parts(estimator: object) -> Iterator[object]:
    """Yield `estimator` and everything nested in it."""
    yield estimator
    if isinstance(estimator, BaseEstimator):
        yield from _parts(list(estimator.get_params(deep=False).values()))
    elif isinstance(estimator, list | tuple):
        for item in estimator:
            yield from _parts(item)


def _makes_numbers_of_texts(steps: sklearn_pipeline.Pipeline) -> bool:
    """A function's input cannot be seen from outside, so try it on two texts."""
    for length in range(1, len(steps) + 1):
        try:
            X = clone(steps[:length]).fit_transform(_TRIAL_TEXTS, [1, 0])
            if issparse(X) or (np.ndim(X) == 2 and np.asarray(X).dtype.kind in "biuf"):
                return True
        except Exception:  # A step that wants a matrix may fail on texts in any way.
            break
    return False


def _own_copy(estimator: object, X: Matrix) -> Matrix:
    """Copy `X`, since the fold's other models share it and this one may change it.

    scikit-learn's own models say whether they take sparse input; others get it as it is.
    """
    if issparse(X) and type(estimator).__module__.startswith("sklearn."):
        takes_sparse = get_tags(estimator).input_tags.sparse
        return X.astype(np.float64) if takes_sparse else dense(X, type(estimator).__name__)
    return X.copy()
