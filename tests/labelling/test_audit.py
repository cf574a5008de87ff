import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.sparse import csr_array
from typer.testing import CliRunner

import sentikit
from sentikit._support import progress
from sentikit.cli.commands import app
from sentikit.labelling.label_noise import likely_labels

WORDS = {"neg": ["bad", "dull", "slow", "rude"], "pos": ["good", "fun", "quick", "kind"]}
PLANTED = [4, 17, 30]


@pytest.fixture
def frame():
    """Sixty different texts whose words give their class away. Three have the other label."""
    rng = np.random.default_rng(0)
    labels = ["neg", "pos"] * 30
    texts = [f"{' '.join(rng.choice(WORDS[label], 4))} n{n}" for n, label in enumerate(labels)]
    for row in PLANTED:
        labels[row] = labels[row + 1]
    return pd.DataFrame({"text": texts, "label": labels}, index=range(100, 160))


@pytest.fixture
def notes(monkeypatch, capsys):
    monkeypatch.setattr(progress, "_on", False)  # This puts it back afterwards.
    progress.switch_on()
    return lambda: capsys.readouterr().err


def test_the_planted_labels_are_the_suspects_under_their_own_index(frame):
    result = sentikit.audit(frame)

    found = result.to_frame()
    assert sorted(found.index) == [100 + row for row in PLANTED]
    assert found["given"].equals(frame["label"][found.index].rename("given"))
    assert found["text"].tolist() == frame["text"][found.index].tolist()
    assert (found["suggested"] != found["given"]).all()
    assert found["confidence"].is_monotonic_decreasing and found["confidence"].min() > 0.5


def test_copies_of_a_wrong_label_do_not_vouch_for_each_other_and_are_listed_once(frame):
    texts = [*frame["text"], *["good fun zebra yak quail", "Good fun, zebra yak quail!"] * 3]

    result = sentikit.audit(texts, [*frame["label"], *["neg"] * 6], model="logistic")

    assert [suspect.id for suspect in result.suspects if "zebra" in suspect.text] == ["61"]


def test_the_rows_of_a_group_do_not_vouch_for_each_other(frame):
    twins = {"text": [f"good fun zebra yak quail m{n}" for n in range(6)], "label": "neg"}
    both = pd.concat([frame.assign(shop=frame.index), pd.DataFrame(twins).assign(shop=0)])

    result = sentikit.audit(both, model="logistic", group_column="shop")

    assert set(range(6)) <= set(result.to_frame().index)


def test_a_test_part_is_audited_too(frame, tmp_path):
    frame[:25].to_csv(tmp_path / "train.csv", index=False)
    frame[25:].to_csv(tmp_path / "test.csv", index=False)

    result = sentikit.audit(tmp_path, model="logistic")

    assert result.instances == 60
    assert {suspect.text for suspect in result.suspects} == set(frame["text"].iloc[PLANTED])


@pytest.mark.parametrize("form", [np.array, csr_array])
def test_a_mislabelled_flower_comes_first(iris, form):
    labels = ["virginica", *iris.labels[1:]]

    [first] = sentikit.audit(form(iris.samples), labels, top=1, model="logistic").suspects

    assert (first.id, first.given, first.suggested) == ("1", "virginica", "setosa")
    assert first.text.startswith("column 1=5.1, column 2=3.5")


def test_a_missing_one_of_several_labels_is_suggested(tagged):
    row = tagged.labels.index(next(own for own in tagged.labels if set(own) == {"anger", "joy"}))
    labels = [*tagged.labels[:row], ("anger",), *tagged.labels[row + 1 :]]

    result = sentikit.audit(tagged.samples, labels, model="logistic", top=3).to_dict()

    assert [str(row + 1), ["anger"], ["anger", "joy"]] in [
        [each["id"], each["given"], each["suggested"]] for each in result["suspects"]
    ]


def test_a_class_of_one_is_named_and_not_checked(frame, notes):
    frame.loc[101, "label"] = "postive"

    assert sentikit.audit(frame, model="logistic").instances == 59
    assert "ids '2': their labels 'postive'" in notes()


def scored(flipped):
    """A fair model's scores where 8% are truly of class 0, and labels with some flipped."""
    rng = np.random.default_rng(0)
    truth = (rng.random(5000) > 0.08).astype(int)
    scores = np.outer(rng.normal(2.5 * truth), [0, 1])
    return scores, truth ^ (rng.random(5000) < flipped), truth


def test_a_rare_class_is_not_suspect_for_being_rare():
    scores, y, _ = scored(flipped=0)

    suggested, wrong = likely_labels(scores, y)

    assert wrong[y == 0].max() < 0.5
    assert (suggested[y == 0] == 1).mean() < 0.15  # Bayes' rule misses 39% of them.


def test_the_confidence_is_the_chance_that_a_label_is_wrong():
    scores, y, truth = scored(flipped=0.05)
    odds = 0.92 / 0.08 * np.exp(2.5 * scores[:, 1] - 2.5**2 / 2)  # Of class 1, by Bayes' rule.
    odds = np.where(y == 0, odds, 1 / odds) * 0.05 / 0.95

    _, wrong = likely_labels(scores, y)

    assert abs(wrong - odds / (1 + odds)).mean() < 0.01
    assert (y != truth)[wrong > 0.9].mean() > 0.9


def test_too_little_data_is_refused():
    with pytest.raises(sentikit.InputError, match="too small to audit"):
        sentikit.audit(["good", "good", "bad", "dull"], ["pos", "pos", "neg", "neg"])


def test_the_command_writes_a_workbook_to_correct_but_never_its_input(frame, tmp_path, notes):
    frame.to_csv(data := tmp_path / "in.csv", index=False)
    line = ["audit", str(data), "-m", "logistic", "--top", "2", "--json", "-o"]

    printed = json.loads(CliRunner().invoke(app, [*line, str(tmp_path / "out.xlsx")]).stdout)

    header, *rows = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    assert header == ("id", "given", "suggested", "confidence", "text", "corrected")
    assert rows == [(*each.values(), None) for each in printed["suspects"]]
    assert (len(rows), printed["disagreements"]) == (2, 3)
    assert CliRunner().invoke(app, [*line, str(data)]).exit_code == 2
    with pytest.raises(sentikit.InputError, match="would replace an input"):
        sentikit.audit(data, output=data)
