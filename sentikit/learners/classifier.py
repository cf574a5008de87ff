"""The learner of our own classifiers: learn the features, then fit the classifier to them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from sentikit import limits
from sentikit._support.csr import issparse
from sentikit._support.progress import track
from sentikit._support.threads import in_threads
from sentikit._support.types import Bools, Floats, Matrix
from sentikit.classifiers.base import Classifier, Examples, Fit, SummedExamples, total_history
from sentikit.classifiers.scorers import Linear, PerLabel
from sentikit.classifiers.traits import Description, Traits
from sentikit.data.dataset import DataSummary
from sentikit.errors import InputError
from sentikit.features.chain import Features, learn_features
from sentikit.features.corpus import Rows, TrainingSet
from sentikit.features.settings import FeatureSettings, feature_settings
from sentikit.learners.calibration import best_thresholds
from sentikit.learners.folds import inner_folds, with_few_labels
from sentikit.learners.learner import Learner
from sentikit.model.pipeline import Diagnostics, Member, Pipeline

_FOLDS = 3  # On which the thresholds of several labels are chosen.


class SummedTraining(TrainingSet):
    """A training set whose rows are held elsewhere. It gives counts and sums over them."""

    def examples(self, settings: FeatureSettings) -> tuple[Features, SummedExamples]:
        """Learn the features, and return the rows as a classifier takes them."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class ClassifierLearner(Learner):
    """Fits copies of `template`, with the settings of its spec."""

    template: Classifier

    @cached_property
    def traits(self) -> Traits:
        return self.classifier().traits

    def describe(self, n_classes: int) -> list[Description]:
        return self.classifier().describe(n_classes)

    @cached_property
    def features(self) -> FeatureSettings:
        return feature_settings({"scale": self.traits.needs_scaling, **self.spec.options})

    def defaults(self) -> dict[str, Any]:
        return self.template.settings()

    def check_settings(self) -> None:
        super().check_settings()
        self.classifier().check_settings()

    def check(self, data: DataSummary, n_rows: int) -> None:
        super().check(data, n_rows)
        if self.own_settings.get("kernel", "linear") != "linear":
            limits.check_kernel_rows(min(n_rows, self.spec.labelled or n_rows))
        if self.traits.uses_unlabelled and data.multilabel:
            raise InputError(
                f"{self.spec.name} cannot give an instance several labels.",
                fix="Use svm, logistic or nbsvm.",
            )

    def learn(self, train: TrainingSet) -> Pipeline:
        model, (features, data) = self.classifier(), self._examples(train)
        fit = fit_labels(model.train, data, train, self.spec.seed)
        probabilistic = train.y.ndim == 1 and model.gives_probabilities(len(train.classes))
        return Pipeline(
            (Member(features, fit.scorer),),
            temperature=1.0 if probabilistic else None,
            diagnostics=Diagnostics(data.X.shape[1], fit.history, fit.degenerate_kernel),
        )

    def accuracy_by_epoch(self, train: TrainingSet, tested: Rows, **chosen: Any) -> list[float]:
        if train.y.ndim == 2:
            return []
        features, data = self._examples(with_few_labels(train, self.spec.labelled, self.spec.seed))
        X, y = features.transform(tested), tested.corpus.y[tested.rows]
        history = self.classifier().train(replace(data, held_out=X, held_out_y=y)).history
        return history.held_out_accuracy if history else []

    def classifier(self) -> Classifier:
        """Return a new classifier with the settings that were asked for."""
        return replace(self.template, **self.own_settings)

    def _examples(self, train: TrainingSet) -> tuple[Features, Examples]:
        if isinstance(train, SummedTraining):
            return train.examples(self.features)
        rows, transformer, unlabelled = train.labelled, self.spec.transformer, None
        features = learn_features(
            train, self.features, transformer, unlabelled=self.traits.uses_unlabelled
        )
        X, given = features.transform(rows), rows.corpus.weights
        if transformer is not None and not np.isfinite(X.data if issparse(X) else X).all():
            raise InputError("features gave NaN or an infinity.", fix="Fill in missing values.")
        if self.traits.uses_unlabelled and len(train.everything) > len(rows):
            unlabelled = features.transform(train.everything)[len(rows) :]
        weights = np.ones(len(rows)) if given is None else given[rows.rows]
        return features, Examples(X, train.y, train.classes, weights, unlabelled)


def fit_labels(
    learn: Callable[[Examples], Fit], data: Examples, train: TrainingSet, seed: int
) -> Fit:
    """Call `learn` once; or, if an instance may have several labels, for each label."""
    if data.y.ndim == 1:
        return learn(data)
    X, Y = data.X, data.y
    folds = [(kept, X[kept], held, X[held]) for kept, held in inner_folds(train, _FOLDS, seed)]

    def yes_or_no(X: Matrix, y: Bools) -> Fit:
        if y.any() and not y.all():
            return learn(Examples(X, y.astype(np.int64), ("0", "1"), np.ones(len(y))))
        return Fit(Linear(np.zeros((1, X.shape[1])), np.array([1.0 if y.any() else -1.0])))

    def one_label(y: Bools) -> tuple[Fit, Floats]:
        fitted = ((yes_or_no(inside, y[kept]), outside) for kept, inside, _, outside in folds)
        held_out = [np.diff(fit.scorer.scores(outside))[:, 0] for fit, outside in fitted]
        return yes_or_no(X, y), np.concatenate([np.empty(0), *held_out])

    done = in_threads(one_label, list(Y.T), train.jobs)
    fits, held_out = zip(*track(done, "Labels", Y.shape[1]), strict=True)
    thresholds: Floats = np.zeros(len(fits))
    if folds:
        truth = Y[np.concatenate([held for _, _, held, _ in folds])]
        thresholds = best_thresholds(np.column_stack(held_out), truth)
    histories = [fit.history for fit in fits if fit.history]
    kernels = [fit.degenerate_kernel for fit in fits if fit.degenerate_kernel is not None]
    scorer = PerLabel(tuple(fit.scorer for fit in fits), thresholds)
    return Fit(scorer, total_history(histories) if histories else None, max(kernels, default=None))
