import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array
from sklearn import linear_model, svm
from sklearn.metrics import log_loss
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.preprocessing import PolynomialFeatures, normalize

from sentikit import NBSVM, SVM, LogisticRegression, Perceptron

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

XOR = np.array([[1.0, 1], [-1, -1], [1, -1], [-1, 1]]), np.array([0, 0, 1, 1])


def noisy(n_classes, form=np.array, shape=(40, 6)):
    """Return counts, and classes of unequal size that they only partly explain."""
    rng = np.random.default_rng(n_classes)
    y = np.arange(shape[0]) % (n_classes + 1) % n_classes
    X = rng.poisson(rng.uniform(0.1, 1.2, (n_classes, shape[1]))[y])
    return form(X.astype(float)), y


@pytest.mark.parametrize("solver", ["auto", "newton", "gd"])
@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize(("form", "shape"), [(np.array, (40, 6)), (csr_array, (20, 50))])
def test_every_logistic_solver_reaches_scikit_learns_answer(solver, n_classes, form, shape):
    X, y = noisy(n_classes, form, shape)
    ours = LogisticRegression(C=0.5, solver=solver, tol=1e-9, max_epochs=9999).fit(X, y)
    theirs = linear_model.LogisticRegression(C=0.5, tol=1e-10, max_iter=9999).fit(X, y)

    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-3)
    data_loss = log_loss(y, theirs.predict_proba(X), normalize=False)
    assert ours.loss_[-1] == pytest.approx(0.5 * (theirs.coef_**2).sum() + 0.5 * data_loss, 1e-5)


def test_gradient_descent_starts_with_the_textbooks_step_and_its_own_rate_never_climbs():
    # From 0, the mean gradient is ((0.5 − 1) · 2 + 0.5 · 0) / 2 = −0.5 for w, and 0 for b.
    X, y = [[2.0], [0.0]], [1, 0]
    first = LogisticRegression(solver="gd", learning_rate=0.1, max_epochs=1).fit(X, y)
    hasty = LogisticRegression(solver="gd").fit([[200.0], [0.0]], y)  # A rate of 1 would climb.

    assert_allclose([first.coef_[0, 0], first.intercept_[0]], [0.05, 0], atol=1e-12)
    assert (np.diff([2 * np.log(2), *hasty.loss_]) <= 0).all()


def test_logistic_regression_gives_a_tie_to_the_second_class():
    assert LogisticRegression().fit([[0], [0]], ["neg", "pos"]).predict([[0]]).tolist() == ["pos"]


@pytest.mark.parametrize("form", [np.array, csr_array])
@pytest.mark.parametrize("loss", ["hinge", "squared_hinge"])
@pytest.mark.parametrize(("n_classes", "weights"), [(2, None), (2, {0: 3, 1: 0.5}), (3, None)])
def test_the_linear_svm_is_liblinears(form, loss, n_classes, weights):
    X, y = noisy(n_classes, form)
    settings = {"C": 0.2, "loss": loss, "class_weight": weights, "tol": 1e-6}
    ours = SVM(**settings).fit(X, y)
    theirs = svm.LinearSVC(**settings, max_iter=10**6, random_state=0).fit(X, y)

    assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=2e-3)


@pytest.mark.parametrize("form", [np.array, csr_array])
@pytest.mark.parametrize(
    ("multiclass", "wrapper"), [("ovr", OneVsRestClassifier), ("ovo", OneVsOneClassifier)]
)
@pytest.mark.parametrize("kernel", ["rbf", "poly"])
def test_the_kernel_svm_is_scikit_learns(form, multiclass, wrapper, kernel):
    X, y = noisy(3)
    ours = SVM(C=2, kernel=kernel, multiclass=multiclass, tol=1e-7).fit(form(X), y)
    theirs = wrapper(svm.SVC(C=2, kernel=kernel, gamma=1 / (6 * X.var()), coef0=1, tol=1e-7))

    expected = theirs.fit(X, y).decision_function(X)
    assert_allclose(ours.decision_function(form(X)), expected, atol=1e-4)


@pytest.mark.parametrize("normalise", [False, True])
def test_nbsvm_follows_the_papers_formulas(normalise):
    X, y = np.random.default_rng(0).poisson(0.8, (30, 8)), np.arange(30) % 2
    p, q = 1 + (X[y == 1] > 0).sum(axis=0), 1 + (X[y == 0] > 0).sum(axis=0)
    rows = X * np.log((p / p.sum()) / (q / q.sum()))
    rows = normalize(rows) if normalise else rows
    plain = svm.LinearSVC(tol=1e-8).fit(rows, y)
    w = 0.75 * abs(plain.coef_[0]).mean() + 0.25 * plain.coef_[0]

    ours = NBSVM(normalise=normalise, tol=1e-7).fit(csr_array(X), y)

    assert_allclose(ours.decision_function(X), rows @ w + 0.25 * plain.intercept_, atol=1e-4)


def textbook_perceptron(X, y, rate, epochs):
    """Return the weights, with the bias last, after every step; and each epoch's mistakes."""
    w, steps, mistakes = np.zeros(X.shape[1] + 1), [], [0] * epochs
    for epoch in range(epochs):
        for x, truth in zip(np.column_stack([X, np.ones(len(X))]), y, strict=True):
            error = truth - int(w @ x > 0)
            w = w + rate * error * x
            steps.append(w)
            mistakes[epoch] += abs(error)
    return np.array(steps), mistakes


@pytest.mark.parametrize("averaged", [False, True])
def test_the_perceptron_follows_the_textbooks_rule(averaged):
    X, y = noisy(2)
    steps, mistakes = textbook_perceptron(X, y, 0.5, 4)

    model = Perceptron(learning_rate=0.5, max_epochs=4, shuffle=False, averaged=averaged).fit(X, y)

    assert model.mistakes_ == mistakes
    assert_allclose([*model.coef_[0], *model.intercept_], steps.mean(0) if averaged else steps[-1])


def test_the_perceptron_stops_once_an_epochs_error_is_at_most_tol():
    X, y = noisy(2)
    mistakes = textbook_perceptron(X, y, 1, 9)[1]

    model = Perceptron(tol=min(mistakes) / len(y), shuffle=False).fit(X, y)

    assert (model.converged_, model.n_iter_) == (True, np.argmin(mistakes) + 1)


def test_the_seed_sets_the_perceptrons_order():
    same, again, other = (
        Perceptron(random_state=seed, max_epochs=3).fit(*noisy(2)).coef_ for seed in (1, 1, 2)
    )

    assert_array_equal(same, again)
    assert not np.array_equal(same, other)


@pytest.mark.parametrize("averaged", [False, True])
def test_the_kernel_perceptron_is_the_plain_one_on_the_explicit_map(averaged):
    X, y = noisy(3)
    products = np.einsum("ij,ik->ijk", X, X).reshape(len(X), -1)  # (x·z)² is their dot product.
    settings = {"max_epochs": 3, "averaged": averaged}

    trick = Perceptron(kernel="poly", degree=2, gamma=1, coef0=0, **settings).fit(X, y)

    plain = Perceptron(**settings).fit(products, y)
    assert_allclose(trick.decision_function(X), plain.decision_function(products), atol=1e-9)
    assert not hasattr(trick, "coef_")


def test_xor_needs_a_kernel_or_a_map():
    X, y = XOR

    assert not Perceptron().fit(X, y).converged_
    assert Perceptron(kernel="rbf").fit(X, y).score(X, y) == 1
    assert Perceptron().fit(PolynomialFeatures(2).fit_transform(X), y).converged_


@pytest.mark.parametrize("n_classes", [2, 3])
def test_l_bfgs_on_large_sparse_data_reaches_the_minimum_that_newton_does(monkeypatch, n_classes):
    monkeypatch.setattr("sentikit.classifiers.logistic._LARGE_ROWS", 100)
    rng = np.random.default_rng(0)
    X, y = csr_array(rng.poisson(0.3, (300, 40))), rng.integers(n_classes, size=300)

    ours, newton = (LogisticRegression(solver=s).fit(X, y) for s in ("auto", "newton"))

    assert ours.n_iter_ > newton.n_iter_
    assert ours.loss_[-1] == pytest.approx(newton.loss_[-1], rel=1e-5)
