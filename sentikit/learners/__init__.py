"""Learners: from a training set to a fitted pipeline.

The table only names each model's class, so that `--help` need not import them.
"""

from sentikit._support.model_signature import BUILT_IN_MODELS

# Each class is a Learner, or a Classifier that is given a feature matrix.
MODELS = {
    "majority": "sentikit.learners.baseline:Baseline",
    "multinomial-nb": "sentikit.classifiers.multinomial_nb:MultinomialNB",
    "bernoulli-nb": "sentikit.classifiers.bernoulli_nb:BernoulliNB",
    "gaussian-nb": "sentikit.classifiers.gaussian_nb:GaussianNB",
    "logistic": "sentikit.classifiers.logistic:LogisticRegression",
    "perceptron": "sentikit.classifiers.perceptron:Perceptron",
    "svm": "sentikit.classifiers.svm:SVM",
    "nbsvm": "sentikit.classifiers.nbsvm:NBSVM",
    "em-nb": "sentikit.classifiers.em_nb:EMNaiveBayes",
    "cluster-label": "sentikit.classifiers.cluster_label:ClusterLabel",
    "lexicon": "sentikit.learners.lexicon:Lexicon",
    "auto": "sentikit.learners.auto:Auto",
}


def model_names() -> list[str]:
    """Return the names that `evaluate` and `train` take for a model."""
    return [*MODELS, *BUILT_IN_MODELS]
