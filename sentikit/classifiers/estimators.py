"""The classifiers as scikit-learn estimators. Each one's maths and settings are in its own file."""

import warnings
from typing import Any, Self

import numpy as np
from scipy.special import log_softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from sentikit._support.csr import tidy
from sentikit._support.types import Array, Floats
from sentikit.classifiers import (
    bernoulli_nb,
    gaussian_nb,
    logistic,
    multinomial_nb,
    nbsvm,
    perceptron,
    svm,
)
from sentikit.classifiers.base import Classifier, Examples, History
from sentikit.classifiers.multiclass import Votes
from sentikit.classifiers.scorers import Linear, softmax
from sentikit.errors import InputError

_MATRIX: dict[str, Any] = {"accept_sparse": "csr", "dtype": (np.float64, np.float32)}


def _has_probabilities(model: "Wrapper") -> bool:
    return model.gives_probabilities(len(getattr(model, "classes_", ())))


class Wrapper(ClassifierMixin, BaseEstimator, Classifier):
    """Validates the input and codes the labels, for the model that is the other base class."""

    __eq__, __hash__ = object.__eq__, object.__hash__

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from the matrix `X`, sparse or dense, and a label for each of its rows.

        A row whose `sample_weight` is 2 counts as two rows.
        """
        self.check_settings()
        X, y = validate_data(self, X, plain_labels(y), **_MATRIX)
        check_classification_targets(y)
        weights = sample_weights(sample_weight, len(y))
        if not (used := weights > 0).all():
            X, y, weights = X[used], y[used], weights[used]
        self.classes_, codes = np.unique(y, return_inverse=True)
        fit = self.train(Examples(tidy(X), codes, self.classes_.tolist(), weights))
        self._scorer = fit.scorer
        if fit.history is not None:
            self._record(fit.history)
        return self

    def predict(self, X: Any) -> Array:
        """Return the label of each row."""
        scores = self._scores(X)
        return np.asarray(self.classes_[self._scorer.decide(scores)])

    # As in scikit-learn, whose checks give negative values to any model that has both methods.
    @available_if(lambda self: not self.needs_counts)
    def decision_function(self, X: Any) -> Floats:
        """Return a score for each class; for two classes, the second's lead over the first."""
        scores = self._scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    @available_if(_has_probabilities)
    def predict_proba(self, X: Any) -> Floats:
        """Return P(class | x), in the order of `classes_`."""
        return softmax(self._scores(X))

    @available_if(_has_probabilities)
    def predict_log_proba(self, X: Any) -> Floats:
        """Return log P(class | x), which does not saturate as the probability does."""
        return np.asarray(log_softmax(self._scores(X), axis=1))

    @property
    def coef_(self) -> Floats:
        """The weights of a linear model: a row for each class, pair, or binary problem."""
        return self._linear().weights.astype(np.float64, copy=False)

    @property
    def intercept_(self) -> Floats:
        """The bias of each row of `coef_`."""
        return self._linear().bias

    def _linear(self) -> Linear:
        scorer = self._scorer
        if isinstance(scorer, bernoulli_nb.OnPresence | perceptron.Scaled):
            scorer = scorer.inner
        linear = scorer.pairs if isinstance(scorer, Votes) else scorer
        if not isinstance(linear, Linear):
            raise AttributeError("Only a linear model has weights.")
        return linear

    def _scores(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self._scorer.scores(tidy(validate_data(self, X, reset=False, **_MATRIX)))

    def _record(self, history: History) -> None:
        self.converged_, self.n_iter_ = history.converged, len(history.by_epoch)
        setattr(self, f"{history.measure}_", list(history.by_epoch))
        if not history.converged:
            problem = f"had not converged after {self.n_iter_} epochs. Raise max_epochs or tol."
            if history.diverged:
                problem = "diverged: its loss ended higher than it began. Lower learning_rate."
            warnings.warn(f"{type(self).__name__} {problem}", ConvergenceWarning, stacklevel=3)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse, tags.input_tags.positive_only = True, self.needs_counts
        tags.classifier_tags.poor_score = self.traits.needs_terms  # The checks use real numbers.
        return tags


class MultinomialNB(Wrapper, multinomial_nb.MultinomialNB):
    __doc__ = multinomial_nb.MultinomialNB.__doc__


class BernoulliNB(Wrapper, bernoulli_nb.BernoulliNB):
    __doc__ = bernoulli_nb.BernoulliNB.__doc__


class GaussianNB(Wrapper, gaussian_nb.GaussianNB):
    __doc__ = gaussian_nb.GaussianNB.__doc__


class LogisticRegression(Wrapper, logistic.LogisticRegression):
    __doc__ = logistic.LogisticRegression.__doc__


class SVM(Wrapper, svm.SVM):
    __doc__ = svm.SVM.__doc__


class NBSVM(Wrapper, nbsvm.NBSVM):
    __doc__ = nbsvm.NBSVM.__doc__


class Perceptron(Wrapper, perceptron.Perceptron):
    __doc__ = perceptron.Perceptron.__doc__

    def _linear(self) -> Linear:
        at_rate_one, rate = super()._linear(), self.learning_rate
        return Linear(rate * at_rate_one.weights, rate * at_rate_one.bias)


def plain_labels(y: Any) -> Any:
    """Make a list of a pandas column, since scikit-learn turns nullable types into floats."""
    if not hasattr(y, "isna") or y.ndim != 1:
        return y
    if missing := int(y.isna().sum()):
        raise InputError(
            f"The label is missing in {missing:,} of the {len(y):,} rows.",
            fix="Drop those rows, or use `sentikit.train`, which leaves them out.",
        )
    return y.tolist()


def sample_weights(given: Any, n_rows: int) -> Floats:
    """Return a weight for each row: by default, 1."""
    weights = np.asarray(1.0 if given is None else given, float)
    weights = np.full(n_rows, weights) if weights.ndim == 0 else weights
    if weights.shape != (n_rows,) or not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError(
            f"sample_weight does not hold a weight for each of the {n_rows:,} rows.",
            fix="Give one number for each row, 0 or more.",
        )
    if not weights.any():
        raise InputError("Every sample weight is zero.", fix="Give some rows a weight above 0.")
    return weights
