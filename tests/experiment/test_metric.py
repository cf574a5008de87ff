"""--metric, and the scores of labels that are numbers."""

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics

import sentikit
from sentikit import InputError


@pytest.fixture(scope="module")
def rare():
    """One class in ten, which overlaps the other: accuracy and macro-F1 want different models."""
    rng = np.random.default_rng(0)
    y = np.arange(600) % 10 == 0
    return sentikit.load(rng.normal(y[:, None] * 1.0, size=(600, 2)), y.astype(int))


@pytest.fixture(scope="module")
def stars():
    rng = np.random.default_rng(0)
    y = rng.integers(1, 6, 200)
    return sentikit.load(rng.normal(y[:, None], size=(200, 2)), y)


def test_numbered_labels_get_scikit_learns_mae_and_quadratic_kappa(stars):
    result = sentikit.evaluate(stars, "gaussian-nb", folds=3)

    true, said = (
        list(map(int, each)) for each in (stars.labels, result.predictions("gaussian-nb").values())
    )
    kappa = metrics.cohen_kappa_score(true, said, weights="quadratic")
    assert result["gaussian-nb"]["mae"] == pytest.approx(metrics.mean_absolute_error(true, said))
    assert result["gaussian-nb"]["quadratic_kappa"] == pytest.approx(kappa)


def test_other_labels_have_no_mae(iris):
    assert "mae" not in sentikit.evaluate(iris, "majority")["majority"]
    with pytest.raises(InputError, match="needs labels that are numbers"):
        sentikit.evaluate(iris, "majority", metric="mae")


def test_the_lowest_mae_wins(stars):
    result = sentikit.evaluate(stars, "gaussian-nb", folds=3, metric="mae")

    assert result.winner == "gaussian-nb"
    assert "on mean absolute error (permutation test" in " ".join(result.summary().split())


@pytest.mark.parametrize(("metric", "chosen"), [("accuracy", 1e-4), ("macro-f1", 1)])
def test_tuning_goes_by_the_metric(metric, chosen):
    """Always answering 0 is the more accurate, since half of the rows with x = 1 are also 0."""
    x, y = np.repeat([0, 1, 1], [150, 26, 24]), np.repeat([0, 0, 1], [150, 26, 24])
    weights = {"0": 1, "1": 1.5}
    model = sentikit.LogisticRegression(class_weight=weights)

    trained = sentikit.train(x[:, None], model, labels=y, tune={"C": [1e-4, 1]}, metric=metric)

    assert trained.about["chosen"] == {"C": chosen}


def test_the_winner_goes_by_the_metric(rare):
    models = {"plain": "logistic:C=0.001", "weighted": "logistic:class_weight=balanced"}

    leaders = [
        sentikit.evaluate(rare, models, folds=3, metric=metric).standings.ranked[0]
        for metric in ("accuracy", "macro-f1")
    ]

    assert leaders == ["plain", "weighted"]


def test_a_permutation_test_of_accuracy_agrees_with_the_binomial(rare):
    options = {"folds": 3, "metric": "accuracy", "significance": "permutation"}

    (pair,) = sentikit.evaluate(rare, "gaussian-nb", **options).standings.comparisons

    assert pair.p == pytest.approx(binomtest(pair.wins, pair.wins + pair.losses).pvalue, abs=0.02)


def test_a_tie_is_called_a_tie(iris):
    result = sentikit.evaluate(iris, {"a": "gaussian-nb", "b": "gaussian-nb"}, folds=2)

    assert "a and b tie for the highest accuracy" in result.summary()


@pytest.mark.parametrize(
    ("labels", "positive"),
    [("+ -", "+"), ("+1 -1", "+1"), ("fresh rotten", "fresh"), ("ok bad", "ok"), ("a b", "b")],
)
def test_the_positive_class_is_the_one_that_sounds_it(labels, positive):
    data = sentikit.load(["good one", "bad one"] * 2, labels.split() * 2)

    assert sentikit.evaluate(data, "majority", folds=2).positive == positive
