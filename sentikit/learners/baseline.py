"""The baseline: always answer with the commonest class of the training data."""

from typing import Any

import numpy as np

from sentikit._support.types import Ints
from sentikit.classifiers.scorers import Linear, PerLabel, Scorer
from sentikit.classifiers.traits import Description, Traits
from sentikit.data.dataset import DataSummary
from sentikit.features.chain import Features
from sentikit.features.corpus import TrainingSet
from sentikit.features.encoder import Constant
from sentikit.learners.learner import Learner
from sentikit.model.pipeline import Member, Pipeline


class Baseline(Learner):
    """Scores each class by its log prior, whatever the sample."""

    traits = Traits("nothing", learns=False, is_baseline=True)

    def describe(self, n_classes: int) -> list[Description]:
        sentence = "always gives the commonest answer of its training part"
        return [Description("the majority baseline", sentence)]

    def learn(self, train: TrainingSet) -> Pipeline:
        if train.y.ndim == 1:
            return _constant(_priors(train.sizes()))
        scorers = tuple(_priors(np.array([len(train.y) - n, n]) + 0.5) for n in train.sizes())
        return _constant(PerLabel(scorers, np.zeros(len(scorers))))

    def settings(self) -> dict[str, Any]:
        return {}

    def check(self, data: DataSummary, n_rows: int) -> None:
        """It suits any data, and ignores the feature options."""


def _priors(sizes: Ints) -> Linear:
    return Linear(np.zeros((len(sizes), 1)), np.log(np.maximum(sizes / sizes.sum(), 1e-12)))


def _constant(scorer: Scorer) -> Pipeline:
    return Pipeline((Member(Features(Constant()), scorer),))
