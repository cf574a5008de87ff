"""Other people's models and transformers."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import linear_model, naive_bayes, neighbors, svm
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_digits
from sklearn.ensemble import VotingClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import (
    FixedThresholdClassifier,
    GridSearchCV,
    RandomizedSearchCV,
    StratifiedKFold,
    cross_val_predict,
)
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC

import sentikit
from sentikit.learners.spec import plain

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
        ({"features": FunctionTransformer(), "scale": True}, "`scale`"),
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


def text_pipeline(*first):
    return make_pipeline(*first, CountVectorizer(), MultinomialNB())


@pytest.mark.parametrize(
    "estimator",
    [
        RandomizedSearchCV(text_pipeline(), {"multinomialnb__alpha": [1, 2]}, n_iter=2, cv=2),
        CalibratedClassifierCV(text_pipeline(), cv=2),
        FixedThresholdClassifier(text_pipeline(), threshold=0.7),
        VotingClassifier([("a", text_pipeline()), ("b", text_pipeline())]),
        OneVsRestClassifier(text_pipeline()),
        make_pipeline(make_union(CountVectorizer(), CountVectorizer()), MultinomialNB()),
        text_pipeline(FunctionTransformer(lambda texts: [text[:60] for text in texts])),
        make_pipeline(FunctionTransformer(lambda texts: [[len(t)] for t in texts]), GaussianNB()),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_scikit_learns_forms_of_a_text_pipeline_are_given_the_texts(reviews, estimator):
    folds = StratifiedKFold(2, shuffle=True, random_state=0)
    theirs = cross_val_predict(estimator, reviews.samples, reviews.labels, cv=folds)

    result = sentikit.evaluate(reviews, {"mine": estimator}, folds=2)

    assert list(result.predictions("mine").values()) == theirs.tolist()


def test_a_function_that_wants_the_matrix_still_gets_it(reviews):
    rooted = make_pipeline(FunctionTransformer(np.sqrt), GaussianNB())

    result = sentikit.evaluate(reviews, {"mine": rooted, "plain": GaussianNB()}, folds=2)

    assert result.predictions("mine") == result.predictions("plain")


def test_a_plain_class_can_say_that_it_reads_texts():
    class Shouting:
        reads = "texts"

        def fit(self, texts, labels):
            self.loud = labels[[text.isupper() for text in texts].index(True)]

        def predict(self, texts):
            return [self.loud if text.isupper() else "calm" for text in texts]

    data = sentikit.load(["WHY", "why"] * 2, ["angry", "calm"] * 2)

    assert sentikit.evaluate(data, Shouting(), folds=2)["Shouting"]["accuracy"] == 1


def test_a_trained_outside_estimator_decides_by_its_own_predict():
    data = sentikit.load("sample")
    strict = FixedThresholdClassifier(text_pipeline(), threshold=0.999)

    ours = sentikit.train(data, strict).predict(data.samples)

    assert ours == strict.fit(data.samples, data.labels).predict(data.samples).tolist()
    assert ours != strict.estimator_.predict(data.samples).tolist()


@pytest.mark.parametrize("n_classes", [3, 4])
def test_an_svc_that_scores_pairs_is_scored_by_class(n_classes):
    X, y = load_digits(n_class=n_classes, return_X_y=True)

    result = sentikit.evaluate(X[:200], SVC(decision_function_shape="ovo"), labels=y[:200], folds=2)

    assert result["SVC"]["roc_auc"] > 0.99


def test_a_text_pipeline_can_be_blended_with_a_starting_model():
    texts, labels = ["FILM", "film"] * 200, ["pos", "neg"] * 200
    labels[0] = "neg"  # A mistake, which the evaluation tries to explain.
    start = sentikit.train(["good film", "bad film"] * 3, "logistic", labels=["pos", "neg"] * 3)
    sees_case = make_pipeline(CountVectorizer(lowercase=False), MultinomialNB())

    result = sentikit.evaluate(texts, sees_case, labels=labels, start_from=start, folds=2)

    assert "blend" in result["Pipeline"]["chosen"][0]
    assert result["Pipeline"]["accuracy"] == 399 / 400
