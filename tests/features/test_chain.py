"""From samples to a matrix, learning from the training rows alone."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array, issparse
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    MaxAbsScaler,
    PolynomialFeatures,
    StandardScaler,
)

import sentikit
from sentikit.features.chain import learn_features
from sentikit.features.corpus import Corpus, Rows
from sentikit.features.settings import FeatureSettings, feature_settings
from sentikit.features.terms import Terms
from sentikit.learners.dataset_corpus import make_corpus


def encoded(data, rows, transformer=None, **options):
    """Learn from the first `rows`; return the matrix of every row, and its columns' names."""
    corpus = make_corpus(data, 1)
    train = corpus.training(np.arange(rows))
    features = learn_features(train, feature_settings(options), transformer)
    X = features.transform(corpus.everything())
    return X.toarray() if issparse(X) else X, features.names(np.arange(X.shape[1]))


def numbers(X):
    return sentikit.load(X, np.arange(X.shape[0]) % 2)


@pytest.mark.parametrize(
    ("options", "steps"),
    [
        ({}, []),
        ({"scale": True}, [StandardScaler()]),
        ({"reduce": 2}, [PCA(2)]),
        ({"map": "poly2"}, [PolynomialFeatures(2, include_bias=False)]),
    ],
)
def test_numbers_are_imputed_and_shaped_as_scikit_learn_does(options, steps):
    X = np.random.default_rng(0).normal(5, [1, 2, 9], (30, 3))
    X[[2, 25], 1] = np.nan
    theirs = make_pipeline(SimpleImputer(strategy="median"), *steps).fit(X[:20])

    assert_allclose(encoded(numbers(X), 20, **options)[0], theirs.transform(X))


@pytest.mark.parametrize(
    ("options", "theirs"),
    [({"scale": True}, MaxAbsScaler()), ({"reduce": 2}, TruncatedSVD(2, random_state=0))],
)
def test_sparse_numbers_are_never_centred(options, theirs):
    X = csr_array(np.random.default_rng(0).integers(-2, 5, (30, 4)).astype(float))

    expected = csr_array(theirs.fit(X[:20]).transform(X)).toarray()
    assert_allclose(encoded(numbers(X), 20, **options)[0], expected)


def test_a_constant_or_empty_column_scales_to_0():
    X = np.column_stack([np.full(6, 0.1), np.full(6, np.nan)])

    assert_allclose(encoded(numbers(X), 6, scale=True)[0], 0, atol=1e-15)


def test_a_mixed_table_sets_numbers_categories_and_terms_side_by_side():
    table = {
        "text": ["so good", "so bad", "good", "so new"],
        "age": [1, None, 3, None],
        "shop": ["east", "", "east", "west"],
        "label": list("abab"),
    }
    data = sentikit.load(table, text_column="text", feature_columns=["age", "shop"])

    X, names = encoded(data, 3)

    assert names == ["age", "bad", "good", "so", "shop=(missing)", "shop=east"]
    assert X[[1, 3]].tolist() == [[2, 1, 0, 1, 1, 0], [2, 0, 0, 1, 0, 0]]


def test_names_follow_the_columns_through_every_step(iris):
    length, width = "petal length (cm)", "petal width (cm)"
    products = [f"{length} × {length}", f"{length} × {width}", f"{width} × {width}"]

    assert encoded(iris, 150, keep=2, map="poly2")[1] == [length, width, *products]
    assert encoded(iris, 150, reduce=2)[1] == ["component 1", "component 2"]


def test_a_transformer_is_fitted_on_a_copy_and_on_the_training_rows(iris):
    scaler = StandardScaler()

    X, names = encoded(iris, 50, scaler)

    assert_allclose(X[:50].mean(axis=0), 0, atol=1e-12)
    assert names == ["x0", "x1", "x2", "x3"] and not hasattr(scaler, "mean_")


def test_a_transformer_without_names_has_its_columns_numbered(iris):
    assert encoded(iris, 9, FunctionTransformer(lambda X: X[:, :1]))[1] == ["feature 1"]


@pytest.mark.parametrize("form", [np.array, csr_array])
def test_a_value_whose_square_would_overflow_is_refused_by_its_column(form):
    with pytest.raises(sentikit.InputError, match="'column 2' holds a value past the limit"):
        encoded(numbers(form([[1.0, 2.0], [3.0, -1e200]])), 2, scale=True)


def test_repeated_training_rows_do_not_let_in_the_words_of_other_rows():
    corpus = Corpus(["good", "bad", "secret"])

    terms = Terms.learn(Rows(corpus, np.array([0, 1, 1])), FeatureSettings())

    assert terms.names(np.arange(terms.width)) == ["bad", "good"]
