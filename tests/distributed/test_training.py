import zipfile

import numpy as np
import pytest

import sentikit
from sentikit import InputError

THREE_CLASSES = {"label_column": "stars", "relabel": ["1..2=low", "3=middle", "4=", "5=high"]}


@pytest.mark.parametrize(
    ("model", "options"),
    [
        ("multinomial-nb", {}),
        ("multinomial-nb:alpha=0.5", {"weight": "count", "ngrams": "1-2", "min_df": 3}),
        ("bernoulli-nb", {"keep": 40, "select": "mi", "negation": True}),
        ("bernoulli-nb", {"weight": "count", "keep": 100, **THREE_CLASSES}),
    ],
)
def test_naive_bayes_equals_the_model_trained_in_memory(client, shards, scores, model, options):
    ours = sentikit.train(shards, model, client=client, **options)
    usual = sentikit.train(shards, model, **options)

    assert ours.about["trained_on"]["partitions"] > 4
    assert ours.about["trained_on"]["classes"] == usual.about["trained_on"]["classes"]
    np.testing.assert_array_equal(scores(ours), scores(usual))


@pytest.mark.parametrize(
    ("model", "options"),
    [
        ("multinomial-nb", {"weight": "tfidf", "keep": 200}),
        ("logistic:tol=1e-9,C=0.1", {}),
        ("logistic:tol=1e-9,class_weight=balanced", {"weight": "tfidf", **THREE_CLASSES}),
        ("logistic:tol=1e-9,C=0.1,multiclass=ovr", THREE_CLASSES),
        ("nbsvm:tol=3e-4,C=0.01,class_weight=balanced", {"relabel": ["1..3=a", "4..=b"]}),
        ("nbsvm:tol=3e-4,C=0.05,normalise=true", THREE_CLASSES),
    ],
)
def test_gradient_sums_reach_the_same_optimum(client, shards, scores, monkeypatch, model, options):
    monkeypatch.setattr(
        "sentikit.distributed.shard_fitting.ENOUGH_ROWS", 0
    )  # One fit is enough here.
    options = {"label_column": "stars" if "relabel" in options else "label", **options}
    ours = scores(sentikit.train(shards, model, client=client, **options))
    usual = scores(sentikit.train(shards, model, **options))

    np.testing.assert_allclose(np.diff(ours), np.diff(usual), atol=0.005)


def test_the_default_is_a_calibrated_nbsvm_in_an_ordinary_file(client, shards, texts, tmp_path):
    model = sentikit.train(shards, client=client, keep=5)
    model.save(tmp_path / "m.sentikit")
    again = sentikit.load_model(tmp_path / "m.sentikit")

    assert (again.about["model"], again.about["trained_on"]["instances"]) == ("nbsvm", 400)
    assert 50 < again.about["held_out"]["instances"] < 110
    assert again._pipeline.temperature != 1
    np.testing.assert_array_equal(again.predict_proba(texts), model.predict_proba(texts))


def test_the_calibration_sample_is_bounded_and_unseen(client, write, tmp_path, monkeypatch):
    """Each row has a word of its own, so only a leak could beat chance."""
    monkeypatch.setattr("sentikit.distributed.shard_fitting.ENOUGH_ROWS", 100)
    rows = [{"text": f"only word{row}", "label": "ab"[row % 2]} for row in range(1000)]
    model = sentikit.train(write(tmp_path / "a.csv", rows), "multinomial-nb", client=client)

    assert 70 < model.about["held_out"]["instances"] < 130
    assert model.about["held_out"]["accuracy"] < 0.65
    assert model.predict([row["text"] for row in rows]) == [row["label"] for row in rows]


@pytest.mark.parametrize(
    "options",
    [{"top": 10_000}, {"by": "mi", "ngrams": "2", "min_df": 3, **THREE_CLASSES}, {"show": "not"}],
)
def test_a_ranking_equals_the_one_made_in_memory(client, shards, options):
    ours = sentikit.rank(shards, client=client, **options)

    assert len(ours) and ours == sentikit.rank(shards, **options)


@pytest.mark.parametrize(
    ("model", "options"),
    [
        ("svm", {}),
        ("auto", {}),
        ("logistic:solver=gd", {}),
        ("em-nb", {}),
        ("logistic", {"reduce": 5}),
        ("nbsvm", {"labelled": 10}),
        ("nbsvm", {"tune": {"C": [1, 2]}}),
    ],
)
def test_what_cannot_be_distributed_is_refused_with_what_can(client, shards, model, options):
    with pytest.raises(InputError, match="cannot be distributed") as caught:
        sentikit.train(shards, model, client=client, **options)

    assert "multinomial-nb, bernoulli-nb, logistic, nbsvm" in caught.value.fix


def test_copies_are_never_on_both_sides_of_the_calibration_sample(client, write, tmp_path):
    """Each text has a word of its own, and a copy in another shard. Only a leak beats chance."""
    rows = [{"text": f"It is only about word{row}", "label": "ab"[row % 2]} for row in range(500)]
    write(tmp_path / "a.csv", rows)
    write(tmp_path / "b.jsonl", [row | {"text": row["text"].upper() + "!"} for row in rows])
    held = sentikit.train(tmp_path, "multinomial-nb", client=client).about["held_out"]

    assert 70 < held["instances"] < 130  # A fifth of the texts, each scored once.
    assert held["accuracy"] < 0.65


def test_a_model_holds_no_contact_details(client, reviews, write, tmp_path):
    private = "Ask priya.raman@example.com or 07700900123 about card 4111111111111111, zebra."
    rows = [*reviews[::4], *[{"text": private, "label": "neg", "stars": 1}] * 3]
    data = write(tmp_path / "a.jsonl", rows)
    model = sentikit.train(data, "bernoulli-nb", client=client, ngrams="1-2")
    model.save(tmp_path / "m.sentikit")
    with zipfile.ZipFile(tmp_path / "m.sentikit") as file:
        content = b"".join(map(file.read, file.namelist()))

    assert b"zebra" in content
    assert not [part for part in (b"priya", b"07700900", b"41111111") if part in content]


def test_a_threshold_is_not_scored_on_the_rows_that_chose_it(client, shards, monkeypatch):
    from sentikit.learners import fitting

    choose, sizes = fitting.offsets_for_precision, []

    def spy(held, *rest):
        sizes.append(len(held.y))
        return choose(held, *rest)

    monkeypatch.setattr(fitting, "offsets_for_precision", spy)
    about = sentikit.train(shards, "multinomial-nb", client=client, precision={"neg": 0.6}).about

    whole, *others = sizes  # The model's own threshold, then one for each fifth that is scored.
    assert whole == about["held_out"]["instances"] == sum(whole - size for size in others)
