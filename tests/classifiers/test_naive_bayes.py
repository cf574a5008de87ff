import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from sklearn import naive_bayes

import sentikit
from sentikit import train
from sentikit.classifiers.cluster_label import ClusterLabel
from sentikit.classifiers.em_nb import EMNaiveBayes


@pytest.mark.parametrize(
    ("kind", "joint", "answer"),
    [
        (sentikit.MultinomialNB, [0.000301214, 0.000135481], "c"),
        (sentikit.BernoulliNB, [0.005184, 0.021947874], "not c"),
    ],
)
def test_the_textbooks_example_gives_its_joint_probabilities(kind, joint, answer):
    """Manning, Raghavan and Schütze (2008), examples 13.1 and 13.2."""
    texts = ["Chinese Beijing Chinese", "Chinese Chinese Shanghai", "Chinese Macao"]
    vectoriser = sentikit.Vectoriser(weight="count")
    X = vectoriser.fit_transform([*texts, "Tokyo Japan Chinese"])
    model = kind().fit(X, ["c", "c", "c", "not c"])

    x = vectoriser.transform(["Chinese Chinese Chinese Tokyo Japan unseen"])

    assert_allclose(np.exp(model._scores(x))[0], joint, atol=1e-9)
    assert model.predict(x).tolist() == [answer]


@pytest.mark.parametrize("form", [np.array, csr_array])
@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (sentikit.MultinomialNB(alpha=0.3), naive_bayes.MultinomialNB(alpha=0.3)),
        (sentikit.BernoulliNB(alpha=2), naive_bayes.BernoulliNB(alpha=2)),
        (sentikit.GaussianNB(smoothing=0.01), naive_bayes.GaussianNB(var_smoothing=0.01)),
        (EMNaiveBayes(), naive_bayes.MultinomialNB()),  # With nothing unlabelled.
    ],
    ids=["multinomial", "bernoulli", "gaussian", "em"],
)
def test_probabilities_are_scikit_learns(ours, theirs, n_classes, form):
    rng = np.random.default_rng(n_classes)
    X, y = rng.poisson(0.7, (80, 12)), rng.integers(n_classes, size=50)
    ours.fit(form(X[:50]), y)
    theirs.fit(X[:50], y)

    assert_allclose(ours.predict_log_proba(form(X)), theirs.predict_log_proba(X), atol=1e-9)
    assert_allclose(ours.predict_proba(form(X)), theirs.predict_proba(X), atol=1e-9)


def test_the_baseline_answers_with_the_commonest_class():
    assert train([[0], [1], [2]], "majority", labels=list("abb")).predict([[0]]) == ["b"]


def test_em_learns_a_word_that_only_unlabelled_documents_hold():
    # Columns: good, bad, superb, awful.
    X, unlabelled = [[1, 0, 0, 0], [0, 1, 0, 0]], csr_array([[2, 0, 1, 0], [0, 2, 0, 1]] * 20)

    model = EMNaiveBayes().fit(X, ["pos", "neg"], unlabelled)

    assert model.predict([[0, 0, 1, 0], [0, 0, 0, 1]]).tolist() == ["pos", "neg"]


def test_a_cluster_takes_the_name_of_its_labelled_members():
    # The unlabelled rows draw the centres to about 3 and 11, so the border moves from 5 to 7.
    unlabelled = np.array([[3.0], [11.0]] * 30)

    model = ClusterLabel(clusters=2).fit([[0.0], [10.0]], ["low", "high"], unlabelled)

    assert model.predict([[6.5], [7.5]]).tolist() == ["low", "high"]
