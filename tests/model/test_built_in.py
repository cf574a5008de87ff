"""The built-in models, as a user meets them."""

import re

import numpy as np
import pytest
from typer.testing import CliRunner

import sentikit
from model_build import behaviours, written
from sentikit.cli.commands import app
from sentikit.model.opening import built_in_file

SHORT = {
    "Love my Echo!": "pos", "No complaints": "pos", "Not bad at all!": "pos", "not good": "neg",
    "I don´t like it": "neg", "it isn&#39;t good": "neg", "so laggy, uninstalled": "neg",
    "👍": "pos", "👍🏽": "pos", "❤️": "pos", "😡😡": "neg", "Thanks 💓💗": "pos", "👎": "neg",
    ":(": "neg", "5/5": "pos", "1/5": "neg", "soooo goooood": "pos",
}  # fmt: skip
UNKNOWN = ["", "  ", "...", "?!", "zxqv", "@bad_airline https://example.org/awful", "好吃!"]


@pytest.fixture(scope="module")
def two():
    return sentikit.load_model(neutral=False)


@pytest.fixture(scope="module")
def three():
    return sentikit.load_model()


def predict(*texts):
    return CliRunner().invoke(app, ["predict", *(part for text in texts for part in ("-t", text))])


@pytest.mark.parametrize("name", ["english", "english-large"])
def test_a_built_in_model_is_small_and_has_two_classes_on_request(name):
    assert built_in_file(name).stat().st_size <= 5_000_000
    assert sentikit.load_model(name, neutral=False).labels == ("neg", "pos")
    assert sentikit.load_model(name).labels == ("neg", "neutral", "pos")


def test_short_texts_emoji_and_slang_get_their_labels(two):
    assert dict(zip(SHORT, two.predict(list(SHORT)), strict=True)) == SHORT


def test_a_plain_fact_is_neutral_and_an_opinion_is_not(three):
    texts = ["The parcel came on Monday.", "Love my Echo!", "👎"]

    assert three.predict(texts) == ["neutral", "pos", "neg"]


def test_a_text_with_no_known_term_gets_no_label_unless_one_is_demanded(two, three):
    assert three.predict(UNKNOWN, abstain=0) == ["neutral"] * len(UNKNOWN)
    for model in (two, three):
        assert model.predict_proba(UNKNOWN).max(axis=1) == pytest.approx([0.5] * len(UNKNOWN))
        assert model.predict(UNKNOWN) == [None] * len(UNKNOWN)


def test_a_built_in_model_can_be_saved_as_a_file(two, tmp_path):
    two.save(tmp_path / "copy.sentikit")

    copy = sentikit.load_model(tmp_path / "copy.sentikit")
    assert copy.predict_proba(list(SHORT)) == pytest.approx(two.predict_proba(list(SHORT)))


@pytest.mark.parametrize(
    "text",
    ["No me gusta nada", "Das ist nicht gut", "C'est un très bon produit", "Отлично", "好吃"],
)
def test_another_language_gets_a_note(text):
    result = predict(text)

    assert result.exit_code == 0
    assert "other language" in result.stderr


def test_names_emoji_and_borrowed_words_get_no_note():
    result = predict("Thanks Zbigniew", "Great café", "👍", "", "@ann_x @bo_y wow")

    assert result.exit_code == 0
    assert "English" not in result.stderr


def test_three_in_four_of_most_kinds_of_behavioural_test_pass():
    lower = dict.fromkeys(["negated blame", "intensifiers", "another name"], 0.6)
    lower |= {"a change of mind": 0.45, "sarcasm": 0}

    rates = behaviours.pass_rates()

    assert {test for test, rate in rates.items() if rate < lower.get(test, 0.75)} == set()


def test_no_behavioural_test_shares_four_words_in_a_row_with_our_training_phrases():
    def runs(examples):
        texts = (re.findall(r"[\w']+", text.lower()) for text, _ in examples)
        return {
            tuple(words[at : at + 4]) for words in texts for at in range(max(1, len(words) - 3))
        }

    frames = [(frame.format(word), 0) for frame in written.NEGATIONS for word in ("good", "bad")]
    taught = runs([*written.phrases(), *written.templates(), *frames])

    assert len(taught) > 5000
    assert runs(case for cases in behaviours.LABELLED.values() for case in cases) & taught == set()


@pytest.mark.parametrize("name", ["hashtags", "plain-outcomes"])
def test_everyday_wordings_get_their_labels(three, shared, name):
    data = sentikit.load(shared / "inputs" / "customers" / f"{name}.csv")

    assert three.predict(data.samples) == list(data.labels)


def test_the_built_in_model_knows_the_film_reviews_that_it_learned_from(three, polarity):
    assert three._fingerprints.match(polarity.samples).all()


@pytest.mark.parametrize(("name", "vader"), [("imdb", 0.791), ("amazon_cells", 0.844)])
def test_the_built_in_model_beats_vader_by_three_points(two, shared, name, vader):
    data = sentikit.load(shared / "wild" / f"{name}_labelled.txt", relabel={0: "neg", 1: "pos"})

    right = np.array(two.predict(data.samples, abstain=0)) == data.labels

    assert right.mean() >= vader + 0.03
