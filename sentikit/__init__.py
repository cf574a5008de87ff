"""Sentiment classification: from a folder of reviews to an explained experiment and a model.

Only the names exported here are public. Each loads on first use, so that importing is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sentikit._version import __version__
from sentikit.errors import InputError

if TYPE_CHECKING:
    from sentikit.api.evaluating import Evaluation, evaluate
    from sentikit.api.exploring import cluster, rank, separable
    from sentikit.api.predicting import predict_shards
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
    from sentikit.features.selector import SelectTop
    from sentikit.features.vectoriser import Vectoriser
    from sentikit.model.model import Model, load_model

_HOMES = {
    "BernoulliNB": "classifiers.bernoulli_nb",
    "Dataset": "data.dataset",
    "Evaluation": "api.evaluating",
    "GaussianNB": "classifiers.gaussian_nb",
    "LogisticRegression": "classifiers.logistic",
    "Model": "model.model",
    "MultinomialNB": "classifiers.multinomial_nb",
    "NBSVM": "classifiers.nbsvm",
    "Perceptron": "classifiers.perceptron",
    "SVM": "classifiers.svm",
    "SelectTop": "features.selector",
    "Vectoriser": "features.vectoriser",
    "cluster": "api.exploring",
    "evaluate": "api.evaluating",
    "load": "data.loading",
    "load_model": "model.model",
    "predict_shards": "api.predicting",
    "rank": "api.exploring",
    "separable": "api.exploring",
    "train": "api.training",
}

__all__ = [
    "NBSVM", "SVM", "BernoulliNB", "Dataset", "Evaluation", "GaussianNB", "InputError",
    "LogisticRegression", "Model", "MultinomialNB", "Perceptron", "SelectTop", "Vectoriser",
    "__version__", "cluster", "evaluate", "load", "load_model", "predict_shards", "rank",
    "separable", "train",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'sentikit' has no attribute {name!r}")
    return getattr(import_module(f"sentikit.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
