"""A model answers with labels of the type that it was trained on."""

import numpy as np
import pandas as pd
import pytest

import sentikit

TEXTS = ["great fun", "so dull", "great cast", "dull plot"]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ([1, 0, 1, 0], [1, 0]),
        (np.array([True, False, True, False]), [True, False]),
        ([4.5, 1.0, 4.5, 1.0], [4.5, 1.0]),
        (pd.array([1, 0, 1, 0], dtype="Int64"), [1, 0]),
        (pd.Series([True, False, True, False], dtype="boolean"), [True, False]),
        (pd.Categorical([5, 1, 5, 1]), [5, 1]),
        (["1", "0", "1", "0"], ["1", "0"]),
    ],
)
def test_labels_keep_their_type_in_a_list_in_a_frame_and_after_saving(labels, expected, tmp_path):
    from_list = sentikit.train(TEXTS, labels=labels, model="multinomial-nb")
    frame = pd.DataFrame({"text": TEXTS, "label": labels})
    sentikit.train(frame, model="multinomial-nb").save(tmp_path / "a.sentikit")

    for model in (from_list, sentikit.load_model(tmp_path / "a.sentikit")):
        assert repr(model.predict(["great", "dull"])) == repr(expected)


def test_a_model_with_integer_labels_can_be_summarised_tested_and_trained_on():
    texts, labels = [f"{text} {n}" for n in range(8) for text in TEXTS], [1, 0] * 16
    model = sentikit.train(TEXTS, labels=labels[:4], model="multinomial-nb")

    assert model.weights().top(1)[0][0] == "great"
    assert sentikit.summarise(texts, model).instances == 32
    tested = sentikit.evaluate(texts, labels=labels, models=[model]).to_dict()
    assert tested["models"][0]["accuracy"] == 1
    assert sentikit.train(texts, labels=labels, start_from=model).predict(["great"]) == [1]


@pytest.mark.parametrize("dtype", ["int64", "Int64", "boolean"])
def test_evaluate_audit_and_the_estimators_answer_in_the_type_of_the_column(dtype):
    texts = pd.Series([f"{text} n{n}" for n in range(10) for text in TEXTS], range(100, 140))
    truth = pd.Series([1, 0] * 20, texts.index).astype(dtype)
    given = truth.copy()
    given[100] = truth[101]

    result = sentikit.evaluate(texts, truth, "multinomial-nb", folds=2)
    suspects = sentikit.audit(texts, given, model="multinomial-nb", top=1)
    auto = sentikit.AutoClassifier().fit(texts[:4], truth[:4])

    expected = repr(truth.tolist())
    assert repr(result.to_frame("multinomial-nb").prediction.tolist()) == expected
    assert repr(list(result.predictions("multinomial-nb").values())) == expected
    assert repr(auto.predict(texts).tolist()) == expected
    (suspect,) = suspects.suspects
    assert repr([suspect.suggested, suspect.given]) == repr(truth.tolist()[:2])
    assert "great fun n0" in str(suspects)


def test_a_report_shows_the_mistakes_among_integer_labels(tmp_path):
    texts, labels = [f"{text} n{n}" for n in range(5) for text in TEXTS], [17, 17, *[42, 17] * 9]

    report = sentikit.evaluate(texts, labels, "multinomial-nb", folds=2).write_report(tmp_path)

    assert "great fun n0" in report.read_text("utf-8")


def test_an_estimator_says_that_labels_are_missing():
    labels = pd.Series([1, 0, None, 0], dtype="Int64")

    for estimator, X in [(sentikit.AutoClassifier(), TEXTS), (sentikit.SVM(), np.eye(4))]:
        with pytest.raises(sentikit.InputError, match="missing in 1 of the 4 rows"):
            estimator.fit(X, labels)
