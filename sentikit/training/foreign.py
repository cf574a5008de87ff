"""Let any object with `fit` and `predict` stand beside our own models."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline as SklearnPipeline
from sklearn.utils import get_tags

from sentikit._sparse import dense
from sentikit._types import Floats, Ints, Matrix
from sentikit.classifiers.scorers import Scorer
from sentikit.errors import InputError, some


@dataclass(frozen=True, eq=False)
class Foreign(Scorer):
    """Someone else's fitted model. Its `predict` decides, whatever its scores say."""

    estimator: Any
    classes: tuple[str, ...]

    def predict(self, X: Matrix) -> Ints:
        """Return each row's place in `classes`."""
        places = {label: place for place, label in enumerate(self.classes)}
        labels = [str(label) for label in self.estimator.predict(_as_wanted(self.estimator, X))]
        if strangers := set(labels) - set(places):
            raise InputError(
                f"{type(self.estimator).__name__} predicted {some(sorted(strangers))}.",
                fix=f"It must answer with the labels that it was given: {some(self.classes)}.",
            )
        return np.array([places[label] for label in labels], np.int64)

    @property
    def method(self) -> str | None:
        """The estimator's method that gives scores, those that do not saturate first."""
        methods = ("decision_function", "predict_log_proba", "predict_proba")
        return next((name for name in methods if hasattr(self.estimator, name)), None)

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
        found = np.asarray(getattr(self.estimator, method)(_as_wanted(self.estimator, X)), float)
        if found.ndim == 1:
            first = 1 - found if method == "predict_proba" else np.zeros_like(found)
            found = np.column_stack([first, found])
        theirs = [str(label) for label in getattr(self.estimator, "classes_", sorted(self.classes))]
        return found[:, [theirs.index(label) for label in self.classes]]


def fit_foreign(estimator: Any, X: Matrix, y: Ints, classes: tuple[str, ...]) -> Foreign:
    """Fit a fresh copy of `estimator`, on the labels as they are written."""
    fresh = clone(estimator, safe=False)
    fresh.fit(_as_wanted(fresh, X), np.array(classes)[y])
    return Foreign(fresh, classes)


def reads_text(estimator: Any) -> bool:
    """Whether `estimator` begins with a vectoriser of its own."""
    while isinstance(estimator, SklearnPipeline) or hasattr(estimator, "param_grid"):
        estimator = estimator[0] if isinstance(estimator, SklearnPipeline) else estimator.estimator
    return isinstance(estimator, BaseEstimator) and not get_tags(estimator).input_tags.two_d_array


def _as_wanted(estimator: Any, X: Matrix) -> Matrix:
    """Return a copy, since the fold's other models share `X` and this one may change it.

    scikit-learn's own models say truly whether they take sparse input; others get it as it is.
    """
    if issparse(X) and type(estimator).__module__.startswith("sklearn."):
        takes_sparse = get_tags(estimator).input_tags.sparse
        return X.astype(np.float64) if takes_sparse else dense(X, type(estimator).__name__)
    return X.copy()
