"""Numbers and truth values get their direction from the texts."""

import numpy as np
import pytest

import sentikit
from sentikit import InputError
from sentikit.model.sentiments import direction_of

THINGS = ["soup", "room", "staff", "view", "bed", "pool"]
TEXTS = [f"The {thing} was {word}" for thing in THINGS for word in ("awful", "delicious")]
NUMBERINGS = [("0", "1"), ("1", "0"), ("True", "False"), ("1", "-1"), ("yes", "no")]  # Bad, good.


@pytest.mark.parametrize("labels", NUMBERINGS)
def test_a_built_in_model_and_a_lexicon_are_scored_the_right_way_round(labels, tmp_path):
    (words := tmp_path / "words.txt").write_text("awful\t-1\ndelicious\t1\n")
    data = sentikit.load(TEXTS, labels * 6)

    for model in ("english", f"lexicon:file={words}"):
        scores = sentikit.evaluate(data, [model], folds=2).to_dict()["models"]
        assert max(each["accuracy"] for each in scores) == 1


@pytest.mark.parametrize("labels", [("1", "0"), ("5", "1"), ("1", "5")])
def test_a_starting_model_keeps_what_it_knows(labels):
    model = sentikit.train(sentikit.load(TEXTS, labels * 6), "logistic", start_from="english")

    assert model.predict(["Rude and dirty", "Wonderful, we loved it"]) == list(labels)


def test_numbers_that_the_texts_do_not_settle_are_refused():
    data = sentikit.load(TEXTS, list("0011") * 3)

    with pytest.raises(InputError, match="0=neg"):
        sentikit.evaluate(data, ["english"])
    with pytest.raises(InputError, match="0=neg"):
        sentikit.train(data, "logistic", start_from="english")


def test_relabel_names_the_labels_of_a_model_that_english_cannot_judge():
    texts = ["o produto chegou quebrado e não funciona", "adorei o produto, é muito bonito"]
    model = sentikit.train(sentikit.load(texts * 6, ["1", "0"] * 6), "multinomial-nb")

    with pytest.raises(InputError, match="0=neg"):
        sentikit.summarise(texts, model)
    assert "Negative (1)" in repr(sentikit.summarise(texts, model, relabel=["1=neg", "0=pos"]))


def test_a_rare_value_settles_the_direction():
    texts = ["Lovely food", "It was fine", "Great staff"] * 1000 + ["Awful, never again"] * 10

    assert direction_of(np.repeat([0.0, 1.0], [3000, 10]), texts, sentikit.load_model()) == -1
