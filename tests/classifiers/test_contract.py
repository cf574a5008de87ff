"""What every model promises, whatever its maths."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import coo_array, csc_matrix, csr_array
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.estimator_checks import check_estimator
from threadpoolctl import threadpool_limits

from sentikit import NBSVM, SVM, InputError, LogisticRegression, MultinomialNB, Perceptron, limits
from sentikit.classifiers import cluster_label, em_nb
from sentikit.classifiers.estimators import Wrapper

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


class EMNaiveBayes(Wrapper, em_nb.EMNaiveBayes):
    pass


class ClusterLabel(Wrapper, cluster_label.ClusterLabel):
    pass


PLAIN = [kind() for kind in Wrapper.__subclasses__()]
VARIANTS = [SVM(kernel="rbf"), Perceptron(kernel="poly", multiclass="ovo"), NBSVM(normalise=True)]
COUNTS = np.random.default_rng(0).poisson(1.0, (24, 5))
LABELS = np.array([10, 9, 2] * 8)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("model", PLAIN + VARIANTS[:2], ids=repr)
def test_it_passes_scikit_learns_checks(model, jit):
    with threadpool_limits(1):
        results = check_estimator(model, on_fail=None)

    failed = {each["check_name"] for each in results if each["status"] == "failed"}
    if isinstance(model, SVM | NBSVM | Perceptron):  # They stop short of the optimum, as theirs do.
        failed = {name for name in failed if "sample_weight_equivalence" not in name}
    assert failed == set()


@pytest.mark.parametrize(
    "model", [SVM(tol=1e-9), NBSVM(tol=1e-9), Perceptron(shuffle=False)], ids=repr
)
def test_a_row_of_weight_two_counts_as_two_rows(model):
    weights = np.arange(24) % 4
    repeated = clone(model).fit(COUNTS.repeat(weights, axis=0), LABELS.repeat(weights))

    assert_allclose(model.fit(COUNTS, LABELS, weights).coef_, repeated.coef_, atol=1e-2)


def in_pieces(X):
    """Store each count as that many ones, with the columns in falling order."""
    columns = np.concatenate([np.repeat(np.arange(X.shape[1]), row)[::-1] for row in X])
    return csr_array((np.ones(len(columns)), columns, np.append(0, X.sum(1).cumsum())), X.shape)


@pytest.mark.parametrize("model", PLAIN + VARIANTS, ids=repr)
def test_the_form_of_the_matrix_changes_no_score_and_is_left_alone(model):
    pieces = in_pieces(COUNTS)
    forms = [csr_array(COUNTS), coo_array(COUNTS), csc_matrix(COUNTS), pieces]
    if not isinstance(model, ClusterLabel):  # It scales sparse rows to unit length.
        forms.append(COUNTS)

    first, *others = (clone(model).fit(X, LABELS)._scores(X) for X in forms)

    for scores in others:
        assert_allclose(scores, first, atol=1e-6)
    assert_array_equal(pieces.indices, in_pieces(COUNTS).indices)


@pytest.mark.parametrize("kind", [LogisticRegression, SVM, Perceptron, NBSVM])
def test_balanced_classes_each_weigh_the_same_in_all(kind):
    y = np.array(["rare"] * 6 + ["usual"] * 18)
    by_hand = kind(class_weight={"rare": 24 / 12, "usual": 24 / 36}).fit(COUNTS, y)

    assert_allclose(kind(class_weight="balanced").fit(COUNTS, y).coef_, by_hand.coef_)
    assert not np.allclose(kind().fit(COUNTS, y).coef_, by_hand.coef_)


@pytest.mark.parametrize("kind", [LogisticRegression, SVM, Perceptron])
@pytest.mark.parametrize(("multiclass", "classifiers"), [("ovr", 10), ("ovo", 45)])
def test_ten_classes_take_ten_or_45_classifiers(kind, multiclass, classifiers):
    X, y = np.eye(10), np.arange(10)

    model = kind(multiclass=multiclass).fit(X, y)

    assert model.coef_.shape == (classifiers, 10)
    assert_array_equal(model.predict(X), y)


@pytest.mark.parametrize("kind", [LogisticRegression, SVM, Perceptron, NBSVM])
def test_stopping_early_is_said(kind):
    with pytest.warns(ConvergenceWarning, match="after 1 epochs"):
        assert not kind(max_epochs=1).fit(COUNTS, LABELS).converged_


@pytest.mark.parametrize(
    ("model", "X", "y", "message"),
    [
        (SVM(), [[1], [2]], ["a", "a"], "one class, 'a'"),
        (MultinomialNB(), [[1], [-2]], [0, 1], "needs counts"),
        (MultinomialNB(alpha=-1), [[1], [2]], [0, 1], "alpha cannot be -1"),
        (SVM(C=float("nan")), [[1], [2]], [0, 1], "C cannot be nan"),
        (SVM(class_weight={"poss": 2}), [[1], [2]], ["neg", "pos"], "Did you mean 'pos'"),
        (SVM(kernel="poly", gamma=1), [[1e20], [2]], [0, 1], "too large"),
        (SVM(kernel="rbf"), [[1e9], [1e9 + 1]], [0, 1], "too far from 0"),
        (SVM(kernel="rbf"), np.ones((limits.KERNEL_ROWS + 2, 1)), [0, 1] * 10_001, "limit"),
    ],
)
def test_what_cannot_be_fitted_is_refused(model, X, y, message):
    with pytest.raises(InputError, match=message):
        model.fit(X, y)
