import json

import numpy as np
import pytest
from typer.testing import CliRunner

import sentikit
from sentikit import InputError
from sentikit.cli.commands import app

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
        ("nbsvm:tol=3e-4,C=0.01,class_weight=balanced", {"relabel": ["1..3=a", "4..=b"]}),
        ("nbsvm:tol=3e-4,C=0.05,normalise=true", THREE_CLASSES),
    ],
)
def test_gradient_sums_reach_the_same_optimum(client, shards, scores, monkeypatch, model, options):
    monkeypatch.setattr("sentikit.explore.shard_fitting.ENOUGH_ROWS", 0)  # One fit is enough here.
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
    monkeypatch.setattr("sentikit.explore.shard_fitting.ENOUGH_ROWS", 100)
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


def test_an_evaluation_equals_the_one_made_in_memory(client, shards, reviews, write, tmp_path):
    rows = [row | {"text": row["text"][25:]} for row in reviews[::3]]
    rows[4]["stars"] = None
    options = {"test": write(tmp_path / "new.jsonl", rows), "positive": "high", **THREE_CLASSES}
    options["vary"] = {"ngrams": [1, "1-2"]}
    ours = sentikit.evaluate(shards, "multinomial-nb", client=client, **options)
    usual = sentikit.evaluate(shards, "multinomial-nb", **options)

    found, wanted = (json.loads(json.dumps(each.to_dict())) for each in (ours, usual))
    for key in ("labels", "positive", "split", "models", "comparisons"):
        assert found[key] == wanted[key]
    for key in ("instances", "test_instances", "classes"):
        assert found["data"][key] == wanted["data"][key]
    assert ours.predictions("majority") == usual.predictions("majority")
    assert [check["status"] for check in found["checks"][:3]] == ["skip"] * 3
    assert found["checks"][3:] == wanted["checks"][3:]


def test_a_report_leaves_out_and_names_the_sections_that_need_the_texts(
    client, shards, reviews, write, tmp_path, monkeypatch
):
    monkeypatch.setattr("sentikit.pages.panels.Panels.files", lambda _: {"png": b"", "pdf": b""})
    test = write(tmp_path / "new.jsonl", reviews[::3])
    address, ours, usual = client.scheduler.address, tmp_path / "ours", tmp_path / "usual"
    command = ["evaluate", str(shards), "-m", "multinomial-nb", "--test", str(test), "--report"]
    for options in ([str(ours), "--scheduler", address], [str(usual)]):
        assert CliRunner().invoke(app, [*command, *options]).exit_code == 0

    for table in ("tables/result.csv", "tables/heaviest-terms.csv", "tables/confusion.csv"):
        assert (ours / table).read_bytes() == (usual / table).read_bytes()
    page = (ours / "report.md").read_text(encoding="utf-8")
    assert "leaves out the sections that need them: the χ² and MI rankings" in page
    assert "One naive Bayes decision" not in page


def test_a_folder_is_tested_on_its_own_test_part(client, reviews, write, tmp_path):
    write(tmp_path / "train-0.parquet", reviews[::2])
    write(tmp_path / "test-0.parquet", reviews[1::4])
    models = {"saved": sentikit.train("sample", "bernoulli-nb"), "fresh": "bernoulli-nb"}

    ours = sentikit.evaluate(tmp_path, models, client=client)
    assert ours.to_dict()["models"] == sentikit.evaluate(tmp_path, models).to_dict()["models"]
    trained = sentikit.train(tmp_path, "bernoulli-nb", client=client)
    assert trained.about["trained_on"]["instances"] == 200


@pytest.mark.parametrize(
    ("model", "options"),
    [
        ("svm", {}),
        ("auto", {}),
        ("logistic:solver=gd", {}),
        ("logistic", {"reduce": 5}),
        ("nbsvm", {"labelled": 10}),
        ("nbsvm", {"tune": {"C": [1, 2]}}),
    ],
)
def test_what_cannot_be_distributed_is_refused_with_what_can(client, shards, model, options):
    with pytest.raises(InputError, match="cannot be distributed") as caught:
        sentikit.train(shards, model, client=client, **options)

    assert "multinomial-nb, bernoulli-nb, logistic, nbsvm" in caught.value.fix


def test_an_evaluation_needs_a_test_part(client, shards):
    with pytest.raises(InputError, match="test"):
        sentikit.evaluate(shards, client=client)
