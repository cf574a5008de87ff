"""The commands that coursework adds: word counts, agreement, and models without smoothing."""

import json
from pathlib import Path


def test_inspect_counts_words_and_draws_both_laws(run):
    """Twenty texts of four words. The types are good, bad, film, number and ten digits."""
    words = json.loads(run("inspect films.csv --words --json --report counts").stdout)["words"]

    assert (words["tokens"], words["types"]) == (80, 14)
    assert {path.name for path in Path("counts/figures").glob("*.png")} == {"zipf.png", "heaps.png"}


def test_inspect_shows_the_built_in_model(run):
    assert json.loads(run("inspect english --json").stdout)["labels"] == ["neg", "pos"]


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
