"""Predicting, explaining and confidence."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.special import softmax

import sentikit
from sentikit.learners.calibration import fit_temperature
from sentikit.model import model as model_module

TEXTS = ["a dull and boring waste", "", "loved it, wonderful and warm", "zzz"]


@pytest.fixture(scope="module")
def model(reviews):
    return sentikit.train(reviews, "logistic")


def test_the_temperature_that_made_the_labels_is_found_again():
    rng = np.random.default_rng(0)
    scores = rng.normal(0, 40, (5000, 3))
    y = rng.multinomial(1, softmax(scores / 25, axis=1)).argmax(axis=1)
    several = rng.random(scores.shape) < 1 / (1 + np.exp(-scores / 25))

    assert fit_temperature(scores, y) == pytest.approx(25, rel=0.05)
    assert fit_temperature(scores, several) == pytest.approx(25, rel=0.05)


def test_eight_right_answers_earn_a_confidence_of_nine_in_ten():
    T = fit_temperature(np.array([[0.0, 2.0]] * 8), np.ones(8, int))

    assert softmax([0, 2 / T])[1] == pytest.approx(9 / 10, abs=1e-4)


@pytest.mark.parametrize(
    "estimator",
    [sentikit.MultinomialNB(), sentikit.GaussianNB(), sentikit.SVM(kernel="rbf", multiclass="ovo")],
    ids=repr,
)
def test_calibration_never_changes_a_label(iris, estimator):
    trained = sentikit.train(iris, estimator, scale=False)

    expected = estimator.fit(iris.samples, iris.labels).predict(iris.samples).tolist()
    assert trained.predict(iris.samples) == expected
    assert [trained.labels[c] for c in trained.predict_proba(iris.samples).argmax(1)] == expected


def test_confidence_is_calibrated_on_rows_that_were_held_out():
    rng = np.random.default_rng(0)
    noise = sentikit.load(rng.normal(size=(100, 60)), ["a", "b"] * 50)

    trained = sentikit.train(noise, "gaussian-nb")

    assert trained.predict_proba(rng.normal(size=(200, 60))).max(axis=1).mean() < 0.62


@pytest.mark.parametrize(
    ("texts", "labels", "options"),
    [(["good", "bad"], "pn", {}), (["good a", "good b", "c", "d"], "ppnn", {"min_df": 2})],
)
def test_data_too_small_to_hold_any_out_still_trains(texts, labels, options):
    trained = sentikit.train(sentikit.load(texts, list(labels)), "svm", **options)

    assert (trained.predict("good"), trained.about["held_out"]) == (["p"], None)


def test_tuning_says_what_it_chose_and_what_it_saw():
    data = sentikit.load(["dog bites man", "man bites dog"] * 4, ["dull", "news"] * 4)

    trained = sentikit.train(data, "multinomial-nb", tune={"ngrams": [1, 2]})

    assert trained.about["chosen"] == {"ngrams": 2}
    assert trained.about["held_out"].items() >= {"instances": 8, "accuracy": 1}.items()
    assert "ngrams: 2" in trained._repr_html_()


def test_a_label_is_withheld_only_below_the_confidence_asked_for(model):
    confidence = model.predict_proba(TEXTS).max(axis=1)

    withheld = [label is None for label in model.predict(TEXTS, abstain=confidence.max())]

    assert withheld == (confidence < confidence.max()).tolist()


def test_answers_do_not_depend_on_how_many_are_asked_at_once(model, monkeypatch):
    together = model.predict_proba(TEXTS)
    monkeypatch.setattr(model_module, "_ROWS_AT_ONCE", 3)

    assert_allclose(model.predict_proba(np.array(TEXTS)), together)
    assert model.predict_proba([]).shape == (0, 2)


@pytest.mark.parametrize(
    ("data", "name"),
    [
        ("reviews", "multinomial-nb:weight=count"),
        ("reviews", "bernoulli-nb:weight=count"),
        ("reviews", "nbsvm:normalise=true,ngrams=1-2"),
        ("reviews", "auto"),
        ("iris", "gaussian-nb"),
        ("iris", "logistic:map=poly2"),
        ("shop", "logistic"),
    ],
)
def test_an_explanation_sums_to_the_lead_that_gives_the_confidence(request, data, name):
    data = request.getfixturevalue(data)
    trained = sentikit.train(data, name)

    for sample in data.samples[-3:]:
        why = trained.explain(sample)
        P = dict(zip(trained.labels, trained.predict_proba([sample])[0], strict=True))
        lead = trained._pipeline.temperature * np.log(P[why.label] / P[why.rival])
        assert [why.label, why.rival] == sorted(P, key=P.get, reverse=True)[:2]
        assert why.bias + sum(push for _, push in why.terms) == pytest.approx(lead, abs=1e-5)
        assert sum(push for _, push in why._summary()) == pytest.approx(why.score)


def test_naive_bayes_is_explained_by_its_likelihood_ratios():
    trained = sentikit.train(sentikit.load(["good", "good", "bad"], list("ppn")), "multinomial-nb")

    why = trained.explain("good bad new")

    ratios = {"good": (3 / 4) / (1 / 3), "bad": (1 / 4) / (2 / 3)}
    assert dict(why.terms) == pytest.approx({term: np.log(r) for term, r in ratios.items()})
    assert str(why) == "p over n by 0.523: good +0.811, bad -0.981, (bias) +0.693"
    assert "For p over n" in why._repr_html_()
    assert len({why, trained.explain("good bad new"), trained.explain("bad")}) == 2


def test_votes_are_explained_by_the_duel_between_the_first_two(iris):
    trained = sentikit.train(iris, "logistic:multiclass=ovo", scale=False)
    duel = sentikit.LogisticRegression().fit(iris.samples[50:], iris.labels[50:])

    why = trained.explain(iris.samples[-1])

    assert (why.label, why.rival) == ("virginica", "versicolor")
    assert why.score == pytest.approx(duel.decision_function(iris.samples[-1:])[0])


def test_several_labels_come_as_a_tuple_and_each_has_its_own_probability(tagged):
    trained = sentikit.train(tagged, "logistic")

    why, P = trained.explain("fear a"), trained.predict_proba(["fear a"])[0, 1]

    assert trained.predict(["joy anger b", "fear c"]) == [("anger", "joy"), ("fear",)]
    assert (why.label, why.rival, why.terms[0][0]) == ("fear", "not fear", "fear")
    assert why.score == pytest.approx(trained._pipeline.temperature * np.log(P / (1 - P)))


def test_with_several_labels_confidence_is_that_every_one_is_right(tagged):
    trained = sentikit.train(tagged, "logistic")
    [[anger, fear, joy]] = trained.predict_proba(["fear a"])
    confidence = (1 - anger) * fear * (1 - joy)

    assert trained.predict("fear a", abstain=confidence - 1e-9) == [("fear",)]
    assert trained.predict("fear a", abstain=confidence + 1e-9) == [None]


def test_numeric_columns_are_matched_by_name(iris):
    trained = sentikit.train(iris, "gaussian-nb")
    backwards = {column.name: iris.samples[:, j] for j, column in [*enumerate(iris.columns)][::-1]}

    assert trained.predict(backwards) == trained.predict(iris.samples)
    assert trained.predict([]) == []


def test_what_cannot_be_answered_is_refused(iris, model):
    kernel = sentikit.train(iris, "svm:kernel=poly,degree=10")

    with pytest.raises(sentikit.InputError, match="cannot be explained"):
        kernel.explain(iris.samples[0])
    with pytest.raises(sentikit.InputError, match="scores are too large"):
        kernel.predict([[1e34] * 4])
    with pytest.raises(sentikit.InputError, match="one sample, not 4"):
        model.explain(TEXTS)
    with pytest.raises(sentikit.InputError, match="takes the columns"):
        sentikit.evaluate(
            iris, [sentikit.train(iris, "majority"), sentikit.train(narrow(iris), "svm")]
        )


def narrow(iris):
    return sentikit.load(iris.samples[::5, :2], iris.labels[::5])


def test_answers_do_not_depend_on_how_the_texts_are_batched(monkeypatch):
    trained, texts = sentikit.load_model(), sentikit.load("sample").samples
    whole = trained.predict(texts), trained.predict_proba(texts).tolist()

    monkeypatch.setattr("sentikit.model.model._CHARACTERS_AT_ONCE", 1000)

    assert (trained.predict(texts), trained.predict_proba(texts).tolist()) == whole


@pytest.mark.parametrize("kind", ["csr_array", "csr_matrix", "coo_matrix", "lil_array"])
def test_a_sparse_row_of_any_format_is_explained_like_a_dense_one(kind):
    X = np.array([[1.0, 0], [0, 1], [2, 0], [0, 2]])
    model = sentikit.train(X, "multinomial-nb", labels=list("abab"))

    assert model.explain(getattr(sparse, kind)(X[:1])) == model.explain(X[0])
