"""Sentiment classification: from a folder of reviews to an explained experiment and a model.

Only the names exported here are public. Each loads on first use, so that importing is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from sentikit._version import __version__
from sentikit.errors import InputError

if TYPE_CHECKING:
    from sentikit.api.auto_classifier import AutoClassifier
    from sentikit.api.evaluating import evaluate
    from sentikit.api.exploring import cluster, rank, separable
    from sentikit.api.predicting import predict, predict_shards
    from sentikit.api.training import train
    from sentikit.classifiers.bernoulli_nb import BernoulliNB
    from sentikit.classifiers.gaussian_nb import GaussianNB
    from sentikit.classifiers.logistic import LogisticRegression
    from sentikit.classifiers.multinomial_nb import MultinomialNB
    from sentikit.classifiers.nbsvm import NBSVM
    from sentikit.classifiers.perceptron import Perceptron
    from sentikit.classifiers.svm import SVM
    from sentikit.data.dataset import Dataset
    from sentikit.data.loading import load
    from sentikit.evaluation.evaluation import Evaluation
    from sentikit.evaluation.predictions import Predictions
    from sentikit.explore.clustering import Clustering
    from sentikit.explore.separability import Separability
    from sentikit.explore.top_terms import RankedTerm, Ranking
    from sentikit.features.selector import SelectTop
    from sentikit.features.vectoriser import Vectoriser
    from sentikit.model.answers import Answers
    from sentikit.model.explanations import Explanation
    from sentikit.model.loading import load_model
    from sentikit.model.model import Model
    from sentikit.model.weights import Weights
else:  # Hidden from type checkers, so that they report a name that does not exist.

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'sentikit' has no attribute {name!r}")
        return getattr(import_module(f"sentikit.{_HOMES[name]}"), name)


_HOMES = {
    "Answers": "model.answers",
    "AutoClassifier": "api.auto_classifier",
    "BernoulliNB": "classifiers.bernoulli_nb",
    "Clustering": "explore.clustering",
    "Dataset": "data.dataset",
    "Evaluation": "evaluation.evaluation",
    "Explanation": "model.explanations",
    "GaussianNB": "classifiers.gaussian_nb",
    "LogisticRegression": "classifiers.logistic",
    "Model": "model.model",
    "MultinomialNB": "classifiers.multinomial_nb",
    "NBSVM": "classifiers.nbsvm",
    "Perceptron": "classifiers.perceptron",
    "Predictions": "evaluation.predictions",
    "RankedTerm": "explore.top_terms",
    "Ranking": "explore.top_terms",
    "SVM": "classifiers.svm",
    "SelectTop": "features.selector",
    "Separability": "explore.separability",
    "Vectoriser": "features.vectoriser",
    "Weights": "model.weights",
    "cluster": "api.exploring",
    "evaluate": "api.evaluating",
    "load": "data.loading",
    "load_model": "model.loading",
    "predict": "api.predicting",
    "predict_shards": "api.predicting",
    "rank": "api.exploring",
    "separable": "api.exploring",
    "train": "api.training",
}

__all__ = [
    "NBSVM", "SVM", "Answers", "AutoClassifier", "BernoulliNB", "Clustering", "Dataset",
    "Evaluation", "Explanation", "GaussianNB", "InputError", "LogisticRegression", "Model",
    "MultinomialNB", "Perceptron", "Predictions", "RankedTerm", "Ranking", "SelectTop",
    "Separability", "Vectoriser", "Weights", "__version__", "cluster", "evaluate", "load",
    "load_model", "predict", "predict_shards", "rank", "separable", "train",
]  # fmt: skip


def __dir__() -> list[str]:
    return list(__all__)
