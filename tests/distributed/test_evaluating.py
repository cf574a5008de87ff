import json

import numpy as np
import pytest
from sklearn.model_selection import ShuffleSplit
from typer.testing import CliRunner

import sentikit
from sentikit import InputError
from sentikit.cli.commands import app

THREE_CLASSES = {"label_column": "stars", "relabel": ["1..2=low", "3=middle", "4=", "5=high"]}


@pytest.fixture(scope="module")
def with_copies(tmp_path_factory, write, reviews):
    """The last shard repeats 40 texts in capitals. It also has short texts, and unlabelled rows."""
    folder, rows = tmp_path_factory.mktemp("copies"), reviews[::4]
    rows = rows[::2] + rows[1::2]
    again = [row | {"text": row["text"].upper()} for row in rows[30:70]]
    short = [{"text": "Good", "label": label, "stars": 4} for label in ["pos", "neg", ""] * 6]
    write(folder / "a.csv", rows[:50])
    write(folder / "b.csv", rows[50:])
    write(folder / "c.csv", short + again)
    return folder


class Bootstrap:
    """Trains on the even rows, some of them twice, and tests on the odd ones."""

    def get_n_splits(self, X=None, y=None, groups=None):
        return 1

    def split(self, X, y=None, groups=None):
        rows = np.arange(len(y))
        yield np.append(rows[::2], rows[::6]), rows[1::2]


@pytest.mark.parametrize(
    "options",
    [
        {"folds": 3, "seed": 7, "keep": 50},
        {"hold_out": 0.3, **THREE_CLASSES},
        {"folds": 2, "split": "round-robin"},
        {"folds": ShuffleSplit(2, test_size=0.4, random_state=0)},
        {"folds": Bootstrap()},
    ],
)
def test_the_folds_and_the_scores_are_those_of_one_process(client, with_copies, options):
    ours = sentikit.evaluate(with_copies, "multinomial-nb", client=client, **options)
    usual = sentikit.evaluate(with_copies, "multinomial-nb", **options)

    assert ours.to_frame("multinomial-nb").equals(usual.to_frame("multinomial-nb"))
    assert ours.to_dict()["models"] == usual.to_dict()["models"]
    assert ours.checks[0] == usual.checks[0] and ours.checks[0].name == "duplicates"
    found, wanted = (each.models["multinomial-nb"].mistakes[0] for each in (ours, usual))
    assert (found.place, found.lead) == (wanted.place, wanted.lead)


def test_copies_share_a_fold_and_gradient_sums_agree_with_one_process(client, with_copies):
    models = {"logistic": "logistic:C=0.01,tol=1e-8", "nbsvm": "nbsvm:tol=1e-3,C=0.002"}
    ours = sentikit.evaluate(with_copies, models, client=client, folds=2)
    usual = sentikit.evaluate(with_copies, models, folds=2)

    assert ours.split.fold[30:70].tolist() == ours.split.fold[-40:].tolist()
    assert len(set(ours.split.fold[100:112])) == 2  # Short texts are not copies.
    for id in models:
        np.testing.assert_allclose(ours.models[id].scores, usual.models[id].scores, atol=0.005)


def test_a_model_gets_no_score_on_the_shards_that_it_was_trained_on(client, with_copies):
    model = sentikit.train(with_copies / "a.csv", "bernoulli-nb", client=client)
    ours = sentikit.evaluate(with_copies, model, client=client)

    assert len(ours.ids) == 152 - 50 - 20  # Less its own texts, and the copies of them.
    assert ours.to_dict()["models"] == sentikit.evaluate(with_copies, model).to_dict()["models"]
    with pytest.raises(InputError, match="was trained on 50 of the 50"):
        sentikit.evaluate(with_copies / "a.csv", model, client=client)


def test_ids_come_from_the_id_column(client, reviews, write, tmp_path):
    rows = [row | {"key": f"r{number}"} for number, row in enumerate(reviews[::8])]
    options = {"client": client, "folds": 2, "id_column": "key"}
    data = write(tmp_path / "a.csv", rows)

    assert sentikit.evaluate(data, "bernoulli-nb", **options).ids == [row["key"] for row in rows]
    with pytest.raises(InputError, match="blanks or repeats"):
        sentikit.evaluate(write(data, rows + rows[:1]), "bernoulli-nb", **options)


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
    assert [check["status"] for check in found["checks"][:3]] == ["pass", "skip", "skip"]
    assert found["checks"][3:] == wanted["checks"][3:]


def test_a_report_leaves_out_and_names_the_sections_that_need_the_texts(
    client, shards, tmp_path, monkeypatch
):
    monkeypatch.setattr("sentikit.pages.panels.Panels.files", lambda _: {"png": b"", "pdf": b""})
    address, ours, usual = client.scheduler.address, tmp_path / "ours", tmp_path / "usual"
    command = ["evaluate", str(shards), "-m", "multinomial-nb", "--folds", "3", "--report"]
    for options in ([str(ours), "--scheduler", address], [str(usual)]):
        assert CliRunner().invoke(app, [*command, *options]).exit_code == 0

    for table in ("tables/result.csv", "tables/heaviest-terms.csv", "tables/per-class.csv"):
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
