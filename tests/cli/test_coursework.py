"""The commands that coursework adds: word counts, agreement, and models without smoothing."""

import json
from pathlib import Path

import pytest


def test_inspect_counts_words_and_draws_both_laws(run):
    """Twenty texts of four words. The types are good, bad, film, number and ten digits."""
    words = json.loads(run("inspect films.csv --words --json --report counts").stdout)["words"]

    assert (words["tokens"], words["types"]) == (80, 14)
    assert {path.name for path in Path("counts/figures").glob("*.png")} == {"zipf.png", "heaps.png"}


def test_inspect_shows_the_built_in_model(run):
    assert json.loads(run("inspect english --json").stdout)["labels"] == ["neg", "neutral", "pos"]


def test_agreement_takes_raters_in_rows(run):
    Path("votes.csv").write_text("rater,a,b,c,d\nAnn,pos,pos,neg,neg\nBo,pos,neg,neg,neg\n")

    result = json.loads(run("agreement votes.csv --raters rows --json").stdout)

    assert (result["items"], result["raters"], result["cohen_kappa"]) == (4, 2, 0.5)
    assert "Did you mean 'rows'" in run("agreement votes.csv --raters row", status=2).stderr


def test_smoothing_can_be_varied_down_to_none(run):
    line = "evaluate films.csv -m multinomial-nb -m bernoulli-nb --vary alpha=0,1 --json"

    models = json.loads(run(line).stdout)["models"]

    assert [model["settings"]["alpha"] for model in models[:4]] == [0, 1, 0, 1]
    assert models[1]["accuracy"] == 1


def test_agreement_finds_that_the_raters_are_the_rows(run):
    Path("votes.csv").write_text("rater,a,b,c\n" + "".join(f"{r},pos,neg,pos\n" for r in "WXYZ"))

    assert "4 raters (the rows)" in run("agreement votes.csv").stdout


@pytest.mark.parametrize("command", ["evaluate", "predict", "audit", "summarise", "agreement"])
def test_a_model_given_as_data_is_refused(run, command):
    assert "is a saved model, not data" in run(f"{command} films.sentikit", status=2).stderr


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("predict films.sentikit films.csv", "-m 'films.sentikit'"),
        ("evaluate D/pos D/neg", "name their folder: 'D'"),
        ("evaluate my reviews.csv", "Put quotes"),
    ],
)
def test_a_second_argument_gets_advice(run, line, advice):
    for folder in ("D/pos", "D/neg"):
        Path(folder).mkdir(parents=True)

    assert advice in " ".join(run(line, status=2).stderr.replace("│", " ").split())


def test_predict_says_when_it_wrote_the_built_in_model_s_labels(run):
    assert "built-in" in run("predict films.csv -o a.csv").stderr
    assert "built-in" not in run("predict films.csv -m films.sentikit -o a.csv").stderr
