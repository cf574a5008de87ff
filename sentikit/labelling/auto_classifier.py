"""`auto` as a scikit-learn classifier."""

from itertools import compress
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from sentikit._support.types import Array, Floats, Seed
from sentikit._support.validation import as_seed, check_settings
from sentikit.classifiers.estimators import plain_labels, sample_weights
from sentikit.data.dataset import Dataset
from sentikit.data.options import Labels, Source
from sentikit.errors import InputError
from sentikit.learners.fitting import train_model
from sentikit.learners.making import make_learner
from sentikit.learners.spec import ModelSpec


class AutoClassifier(ClassifierMixin, BaseEstimator):
    """Classifies raw texts with `auto`, and answers with labels of the type that it was given.

    The arguments mean what they do for `train`. After fitting, `model_` holds the `Model`, whose
    labels are the classes as strings.

    Examples
    --------
    >>> texts = ["great fun", "so dull", "great cast", "dull plot"]
    >>> AutoClassifier().fit(texts, [1, 0, 1, 0]).predict(["great"]).tolist()
    [1]
    """

    def __init__(
        self, *, metric: str = "accuracy", seed: Seed = 0, jobs: int | None = None
    ) -> None:
        self.metric = metric
        self.seed = seed
        self.jobs = jobs

    def fit(self, X: Source, y: Labels, sample_weight: Any = None) -> Self:
        """Learn from the texts `X`, and a label and perhaps a weight for each."""
        texts, labels = _texts(X), column_or_1d(plain_labels(y))
        check_classification_targets(labels)
        if len(texts) != len(labels):
            raise InputError(
                f"There are {len(texts):,} texts and {len(labels):,} labels.",
                fix="Give one label for each text.",
            )
        weights = sample_weights(sample_weight, len(texts))
        texts, labels = list(compress(texts, weights)), labels[weights > 0]
        self.classes_, codes = np.unique(labels, return_inverse=True)
        names = list(map(str, self.classes_.tolist()))
        ids = [str(row + 1) for row in range(len(texts))]
        data = Dataset(texts, [names[code] for code in codes], ids)
        check_settings(metric=self.metric, seed=(seed := as_seed(self.seed)), jobs=self.jobs)
        auto = make_learner("auto", ModelSpec("", seed=seed, metric=self.metric))
        self.model_ = train_model(data, auto, self.jobs, weights[weights > 0])
        return self

    def predict(self, X: Source) -> Array:
        """Return the label of each text."""
        check_is_fitted(self)
        places = {str(label): place for place, label in enumerate(self.classes_.tolist())}
        answers = self.model_.answer(_texts(X), abstain=0, jobs=self.jobs)
        return np.asarray(self.classes_[[places[label] for label in answers.labels]])

    def predict_proba(self, X: Source) -> Floats:
        """Return the calibrated probability of each of `classes_`, a row for each text."""
        check_is_fitted(self)
        order = [self.model_.labels.index(str(label)) for label in self.classes_.tolist()]
        return self.model_.answer(_texts(X), jobs=self.jobs).probabilities[:, order]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def _texts(X: Source) -> list[str]:
    """Take a list, a Series or a table of one column. A missing text is empty."""
    import pandas

    cells = np.asarray(X, dtype=object)
    if cells.ndim == 0 or cells.shape[1:] not in ((), (1,)):
        raise InputError(
            "AutoClassifier takes a list of texts, not one text or a table.",
            fix="Put a single text in a list, or pass the table's text column.",
        )
    return list(map(str, np.where(pandas.isna(cells), "", cells).ravel()))
