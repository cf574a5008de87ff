import math
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from sklearn import naive_bayes

import sentikit
from sentikit import train
from sentikit.classifiers.base import Examples
from sentikit.classifiers.cluster_label import ClusterLabel
from sentikit.classifiers.em_nb import EMNaiveBayes
from sentikit.classifiers.scorers import LOG_ZERO
from sentikit.learners.calibration import fit_temperature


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
    ],
    ids=["multinomial", "bernoulli", "gaussian"],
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


def predicted(model, X, unlabelled, rows):
    """Learn from one labelled row of each class."""
    data = Examples(np.array(X, float), np.arange(2), "ab", np.ones(2), unlabelled)
    return model.train(data).scorer.scores(np.array(rows, float)).argmax(axis=1).tolist()


def test_em_learns_a_word_that_only_unlabelled_documents_hold():
    # Columns: good, bad, superb, awful.
    X, unlabelled = [[1, 0, 0, 0], [0, 1, 0, 0]], csr_array([[2, 0, 1, 0], [0, 2, 0, 1]] * 20)

    assert predicted(EMNaiveBayes(), X, unlabelled, [[0, 0, 0, 1], [0, 0, 1, 0]]) == [1, 0]


def test_a_cluster_takes_the_name_of_its_labelled_members():
    # The unlabelled rows draw the centres to about 3 and 11, so the border moves from 5 to 7.
    unlabelled = np.array([[3.0], [11.0]] * 30)

    assert predicted(ClusterLabel(clusters=2), [[0], [10]], unlabelled, [[6.5], [7.5]]) == [0, 1]


def exact_joint(kind, X, y, x, c):
    """Return P(c) · P(x|c) without smoothing, as a fraction."""
    own = X[y == c]
    if kind is sentikit.MultinomialNB:
        shares = [Fraction(int(n), int(own.sum()) or 1) for n in own.sum(axis=0)]
        factors = [p ** int(n) for p, n in zip(shares, x, strict=True)]
    else:
        shares = [Fraction(int(n), len(own)) for n in (own > 0).sum(axis=0)]
        factors = [p if n else 1 - p for p, n in zip(shares, x, strict=True)]
    return Fraction(len(own), len(y)) * math.prod(factors)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", [np.array, csr_array])
@pytest.mark.parametrize("kind", [sentikit.MultinomialNB, sentikit.BernoulliNB])
def test_without_smoothing_answers_are_those_of_exact_fractions(kind, form):
    for seed in range(15):
        rng, classes = np.random.default_rng(seed), range(2 + seed % 2)
        X, y = rng.poisson(0.7, (30, 4)), np.arange(6) % len(classes)
        joints = [[exact_joint(kind, X[:6], y, x, c) for c in classes] for x in X]
        shares = [[p / sum(row) if any(row) else 1 / len(row) for p in row] for row in joints]

        model = kind(alpha=0).fit(form(X[:6]), y)

        assert model.predict(form(X)).tolist() == [row.index(max(row)) for row in joints]
        assert_allclose(model.predict_proba(form(X)), np.array(shares, float), rtol=1e-8, atol=0)


@pytest.mark.filterwarnings("error")
def test_without_smoothing_a_class_with_no_words_takes_only_empty_documents():
    model = sentikit.MultinomialNB(alpha=0).fit([[0, 0], [0, 0], [3, 1]], ["a", "a", "b"])

    assert_allclose(np.exp(model.coef_), [[0, 0], [0.75, 0.25]])
    assert model.predict([[0, 0], [1, 0]]).tolist() == ["a", "b"]


@pytest.mark.parametrize("name", ["multinomial-nb", "bernoulli-nb"])
def test_without_smoothing_the_explanation_names_the_words_that_rule_a_class_out(name):
    texts = ["dull film", "slow film", "fine film", "fun film"]
    model = train(texts, f"{name}:alpha=0", labels=["neg", "neg", "pos", "pos"])

    one, both = model.explain("fine fun film"), model.explain("fine fun dull film")

    assert (one.label, one.score, dict(one.terms)) == ("pos", 1e6, {"fine": 5e5, "fun": 5e5})
    assert (both.label, both.score) == ("neg", 0)
    assert dict(both.terms) == {"dull": 1e6, "fine": -5e5, "fun": -5e5}


def test_calibration_is_fitted_on_the_rows_that_rule_no_class_out():
    rng = np.random.default_rng(0)
    scores, y = rng.normal(size=(80, 2)), rng.integers(2, size=120)
    ruled_out = np.tile([0, LOG_ZERO], (40, 1))

    assert fit_temperature(np.vstack([scores, ruled_out]), y) == fit_temperature(scores, y[:80])
    assert fit_temperature(np.vstack([scores[:20], ruled_out]), y[:60]) == 1


@pytest.mark.parametrize("name", ["nbsvm", "em-nb"])
def test_models_that_need_smoothing_refuse_to_go_without_before_reading_data(name):
    with pytest.raises(sentikit.InputError, match="alpha cannot be 0"):
        train("no-such-file.csv", f"{name}:alpha=0")
