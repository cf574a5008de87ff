"""Fit one spec, with its settings as they stand, on one training part."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from sentikit._types import Floats, Ints, Matrix
from sentikit.classifiers.base import Classifier, History
from sentikit.classifiers.class_weights import by_name, class_weights
from sentikit.classifiers.majority import Majority
from sentikit.classifiers.multiclass import total_history
from sentikit.classifiers.scorers import Scorer
from sentikit.features.chain import Features, TrainingSet, learn_features
from sentikit.features.constant import Constant
from sentikit.features.custom import Custom
from sentikit.training.foreign import fit_foreign, reads_text
from sentikit.training.multilabel import fit_per_label
from sentikit.training.pipeline import Member, Pipeline
from sentikit.training.spec import ModelSpec


@dataclass(frozen=True)
class Diagnostics:
    """How one fit went."""

    history: History | None = None
    degenerate_kernel: bool | None = None  # None without a kernel of ours.
    chosen: Mapping[str, Any] = field(default_factory=dict)  # By tuning, or by auto.


@dataclass(frozen=True, eq=False)
class Fit:
    """A pipeline, and what is known of it."""

    pipeline: Pipeline
    diagnostics: Diagnostics = Diagnostics()
    probabilistic: bool = False  # Whether the softmax of its scores is its own probability.
    held_out: tuple[Ints, Floats] | None = None  # Rows of the corpus, and unbiased scores for them.


@contextmanager
def reproducibly() -> Iterator[None]:
    """Keep sums in one order whatever the cores, and leave non-convergence to our own checks."""
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        yield


def fit_plain(spec: ModelSpec, train: TrainingSet) -> Fit:
    """Learn the features, then the model."""
    semi_supervised = getattr(spec.estimator, "_uses_unlabelled", False)
    if isinstance(spec.estimator, Majority):
        features = Features(Constant())
    elif reads_text(spec.estimator):
        features = Features(Custom())
    else:
        features = learn_features(
            train, spec.features, spec.transformer, unlabelled=semi_supervised
        )
    X, models = features.transform(train.labelled), list[Classifier]()
    extra = {}
    if semi_supervised and len(train.everything) > len(train.labelled):
        extra["unlabelled"] = features.transform(train.everything)[len(train.labelled) :]

    def learn(X: Matrix, y: Ints) -> Scorer:
        classes = train.classes if train.y.ndim == 1 else ("0", "1")
        if not isinstance(spec.estimator, Classifier):
            return fit_foreign(spec.estimator, X, y, classes)
        model = _for_codes(spec.estimator, classes, y).fit(X, y, **extra)
        if X.shape[0] == len(train.y):
            models.append(model)
        return model._scorer

    if train.y.ndim == 1:
        scorer = learn(X, train.y)
    else:
        scorer = fit_per_label(learn, X, train.y, spec.seed, train.labelled.corpus.jobs)
    probabilistic = train.y.ndim == 1 and any(model._gives_probabilities() for model in models)
    return Fit(Pipeline((Member(features, scorer),)), _diagnose(models), probabilistic)


def _for_codes(estimator: Classifier, classes: tuple[str, ...], y: Ints) -> Classifier:
    """Copy `estimator`, to be fitted on places in `classes` rather than on their names."""
    model: Classifier = clone(estimator)
    if isinstance(named := by_name(getattr(model, "class_weight", None)), Mapping):
        weights = class_weights(named, classes, np.bincount(y))
        model.set_params(class_weight=dict(enumerate(weights.tolist())))
    return model


def _diagnose(models: list[Classifier]) -> Diagnostics:
    histories = [model._history for model in models if hasattr(model, "_history")]
    histories.sort(key=lambda history: history.by_epoch)  # Threads finish in any order.
    kernels = [model._degenerate for model in models if hasattr(model, "_degenerate")]
    return Diagnostics(total_history(histories) if histories else None, max(kernels, default=None))
