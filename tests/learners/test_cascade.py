"""A cascade asks its encoder only about texts that its first member is unsure of."""

from dataclasses import replace

import numpy as np
import pytest

import sentikit
from sentikit.classifiers.scorers import Linear
from sentikit.features.chain import Features
from sentikit.features.pretrained import Pretrained
from sentikit.model.pipeline import Cascade, Member

TEXTS = ["good", "so so", "zzz", "bad"]


@pytest.fixture
def asked(monkeypatch):
    """The texts that reach a stand-in for the encoder, whose every vector is [1]."""
    texts = []

    def encode(self, rows):
        texts.extend(rows.samples())
        return np.ones((len(rows), 1))

    monkeypatch.setattr(Pretrained, "encode", encode)
    return texts


@pytest.fixture
def model():
    """The words give pos a lead of 3, -1, none and -3. The encoder adds 4, in equal shares."""
    trained = sentikit.train(["bad", "good", "so"], "logistic", labels=["neg", "pos", "pos"])
    features = trained._pipeline.members[0].features
    assert features.names(np.arange(3)) == ["bad", "good", "so"]
    words = Member(
        replace(features, encoder=replace(features.encoder, weight="presence", idf=None)),
        Linear(np.array([[0, 0, 0], [-3.0, 3, -1]]), np.zeros(2)),
        share=0.5,
    )
    encoder = Features(Pretrained("some/encoder", "0" * 40, "", np.zeros(1)))
    vectors = Member(encoder, Linear(np.array([[0], [4.0]]), np.zeros(2)), share=0.5)
    return replace(trained, _pipeline=Cascade((words, vectors), sure_lead=2, temperature=1.0))


def test_sure_texts_keep_the_first_member_s_scores_and_the_rest_are_blended(model, asked, tmp_path):
    model.save(tmp_path / "a.sentikit")

    P = sentikit.load_model(tmp_path / "a.sentikit").predict_proba(TEXTS)

    assert asked == ["so so", "zzz"]
    assert np.log(P[:, 1] / P[:, 0]) == pytest.approx([3, (-1 + 4) / 2, 4 / 2, -3])


def test_an_explanation_names_the_encoder_only_where_it_was_asked(model, asked):
    explanations = model.answer(TEXTS[:2], explain=True).explanations

    assert dict(explanations[0].terms) == {"good": 3}
    assert dict(explanations[1].terms) == {"(the text as a whole)": 2, "so": -0.5}
