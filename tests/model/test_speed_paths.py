"""Prediction's short cuts give what the ordinary path gives."""

import json
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import sentikit
from sentikit._support import compiled as _compiled
from sentikit.features.corpus import Corpus

PIECES = [
    "not",
    "good",
    "bad",
    "isn't",
    "but",
    ".",
    "!",
    ":)",
    "👍🏽",
    "café",
    "好",
    "<br />",
    "8/10",
]


def random_texts(seed, n=12):
    rng = np.random.default_rng(seed)
    joins = ["", " ", " ", " "]
    return [
        "".join(rng.choice(PIECES) + rng.choice(joins) for _ in range(rng.integers(12)))
        for _ in range(n)
    ]


@pytest.fixture(
    scope="module",
    params=[
        "multinomial-nb:ngrams=1-3,weight=count",
        "nbsvm:ngrams=2-3,normalise=true,negation=true",
        "svm:ngrams=1-2,weight=tfidf,min_df=2",
        "multinomial-nb:tokens=characters,ngrams=1-4",
    ],
)
def model(request):
    return sentikit.train(random_texts(0, 45), request.param, labels=list("abc") * 15)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_looking_terms_up_equals_counting_them_all(model, seed):
    texts, (member,) = random_texts(seed), model._pipeline.members

    looked_up, counted = (
        member.features.transform(Corpus(texts, predicting=predicting).everything())
        for predicting in (True, False)
    )

    assert_allclose(looked_up.toarray(), counted.toarray())


@pytest.mark.parametrize("min_df", [1, 3])  # With 3, the first vocabulary lacks some terms.
def test_counts_reused_from_another_vocabulary_equal_those_looked_up(min_df):
    wide, narrow = (
        sentikit.Vectoriser(weight="count", **options).fit(random_texts(0, 45))._terms
        for options in ({"ngrams": "1-3", "min_df": min_df}, {"ngrams": "1-2"})
    )
    shared, alone = (Corpus(random_texts(1), predicting=True).everything() for _ in range(2))

    wide.encode(shared)

    assert_array_equal(narrow.encode(shared).toarray(), narrow.encode(alone).toarray())


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_plain_python_gives_exactly_what_compiled_loops_give(model, seed):
    texts = random_texts(seed)
    compiled = model.answer(texts, abstain=0, explain=True)

    token = _compiled._interpreting.set(True)
    try:
        rows = Corpus(texts, predicting=True).everything()
        plain = model._answer(rows, abstain=0, explain=True)
    finally:
        _compiled._interpreting.reset(token)

    assert_array_equal(plain.probabilities, compiled.probabilities)
    assert list(plain.explanations) == list(compiled.explanations)


def test_explanations_in_a_batch_are_those_of_each_text_alone(model):
    texts = random_texts(4)

    together = model.answer(texts, abstain=0, explain=True).explanations

    assert list(together) == [model.explain(text) for text in texts]


def test_one_text_loads_neither_numba_nor_scipy():
    script = (
        "import sys, sentikit; print(sentikit.load_model().explain('Not bad!').label, *sys.modules)"
    )

    label, *modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()

    assert label == "pos"
    assert not {"numba", "scipy", "sklearn"}.intersection(modules)


def test_a_blend_keeps_one_copy_of_a_shared_vocabulary(reviews, tmp_path):
    sentikit.train(reviews).save(tmp_path / "blend")

    members = sentikit.load_model(tmp_path / "blend")._pipeline.members
    stored = json.loads(zipfile.ZipFile(tmp_path / "blend").read("model.json"))["predictor"][
        "members"
    ]

    words = [m.features.encoder for m in members if not m.features.encoder.is_backup]
    files = {m["features"]["encoder"]["vocabulary"]["grams"]["file"] for m in stored}
    assert len(words) > 1
    assert len({id(encoder.vocabulary) for encoder in words}) == 1
    assert len(files) == len(members) - len(words) + 1
