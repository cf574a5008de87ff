"""A few reports, each written once, and the means to read them."""

import csv
import json
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

import sentikit


@dataclass
class Report:
    folder: Path

    @property
    def page(self):
        return (self.folder / "report.md").read_text(encoding="utf-8")

    @property
    def paper(self):
        return self.page.partition("\n## Appendix\n")[0]

    @property
    def html(self):
        return (self.folder / "report.html").read_text(encoding="utf-8")

    @property
    def headings(self):
        return [line.lstrip("# ") for line in self.page.splitlines() if line.startswith("#")]

    @property
    def results(self):
        return json.loads((self.folder / "results.json").read_text(encoding="utf-8"))

    def rows(self, path):
        with (self.folder / path).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def id(self, name):
        return next(row["Id"] for row in self.table("settings") if row["Model"] == name)

    def table(self, name):
        return self.rows(f"tables/{name}.csv")

    def files(self):
        paths = (path for path in self.folder.rglob("*") if path.is_file())
        return {path.relative_to(self.folder).as_posix(): path.read_bytes() for path in paths}

    def pandoc(self, *options):
        if not shutil.which("pandoc"):
            pytest.skip("pandoc is not installed")
        command = ["pandoc", "report.md", "--fail-if-warnings", *options]
        return subprocess.check_output(command, cwd=self.folder, encoding="utf-8")


@pytest.fixture
def read():
    return Report


@pytest.fixture(scope="session")
def write(tmp_path_factory):
    def write(evaluation, folder=None, **options):
        folder = folder or tmp_path_factory.mktemp("report")
        return Report(evaluation.write_report(folder, **options).parent)

    return write


@pytest.fixture
def sketch(write, monkeypatch):
    """Write a report without rendering its figures, which is most of the time it takes."""
    monkeypatch.setattr("sentikit.pages.panels.Panels.files", lambda _: {"png": b"", "pdf": b""})
    return write


@pytest.fixture(scope="session")
def sample():
    return sentikit.load("sample")


@pytest.fixture(scope="session")
def reviews(sample):
    return sentikit.evaluate(sample, ["multinomial-nb", "logistic"], folds=4, f_beta=2)


@pytest.fixture(scope="session")
def text_report(write, reviews):
    return write(reviews)


@pytest.fixture(scope="session")
def iris_report(write):
    return write(sentikit.evaluate("iris", ["gaussian-nb", "perceptron"], folds=3))
