"""Each formula that the report prints is turned into Python, solved, and gives our weights."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.special import softmax

from sentikit import NBSVM, SVM, LogisticRegression, Perceptron

RNG = np.random.default_rng(0)
X = RNG.poisson(1.5, (40, 2)) + np.array([1.0, 0.0])  # Off centre, so that the bias matters.
LEANING = X @ [1, -0.5] + RNG.normal(size=40)
TWO, THREE = np.where(LEANING > 2.5, 1, -1), np.digitize(LEANING, [1, 2.5])
PYTHON = {
    r"\min_{w, b}\;": "", r"\frac{1}{2}": "0.5 *", r"\sum_c \|w_c\|^2": "(w * w).sum()",
    r"\|w\|^2": "(w * w).sum()", r"C \sum_i": "C * ones @", r"\mathrm{weight}(y_i) \cdot": "W @",
    r"w \cdot \phi(x_i)": "x @ w", r"w \cdot x_i": "x @ w", r"w \cdot z_i": "x @ w",
    r"w \cdot x": "x @ w", r"w \cdot z": "x @ w", r"\sum_t z_t": "x.sum(1)", r"\log o": "log(o)",
    "P(y_i|x_i)": "softmax(x @ w + b, 1)[range(40), y]", "y_i (": "y * (", "^": "**",
    r"\hat{y}) x": "said) * x", r"\hat{y}": "said", "r (": "r * (", r"\leftarrow": "=",
    r"\beta (": "beta * (", ") m (": ") * m * (", "[x @ w + b > 0]": "int(x @ w + b > 0)",
    r", \qquad ": "; ", "\\": "",
}  # fmt: skip
NAMES = {"log": np.log, "exp": np.exp, "max": np.maximum, "softmax": softmax, "ones": np.ones(40)}


def python(latex):
    for written, meant in PYTHON.items():
        latex = latex.replace(written, meant)
    return latex.strip()


def solved(model, x, y):
    """Minimise the objective that `model` prints, and return w and b."""
    n_classes = len(set(y))
    printed = re.search(r"\\min.*", "\n".join(model.describe(n_classes)[0].formulas))[0]
    objective = compile(python(printed), "objective", "eval")
    weights = [(model.class_weight or {}).get(label, 1) for label in y]
    given = NAMES | {"x": x, "y": y, "C": model.C, "W": np.diag(weights)}
    shape = (3,) if n_classes == 2 else (3, n_classes)

    def value(theta):
        theta = theta.reshape(shape)
        return eval(objective, given, {"w": theta[:-1], "b": theta[-1]})

    theta = minimize(value, np.zeros(shape).ravel()).x
    for _ in range(3 * (n_classes == 2)):  # The hinge has corners, at which gradients stall.
        theta = minimize(value, theta, method="Nelder-Mead", tol=1e-9).x
    return theta.reshape(shape)[:-1], theta.reshape(shape)[-1]


@pytest.mark.parametrize(
    "model",
    [
        LogisticRegression(tol=1e-12),
        LogisticRegression(tol=1e-12, C=0.3, class_weight={1: 3}),
        SVM(tol=1e-8, max_epochs=10_000),
        SVM(tol=1e-8, max_epochs=10_000, C=0.3, loss="hinge", class_weight={1: 3}),
        SVM(tol=1e-8, kernel="poly", degree=1, gamma=1, coef0=0),  # So that φ(x) = x.
    ],
    ids=repr,
)
def test_the_objective_of_two_classes_gives_our_scores(model):
    w, b = solved(model, X, TWO)

    assert_allclose(model.fit(X, TWO).decision_function(X), X @ w + b, atol=2e-3)


def test_the_softmax_objective_gives_our_probabilities():
    model = LogisticRegression(tol=1e-12)
    w, b = solved(model, X, THREE)

    assert_allclose(model.fit(X, THREE).predict_proba(X), softmax(X @ w + b, 1), atol=1e-4)


@pytest.mark.parametrize("normalise", [False, True])
def test_nbsvms_formulas_give_our_scores(normalise):
    model = NBSVM(tol=1e-8, normalise=normalise)
    counts = np.column_stack([X[:, 0] > 2, X[:, 0] <= 2]) * (1 + X[:, 1:])
    counts[::3] += 1
    p, q = ((counts[np.equal(TWO, side)] > 0).sum(0) + 1 for side in (1, -1))
    z = counts * np.log(p / p.sum() / (q / q.sum()))
    z /= np.linalg.norm(z, axis=1, keepdims=True) if normalise else 1
    w, b = solved(model, z, TWO)
    given = {"x": z, "w": w, "b": b, "m": abs(w).mean(), "o": sum(TWO > 0) / sum(TWO < 0)}

    score = python(model.describe(2)[0].formulas[1].partition("=")[2])

    expected = eval(score, NAMES | given | {"beta": model.beta})
    assert_allclose(model.fit(counts, TWO).decision_function(counts), expected, atol=1e-4)


@pytest.mark.filterwarnings("ignore:Perceptron had not converged")
def test_the_perceptrons_rule_gives_our_weights():
    model = Perceptron(learning_rate=0.5, shuffle=False, max_epochs=1)
    state = {"w": np.zeros(2), "b": 0, "r": 0.5}

    for state["x"], state["y"] in zip(X, (TWO > 0).astype(int), strict=True):
        exec(python(model.describe(2)[0].formulas[0]), state)

    model.fit(X, TWO)
    assert_allclose([*model.coef_[0], *model.intercept_], [*state["w"], state["b"]])
