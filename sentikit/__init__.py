"""Sentiment classification: from a folder of reviews to an explained experiment and a model.

Only the names exported here are public. Each loads on first use, so that importing is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from sentikit._version import __version__
from sentikit.errors import InputError

if TYPE_CHECKING:
    from sentikit.api.agreement import agreement
    from sentikit.api.auditing import audit
    from sentikit.api.auto_classifier import AutoClassifier
    from sentikit.api.evaluating import evaluate
    from sentikit.api.exploring import cluster, rank, separable
    from sentikit.api.inspecting import Inspection, inspect
    from sentikit.api.predicting import predict, predict_lines, predict_shards
    from sentikit.api.summarising import summarise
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
    from sentikit.explore.agreement import Agreement
    from sentikit.explore.audit import Audit, Suspect
    from sentikit.explore.clustering import Clustering
    from sentikit.explore.separability import Separability
    from sentikit.explore.summary import Summary
    from sentikit.explore.top_terms import RankedTerm, Ranking
    from sentikit.explore.word_counts import WordCounts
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
    "Agreement": "explore.agreement",
    "Answers": "model.answers",
    "Audit": "explore.audit",
    "AutoClassifier": "api.auto_classifier",
    "BernoulliNB": "classifiers.bernoulli_nb",
    "Clustering": "explore.clustering",
    "Dataset": "data.dataset",
    "Evaluation": "evaluation.evaluation",
    "Explanation": "model.explanations",
    "GaussianNB": "classifiers.gaussian_nb",
    "Inspection": "api.inspecting",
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
    "Summary": "explore.summary",
    "Suspect": "explore.audit",
    "Vectoriser": "features.vectoriser",
    "Weights": "model.weights",
    "WordCounts": "explore.word_counts",
    "agreement": "api.agreement",
    "audit": "api.auditing",
    "cluster": "api.exploring",
    "evaluate": "api.evaluating",
    "inspect": "api.inspecting",
    "load": "data.loading",
    "load_model": "model.loading",
    "predict": "api.predicting",
    "predict_lines": "api.predicting",
    "predict_shards": "api.predicting",
    "rank": "api.exploring",
    "separable": "api.exploring",
    "summarise": "api.summarising",
    "train": "api.training",
}

__all__ = [
    "NBSVM", "SVM", "Agreement", "Answers", "Audit", "AutoClassifier", "BernoulliNB", "Clustering",
    "Dataset", "Evaluation", "Explanation", "GaussianNB", "InputError", "Inspection",
    "LogisticRegression", "Model", "MultinomialNB", "Perceptron", "Predictions", "RankedTerm",
    "Ranking", "SelectTop", "Separability", "Summary", "Suspect", "Vectoriser", "Weights",
    "WordCounts", "__version__", "agreement", "audit", "cluster", "evaluate", "inspect", "load",
    "load_model", "predict", "predict_lines", "predict_shards",
    "rank", "separable", "summarise", "train",
]  # fmt: skip


def __dir__() -> list[str]:
    return list(__all__)
