"""`multilingual` and `english-large`. Most tests need the extra, and SENTIKIT_ENCODER=1."""

import json
import os

import numpy as np
import pytest
from typer.testing import CliRunner

import sentikit
from sentikit.cli.commands import app
from sentikit.features import checkpoint
from sentikit.features.pretrained import Pretrained
from sentikit.model.opening import built_in_file

BOTH = ["multilingual", "english-large"]
REVIEWS = {
    "El envío llegó tarde y el producto estaba roto.": "neg",
    "Me encanta, funciona de maravilla.": "pos",
    "Der Kundenservice war leider sehr unfreundlich.": "neg",
    "Sehr gute Qualität, gerne wieder!": "pos",
    "Je ne suis pas du tout satisfaite de cet achat.": "neg",
    "Ottimo albergo, personale gentilissimo.": "pos",
    "Ужасное качество, деньги на ветер.": "neg",
    "非常好，下次还会再来": "pos",
    "The lid cracked on the first day.": "neg",
    "It makes lovely coffee.": "pos",
}
needs_encoder = pytest.mark.skipif(
    not os.environ.get("SENTIKIT_ENCODER"),
    reason="set SENTIKIT_ENCODER=1 to test with the encoders, which may be downloaded",
)


@pytest.fixture
def export(tmp_path):
    path = tmp_path / "reviews.tsv"
    path.write_text("text\tlabel\n" + "\n".join(map("\t".join, REVIEWS.items())), encoding="utf-8")
    return str(path)


def run(*words):
    result = CliRunner().invoke(app, [*words, "--json"])
    assert result.exit_code == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize("name", BOTH)
def test_it_is_small_and_knows_its_training_texts(name):
    texts = ["These words of mine are in no corpus", "screen froze and I had to restart"]

    assert built_in_file(name).stat().st_size <= 6_000_000
    assert sentikit.load_model(name).has_seen(texts).tolist() == [False, True]


@pytest.mark.parametrize("name", BOTH)
def test_without_the_extra_even_a_clear_text_gets_advice(name, monkeypatch):
    monkeypatch.setattr(checkpoint, "find_spec", lambda name: None)

    with pytest.raises(sentikit.InputError, match="pip install"):
        sentikit.load_model(name).predict(["Terrible, awful, the worst. I hate it."])


def test_multilingual_declines_blanks_but_no_language(monkeypatch):
    monkeypatch.setattr(Pretrained, "encode", lambda self, rows: np.zeros((len(rows), self.width)))

    labels = sentikit.load_model("multilingual").predict([*REVIEWS, " ", "N/A"])

    assert [label is None for label in labels] == [False] * len(REVIEWS) + [True, True]


@needs_encoder
def test_a_mixed_export_is_labelled_summarised_and_scored_whole(export):
    rows = run("predict", export, "-m", "multilingual").splitlines()
    summary = json.loads(run("summarise", export, "-m", "multilingual", "--label-column", "none"))

    assert [json.loads(row)["label"] for row in rows] == list(REVIEWS.values())
    assert (summary["instances"], summary["left_out"]) == (len(REVIEWS), {})
    assert sentikit.evaluate(export, "multilingual")["multilingual"]["accuracy"] == 1


@needs_encoder
def test_a_model_that_starts_from_multilingual_reads_a_language_it_had_no_labels_in(tmp_path):
    texts, labels = list(REVIEWS)[:4], ["bad", "good"] * 2
    sentikit.train(texts, labels=labels, start_from="multilingual").save(tmp_path / "a.sentikit")

    assert sentikit.load_model(tmp_path / "a.sentikit").predict(list(REVIEWS)[4:8]) == labels


@needs_encoder
@pytest.mark.parametrize("name", BOTH)
def test_addresses_and_handles_change_nothing(name):
    text = "The parcel came on Monday, a little later than we hoped."
    added = [f"@lovely_shop {text}", f"{text} https://example.org/great", f"{text} jo@example.org"]

    P = sentikit.load_model(name).predict_proba([text, *added])

    assert P[1:] == pytest.approx(P[[0, 0, 0]])


@needs_encoder
@pytest.mark.parametrize("name", BOTH)
def test_a_verdict_counts_wherever_it_stands_in_a_long_review(name):
    facts = "We took the train on Monday and walked from the station to the hotel. " * 35
    model = sentikit.load_model(name, neutral=False)

    for form in (f"{facts}{facts}{{}}", f"{facts}{{}} {facts}"):
        verdicts = ("Our stay was a wonderful one.", "Our stay was a miserable one.")
        praise, blame = model.predict_proba([form.format(verdict) for verdict in verdicts])[:, 1]
        assert praise > blame + 0.1


@needs_encoder
def test_english_large_reads_an_idiom_and_a_plain_fact():
    texts = ["Love my Echo!", "It gave up the ghost in a week.", "The parcel came on Monday.", ""]

    assert sentikit.load_model("english-large").predict(texts) == ["pos", "neg", "neutral", None]
