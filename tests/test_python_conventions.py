"""What users of scikit-learn, and of Python, expect of a call."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import linear_model, naive_bayes

import sentikit
from sentikit import InputError

TEXTS = ["stick shift", "self shifting"] * 4
GEARS = ["manual", "auto"] * 4


@pytest.mark.parametrize("texts", [TEXTS, pd.Series(TEXTS), np.array(TEXTS)], ids=type)
@pytest.mark.parametrize("labels", [GEARS, ["svm", "logistic"] * 4])
def test_a_sequence_after_texts_is_their_labels_whatever_it_holds(texts, labels):
    assert sentikit.train(texts, labels, "multinomial-nb").labels == tuple(sorted(set(labels)))


def test_a_list_after_data_with_labels_is_its_models():
    models = ["multinomial-nb", "bernoulli-nb"]
    table = pd.DataFrame({"text": TEXTS, "label": GEARS})

    for data, labels in ((table, None), (sentikit.load(table), None), (TEXTS, GEARS)):
        assert list(sentikit.evaluate(data, models, labels=labels, folds=2).models)[:2] == models


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (sentikit.MultinomialNB(), naive_bayes.MultinomialNB()),
        (sentikit.BernoulliNB(), naive_bayes.BernoulliNB()),
        (sentikit.GaussianNB(), naive_bayes.GaussianNB()),
        (sentikit.LogisticRegression(), linear_model.LogisticRegression(tol=1e-9)),
    ],
    ids=repr,
)
def test_sample_weights_mean_what_they_do_in_scikit_learn(ours, theirs):
    rng = np.random.default_rng(0)
    X, y, weights = rng.poisson(1.0, (40, 4)), rng.integers(2, size=40), rng.random(40) * 3

    found, expected = (m.fit(X, y, sample_weight=weights).predict_proba(X) for m in (ours, theirs))

    assert_allclose(found, expected, atol=1e-4)


def test_auto_follows_the_rows_that_weigh_more():
    texts, labels = ["fine"] * 12, [0, 1] * 6

    for heavy in (0, 1):
        weights = [9 if label == heavy else 1 for label in labels]
        model = sentikit.AutoClassifier().fit(texts, labels, sample_weight=weights)
        assert model.predict(["fine"]).tolist() == [heavy]


def test_jobs_may_be_minus_one_and_a_seed_a_random_state(reviews):
    def folds(seed):
        result = sentikit.evaluate(reviews, "svm", jobs=-1, seed=np.random.RandomState(seed))
        return result.split.fold.tolist()

    assert folds(1) == folds(1) != folds(2)
    assert sentikit.SVM(random_state=np.random.RandomState(0)).fit([[0], [1]], [0, 1]).coef_ > 0


def test_an_error_names_keywords_in_python_and_keeps_the_users_words():
    error = InputError("No column is named '--x'.", fix="Use --text-column NAME, or --folds 3.")

    assert str(error) == "No column is named '--x'.\nUse text_column='NAME', or folds=3."
