"""No file of a report holds an absolute path."""

import csv
import sys
from dataclasses import replace

import pytest
from typer.testing import CliRunner

import sentikit
from sentikit.cli.commands import app
from sentikit.pages.paths import command_without_folders, without_folders


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("/home/o'neil/OneDrive - Uni, Dept/reviews.csv", "reviews.csv"),
        ("/data/reviews/", "reviews/"),
        ("~/shards/day=1/*.parquet", "*.parquet"),
        (r"C:\Users\Jo Smith\data.xlsx", "data.xlsx"),
        ("D:/work/data.csv", "data.csv"),
        (r"\\server\share\data.csv", "data.csv"),
        ("Skipped " + repr(r"C:\Users\jo\a.txt") + ".", "Skipped 'a.txt'."),
        ("file:///home/jo/a.csv", "a.csv"),
        ("Read /a/b.csv and not pos/c.txt.", "Read b.csv and not pos/c.txt."),
        (r"stop_words=/a/b.txt,/c/d.txt,C:\e\f.txt", "stop_words=b.txt,d.txt,f.txt"),
        ("lexicon:file=/a/b.txt,stop_words=c/d.txt", "lexicon:file=b.txt,stop_words=c/d.txt"),
    ],
)  # fmt: skip
def test_an_absolute_path_keeps_only_its_name(text, expected):
    assert without_folders(text) == expected


@pytest.mark.parametrize(
    "text",
    ["data/a.csv", "../a.csv", "https://example.com/a/b", "hf:org/name", "4 / 5", "4/5", "/"],
)
def test_anything_else_is_left_alone(text):
    assert without_folders(text) == text


def test_a_command_keeps_its_quotes_and_its_relative_paths():
    command = r"""sentikit evaluate '/my data/a b.csv' --report /tmp/out x/y -m "C:\My Models\m" """

    assert command_without_folders(command) == (
        """sentikit evaluate 'a b.csv' --report out x/y -m "m" """
    )


def test_no_file_names_the_folder_of_any_input(sketch, read, sample, tmp_path, monkeypatch):
    home = tmp_path / "secret folder"
    for folder in ("one", "two"):
        (home / folder).mkdir(parents=True)
        sentikit.train(["good", "bad"], ["pos", "neg"], "multinomial-nb").save(
            home / folder / "m.sentikit"
        )
    rows = zip(sample.ids, sample.samples, sample.labels, strict=True)
    with (home / "data.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("id", "text", "label"), *rows])
    (home / "mine.csv").write_text("id,prediction\n" + "".join(f"{i},pos\n" for i in sample.ids))
    (home / "words.txt").write_text("good\t1\nbad\t-1\n")
    (home / "stop.txt").write_text("the\n")
    words = [
        "evaluate", home / "data.csv", "--test", home / "data.csv",
        "-m", home / "one" / "m.sentikit", "-m", home / "two" / "m.sentikit",
        "-m", f"lexicon:file={home / 'words.txt'}",
        "-m", f"multinomial-nb:stop_words={home / 'stop.txt'}",
        "--predictions", home / "mine.csv", f"--report={home / 'report'}",
    ]  # fmt: skip
    monkeypatch.setattr(sys, "argv", ["sentikit", *map(str, words)])
    assert CliRunner().invoke(app, sys.argv[1:]).exit_code == 0
    report = read(home / "report")

    assert [name for name, content in report.files().items() if b"secret" in content] == []
    assert tmp_path.name not in report.page
    assert [m["id"] for m in report.results["models"]][:2] == ["m.sentikit", "m.sentikit #2"]
    assert {row["Id"] for row in report.table("settings")} == {
        row["model"] for row in report.rows("predictions.csv")
    }


def test_nor_does_a_windows_path_in_a_name_or_a_note(sketch, sample):
    path = r"C:\Users\secret name\reviews.csv"
    notes = (f"Took the labels from {path!r}; --label-file names another.",)
    evaluation = sentikit.evaluate(replace(sample, name=path, notes=notes), "majority", folds=2)
    report = sketch(evaluation, command=f'sentikit evaluate "{path}"')

    assert [name for name, content in report.files().items() if b"secret" in content] == []
    assert "- Took the labels from 'reviews.csv'.\n" in report.page
