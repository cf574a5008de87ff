"""Run commands in this process, in an empty folder."""

import shlex

import pytest
from typer.testing import CliRunner

import sentikit
from sentikit._support import progress
from sentikit.cli.commands import app


@pytest.fixture(scope="session")
def model_file(tmp_path_factory):
    data = sentikit.load(["good fun", "bad dull", "good", "bad"] * 3, ["pos", "neg"] * 6)
    path = tmp_path_factory.mktemp("model") / "films.sentikit"
    sentikit.train(data, "logistic").save(path)
    return path


@pytest.fixture
def run(tmp_path, monkeypatch, model_file):
    """Run a command line, and check its exit status. films.sentikit and films.csv are there."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.setattr(progress, "_on", False)  # Commands switch it on; this puts it back.
    (tmp_path / "films.sentikit").write_bytes(model_file.read_bytes())
    rows = [f"good film number {n},pos\nbad film number {n},neg\n" for n in range(10)]
    (tmp_path / "films.csv").write_text("text,label\n" + "".join(rows), encoding="utf-8")

    def run(line, status=0, stdin=None):
        result = CliRunner().invoke(app, shlex.split(line), input=stdin, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run
