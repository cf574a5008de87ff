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
