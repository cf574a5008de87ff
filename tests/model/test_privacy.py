"""A saved model can be passed on: it holds no contact details, and `auto` no one text's phrases."""

import zipfile

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import sentikit
from sentikit.learners import fitting

PRIVATE = [
    "The delivery was terrible so ring Priya Raman on 07700900123 or praman@example.com",
    "Awful delivery to Larch Close and card 4111 1111 1111 1111 got charged twice",
    "Dull. Write to praman@example.com, or zbigniew at yahoo.fr, or ring 07700900123",
]
CONTACTS = ("07700900123", "praman", "zbigniew", "4111")
NEW = ["Priya Raman was terrible", "larch close", "not good, and charged twice", "qqq"]


@pytest.fixture(scope="module")
def data():
    sample = sentikit.load("sample")
    return sentikit.load([*sample.samples[:40], *PRIVATE * 2], [*sample.labels[:40], *["neg"] * 6])


def saved_text(model, folder):
    model.save(folder / "model")
    with zipfile.ZipFile(folder / "model") as archive:
        return archive.read("model.json").decode()


@pytest.mark.parametrize("tokens", ["words", "whitespace"])
def test_no_model_holds_an_address_or_a_number(data, tokens, tmp_path):
    model = sentikit.train(data, "multinomial-nb", tokens=tokens)
    text = saved_text(model, tmp_path)

    assert "larch" in text
    assert not [each for each in CONTACTS if each in text]
    assert model.has_seen(PRIVATE).all()


def test_nor_does_a_model_of_a_table(data, tmp_path):
    table = {"text": data.samples, "by": ["praman@example.com", "web"] * 23, "label": data.labels}

    text = saved_text(sentikit.train(table, "logistic", feature_columns=["text", "by"]), tmp_path)

    assert '"web"' in text
    assert not [each for each in CONTACTS if each in text]


@pytest.mark.parametrize("options", [{}, {"start_from": "english", "model": "nbsvm"}])
def test_hiding_what_one_text_has_changes_no_answer(data, options, tmp_path, monkeypatch):
    text = saved_text(sentikit.train(data, **options), tmp_path)
    hidden = sentikit.load_model(tmp_path / "model")
    monkeypatch.setattr(fitting, "hide_rare_terms", lambda pipeline, _: pipeline)
    readable = sentikit.train(data, **options)

    assert '"raman"' in saved_text(readable, tmp_path)
    assert '"raman"' not in text  # Though its text is there twice.
    assert "delivery" in hidden.weights().terms
    assert_array_equal(hidden.predict_proba(NEW), readable.predict_proba(NEW))
    assert hidden.explain(NEW[0]) == readable.explain(NEW[0])


def test_a_model_of_many_classes_is_saved_small_and_whole(tmp_path):
    words = np.random.default_rng(0).integers(10**5, size=(200, 12))
    texts = [" ".join(f"w{word}" for word in own) for own in words]
    model = sentikit.train(texts, "svm", labels=[f"c{n % 40}" for n in range(200)], weight="tfidf")

    model.save(tmp_path / "model")

    opened = sentikit.load_model(tmp_path / "model")
    assert_array_equal(opened.weights().values, model.weights().values)
    assert (tmp_path / "model").stat().st_size < model.weights().values.nbytes / 12
