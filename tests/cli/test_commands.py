import json
import re
from pathlib import Path

import pytest

import sentikit


def test_evaluate_prints_a_table_a_verdict_and_its_warnings(run):
    result = run("evaluate films.csv -m multinomial-nb --folds 2 --tune alpha=1,2")

    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert lines[0] == "films.csv: 20 instances, 2 classes; word presence; 2 stratified folds."
    assert "multinomial-nb 100.0% 83.9–100.0 100.0% 0.0 1.000 1.000" in lines
    assert "majority (baseline) 50.0% 29.9–70.1 50.0% 0.0 0.333 0.500" in lines
    assert "multinomial-nb beats majority on accuracy (exact McNemar" in result.stdout
    assert "10 wins, 0 losses and 10 ties; p = 0.002" in result.stdout  # Twice 1 / 2^10.
    assert "multinomial-nb chose alpha=1 (in 2 of 2)." in lines
    assert "\x1b" not in result.output


def test_the_sign_test_is_printed_for_each_pair_with_the_better_model_first(run):
    grid = "-m multinomial-nb --vary labelled=2,10 --vary alpha=1,2"
    printed = " ".join(run(f"evaluate sample {grid} --significance sign").stdout.split())

    counts = re.findall(r"against .*?: (\d+) wins?, (\d+) loss", printed)
    assert len(counts) == 6  # Four models.
    assert all(int(wins) >= int(losses) for wins, losses in counts)


@pytest.mark.parametrize(
    ("typed", "status", "hint"),
    [
        ("--test 0.2", 2, "use --hold-out 0.2"),
        ("-m lexicon:words.txt", 2, "write lexicon:file=words.txt"),
        ("-m logistic --hold-out 0.8", 0, "only 4 rows are trained on"),
    ],
)
def test_a_likely_slip_gets_a_hint(run, typed, status, hint):
    assert hint in run(f"evaluate films.csv {typed}", status).stderr


def test_the_baseline_ignores_a_feature_option_to_tune(run):
    run("train films.csv -m majority --tune keep=1,2 -o baseline.sentikit")

    assert sentikit.load_model("baseline.sentikit").about["chosen"] == {}


def test_an_evaluation_prints_its_verdict_and_counts_its_warnings():
    texts, labels = [f"word{n} good" for n in range(12)], ["pos"] * 9 + ["neg"] * 3
    result = sentikit.evaluate(texts, "logistic", labels=labels, folds=3)

    assert "No clear winner" in repr(result)
    assert "summary() gives 2 warnings." in " ".join(repr(result).split())
    assert "No clear winner" in result._repr_html_()


def test_evaluate_prints_as_json_what_python_returns(run):
    typed = (
        "-m svm:C=2 --folds 2 --seed 3 --ngrams 1-2 --f-beta 2 --vary min-df=1,2 --vary tol=1e-2"
    )
    options = {"folds": 2, "seed": 3, "ngrams": "1-2", "f_beta": 2.0}

    printed = json.loads(run(f"evaluate films.csv {typed} --json").stdout)

    vary = {"min_df": [1, 2], "tol": [0.01]}
    assert printed == sentikit.evaluate("films.csv", "svm:C=2", vary=vary, **options).to_dict()
    assert printed["models"][1]["id"] == "svm:C=2[min_df=2,tol=0.01]"


def test_a_stop_list_is_read_from_a_file_and_can_be_varied(run):
    Path("stop.txt").write_text("# The telling words\nGood, bad\n", encoding="utf-8")

    ranked = json.loads(run("rank films.csv --stop-words stop.txt --json").stdout)
    varied = run("evaluate films.csv -m svm --folds 2 --vary stop-words=none,stop.txt --json")

    plain, stopped, _ = json.loads(varied.stdout)["models"]
    assert ranked == {"terms": []}
    assert plain["accuracy"] == 1 > stopped["accuracy"]


def test_rank_lists_cells_and_shows_its_working(run):
    best = json.loads(run("rank films.csv --json").stdout)["terms"][0]

    assert best == {"term": "bad", "class": "neg", "cells": [10, 0, 0, 10], "chi2": 20, "mi": 1}
    assert "neg bad 10 0 0 10 20.000 1.000000" in " ".join(run("rank films.csv").stdout.split())
    assert "= 1.000000 bits" in run("rank films.csv --show good").stdout


def test_separable_answers_for_each_class(run):
    found = json.loads(run("separable iris --pairs --json").stdout)

    assert [pair["separable"] for pair in found["pairs"]] == [True, True, False]
    assert "setosa the rest yes" in " ".join(run("separable iris").stdout.split())


def test_cluster_writes_each_instances_cluster(run):
    printed = run("cluster iris -o groups.csv").stdout

    assert "Against the labels: ARI 0.730" in printed
    assert len(Path("groups.csv").read_text(encoding="utf-8").splitlines()) == 1 + 150
    assert len(json.loads(run("cluster films.csv --clusters 3 --json").stdout)["clusters"]) == 3


def test_a_trained_model_can_be_inspected_and_scored(run, tmp_path):
    run("train films.csv -m nbsvm:C=2 -o mine")
    (tmp_path / "new.csv").write_text("text,label\ngood one,pos\nbad one,neg\n", encoding="utf-8")

    about = json.loads(run("inspect mine --json").stdout)
    scored = json.loads(run("evaluate new.csv -m mine --json").stdout)

    assert (about["model"], about["settings"]["C"]) == ("nbsvm", 2)
    assert about["trained_on"]["classes"] == {"neg": 10, "pos": 10}
    assert (scored["split"]["kind"], scored["models"][0]["accuracy"]) == ("saved", 1)


def test_training_says_on_standard_error_what_went_badly(run):
    result = run("train iris -m perceptron:kernel=rbf,gamma=1e-9,max_epochs=1 -o mine --json")

    assert "did not converge" in result.stderr and "degenerate" in result.stderr
    assert json.loads(result.stdout)["kind"] == "model"


def test_inspect_says_what_was_read(run):
    assert json.loads(run("inspect iris --json").stdout)["features"] == 4
    assert "Instances: 20 labelled" in run("inspect films.csv").stdout
    assert "5.1, 3.5, 1.4, 0.2" in run("inspect iris").stdout


def test_corpora_lists_the_named_ones(run):
    listed = {each["name"] for each in json.loads(run("corpora --json").stdout)["corpora"]}

    assert listed >= {"sample", "iris", "digits", "movie-reviews", "imdb"}
    assert "movie-reviews" in run("corpora").stdout
    assert "Layout: CSV: id, text, label" in run("corpora sample").stdout


def test_a_whole_number_may_be_typed_with_an_exponent(run):
    assert "[keep=100]" in run("evaluate films.csv -m multinomial-nb --vary keep=1e2").stdout


def test_the_version_is_printed(run):
    assert run("--version").stdout == f"sentikit {sentikit.__version__}\n"


@pytest.mark.parametrize(
    "command",
    ["evaluate", "rank", "train", "predict", "inspect", "separable", "cluster", "corpora"],
)
def test_each_commands_help_has_an_example(run, command):
    assert f"Example: sentikit {command}" in run(f"{command} --help").stdout
