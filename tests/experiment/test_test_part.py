"""A test part's terms are looked up, not counted, and all the models share what is found."""

import random
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.svm import SVC

import sentikit

THEIRS = {
    "presence": partial(CountVectorizer, binary=True),
    "tfidf": partial(TfidfVectorizer, sublinear_tf=True),
    "count": CountVectorizer,
}
MODELS = {
    "nb": sentikit.MultinomialNB(),
    "kernel": sentikit.Perceptron(kernel="rbf"),
    "outside": SVC(),  # It sorts the rows of a sparse matrix in place.
    "nbsvm": sentikit.NBSVM(normalise=True, tol=1e-9),
    "logistic": sentikit.LogisticRegression(tol=1e-12),
}


def part(seed, words, size):
    rng = random.Random(seed)
    texts = [" ".join(rng.choices(words.split(), k=rng.randint(1, 9))) for _ in range(size)]
    return sentikit.load(texts, ["neg", "pos"] * (size // 2))


TRAIN, TEST = part(0, "b c d é 好 longerthaneight", 60), part(1, "a b c cc é 好 z", 30)


def lead_of_pos(model, X):
    if hasattr(model, "decision_function"):
        return model.decision_function(X)
    return np.diff(model.predict_log_proba(X))[:, 0]


@pytest.mark.filterwarnings("ignore:Perceptron had not converged")
@pytest.mark.parametrize(("ngrams", "min_df"), [((1, 1), 1), ((1, 3), 2), ((2, 2), 1)])
def test_scores_are_those_of_scikit_learns_vectorisers(ngrams, min_df, in_small_pieces):
    in_small_pieces(120)
    options = {"ngrams": ngrams, "min_df": min_df, "vary": {"weight": list(THEIRS)}}

    result = sentikit.evaluate(TRAIN, MODELS, test=TEST, jobs=2, **options)

    for weight, kind in THEIRS.items():
        vectoriser = kind(ngram_range=ngrams, min_df=min_df, token_pattern=r"\S+")
        X, tested = vectoriser.fit_transform(TRAIN.samples), vectoriser.transform(TEST.samples)
        for name, model in MODELS.items():
            expected = lead_of_pos(clone(model).fit(X, TRAIN.labels), tested)
            found = result.models[f"{name}[weight={weight}]"].scores[:, 1]
            assert_allclose(found, expected, atol=1e-4, err_msg=f"{name}, {weight}")


def test_scores_do_not_depend_on_the_threads_or_on_the_other_models():
    narrow, wide = "svm:weight=tfidf,min_df=2", "multinomial-nb:ngrams=1-3,weight=count"
    alone = sentikit.evaluate(TRAIN, narrow, test=TEST, jobs=1).models[narrow].scores

    for jobs in (1, 3):
        together = sentikit.evaluate(TRAIN, [wide, "cluster-label", narrow], test=TEST, jobs=jobs)

        assert_array_equal(together.models[narrow].scores, alone)
