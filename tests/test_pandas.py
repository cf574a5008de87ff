"""Texts with labels, DataFrames and scikit-learn's tools."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import ConfusionMatrixDisplay
from sklearn.model_selection import cross_val_score

import sentikit


@pytest.fixture(scope="module")
def frame(reviews):
    feedback = [10 if label == "pos" else 9 for label in reviews.labels]
    index = pd.Index([f"r{n}" for n in range(60)], name="key")
    return pd.DataFrame({"text": reviews.samples, "feedback": feedback}, index)


@pytest.fixture(scope="module")
def auto(frame):
    return sentikit.AutoClassifier().fit(frame.text, frame.feedback)


@pytest.mark.parametrize("form", [list, np.array, pd.Series])
def test_labels_may_stand_second(form):
    texts, labels = ["great fun", "so dull", "great cast", "dull plot"], form(["p", "n"] * 2)

    assert sentikit.train(texts, labels).predict(["great", "dull"]) == ["p", "n"]
    assert sentikit.evaluate(texts, labels, folds=2).labels == ["n", "p"]


def test_a_model_may_be_named_after_the_labels():
    texts, labels = ["great fun", "so dull", "great cast", "dull plot"], ["p", "n"] * 2

    assert sentikit.train(texts, labels, model="nbsvm").about["model"] == "nbsvm"
    assert sentikit.train(texts, labels, "logistic").about["model"] == "logistic"
    assert next(iter(sentikit.evaluate(texts, labels, models="svm", folds=2))) == "svm"


def test_a_list_of_models_is_not_taken_for_labels(frame):
    result = sentikit.evaluate(frame, ["multinomial-nb", "majority"], folds=2)

    assert list(result) == ["multinomial-nb", "majority"]
    assert "majority" in result
    assert "x" not in result


def test_results_keep_the_index_of_a_data_frame(frame):
    model = sentikit.train(frame, "multinomial-nb", label_column="feedback")
    result = sentikit.evaluate(frame, "multinomial-nb", label_column="feedback", hold_out=0.5)

    answers, tested = model.answer(frame.text[::-1]).to_frame(), result.to_frame("multinomial-nb")

    assert list(answers.index) == list(frame.index[::-1])
    assert (tested.label == frame.feedback[tested.index]).all()
    assert (
        result.to_frame().accuracy["multinomial-nb"] == (tested.label == tested.prediction).mean()
    )


def test_auto_answers_in_the_type_of_its_labels(auto, frame):
    likeliest = auto.classes_[auto.predict_proba(frame.text).argmax(axis=1)]

    assert auto.classes_.tolist() == [9, 10]
    assert (auto.predict(frame.text) == likeliest).all()
    assert auto.score(frame.text, frame.feedback) == (likeliest == frame.feedback).mean() > 0.9


def test_auto_works_in_scikit_learns_tools(auto, frame):
    plt.switch_backend("agg")
    shown = ConfusionMatrixDisplay.from_estimator(auto, frame.text, frame.feedback)
    plt.close(shown.figure_)
    texts, labels = ["great fun", "so dull"] * 4, [True, False] * 4

    assert shown.confusion_matrix.sum(axis=1).tolist() == [30, 30]
    assert cross_val_score(auto, texts, labels, cv=2).tolist() == [1, 1]


def test_the_weights_of_naive_bayes_are_its_log_ratios():
    """P(great|pos) = (2 + 1) / (3 + 3), and P(great|neg) = (0 + 1) / (2 + 3)."""
    texts, labels = ["great great film", "dull film"], ["pos", "neg"]

    weights = sentikit.train(texts, "multinomial-nb", labels=labels, weight="count").weights()

    assert weights.top("pos") == [("great", pytest.approx(np.log(0.5 / 0.2)))]
    assert weights.to_frame().neg["great"] == pytest.approx(np.log(0.2 / 0.5))


def test_the_other_results_are_frames_too(frame):
    ranking = sentikit.rank(frame, label_column="feedback", top=3)
    verdicts = sentikit.separable("iris").to_frame().set_index("class")

    assert ranking.to_frame().chi2.tolist() == [term.chi2 for term in ranking]
    assert verdicts.separable.to_dict() == {"setosa": True, "versicolor": False, "virginica": False}
    assert sentikit.cluster(frame, label_column="feedback").to_frame().index.equals(frame.index)


@pytest.mark.parametrize(
    ("keyword", "place"), [("class_weight", "with the model"), ("sample_weight", "AutoClassifier")]
)
def test_scikit_learns_weights_are_not_taken_for_the_option_weight(frame, keyword, place):
    with pytest.raises(sentikit.InputError, match=place):
        sentikit.train(frame, "logistic", **{keyword: None})
