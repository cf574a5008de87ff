import csv
import io
import json
import sys
from pathlib import Path

import pandas as pd
import pytest

import sentikit
from sentikit.cli.predict import predict

PREDICT = "predict -m films.sentikit"


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_each_text_gets_a_row_in_order_and_unknown_ones_are_flagged(run):
    rows = json_lines(run(f"{PREDICT} -t bad -t '' -t good -t zzz --abstain 0.6 --json").stdout)

    assert [(row["id"], row["label"], row["no_known_terms"]) for row in rows] == [
        ("1", "neg", False), ("2", None, True), ("3", "pos", False), ("4", None, True),
    ]  # fmt: skip


@pytest.mark.parametrize("source", ["-", ""])
def test_each_line_of_standard_input_gets_a_row_of_csv(run, source):
    printed = run(f"{PREDICT} {source} --abstain 0.6", stdin="good\n\nbad").stdout

    assert [row["label"] for row in csv.DictReader(io.StringIO(printed))] == ["pos", "", "neg"]


def test_no_input_gives_only_a_header(run):
    assert run(PREDICT, stdin="").stdout == "id,label,confidence,no_known_terms,no_label_because\n"


def test_a_folders_texts_are_named_by_their_paths(run):
    Path("new/inner").mkdir(parents=True)
    Path("new/a.txt").write_text("bad\ndull", encoding="utf-8")
    Path("new/inner/b.txt").write_text("good", encoding="utf-8")

    rows = json_lines(run(f"{PREDICT} new --json").stdout)

    assert {row["id"]: row["label"] for row in rows} == {"a.txt": "neg", "inner/b.txt": "pos"}


def test_a_tables_own_columns_are_kept_and_stay_text_in_a_spreadsheet(run):
    table = 'label,text\n007,"=good\nfun"\nNA,bad\n'
    Path("new.csv").write_text(table, encoding="utf-8", newline="")

    run(f"{PREDICT} new.csv -o out.csv")
    run(f"{PREDICT} new.csv -o out.jsonl")

    with Path("out.csv").open(encoding="utf-8", newline="") as file:
        written = [(r["label"], r["text"], r["predicted_label"]) for r in csv.DictReader(file)]
    assert written == [("007", "'=good\nfun", "pos"), ("NA", "bad", "neg")]
    assert json_lines(Path("out.jsonl").read_text(encoding="utf-8"))[0]["text"] == "=good\nfun"


def test_an_explanation_in_a_file_sums_to_its_score(run):
    run(f"{PREDICT} -t 'good fun but dull' --explain -o out.jsonl")

    [row] = json_lines(Path("out.jsonl").read_text(encoding="utf-8"))
    why, pushes = row["explanation"], dict(row["explanation"]["terms"])
    assert row["text"] == "good fun but dull" and pushes["good"] > 0 > pushes["dull"]
    assert why["bias"] + sum(pushes.values()) == pytest.approx(why["score"])


def test_a_numeric_model_takes_a_table_and_no_text(run):
    run("train iris -m gaussian-nb -o flowers")
    header = "petal width (cm),petal length (cm),sepal width (cm),sepal length (cm)"
    Path("new.csv").write_text(f"{header}\n0.2,1.4,3.5,5.1\n2.3,6,3,7\n", encoding="utf-8")

    rows = json_lines(run("predict -m flowers new.csv --json").stdout)

    assert [row["label"] for row in rows] == ["setosa", "virginica"]
    assert "not a text" in run("predict -m flowers -t good", status=2).stderr


def test_a_terminal_gets_a_table_with_no_control_codes(run, capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    given = {"text": ["good\x1b[2J", "zzz"], "abstain": 0.6, "explain": True}

    predict.__wrapped__(json=False, model=Path("films.sentikit"), **given)

    printed = " ".join(capsys.readouterr().out.split())
    assert printed.startswith("Label Confidence Input pos") and r"% good\x1b[2J" in printed
    assert "For pos over neg" in printed and "(no known terms) zzz" in printed


def test_a_submission_has_the_predictions_and_can_be_scored(run):
    rows = [f"r{n},{('bad', 'good')[n % 2]} film {n},{('neg', 'pos')[n % 2]}" for n in range(19)]
    table = "\n".join(["key,text,label", *rows, "r19,good film,neg"])
    Path("new.csv").write_text(table, encoding="utf-8")
    line = f"{PREDICT} new.csv --id-column key --columns id,label"

    run(f"{line} -o out.tsv")

    assert Path("out.tsv").read_text(encoding="utf-8").endswith("r18\tneg\nr19\tpos\n")
    assert run(line).stdout.startswith("id,label\nr0,neg\n")
    scored = run("evaluate new.csv --id-column key --predictions out.tsv -m logistic --folds 2")
    assert any("out" in row and "95.0%" in row for row in scored.stdout.splitlines())


def test_columns_can_be_renamed_to_a_sheets_own_header(run):
    Path("new.csv").write_text("SentenceID,Sentiment,text\n7,neg,good\n9,pos,bad\n", "utf-8")

    printed = run(f"{PREDICT} new.csv --columns SentenceID=id,Sentiment=label").stdout
    refused = run(f"{PREDICT} new.csv --columns SentenceID,Sentiment -o out.csv", status=2).stderr

    assert printed == "SentenceID,Sentiment\n7,pos\n9,neg\n"
    assert "Sentiment=label" in refused and not Path("out.csv").exists()


def test_a_built_in_model_answers_neutral_unless_told_not_to(run):
    line = "predict -t 'The meeting is on Monday' --columns label"

    assert run(line).stdout == "label\nneutral\n"
    assert run(f"{line} --no-neutral").stdout in ("label\nneg\n", "label\npos\n")


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl", "out.xlsx", "out.parquet"])
def test_every_format_gives_a_declined_row_its_reason_and_no_figures(run, name):
    Path("new.csv").write_text("id,text\n1,Superb\n2,\n3,n/a\n4,非常好\n", encoding="utf-8")
    read = {".csv": pd.read_csv, ".xlsx": pd.read_excel, ".parquet": pd.read_parquet}

    notes = run(f"predict new.csv --probabilities -o {name}").stderr

    rows = read.get(Path(name).suffix, lambda path: pd.read_json(path, lines=True))(name)
    assert rows.no_label_because[1:].tolist() == ["blank", "no answer", "other language"]
    for column in ("label", "confidence", "probability_neg"):
        assert rows[column].isna().tolist() == [False, True, True, True]
    assert "no label to 3 rows" in notes and "-m multilingual" in notes


def test_standard_input_takes_chosen_columns_and_any_format(run):
    assert run(f"{PREDICT} --columns Text,Label", stdin="good\n").stdout == "Text,Label\ngood,pos\n"

    run(f"{PREDICT} -o out.xlsx", stdin="good\nbad\n")

    assert pd.read_excel("out.xlsx", engine="openpyxl")["label"].tolist() == ["pos", "neg"]


def test_a_built_in_model_gives_a_probability_for_each_class(run):
    [row] = json_lines(run("predict -m english -t superb --probabilities --json").stdout)

    shares = [row[f"probability_{label}"] for label in sentikit.load_model().labels]
    assert sum(shares) == pytest.approx(1) and max(shares) == shares[-1] == row["confidence"]


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("-t good --keep-format -o out.csv", "--keep-format is for a table"),
        ("films.csv --keep-format", "Add -o FILE"),
        ("films.csv --columns id,,label", "blank name"),
        ("films.csv --columns id,text", "no prediction"),
        ("films.csv --columns label=Sentiment", "as in Sentiment=label"),
        ("films.csv --columns label,label=text", "'label' twice"),
        ("films.csv --neutral", "no neutral class"),
        ("films.csv --scheduler local -o out --keep-format", "does not work with --scheduler"),
        ("films.csv --scheduler local -o out.xlsx", "does not work with --scheduler"),
    ],
)
def test_options_that_cannot_work_are_refused(run, line, problem):
    assert problem in run(f"{PREDICT} {line}", status=2).stderr
