import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from scipy.stats import chi2_contingency
from sklearn.metrics import mutual_info_score
from sklearn.utils.estimator_checks import check_estimator

from sentikit import SelectTop, load, rank
from sentikit.features.ranking import chi2, count_tables, mi


def test_the_textbooks_cells_give_its_figures():
    cells = np.array([49.0, 27_652, 141, 774_106])

    assert chi2(*cells) == pytest.approx(284.28632, abs=1e-5)
    assert mi(*cells) == pytest.approx(0.000110536, abs=1e-9)


def test_random_tables_agree_with_scipy_and_scikit_learn():
    for table in np.random.default_rng(0).integers(0, 9, (40, 2, 2)) + np.eye(2, dtype=int):
        cells = table.ravel().astype(float)

        assert_allclose(chi2(*cells), chi2_contingency(table, correction=False)[0], atol=1e-12)
        nats = mutual_info_score(None, None, contingency=table)
        assert_allclose(mi(*cells), nats / np.log(2), atol=1e-12)


def test_a_term_in_every_document_scores_0():
    cells = np.array([3.0, 4, 0, 0])

    assert (chi2(*cells), mi(*cells)) == (0, 0)


@pytest.mark.parametrize("several", [False, True])
def test_the_cells_count_documents_not_occurrences(several):
    rng = np.random.default_rng(0)
    X, y = rng.poisson(0.8, (30, 6)).astype(float), rng.integers(3, size=30)
    members = rng.random((30, 3)) < 0.4 if several else y[:, None] == np.arange(3)

    tables = count_tables(csr_array(X), members if several else y, 3, "chi2")

    for c, own in enumerate(members.T):
        expected = [has[rows].sum(axis=0) for has in (X > 0, X == 0) for rows in (own, ~own)]
        assert_allclose(tables.cells(c), expected)


@pytest.mark.parametrize("by", ["chi2", "mi"])
def test_of_tied_features_the_earlier_are_kept(by):
    X = csr_array(np.tile([[1, 0, 1], [1, 1, 0]], (2, 20)))  # Useless, telling, its mirror image.

    kept = SelectTop(by=by, keep=5).fit(X, [0, 1, 0, 1]).get_support(indices=True)

    assert kept.tolist() == [1, 2, 4, 5, 7]


def test_with_three_classes_a_feature_stands_by_its_best_class():
    X = csr_array([[1, 0], [1, 0], [1, 0], [0, 0], [0, 1], [0, 1]])  # Best χ²: 3 and 6.

    assert SelectTop(keep=1).fit(X, list("aabbcc")).get_support().tolist() == [False, True]


def test_of_iris_the_petals_say_most(iris):
    assert SelectTop(keep=2).fit(iris.samples, iris.labels).get_support(True).tolist() == [2, 3]


def test_an_entry_stored_twice_counts_as_one_document():
    # Column 0 stands in one document, as three entries; column 1 in both documents of class 0.
    X = csr_array((np.ones(5), [0, 1, 0, 0, 1], [0, 4, 5, 5, 5]), shape=(4, 2))

    assert SelectTop(keep=1).fit(X, [0, 0, 1, 1]).get_support().tolist() == [False, True]


@pytest.mark.filterwarnings("ignore")
def test_the_selector_passes_scikit_learns_checks():
    results = check_estimator(SelectTop(keep=2), on_fail=None)

    assert [each["check_name"] for each in results if each["status"] == "failed"] == []


def test_well_filled_sparse_numbers_are_ranked_as_dense_ones_are():
    X, y = np.column_stack([[0, 1, 1, 1] * 5, np.arange(1.0, 21)]), ["a"] * 10 + ["b"] * 10

    sparse, dense = (rank(load(each, y)).to_dict() for each in (csr_array(X), X))

    assert sparse == dense
