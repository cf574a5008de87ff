import pickle
import random

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from sentikit import InputError, MultinomialNB, SelectTop, Vectoriser, limits

THEIRS = {
    "count": CountVectorizer,
    "presence": lambda **settings: CountVectorizer(binary=True, **settings),
    "tfidf": lambda **settings: TfidfVectorizer(sublinear_tf=True, **settings),
}


def random_texts(seed, words):
    rng = random.Random(seed)
    return [" ".join(rng.choices(words.split(), k=rng.randrange(10))) for _ in range(40)]


@pytest.mark.parametrize("ngrams", [(1, 1), (1, 2), (2, 2), (1, 3), (2, 4)])
@pytest.mark.parametrize(("weight", "min_df"), [("count", 1), ("presence", 2), ("tfidf", 3)])
def test_terms_and_weights_are_scikit_learns(ngrams, weight, min_df, in_small_pieces):
    in_small_pieces(150)
    seen, new = random_texts(0, "a ab b é 好"), random_texts(1, "a aa ab b 好 z")
    ours = Vectoriser(ngrams=ngrams, weight=weight, min_df=min_df)
    theirs = THEIRS[weight](ngram_range=ngrams, min_df=min_df, token_pattern=r"\S+")

    assert_allclose(ours.fit_transform(seen).toarray(), theirs.fit_transform(seen).toarray())
    assert_array_equal(ours.get_feature_names_out(), theirs.get_feature_names_out())
    assert_allclose(ours.transform(new).toarray(), theirs.transform(new).toarray())


def test_the_matrix_is_csr_with_32_bit_indices_whatever_the_threads(reviews, in_small_pieces):
    in_small_pieces(1000)
    one, three = (Vectoriser(ngrams="1-2", jobs=n).fit_transform(reviews.samples) for n in (1, 3))

    assert (one.format, one.indices.dtype, one.indptr.dtype) == ("csr", np.int32, np.int32)
    assert_array_equal(one.toarray(), three.toarray())


def test_a_count_may_pass_what_a_byte_holds():
    assert Vectoriser(weight="count").fit_transform(["a " * 300]).toarray().tolist() == [[300]]


def test_by_default_no_negator_is_dropped():
    X = Vectoriser().fit_transform(["good", "not good", "never good"])

    assert X.toarray().tolist() == [[1, 0, 0], [1, 0, 1], [1, 1, 0]]


def test_an_empty_text_and_no_texts_have_no_terms():
    fitted = Vectoriser(weight="tfidf").fit(["fine", "", "weak"])

    assert fitted.get_feature_names_out().tolist() == ["fine", "weak"]
    assert fitted.transform(["", "unseen"]).toarray().tolist() == [[0, 0], [0, 0]]
    assert fitted.transform([]).shape == (0, 2)


def test_it_survives_pickle_and_clones_unfitted(reviews):
    fitted = Vectoriser(ngrams=(1, 2), weight="tfidf", negation=True).fit(reviews.samples)
    copy = pickle.loads(pickle.dumps(fitted))

    assert (copy.transform(reviews.samples) != fitted.transform(reviews.samples)).nnz == 0
    assert clone(fitted).get_params() == fitted.get_params()
    with pytest.raises(NotFittedError):
        clone(fitted).transform(["good"])


def test_a_grid_search_finds_that_word_order_needs_bigrams():
    pipeline = make_pipeline(Vectoriser(), SelectTop(keep=2), MultinomialNB())
    search = GridSearchCV(pipeline, {"vectoriser__ngrams": [(1, 1), (1, 2)]}, cv=2)

    search.fit(["dog bites man", "man bites dog"] * 4, ["dull", "news"] * 4)

    assert search.cv_results_["mean_test_score"].tolist() == [0.5, 1.0]


@pytest.mark.parametrize(
    ("settings", "texts", "message"),
    [
        ({}, "one text", "list of texts"),
        ({}, np.array([["a"], ["b"]]), "list of texts"),
        ({}, ["a", None], "Text 2 is None"),
        ({}, ["", " "], "vocabulary is empty"),
        ({}, ["x" * (limits.DOCUMENT_BYTES + 1)], "limit"),
        ({"min_df": 2}, ["a", "b"], "vocabulary is empty"),
        ({"ngrams": (2, 1)}, ["a"], "ngrams cannot be"),
        ({"weight": "tf-idf"}, ["a"], "Did you mean 'tfidf'"),
        ({"stem": "englsh"}, ["a"], "Did you mean 'english'"),
        ({"stop_words": "english"}, ["a"], "list of words"),
    ],
)
def test_bad_texts_and_settings_are_refused(settings, texts, message):
    with pytest.raises(InputError, match=message):
        Vectoriser(**settings).fit(texts)


@pytest.mark.parametrize("weight", THEIRS)
def test_min_count_cuts_by_occurrences_and_min_df_by_texts(weight):
    texts = ["bad bad bad plot", "good plot", "good cast"]

    def terms(**cut):
        return Vectoriser(weight=weight, **cut).fit(texts).get_feature_names_out().tolist()

    assert terms(min_count=3) == ["bad"]
    assert terms(min_count=2) == ["bad", "good", "plot"]
    assert terms(min_count=2, min_df=2) == ["good", "plot"]
