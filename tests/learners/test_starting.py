"""--start-from: a trained model, corrected with new labels."""

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from typer.testing import CliRunner

import sentikit
from sentikit.classifiers.scorers import Linear
from sentikit.cli.commands import app
from sentikit.errors import InputError
from sentikit.features.chain import Features
from sentikit.features.encoder import Constant
from sentikit.learners.correction import Adjustable, correct
from sentikit.model.sentiments import map_classes

THREE = ["neg", "neutral", "pos"]
CLEAR = ["An awful, useless mess.", "Wonderful, I love it!"]


def jargon(n, seed=0, labels=("neg", "pos")):
    """Made-up texts whose label is given by a word that english does not know."""
    rng = np.random.default_rng(seed)
    y = np.arange(n) % len(labels)
    filler = ["the", "box", "came", "on", "monday", "with", "a", "lid", "good", "bad"]
    texts = [" ".join([*rng.choice(filler, 8), ("zorp", "blick", "fwee")[c]]) for c in y]
    return sentikit.load(texts, [labels[c] for c in y])


def accuracy(model, data):
    return np.mean(np.array(model.predict(data.samples)) == data.labels)


@pytest.fixture(scope="module")
def started(reviews):
    return sentikit.train(reviews, "logistic", start_from="english")


def test_from_a_blank_model_the_correction_is_logistic_regression():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 4))
    y = (X[:, :3] + rng.normal(size=(60, 3))).argmax(axis=1)
    part = Adjustable(Features(Constant()), Linear(np.zeros((3, 4)), np.zeros(3)), X, (np.eye(4),))

    (member,) = correct([part], y, bias_spread=30)

    expected = LogisticRegression(tol=1e-10).fit(X, y).predict_proba(X)
    assert softmax(member.scorer.scores(X), axis=1) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    ("classes", "known", "expected"),
    [
        (["Positive", "NEG"], THREE, [[0, 0, 1], [1, 0, 0]]),
        (["0", "1"], THREE, [[1, 0, 0], [0, 0, 1]]),
        (["bad", "good", "mixed"], ["neg", "pos"], [[1, 0], [0, 1], [0.5, 0.5]]),
        (["1", "4", "5"], THREE, [[1, 0, 0], [0, 0.5, 0.5], [0, 0, 1]]),
        (["1", "2", "5"], ["pos", "neg"], [[0, 1], [0.25, 0.75], [1, 0]]),
        (["neg", "not neg"], THREE, [[1, 0, 0], [0, 0.5, 0.5]]),
        (["spam", "ham"], ["ham", "spam"], [[0, 1], [1, 0]]),
    ],
)
def test_classes_are_matched_by_meaning(classes, known, expected):
    assert map_classes(classes, known, "it", 1).tolist() == expected


def test_two_labels_keep_what_english_knows():
    model = sentikit.train(["so dull", "great fun"], labels=["NEG", "Good"], start_from="english")

    assert model.predict(CLEAR) == ["NEG", "Good"]
    assert model.about["settings"]["start_from"] == "english"


def test_thirty_labels_do_about_as_well_as_the_start_and_far_better_than_nothing():
    vary = {"start_from": [None, "english"]}
    result = sentikit.evaluate("sample", ["logistic", "english"], labelled=30, folds=2, vary=vary)

    alone, corrected, english, _ = (each["accuracy"] for each in result.to_dict()["models"])
    assert corrected >= max(english - 0.02, alone + 0.1)


@pytest.mark.parametrize("labels", [("neg", "pos"), THREE])
def test_many_labels_teach_words_that_the_start_lacks(labels):
    model = sentikit.train(jargon(300, 0, labels), "multinomial-nb", start_from="english")

    assert accuracy(model, jargon(100, 1, labels)) > 0.95


def test_many_labels_overrule_a_start_that_is_wrong():
    backwards = sentikit.train(jargon(200, labels=("pos", "neg")), "logistic")

    model = sentikit.train(jargon(400), "logistic", start_from=backwards)

    assert accuracy(model, jargon(100, 1)) > 0.95


@pytest.mark.parametrize("first", ["auto", "logistic", "bernoulli-nb", "svm:multiclass=ovr"])
def test_the_file_stands_alone_and_its_explanations_add_up(first, tmp_path):
    sentikit.train(jargon(60, labels=THREE), first).save(start := tmp_path / "first.sentikit")
    labels = ("bad", "mixed", "good")
    model = sentikit.train(jargon(30, 1, labels), "logistic", start_from=start, calibration=False)
    model.save(tmp_path / "second.sentikit")
    start.unlink()

    opened, text = sentikit.load_model(tmp_path / "second.sentikit"), "the lid fwee"

    P = np.sort(opened.predict_proba([text])[0])
    assert opened.predict_proba([text]) == pytest.approx(model.predict_proba([text]))
    assert opened.explain(text).score == pytest.approx(np.log(P[-1] / P[-2]), abs=1e-4)
    assert opened.weights().top("good", 1)[0][0] == "fwee"
    assert opened.about["settings"]["start_from"] == "first.sentikit"


def test_a_model_of_numbers_can_be_the_start(iris):
    first = sentikit.train(iris, "svm:kernel=rbf")

    assert accuracy(sentikit.train(iris, "logistic", labelled=6, start_from=first), iris) > 0.9


def test_it_can_be_tuned_and_given_a_threshold():
    model = sentikit.train(
        "sample", "logistic", start_from="english", labelled=100, tune={"C": [0.1, 10]},
        metric="macro-f1", precision={"neg": 0.9},
    )  # fmt: skip

    assert model.about["chosen"]["C"] in (0.1, 10)
    assert model.about["trained_on"]["instances"] == 100
    assert model.about["threshold"]["precision"] >= 0.9


def test_a_model_remembers_its_own_texts_and_those_of_its_start(started, reviews):
    data = jargon(40)
    second = sentikit.train(data, "logistic", start_from=started)

    assert second.has_seen(data.samples).all()
    assert second.has_seen(reviews.samples).all()
    assert not second.has_seen(jargon(40, 5).samples).any()


def test_what_cannot_start_from_english_is_refused(iris, tagged):
    for data, options, cause in [
        (jargon(10, labels=("ham", "spam")), {}, "tells apart"),
        (iris, {}, "takes the columns"),
        (tagged, {}, "one label for each"),
        (jargon(10), {"tune": {"start_from": [None, "english"]}}, "cannot be tuned"),
    ]:
        with pytest.raises(InputError, match=cause):
            sentikit.train(data, "logistic", start_from="english", **options)


@pytest.mark.parametrize(("more", "suggested"), [([], True), (["--start-from", "english"], False)])
def test_train_suggests_it_when_labels_are_few(more, suggested, tmp_path):
    arguments = ["train", "sample", "-m", "logistic", "--labelled", "40", *more]

    result = CliRunner().invoke(app, [*arguments, "-o", str(tmp_path / "a.sentikit")])

    assert result.exit_code == 0
    assert ("--start-from english" in result.stderr) == suggested
