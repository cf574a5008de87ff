"""Train, dev and test parts, as courses hand them out."""

import pytest
from sklearn.model_selection import StratifiedKFold, cross_validate

import sentikit

NB = "multinomial-nb"
# Inner folds cannot show the use of a word that occurs once. The dev part can.
TRAIN = ["good,pos"] * 24 + ["bad,neg"] * 16 + ["awful,neg"]
DEV = ["awful !,neg", "good !,pos"]
TEST = ["awful .,neg", "good .,pos", "bad .,neg"]
TUNE = {"min_df": [2, 1]}


def folder(path, **parts):
    for name, rows in parts.items():
        header = "text,label" if "," in rows[0] else "text"
        (path / f"{name}.csv").write_text("\n".join([header, *rows]), encoding="utf-8")
    return path


def test_tuning_chooses_on_the_dev_part(tmp_path):
    without = sentikit.evaluate(folder(tmp_path, train=TRAIN, test=TEST), NB, tune=TUNE)
    result = sentikit.evaluate(folder(tmp_path, dev=DEV), NB, tune=TUNE)

    assert without[NB]["chosen"] == [{"min_df": 2}]
    assert result[NB]["chosen"] == [{"min_df": 1}]
    assert len(result.ids) == len(TEST)
    assert sentikit.train(tmp_path, NB, tune=TUNE).about["chosen"] == {"min_df": 1}


def test_the_dev_part_is_scored_if_the_test_part_has_no_labels(tmp_path):
    folder(tmp_path, train=TRAIN, dev=DEV, test=["good", "bad"])

    assert len(sentikit.evaluate(tmp_path, NB).ids) == len(DEV)
    assert len(sentikit.evaluate(tmp_path, NB, folds=2).ids) == len(TRAIN)
    assert len(sentikit.evaluate(tmp_path, NB, split="stratified").ids) == len(TRAIN)


@pytest.mark.parametrize("named", [False, True])
def test_a_dev_part_that_is_scored_makes_no_choice(tmp_path, named):
    folder(tmp_path, train=TRAIN, dev=DEV)

    result = sentikit.evaluate(
        tmp_path, NB, tune=TUNE, test=tmp_path / "dev.csv" if named else None
    )

    assert result[NB]["chosen"] == [{"min_df": 2}]


def test_train_makes_the_choice_that_evaluate_scored_on_a_lone_dev_part(tmp_path):
    folder(tmp_path, train=TRAIN, dev=DEV, test=["good", "bad"])

    model, result = (
        sentikit.train(tmp_path, NB, tune=TUNE),
        sentikit.evaluate(tmp_path, NB, tune=TUNE),
    )

    assert [model.about["chosen"]] == result[NB]["chosen"] == [{"min_df": 2}]


def test_training_accuracy_is_scikit_learns_train_score(iris):
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    theirs = cross_validate(
        sentikit.GaussianNB(), iris.samples, iris.labels, cv=folds, return_train_score=True
    )

    result = sentikit.evaluate(iris, "gaussian-nb", folds=5)

    assert result["gaussian-nb"]["training_accuracy"] == pytest.approx(theirs["train_score"].mean())
    assert result["majority"]["training_accuracy"] == pytest.approx(1 / 3)
