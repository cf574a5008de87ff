"""The scikit-learn contract, so that each model's own file holds only its maths."""

import warnings
from typing import Any, ClassVar, Self

import numpy as np
from scipy.sparse import issparse
from scipy.special import log_softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from sentikit import limits
from sentikit._support.types import Array, Floats, Ints, Matrix
from sentikit._support.validation import check_settings
from sentikit.classifiers.class_weights import class_weights, sample_weights
from sentikit.classifiers.scorers import History, Linear, OnPresence, Scorer, Votes, softmax
from sentikit.classifiers.tidy import tidy
from sentikit.errors import InputError

_MATRIX: dict[str, Any] = {"accept_sparse": "csr", "dtype": (np.float64, np.float32)}


class Classifier(ClassifierMixin, BaseEstimator):
    """Validates input and codes the labels. A model adds `_learn`, which returns a `Scorer`."""

    _needs_counts: ClassVar[bool] = False  # Whether it refuses negative values.
    _needs_scaling: ClassVar[bool] = False  # Whether numeric columns are standardised for it.
    _needs_smoothing: ClassVar[bool] = False  # Whether it refuses alpha=0.
    _uses_unlabelled: ClassVar[bool] = False
    _weighs_counts: ClassVar[bool] = False  # Whether it accepts any values, but is for counts.

    def _learn(self, X: Matrix, y: Ints, n_classes: int, weights: Floats) -> Scorer:
        raise NotImplementedError

    def _gives_probabilities(self) -> bool:
        """Whether the softmax of the scores is the model's own P(class | x)."""
        return False

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from the matrix `X`, sparse or dense, and a label for each of its rows.

        A row whose `sample_weight` is 2 counts as two rows.
        """
        X, codes, weights = self._prepare(X, y, sample_weight)
        self._scorer = self._learn(X, codes, len(self.classes_), weights)
        return self

    def predict(self, X: Any) -> Array:
        """Return the label of each row."""
        scores = self._scores(X)
        return np.asarray(self.classes_[self._scorer.decide(scores)])

    # As in scikit-learn, whose checks give negative values to any model that has both methods.
    @available_if(lambda self: not self._needs_counts)
    def decision_function(self, X: Any) -> Floats:
        """Return a score for each class; for two classes, the second's lead over the first."""
        scores = self._scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    @available_if(lambda self: self._gives_probabilities())
    def predict_proba(self, X: Any) -> Floats:
        """Return P(class | x), in the order of `classes_`."""
        return softmax(self._scores(X))

    @available_if(lambda self: self._gives_probabilities())
    def predict_log_proba(self, X: Any) -> Floats:
        """Return log P(class | x), which does not saturate as the probability does."""
        return np.asarray(log_softmax(self._scores(X), axis=1))

    @property
    def coef_(self) -> Floats:
        """The weights of a linear model: a row for each class, pair, or binary problem."""
        return self._linear().weights

    @property
    def intercept_(self) -> Floats:
        """The bias of each row of `coef_`."""
        return self._linear().bias

    def _linear(self) -> Linear:
        scorer = self._scorer
        if isinstance(scorer, Votes):
            return scorer.pairs
        if isinstance(scorer, OnPresence):
            return scorer.inner
        if isinstance(scorer, Linear):
            return scorer
        raise AttributeError("Only a linear model has weights.")

    def _check_settings(self) -> None:
        check_settings(**self.get_params())
        if self._needs_smoothing and self.alpha == 0:
            raise InputError(
                f"alpha cannot be 0 for {type(self).__name__}, which needs smoothing.",
                fix="Give a number above 0. Only multinomial-nb and bernoulli-nb take 0.",
            )

    def _prepare(self, X: Any, y: Any, sample_weight: Any) -> tuple[Matrix, Ints, Floats]:
        self._check_settings()
        y = y.tolist() if hasattr(y, "iloc") and y.ndim == 1 else y  # Int64 would become float.
        X, y = validate_data(self, X, y, **_MATRIX)
        check_classification_targets(y)
        weights = sample_weights(sample_weight, len(y))
        if not (used := weights > 0).all():
            X, y, weights = X[used], y[used], weights[used]
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise InputError(
                f"The labels hold one class, {self.classes_.tolist()[0]!r}.",
                fix="A classifier needs examples of at least two.",
            )
        limits.check_dense(len(self.classes_), X.shape[1], "The table of classes × features")
        if self._needs_counts and (X.data if issparse(X) else X).min(initial=0) < 0:
            raise InputError(
                f"Negative values in data: {type(self).__name__} needs counts.",
                fix="Use gaussian-nb, logistic or svm.",
            )
        return tidy(X), codes, weights

    def _scores(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self._scorer.scores(tidy(validate_data(self, X, reset=False, **_MATRIX)))

    def _row_weights(self, y: Ints, weights: Floats) -> Floats:
        sizes = np.bincount(y, weights)
        return weights * class_weights(self.class_weight, self.classes_.tolist(), sizes)[y]

    def _record(self, history: History) -> None:
        self._history, self.converged_ = history, history.converged
        self.n_iter_ = len(history.by_epoch)
        setattr(self, f"{history.measure}_", list(history.by_epoch))
        if not history.converged:
            warnings.warn(
                f"{type(self).__name__} had not converged after {self.n_iter_} epochs. "
                "Raise max_epochs or tol.",
                ConvergenceWarning,
                stacklevel=4,
            )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.positive_only = tags.classifier_tags.poor_score = self._needs_counts
        return tags
