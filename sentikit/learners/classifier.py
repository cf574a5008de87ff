"""The learner of our own classifiers: learn the features, then fit the classifier to them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from sentikit import limits
from sentikit._support.types import Ints, Matrix
from sentikit.classifiers.base import Classifier
from sentikit.classifiers.class_weights import by_name, class_weights
from sentikit.classifiers.multiclass import total_history
from sentikit.classifiers.scorers import Scorer
from sentikit.data.summary import DataSummary
from sentikit.errors import InputError
from sentikit.features.chain import learn_features
from sentikit.features.corpus import TrainingSet
from sentikit.features.settings import FeatureSettings, feature_settings
from sentikit.learners.learner import Learner, Reads
from sentikit.learners.multilabel import fit_scorer
from sentikit.learners.pipeline import Diagnostics, Member, Pipeline


@dataclass(frozen=True, eq=False)
class ClassifierLearner(Learner):
    """Fits copies of `template`, with the settings of its spec."""

    template: Classifier

    @property
    def reads(self) -> Reads:
        return "counts" if self.template._needs_counts or self.template._weighs_counts else "rows"

    @property
    def uses_unlabelled(self) -> bool:
        return self.template._uses_unlabelled

    @cached_property
    def features(self) -> FeatureSettings:
        return feature_settings({"scale": self.template._needs_scaling, **self.spec.options})

    def defaults(self) -> dict[str, Any]:
        return dict(self.template.get_params())

    def check_settings(self) -> None:
        super().check_settings()
        self.classifier()._check_settings()

    def check(self, data: DataSummary, n_rows: int) -> None:
        super().check(data, n_rows)
        if self.own_settings.get("kernel", "linear") != "linear":
            limits.check_kernel_rows(min(n_rows, self.spec.labelled or n_rows))
        if self.uses_unlabelled and data.multilabel:
            raise InputError(
                f"{self.spec.name} cannot give an instance several labels.",
                fix="Use svm, logistic or nbsvm.",
            )

    def learn(self, train: TrainingSet) -> Pipeline:
        semi_supervised = self.uses_unlabelled
        features = learn_features(
            train, self.features, self.spec.transformer, unlabelled=semi_supervised
        )
        X, extra = features.transform(train.labelled), {}
        if semi_supervised and len(train.everything) > len(train.labelled):
            extra["unlabelled"] = features.transform(train.everything)[len(train.labelled) :]
        if (weights := train.labelled.corpus.weights) is not None:
            extra["sample_weight"] = weights[train.labelled.rows]
        fitted: list[Classifier] = []

        def fit(X: Matrix, y: Ints, classes: tuple[str, ...]) -> Scorer:
            model = self._for_indices(classes, y).fit(X, y, **extra)
            if X.shape[0] == len(train.y):  # Not one of the fits that only choose thresholds.
                fitted.append(model)
            return model._scorer

        scorer = fit_scorer(fit, X, train, self.spec.seed)
        probabilistic = train.y.ndim == 1 and fitted[0]._gives_probabilities()
        return Pipeline(
            (Member(features, scorer),),
            temperature=1.0 if probabilistic else None,
            diagnostics=_diagnose(fitted, X.shape[1]),
        )

    def classifier(self) -> Classifier:
        """Return a new classifier with the settings that were asked for."""
        return type(self.template)(**self.own_settings)

    def _for_indices(self, classes: tuple[str, ...], y: Ints) -> Classifier:
        """Make a classifier, to be fitted on indices in `classes` rather than on their names."""
        model = self.classifier()
        if isinstance(named := by_name(self.own_settings.get("class_weight")), Mapping):
            weights = class_weights(named, classes, np.bincount(y))
            model.set_params(class_weight=dict(enumerate(weights.tolist())))
        return model


def _diagnose(models: list[Classifier], n_features: int) -> Diagnostics:
    histories = [model._history for model in models if hasattr(model, "_history")]
    histories.sort(key=lambda history: history.by_epoch)  # Threads finish in any order.
    kernels = [model._degenerate for model in models if hasattr(model, "_degenerate")]
    history = total_history(histories) if histories else None
    return Diagnostics(n_features, history, max(kernels, default=None))
