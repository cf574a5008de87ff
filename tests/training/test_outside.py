"""Other people's models and transformers."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import linear_model, naive_bayes, neighbors, svm
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import sentikit
from sentikit.training.spec import plain

FOLDS = StratifiedKFold(3, shuffle=True, random_state=0)
STEPS = sentikit.load(np.linspace(0, 1, 12)[:, None], ["no"] * 6 + ["yes"] * 6)


class Threshold:
    """A student's classifier, with nothing of scikit-learn's."""

    def __init__(self, above="yes"):
        self.above = above

    def fit(self, X, y):
        pass

    def predict(self, X):
        return [self.above if x > 0.5 else "no" for x in X[:, 0]]


class WithChances(Threshold):
    def predict_proba(self, X):
        return X[:, 0]


@pytest.mark.parametrize(
    "theirs",
    [
        make_pipeline(CountVectorizer(), naive_bayes.MultinomialNB()),
        GridSearchCV(make_pipeline(CountVectorizer(), svm.SVC()), {"svc__C": [1, 9]}, cv=2),
    ],
    ids=["pipeline", "search"],
)
def test_a_model_with_its_own_vectoriser_gets_the_texts(reviews, theirs):
    result = sentikit.evaluate(reviews, {"it": theirs}, folds=3)

    expected = cross_val_predict(theirs, reviews.samples, reviews.labels, cv=FOLDS)
    assert list(result.predictions("it").values()) == expected.tolist()
    assert "ngrams" not in result["it"]["settings"]


def test_a_model_that_takes_no_sparse_matrix_gets_a_dense_one(reviews):
    result = sentikit.evaluate(reviews, [naive_bayes.GaussianNB(), "gaussian-nb"], folds=3)

    assert result.predictions("GaussianNB") == result.predictions("gaussian-nb")


def test_scores_follow_our_order_of_classes_where_theirs_is_alphabetical():
    X, y = np.linspace(0, 1, 12)[:, None], [9] * 6 + [10] * 6
    models = [linear_model.LogisticRegression(), neighbors.KNeighborsClassifier(3)]

    result = sentikit.evaluate(sentikit.load(X, y), models, folds=3)

    assert result.labels == ["9", "10"]
    margins = cross_val_predict(models[0], X, y, cv=FOLDS, method="decision_function")
    assert result["LogisticRegression"]["roc_auc"] == pytest.approx(roc_auc_score(y, margins))
    assert result["KNeighborsClassifier"]["roc_auc"] > 0.9


def test_a_model_without_scores_has_no_curves():
    entry = sentikit.evaluate(STEPS, Threshold(), folds=2)["Threshold"]

    assert (entry["accuracy"], entry["roc_auc"]) == (1, None)


def test_a_single_column_of_probabilities_is_the_second_classs():
    outcome = sentikit.evaluate(STEPS, WithChances(), folds=2).models["WithChances"]

    assert_allclose(outcome.probabilities, np.hstack([1 - STEPS.samples, STEPS.samples]))


def test_a_foreign_setting_can_be_varied(iris):
    result = sentikit.evaluate(iris, svm.SVC(), folds=3, vary={"gamma": [0.1, 1e4]})

    assert (
        result["SVC[gamma=0.1]"]["accuracy"] > 0.9 > 0.5 > result["SVC[gamma=10000.0]"]["accuracy"]
    )


def test_a_feature_made_by_hand_reaches_the_model():
    weight, height = np.random.default_rng(0).uniform([50, 1.5], [100, 2], (40, 2)).T
    data = sentikit.load(np.column_stack([weight, height]), weight / height**2 > 25)
    heavy = FunctionTransformer(lambda X: X[:, :1] / X[:, 1:] ** 2 > 25)

    assert sentikit.evaluate(data, "svm", features=heavy, folds=3)["svm"]["accuracy"] == 1


def test_a_foreign_model_is_fitted_for_each_of_several_labels(tagged):
    result = sentikit.evaluate(tagged, svm.LinearSVC(), folds=2)

    assert result["LinearSVC"]["micro"]["f1"] > 0.95
    with pytest.raises(sentikit.InputError, match="features="):
        sentikit.evaluate(tagged, make_pipeline(CountVectorizer(), svm.LinearSVC()))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"models": Threshold("maybe")}, "predicted 'maybe'"),
        ({"models": Threshold}, "is not a model"),
        ({"features": len}, "not a transformer"),
        ({"features": FunctionTransformer(), "scale": True}, "--scale"),
    ],
)
def test_what_cannot_stand_in_is_refused(given, message):
    with pytest.raises(sentikit.InputError, match=message):
        sentikit.evaluate(STEPS, folds=2, **given)


def test_a_model_that_changes_its_matrix_does_not_harm_the_next():
    class Vandal(Threshold):
        def fit(self, X, y):
            X *= -1

    def accuracy(*before):
        return sentikit.evaluate(STEPS, [*before, "logistic"], folds=3)["logistic"]["accuracy"]

    assert accuracy(Vandal()) == accuracy() > 0.8


def test_a_setting_that_is_a_type_is_shown_by_its_name():
    model = make_pipeline(CountVectorizer(dtype=np.float32), naive_bayes.MultinomialNB())

    assert plain(model.get_params())["countvectorizer__dtype"] == "float32"
