"""With many classes, the weights of terms are kept in 32 bits."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import random_array

import sentikit
from sentikit._support import csr


@pytest.mark.parametrize("kind", [sentikit.SVM, sentikit.LogisticRegression])
def test_coef_still_has_64_bits_and_gives_the_scores(kind):
    X = random_array((44, 30), density=0.2, format="csr", rng=0)

    model = kind().fit(X, np.arange(44) % 11)

    assert model.coef_.dtype == np.float64
    assert_allclose(X @ model.coef_.T + model.intercept_, model.decision_function(X), atol=1e-12)


def test_scoring_one_row_sums_in_64_bits_and_copies_no_weights():
    weights = np.random.default_rng(0).random((2, 100_000), np.float32)
    X = random_array((1, 100_000), density=0.001, format="csr", dtype=np.float32, rng=0)
    assert_allclose(csr.dot(X, weights), X.astype(float) @ weights.T.astype(float), rtol=1e-13)

    tracemalloc.start()
    csr.dot(X, weights)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert peak < weights[0].nbytes
