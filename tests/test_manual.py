"""Run the manual's examples, with the sample in place of corpora that need a download."""

import re
import shlex
from pathlib import Path

import openpyxl
import pytest
from typer.testing import CliRunner

import sentikit
from sentikit.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Their examples need the reader's own files or cluster; the readers and Dask have their own tests.
OF_OTHER_FILES = {"data.md", "dask.md"}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("movie-reviews", "sample").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("sentikit ")]


def pages_with(examples):
    found = [page for page in PAGES if page.name not in OF_OTHER_FILES and examples(page)]
    return pytest.mark.parametrize("page", found, ids=lambda page: page.name)


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """A folder with the spreadsheets that the manual speaks of."""
    monkeypatch.chdir(tmp_path)
    data = sentikit.load("sample")
    stars = [row % 3 + (3 if label == "pos" else 1) for row, label in enumerate(data.labels)]
    for name, rows in {
        "reviews.xlsx": [("review", "stars"), *zip(data.samples, stars, strict=True)],
        "new.xlsx": [("customer", "review"), ("A", "A wonderful film"), ("B", "Dull and boring")],
    }.items():
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(name)


@pages_with(commands)
def test_the_commands_succeed(page, desk):
    for words in commands(page):
        result = CliRunner().invoke(app, words)

        assert result.exit_code == 0, (words, result.output, result.exception)


@pages_with(lambda page: blocks(page, "python"))
def test_the_python_runs(page, desk):
    names = {}
    exec("".join(blocks(page, "python")), names)

    assert names["sentikit"] is sentikit


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))

    assert [target for target in targets if not (page.parent / target).exists()] == []
