"""From zero weights, the perceptron's learning rate only scales what it learns."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import sentikit


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize(
    "settings",
    [{}, {"averaged": True}, {"multiclass": "ovo"}, {"kernel": "poly", "gamma": 1}],
    ids=str,
)
def test_the_rate_changes_no_prediction_even_among_many_ties(settings, n_classes):
    rng = np.random.default_rng(0)
    X, y = rng.integers(2, size=(400, 12)), rng.integers(n_classes, size=60)
    one = sentikit.Perceptron(max_epochs=5, **settings).fit(X[:60], y)

    for rate in (0.1, 0.7, 1e-5, 3):
        other = sentikit.Perceptron(learning_rate=rate, max_epochs=5, **settings).fit(X[:60], y)

        assert other.mistakes_ == one.mistakes_
        assert_array_equal(other.predict(X), one.predict(X))


def test_the_rate_scales_the_weights_the_scores_and_the_explanation():
    """The updates are + r (1, 0), then − r (0, 1)."""
    model = sentikit.Perceptron(learning_rate=0.1, shuffle=False).fit([[1, 0], [0, 1]], [1, 0])
    name = "perceptron:learning_rate=0.1,shuffle=false"
    trained = sentikit.train(["good", "bad"], name, labels=["pos", "neg"])

    assert_allclose(model.coef_, [[0.1, -0.1]])
    assert_allclose(model.decision_function([[3, 1]]), [0.2])
    assert trained.explain("good").terms == (("good", 0.1),)
    assert trained.weights().top("pos") == [("good", 0.1)]
