"""No command overwrites what it reads, and each says what it changed or ignored."""

import os
from pathlib import Path

import pytest

from sentikit._support.protection import protecting_inputs
from sentikit._support.report_folder import write_folder
from sentikit.cli.fitting_commands import check_model_output
from sentikit.errors import InputError


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture
def inputs(run):
    table = Path("films.csv").read_bytes()
    Path("tables").mkdir()
    Path("tables/train.csv").write_bytes(table)
    Path("texts").mkdir()
    for name in ("a", "b"):
        Path(f"texts/{name}.txt").write_text("good film")
    Path("labels.csv").write_text("file,label\na.txt,pos\nb.txt,neg\n")
    Path("stop.txt").write_text("film\n")
    os.link("films.sentikit", "model.csv")
    os.link("tables/train.csv", "hard.csv")
    write_folder(Path("report"), {"predictions.csv": table, "tables/words.csv": b"film"})


@pytest.mark.parametrize(
    "line",
    [
        "predict tables -m films.sentikit -o tables/train.csv",
        "predict tables -m films.sentikit -o hard.csv",
        "predict texts -m films.sentikit -o texts/../texts/b.txt",
        "cluster tables -o tables/train.csv",
        "cluster texts --label-file labels.csv -o labels.csv",
        "cluster films.csv --stop-words stop.txt -o stop.txt",
        "predict -t good -m model.csv -o model.csv",
        "evaluate report/predictions.csv --report report",
        "evaluate films.csv --test report/predictions.csv --report report",
        "evaluate films.csv --predictions report/predictions.csv --report report",
        "evaluate films.csv --vary stop_words=none,report/tables/words.csv --report report",
    ],
)
def test_an_input_is_refused_as_an_output_before_any_fitting(run, inputs, line, monkeypatch):
    monkeypatch.delattr("sentikit.classifiers.base.Classifier.train")
    before = contents()

    assert "would replace an input" in run(line, status=2).stderr
    assert contents() == before


@pytest.mark.skipif(os.name != "posix", reason="links need privileges on Windows")
def test_a_link_to_an_input_is_refused(run, inputs):
    Path("link.csv").symlink_to("tables/train.csv")

    assert "an input" in run("predict tables -m films.sentikit -o link.csv", status=2).stderr


def test_a_new_file_may_stand_beside_the_inputs_and_an_old_output_is_replaced(run, inputs):
    assert "hidden" not in run("predict tables -m films.sentikit -o tables/new.csv").stderr
    Path("out.csv").write_text("old")
    run("predict tables/train.csv -m films.sentikit -o out.csv")

    assert len(Path("out.csv").read_text().splitlines()) == 21
    assert len(Path("tables/new.csv").read_text().splitlines()) == 21


def test_a_report_named_after_a_corpus_is_not_read_in_its_place(run):
    write_folder(Path("iris"), {"report.html": b"", "tables/scores.csv": b"model,accuracy"})

    assert "Instances: 150 labelled" in run("inspect iris").stdout


def test_a_report_beside_the_users_data_neither_hides_it_nor_joins_it(run):
    write_folder(Path("customers"), {"report.html": b"", "tables/scores.csv": b"model,accuracy"})
    Path("customers/mine.csv").write_text("text,label\ngood fun,pos\nbad film,neg\n")

    assert "Instances: 2 labelled" in run("inspect customers").stdout


def test_a_model_replaces_only_a_model_or_an_empty_file(run):
    Path("empty").touch()
    with protecting_inputs():
        for name in ("new", "empty", "films.sentikit", "films.sentikit"):
            check_model_output(Path(name))
        with pytest.raises(InputError, match="not a sentikit model"):
            check_model_output(Path("films.csv"))


def test_guarded_cells_are_counted_and_other_formats_named(run):
    Path("tweets.csv").write_text("text\n@air good film\n=bad film\ngood film\n")
    said = run("predict tweets.csv -m films.sentikit -o out.csv").stderr

    assert "before 2 cells" in said and ".xlsx, .parquet and .jsonl" in said
    assert Path("out.csv").read_text().count("'") == 2
    assert "cell" not in run("predict tweets.csv -m films.sentikit -o out.jsonl").stderr


def test_an_option_that_takes_one_value_keeps_the_last_with_a_note(run):
    result = run("predict -m films.sentikit -t good -t bad -o a.csv --output b.csv --json --json")

    notes = [line for line in result.stderr.splitlines() if line.startswith("Note")]
    assert notes == ["Note: --output takes one value but was given 2. Using the last, 'b.csv'."]
    assert (Path("a.csv").exists(), Path("b.csv").exists()) == (False, True)


def test_a_shell_glob_of_many_files_is_not_quoted_in_full(run):
    said = run("predict " + " ".join(f"{n}.txt" for n in range(1000)), status=2).stderr

    assert "994" in said and len(said) < 1000
