"""Gradient descent takes the steps that were asked for, and says when they diverge."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from scipy.special import softmax
from sklearn import linear_model
from sklearn.exceptions import ConvergenceWarning

import sentikit
from sentikit import NBSVM, SVM, InputError, LogisticRegression, Perceptron
from sentikit.classifiers.base import Examples

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

SCHEDULES = {"constant": lambda t: 1, "inverse": lambda t: t, "inverse-root": np.sqrt}


def counts(n_classes, n_rows=30, width=5):
    rng, y = np.random.default_rng(n_classes), np.arange(n_rows) % n_classes
    return rng.poisson(rng.uniform(0.1, 1.5, (n_classes, width))[y]).astype(float), y


def textbook(X, y, C, rate, schedule, batches):
    """Descend the mean log-loss plus ‖w‖² / (2 C n), with a list of batches for each epoch."""
    Y = np.eye(y.max() + 1)[y]
    W, b = np.zeros((X.shape[1], Y.shape[1])), np.zeros(Y.shape[1])
    for t, epoch in enumerate(batches, 1):
        r = rate / SCHEDULES[schedule](t)
        for rows in epoch:
            errors = softmax(X[rows] @ W + b, axis=1) - Y[rows]
            errors[:, 0] *= Y.shape[1] > 2  # Of two classes, the first always scores 0.
            W = W - r * (X[rows].T @ errors / len(rows) + W / (C * len(y)))
            b = b - r * errors.mean(axis=0)
    return (W.T, b) if Y.shape[1] > 2 else (W.T[1:], b[1:])


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("schedule", SCHEDULES)
@pytest.mark.parametrize("rate", [0.1, 15])  # With 15, r λ = 1: each step first empties w.
@pytest.mark.parametrize("solver", ["gd", "sgd"])
def test_each_step_is_the_textbooks_at_the_rate_given(solver, rate, schedule, n_classes):
    (X, y), rng = counts(n_classes), np.random.default_rng(7)
    batches = [rng.permutation(30).reshape((1, 30) if solver == "gd" else (30, 1)) for _ in "123"]
    settings = {"solver": solver, "learning_rate": rate, "schedule": schedule}

    model = LogisticRegression(C=0.5, max_epochs=3, random_state=7, **settings).fit(X, y)

    weights, bias = textbook(X, y, 0.5, rate, schedule, batches)
    assert_allclose(model.coef_, weights, atol=1e-7)
    assert_allclose(model.intercept_, bias, atol=1e-7)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_sgd_with_no_rate_given_comes_near_scikit_learns_answer(n_classes):
    X, y = counts(n_classes, 90)

    ours = LogisticRegression(solver="sgd").fit(X, y)

    theirs = linear_model.LogisticRegression().fit(X, y)
    assert ours.converged_
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=0.05)


@pytest.mark.parametrize("solver", ["auto", "gd", "sgd"])
@pytest.mark.parametrize("rate", [1e6, 1e99])
def test_a_rate_that_is_too_high_is_said_to_diverge(solver, rate):
    with pytest.warns(ConvergenceWarning, match="diverged"):
        model = LogisticRegression(solver=solver, learning_rate=rate).fit(*counts(2))

    assert np.isfinite(model.coef_).all()


def test_a_rate_too_low_to_move_is_not_called_converged():
    assert not LogisticRegression(learning_rate=1e-12, max_epochs=5).fit(*counts(2)).converged_


def test_newtons_method_refuses_a_rate():
    with pytest.raises(InputError, match="takes no learning_rate"):
        LogisticRegression(solver="newton", learning_rate=0.1).fit(*counts(2))


def test_an_evaluation_names_the_model_that_diverged(reviews):
    names = ["logistic:solver=gd,learning_rate=1e6", "logistic:solver=gd,max_epochs=2"]

    result = sentikit.evaluate(reviews, names, folds=2)

    assert [own.diverged for own in result.models.values()] == [True, False, False]
    assert "(diverged)" in str(result) and "Lower learning_rate" in str(result.to_dict()["checks"])


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize(
    "model",
    [
        LogisticRegression(), LogisticRegression(solver="sgd"), SVM(multiclass="ovo"),
        NBSVM(normalise=True), Perceptron(averaged=True), Perceptron(kernel="rbf"),
    ],
    ids=repr,
)  # fmt: skip
def test_held_out_accuracy_by_epoch_is_that_of_a_model_stopped_there(model, n_classes):
    X, y = counts(n_classes, 260, 70)
    X, y = csr_array(X), np.where(np.arange(260) % 5 == 0, 0, y)
    data = Examples(X[:60], y[:60], range(n_classes), np.ones(60), None, X[60:], y[60:])

    curve = model.set_params(max_epochs=4).train(data).history.held_out_accuracy

    stopped = [
        model.set_params(max_epochs=n + 1).fit(X[:60], y[:60]).score(X[60:], y[60:])
        for n in range(model.fit(X[:60], y[:60]).n_iter_)
    ]
    assert list(curve) == pytest.approx(stopped)
