import numpy as np
import pytest
from scipy.sparse import csr_array

from sentikit.classifiers.cluster_label import k_means


@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_large_data_sorted_by_group_ends_on_the_means_of_all_its_rows(form):
    groups = np.repeat([0, 1, 2], [100_000, 19_000, 1_000])
    X = 50.0 * groups[:, None] + np.random.default_rng(0).normal(size=(len(groups), 2))
    found = k_means(form(X), 3, 0)
    order = np.argsort(found.cluster_centers_[:, 0])
    assert np.array_equal(found.labels_, order[groups])
    means = np.array([X[groups == group].mean(axis=0) for group in range(3)])
    assert found.cluster_centers_[order] == pytest.approx(means, abs=1e-9)
