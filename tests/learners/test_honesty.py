"""Nothing is learned from the instances that are tested."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import sentikit
from sentikit import LogisticRegression, MultinomialNB, SelectTop, Vectoriser

FOLDS = StratifiedKFold(3, shuffle=True, random_state=0)


def log_odds(pipeline, data):
    found = cross_val_predict(
        pipeline, data.samples, data.labels, cv=FOLDS, method="predict_log_proba"
    )
    return found - np.log(-np.expm1(found))


def scores(*given, **options):
    return next(iter(sentikit.evaluate(*given, **options).models.values())).scores


@pytest.mark.parametrize(
    "settings",
    [
        {"weight": "count", "min_count": 3},
        {"weight": "tfidf", "ngrams": (1, 2), "min_df": 2},
        {"negation": True, "stop_words": ["the"], "ngrams": (2, 3)},
    ],
)
@pytest.mark.parametrize("selection", [{}, {"select": "mi", "keep": 20}])
def test_tokenising_once_equals_refitting_in_each_fold(reviews, settings, selection):
    selector = [SelectTop(by="mi", keep=20)] if selection else []
    refitted = make_pipeline(Vectoriser(**settings), *selector, MultinomialNB())

    once = scores(reviews, "multinomial-nb", folds=3, features=Vectoriser(**settings), **selection)

    assert_allclose(once, log_odds(refitted, reviews), atol=1e-6)


def test_each_cell_of_a_grid_equals_a_run_of_its_own(reviews):
    vary = {"ngrams": [1, 2, "1-3"], "keep": [5, 50]}

    grid = list(sentikit.evaluate(reviews, "multinomial-nb", folds=2, vary=vary).models.values())

    for cell in grid[:-1]:
        assert_allclose(cell.scores, scores(reviews, "multinomial-nb", folds=2, **cell.varied))
    assert len(grid) == 6 + 1


def test_scaling_is_fitted_inside_each_fold(iris):
    refitted = make_pipeline(StandardScaler(), LogisticRegression())

    assert_allclose(scores(iris, "logistic", folds=3), log_odds(refitted, iris), atol=1e-6)


def test_a_foreign_vectoriser_is_refitted_in_each_fold(reviews):
    found = scores(reviews, MultinomialNB(), features=TfidfVectorizer(), folds=3)

    assert_allclose(found, log_odds(make_pipeline(TfidfVectorizer(), MultinomialNB()), reviews))


@pytest.mark.parametrize("choice", [{"keep": 100}, {"tune": {"keep": [30, 100]}}])
def test_random_labels_score_at_chance_where_a_leak_would_score_high(choice):
    rng = np.random.default_rng(0)
    texts = [" ".join(f"w{word}" for word in rng.integers(1000, size=25)) for _ in range(200)]
    labels = ["neg", "pos"] * 100
    leaked = SelectTop(keep=100).fit_transform(Vectoriser().fit_transform(texts), labels)

    honest = sentikit.evaluate(sentikit.load(texts, labels), "multinomial-nb", folds=3, **choice)

    assert (cross_val_predict(MultinomialNB(), leaked, labels, cv=FOLDS) == labels).mean() > 0.8
    assert honest["multinomial-nb"]["accuracy"] == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("model", ["em-nb", "cluster-label", "logistic:reduce=3"])
def test_a_tested_text_is_scored_the_same_whatever_else_is_tested(reviews, model):
    train = sentikit.load(reviews.samples[:40], reviews.labels[:40])
    few, many = (sentikit.load(reviews.samples[40:n], reviews.labels[40:n]) for n in (42, 60))
    options = {"labelled": 10, "weight": "tfidf"}

    beside_many = scores(train, model, test=many, **options)

    assert_allclose(scores(train, model, test=few, **options), beside_many[:2])


@pytest.mark.parametrize(
    ("model", "learns"), [("em-nb", True), ("cluster-label", True), ("multinomial-nb", False)]
)
def test_only_the_semi_supervised_models_read_unlabelled_texts(model, learns):
    texts = ["good", "bad"] * 2 + ["good superb", "bad awful"] * 9
    data = sentikit.load(texts, ["pos", "neg"] * 2 + [None] * 18)
    test = sentikit.load(["superb", "awful"], ["pos", "neg"])

    accuracy = sentikit.evaluate(data, {"it": model}, test=test, labelled=2)["it"]["accuracy"]

    assert accuracy == (1 if learns else 0.5)


def test_with_few_labels_a_supervised_models_vocabulary_is_that_of_those_few():
    data = sentikit.load([f"word{n}" for n in range(12)], ["neg", "pos"] * 6)

    model = sentikit.train(data, "multinomial-nb", labelled=4)

    assert sum(bool(model.explain(text).terms) for text in data.samples) == 4
    assert model.about["held_out"]["instances"] == 4  # Calibration sees no hidden label either.


def test_results_do_not_depend_on_the_threads(reviews, tagged):
    for data, tune in ((reviews, {"keep": [5, 30]}), (tagged, {})):
        options = {"folds": 2, "tune": tune, "significance": "permutation"}
        one, three = (sentikit.evaluate(data, "svm:C=0.1", jobs=n, **options) for n in (1, 3))

        assert one.to_dict() == three.to_dict()


def test_unlabelled_copies_of_test_texts_are_not_learned_from():
    test = sentikit.load(["good new", "bad old"], ["pos", "neg"])

    def given(*spare):
        texts = ["good", "bad", "good fun", *spare]
        data = sentikit.load(texts, ["pos", "neg", ""] + [""] * len(spare))
        return scores(data, "em-nb", test=test)

    assert_allclose(given(*test.samples), given())


@pytest.mark.parametrize("nested_rows", [1000, 10], ids=["few rows", "many rows"])
def test_the_held_out_accuracy_of_a_choice_is_not_the_score_that_made_it(nested_rows, monkeypatch):
    """On random labels the best of four cells scores well above a half. New rows do not."""
    monkeypatch.setattr("sentikit.learners.choosing._NESTED_ROWS", nested_rows)
    rng, found = np.random.default_rng(0), []
    for _ in range(10):
        data = sentikit.load(rng.random((40, 15)), np.repeat([0, 1], 20))
        model = sentikit.train(data, "gaussian-nb", jobs=1, tune={"keep": [1, 2, 4, 8]})
        found.append(model.about["held_out"]["accuracy"])

    assert np.mean(found) == pytest.approx(0.5, abs=0.04)
    assert model.about["held_out"]["instances"] == 40
