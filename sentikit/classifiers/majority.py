"""The baseline: always answer with the commonest class of the training data."""

import numpy as np

from sentikit._types import Ints, Matrix
from sentikit.classifiers.base import Classifier
from sentikit.classifiers.scorers import Linear


class Majority(Classifier):
    """Scores each class by its log prior, whatever the instance."""

    def _learn(self, X: Matrix, y: Ints, n_classes: int) -> Linear:
        return Linear(np.zeros((n_classes, X.shape[1])), np.log(np.bincount(y) / len(y)))

    def __sklearn_tags__(self) -> object:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags
