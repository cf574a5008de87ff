"""Training for a purpose: rare classes, ratings, a precision, and columns that are remembered."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import log_softmax
from sklearn.metrics import f1_score, precision_score
from typer.testing import CliRunner

import sentikit
from sentikit.cli.commands import app
from sentikit.errors import InputError
from sentikit.learners.blending import offsets_for_metric
from sentikit.learners.calibration import offsets_for_precision
from sentikit.model.pipeline import HeldOut


def reviews(n, shares, seed):
    """Made-up texts and their class numbers. Each word is a noisy hint at the class."""
    rng = np.random.default_rng(seed)
    y = rng.choice(len(shares), n, p=shares)
    words = np.rint(2 * y[:, None] + rng.normal(0, 4, (n, 6))).astype(int) + 50
    return [" ".join(f"w{word}" for word in row) for row in words], y


def scored(n, shares, seed):
    """The true log-probabilities of classes whose members lie around 0, 1, 2 ..."""
    rng = np.random.default_rng(seed)
    y = rng.choice(len(shares), n, p=shares)
    distances = rng.normal(y, 0.7)[:, None] - np.arange(len(shares))
    scores = log_softmax(np.log(shares) - distances**2 / (2 * 0.7**2), axis=1)
    return HeldOut(y, scores, scores.argmax(axis=1))


def test_with_macro_f1_auto_attends_to_a_rare_class():
    (texts, y), (new, truth) = reviews(300, [0.08, 0.92], 0), reviews(2000, [0.08, 0.92], 1)

    def macro_f1(metric):
        model = sentikit.train(texts, labels=y, metric=metric, ngrams=1)
        return f1_score(truth, model.predict(new), average="macro")

    assert macro_f1("macro-f1") > macro_f1("accuracy") + 0.03


def test_offsets_chosen_on_held_out_rows_help_on_new_ones():
    shares = [0.05, 0.05, 0.1, 0.2, 0.6]
    held, new = scored(3000, shares, 0), scored(20_000, shares, 1)

    def answers(metric):
        return (new.scores + offsets_for_metric(metric, held, "12345")).argmax(axis=1)

    before = f1_score(new.y, new.predicted, average="macro")
    assert f1_score(new.y, answers("macro-f1"), average="macro") > before + 0.005
    assert abs(answers("mae") - new.y).mean() < abs(new.predicted - new.y).mean() + 0.005


def test_a_precision_holds_on_new_rows_most_of_the_time():
    new, found = scored(20_000, [0.4, 0.6], 99), []
    for seed in range(30):
        offsets, _ = offsets_for_precision(scored(2000, [0.4, 0.6], seed), np.zeros(2), 0, 0.85)
        found.append(precision_score(new.y, (new.scores + offsets).argmax(axis=1), pos_label=0))

    assert np.mean(np.array(found) >= 0.85) >= 0.7
    assert 0.85 < np.mean(found) < 0.88


def test_three_lucky_rows_promise_no_precision():
    """Alone, 3 of 3 would promise 75%. Below them, every other row is wrong."""
    y = np.array([0, 0, 0, *[1, 0] * 50])
    scores = np.column_stack([-np.arange(len(y)), np.zeros(len(y))])
    held = replace(scored(len(y), [0.5, 0.5], 0), scores=scores, y=y)

    assert offsets_for_precision(held, np.zeros(2), 0, 0.7)[1] < 0.5


def test_a_precision_that_is_out_of_reach_is_refused_and_one_within_it_states_its_cost():
    texts, y = reviews(600, [0.5, 0.5], 0)

    facts = sentikit.train(texts, "logistic", labels=y, precision={"0": 0.8}).about["threshold"]

    assert facts["precision"] > 0.8 > facts["precision_before"]
    assert facts["recall"] < facts["recall_before"]
    with pytest.raises(InputError, match="cannot be reached"):
        sentikit.train(texts, "logistic", labels=y, precision={"0": 0.999})


@pytest.fixture
def export(tmp_path):
    texts, y = reviews(60, [0.2] * 5, 0)
    table = {"title": [text[:7] for text in texts], "body": texts[::-1], "stars": y + 1}
    pd.DataFrame(table).to_csv(tmp_path / "export.csv", index=False)
    return tmp_path / "export.csv"


def test_two_text_columns_equal_columns_joined_by_hand(export):
    table = pd.read_csv(export)
    joined = (table.title + "\n" + table.body).tolist()

    ours = sentikit.train(export, "nbsvm", text_column=["title", "body"], label_column="stars")
    by_hand = sentikit.train(joined, "nbsvm", labels=table.stars)

    assert ours.predict_proba(export) == pytest.approx(by_hand.predict_proba(joined))


def test_a_saved_model_remembers_its_columns_and_relabelling_and_takes_positive(export):
    relabel = {"1..2": "neg", "3": "neutral", "4..5": "pos"}
    model = sentikit.train(
        export, "logistic", text_column=["title", "body"], label_column="stars", relabel=relabel
    )
    new = pd.read_csv(export).assign(body=lambda table: table.body + " again")

    result = sentikit.evaluate(new, {"mine": model}, positive="neg")

    right = (np.array(model.predict(new)) == "neg") == (new.stars <= 2)
    assert result.labels == ["neg", "not neg"]
    assert result["mine"]["accuracy"] == pytest.approx(right.mean())


def test_train_prints_the_baseline_and_each_recall(tmp_path):
    table = {"text": ["good"] * 15 + ["bad"] * 5, "label": ["pos"] * 15 + ["neg"] * 5}
    pd.DataFrame(table).to_csv(data := tmp_path / "a.csv", index=False)

    arguments = ["train", str(data), "-m", "multinomial-nb", "-o", str(tmp_path / "a.sentikit")]
    printed = " ".join(CliRunner().invoke(app, arguments).stdout.split())

    assert "baseline (always the commonest class): 75.0%" in printed
    assert "recall: neg (100.0%), pos (100.0%)" in printed


def test_a_model_is_not_scored_against_its_own_predictions(tmp_path):
    data, out, saved = (tmp_path / name for name in ("a.tsv", "out.csv", "a.sentikit"))
    data.write_text("text\tlabel\n" + "good\tpos\nbad\tneg\n" * 4, encoding="utf-8")
    sentikit.train(data, "logistic").save(saved)
    data.write_text("text\n" + "good\nbad\n" * 4, encoding="utf-8")
    arguments = ["predict", str(data), "-m", str(saved), "-o", str(out)]
    assert CliRunner().invoke(app, arguments).exit_code == 0

    with pytest.raises(InputError, match="no labelled instances"):
        sentikit.evaluate(out, saved)


@pytest.mark.parametrize(
    "labels", [("negative", "Positive"), ("NEG", "POS", "Neutral"), ("0", "1")]
)
def test_english_is_checked_against_labels_as_people_write_them(labels):
    texts = ["Awful, I hate it.", "Wonderful, I love it!", "The meeting is on Monday."]

    result = sentikit.evaluate(texts[: len(labels)] * 4, "english", labels=list(labels) * 4)

    assert len(result.labels) == len(labels)
    assert result["english"]["accuracy"] == 1


@pytest.mark.parametrize("precision", [0.9, {"neg": 90}, {"neg": 0.8, "pos": 0.8}, ["neg"]])
def test_a_precision_is_one_label_and_a_share(precision):
    with pytest.raises(InputError, match="precision cannot be"):
        sentikit.train("sample", precision=precision)


def test_a_tuned_svm_that_stops_early_is_advised_of_its_own_settings(tmp_path):
    arguments = ["train", "sample", "-m", "svm:max_epochs=1", "--tune", "C=1,2"]

    result = CliRunner().invoke(app, [*arguments, "-o", str(tmp_path / "a.sentikit")])

    assert "Raise max_epochs, or lower C" in result.stderr
