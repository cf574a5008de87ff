"""The built-in models, as a user meets them."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import sentikit
from sentikit.cli.commands import app
from sentikit.model.opening import built_in_file

BUILD = Path(__file__).parents[2] / "model_build"
SHORT = {
    "Love my Echo!": "pos", "No complaints": "pos", "Not bad at all!": "pos", "not good": "neg",
    "I don´t like it": "neg", "it isn&#39;t good": "neg", "so laggy, uninstalled": "neg",
    "👍": "pos", "👍🏽": "pos", "❤️": "pos", "😡😡": "neg", "Thanks 💓💗": "pos", "👎": "neg",
    ":(": "neg", "5/5": "pos", "1/5": "neg", "soooo goooood": "pos",
}  # fmt: skip
UNKNOWN = ["", "  ", "...", "?!", "zxqv", "@bad_airline https://example.org/awful", "好吃!"]


@pytest.fixture(scope="module")
def two():
    return sentikit.load_model()


@pytest.fixture(scope="module")
def three():
    return sentikit.load_model(neutral=True)


@pytest.fixture(scope="module")
def behaviours():
    return runpy.run_path(str(BUILD / "behaviours.py"))


def predict(*texts):
    return CliRunner().invoke(app, ["predict", *(part for text in texts for part in ("-t", text))])


@pytest.mark.parametrize("name", ["english", "english-large"])
def test_a_built_in_model_is_small_and_neutral_only_on_request(name):
    assert built_in_file(name).stat().st_size <= 5_000_000
    assert sentikit.load_model(name).labels == ("neg", "pos")
    assert sentikit.load_model(name, neutral=True).labels == ("neg", "neutral", "pos")


def test_short_texts_emoji_and_slang_get_their_labels(two):
    assert dict(zip(SHORT, two.predict(list(SHORT)), strict=True)) == SHORT


def test_a_plain_fact_is_neutral_and_an_opinion_is_not(three):
    texts = ["The parcel came on Monday.", "Love my Echo!", "👎"]

    assert three.predict(texts) == ["neutral", "pos", "neg"]


def test_a_text_with_no_known_term_has_confidence_one_half(two, three):
    assert three.predict(UNKNOWN) == ["neutral"] * len(UNKNOWN)
    for model in (two, three):
        assert model.answer(UNKNOWN).confidence == pytest.approx([0.5] * len(UNKNOWN))
        assert model.predict(UNKNOWN, abstain=0.4) == [None] * len(UNKNOWN)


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
    assert "does not look like English" in result.stderr


def test_names_emoji_and_borrowed_words_get_no_note():
    result = predict("Thanks Zbigniew", "Great café", "👍", "", "@ann_x @bo_y wow")

    assert result.exit_code == 0
    assert "English" not in result.stderr


def test_the_behavioural_tests_that_the_model_passes_stay_passed(behaviours):
    floors = {
        "plain praise and blame": 1, "negated praise": 0.95, "negated blame": 0.8,
        "not bad at all": 0.8, "no complaints": 0.9, "X but Y": 0.65, "emoji": 1,
        "plain facts": 0.9, "intensifiers": 0.6, "another name": 0.7, "another nationality": 0.9,
        "another gender": 1, "an address or handle": 1,
    }  # fmt: skip

    rates = behaviours["pass_rates"]()

    assert {test: rates[test] for test in floors if rates[test] < floors[test]} == {}


def test_no_behavioural_test_is_among_the_training_phrases(behaviours):
    written = "\n".join(file.read_text("utf-8") for file in BUILD.glob("phrases/*.txt"))
    phrases = set(written.lower().replace(" | ", "\n").split("\n"))
    cases = [text for cases in behaviours["LABELLED"].values() for text, _ in cases]

    assert len(phrases) > 500
    assert {text.lower().rstrip(".!?") for text in cases} & phrases == set()


@pytest.mark.parametrize(("name", "vader"), [("imdb", 0.791), ("amazon_cells", 0.844)])
def test_the_built_in_model_beats_vader_by_three_points(two, shared, name, vader):
    data = sentikit.load(shared / "wild" / f"{name}_labelled.txt", relabel={0: "neg", 1: "pos"})

    right = np.array(two.predict(data.samples)) == data.labels

    assert right.mean() >= vader + 0.03


def test_english_large_labels_with_the_real_encoder():
    pytest.importorskip("sentence_transformers", reason="needs the encoder extra")
    hub = pytest.importorskip("huggingface_hub")
    model = sentikit.load_model("english-large", neutral=True)
    encoder = model._pipeline.members[-1].features.encoder
    if not hub.try_to_load_from_cache(encoder.name, "model.safetensors", revision=encoder.revision):
        pytest.skip(f"{encoder.name} has not been downloaded")
    texts = ["Love my Echo!", "It gave up the ghost in a week.", "The parcel came on Monday.", ""]

    assert model.predict(texts) == ["pos", "neg", "neutral", "neutral"]
