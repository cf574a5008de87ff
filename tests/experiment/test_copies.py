"""Copies of a text, and texts that a model was trained on, flatter no score."""

import numpy as np
import pandas
import pytest

import sentikit
from sentikit import InputError

RNG = np.random.default_rng(0)
# The labels are noise, so only a model that has met a text can beat 50% on it.
TEXTS = [" ".join(f"w{word}" for word in RNG.integers(500, size=8)) for _ in range(200)]
LABELS = ["neg", "pos"] * 100
ONCE = sentikit.load(TEXTS, LABELS)
TWICE = sentikit.load(TEXTS + [f"{text.upper()}!" for text in TEXTS], LABELS * 2)
CHANCE = pytest.approx(0.5, abs=0.13)
NB = "multinomial-nb"


@pytest.mark.parametrize("options", [{"folds": 5}, {"hold_out": 0.5}])
def test_copies_share_a_fold_and_count_once_in_the_interval(options):
    once, twice = (sentikit.evaluate(data, NB, **options) for data in (ONCE, TWICE))

    assert twice.split.fold.tolist() == once.split.fold.tolist() * 2
    assert twice[NB]["accuracy"] == CHANCE
    widths = [np.ptp(result[NB]["accuracy_interval"]) for result in (once, twice)]
    assert widths[1] == pytest.approx(widths[0], rel=0.02)
    assert "without_copies" not in twice[NB]


def test_short_texts_are_not_copies():
    data = sentikit.load(["Great", "Bad"] * 10, ["pos", "neg"] * 10)

    assert sentikit.evaluate(data, NB, folds=5)[NB]["accuracy"] == 1


def test_a_class_that_is_only_copies_of_one_text_is_refused():
    data = sentikit.load(TEXTS[:20] + [TEXTS[20]] * 5, LABELS[:20] + ["spam"] * 5)

    with pytest.raises(InputError, match="'spam' is a copy of one text"):
        sentikit.evaluate(data, NB, folds=2)


def test_a_named_split_is_kept_and_scored_without_copies_too():
    result = sentikit.evaluate(TWICE, NB, split="stratified", folds=2)

    fold = result.split.fold
    assert result[NB]["without_copies"]["instances"] == 2 * (fold[:200] == fold[200:]).sum()
    assert result[NB]["without_copies"]["accuracy"] == CHANCE
    assert result[NB]["accuracy"] > 0.65
    assert "Without" in repr(result)


def test_a_named_test_part_is_kept_and_scored_without_copies_too():
    result = sentikit.evaluate(sentikit.load(TEXTS[:100], LABELS[:100]), NB, test=ONCE)

    assert len(result.ids) == 200
    assert result[NB]["without_copies"] == {"instances": 100, "accuracy": CHANCE}


@pytest.mark.parametrize(
    "options", [{"model": NB}, {"model": NB, "tune": {"alpha": [0.1, 1]}}, {"model": "auto"}]
)
def test_train_scores_each_text_once_and_without_its_copy(options, monkeypatch):
    monkeypatch.setattr("sentikit.learners.choosing._NESTED_ROWS", 10)

    held_out = sentikit.train(TWICE, **options).about["held_out"]

    assert (held_out["instances"], held_out["accuracy"]) == (200, CHANCE)


def test_copies_promise_no_precision():
    with pytest.raises(InputError, match="cannot be reached"):
        sentikit.train(TWICE, NB, precision={"neg": 0.9})


def test_train_keeps_a_group_in_one_fold():
    authors = [f"author{row % 100}" for row in range(400)]
    texts = [f"{author} n{row}" for row, author in enumerate(authors)]
    table = {"text": texts, "label": LABELS * 2, "author": authors}

    def accuracy(**options):
        model = sentikit.train(table, NB, text_column="text", **options)
        return model.about["held_out"]["accuracy"]

    assert accuracy() > 0.9
    assert accuracy(group_column="author") == CHANCE


@pytest.fixture(scope="module")
def half_trained():
    return sentikit.train(TEXTS[:100], LABELS[:100], NB)


def test_no_model_is_scored_on_texts_that_one_was_trained_on(half_trained):
    result = sentikit.evaluate(ONCE, {"saved": half_trained, "new": NB}, folds=2)

    assert list(result.ids) == ONCE.ids[100:]
    assert result["saved"]["accuracy"] == CHANCE
    assert "trained on 100 of the 200" in " ".join(result.summary().split())


def test_the_frame_keeps_the_index_of_the_test_rows_that_are_scored(half_trained):
    test = pandas.DataFrame({"text": TEXTS, "label": LABELS}, index=range(1000, 1200))

    result = sentikit.evaluate(ONCE, {"saved": half_trained}, test=test)

    assert list(result.to_frame("saved").index) == list(range(1100, 1200))


def test_a_model_that_was_trained_on_every_text_gets_no_score(half_trained):
    seen = sentikit.load(TEXTS[:100], LABELS[:100])

    assert "saved" not in sentikit.evaluate(seen, {"saved": half_trained, "new": NB}).models
    for options in ({"models": half_trained}, {"models": NB, "start_from": half_trained}):
        with pytest.raises(InputError, match="trained on 100 of the 100"):
            sentikit.evaluate(seen, **options)


def test_a_started_model_is_not_scored_on_what_its_start_was_trained_on(half_trained):
    held_out = sentikit.train(ONCE, NB, start_from=half_trained).about["held_out"]

    assert (held_out["instances"], held_out["accuracy"]) == (100, CHANCE)
