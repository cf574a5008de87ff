"""Sentiment classification: from a folder of reviews to an explained experiment and a model.

Only the names exported here are public. Each loads on first use, so that importing is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from sentikit._version import __version__
from sentikit.errors import InputError

if TYPE_CHECKING:
    from sentikit.classifiers.bernoulli_nb import BernoulliNB
    from sentikit.classifiers.gaussian_nb import GaussianNB
    from sentikit.classifiers.logistic import LogisticRegression
    from sentikit.classifiers.multinomial_nb import MultinomialNB
    from sentikit.classifiers.nbsvm import NBSVM
    from sentikit.classifiers.perceptron import Perceptron
    from sentikit.classifiers.svm import SVM
    from sentikit.data.dataset import Dataset
    from sentikit.data.loading import load
    from sentikit.experiment.evaluating import evaluate
    from sentikit.experiment.evaluation import Evaluation
    from sentikit.experiment.predictions import Predictions
    from sentikit.explore.clustering import Clustering
    from sentikit.explore.exploring import cluster, rank, separable
    from sentikit.explore.inspecting import Inspection, inspect
    from sentikit.explore.separability import Separability
    from sentikit.explore.top_terms import RankedTerm, Ranking
    from sentikit.explore.word_counts import WordCounts
    from sentikit.features.selector import SelectTop
    from sentikit.features.vectoriser import Vectoriser
    from sentikit.insight.summarising import summarise
    from sentikit.insight.summary import Summary
    from sentikit.labelling.auditing import audit
    from sentikit.labelling.auto_classifier import AutoClassifier
    from sentikit.labelling.kappa import Agreement
    from sentikit.labelling.predicting import predict, predict_lines, predict_shards
    from sentikit.labelling.raters import agreement
    from sentikit.labelling.suspects import Audit, Suspect
    from sentikit.labelling.training import train
    from sentikit.model.answers import Answers
    from sentikit.model.explanations import Explanation
    from sentikit.model.model import Model
    from sentikit.model.opening import load_model
    from sentikit.model.weights import Weights
else:  # Hidden from type checkers, so that they report a name that does not exist.

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'sentikit' has no attribute {name!r}")
        return getattr(import_module(f"sentikit.{_HOMES[name]}"), name)


_HOMES = {
    "Agreement": "labelling.kappa",
    "Answers": "model.answers",
    "Audit": "labelling.suspects",
    "AutoClassifier": "labelling.auto_classifier",
    "BernoulliNB": "classifiers.bernoulli_nb",
    "Clustering": "explore.clustering",
    "Dataset": "data.dataset",
    "Evaluation": "experiment.evaluation",
    "Explanation": "model.explanations",
    "GaussianNB": "classifiers.gaussian_nb",
    "Inspection": "explore.inspecting",
    "LogisticRegression": "classifiers.logistic",
    "Model": "model.model",
    "MultinomialNB": "classifiers.multinomial_nb",
    "NBSVM": "classifiers.nbsvm",
    "Perceptron": "classifiers.perceptron",
    "Predictions": "experiment.predictions",
    "RankedTerm": "explore.top_terms",
    "Ranking": "explore.top_terms",
    "SVM": "classifiers.svm",
    "SelectTop": "features.selector",
    "Separability": "explore.separability",
    "Summary": "insight.summary",
    "Suspect": "labelling.suspects",
    "Vectoriser": "features.vectoriser",
    "Weights": "model.weights",
    "WordCounts": "explore.word_counts",
    "agreement": "labelling.raters",
    "audit": "labelling.auditing",
    "cluster": "explore.exploring",
    "evaluate": "experiment.evaluating",
    "inspect": "explore.inspecting",
    "load": "data.loading",
    "load_model": "model.opening",
    "predict": "labelling.predicting",
    "predict_lines": "labelling.predicting",
    "predict_shards": "labelling.predicting",
    "rank": "explore.exploring",
    "separable": "explore.exploring",
    "summarise": "insight.summarising",
    "train": "labelling.training",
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
