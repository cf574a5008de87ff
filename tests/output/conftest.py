"""A model whose answers are plain to see, and the notes that writing gives."""

import pytest

import sentikit
from sentikit._support import progress


@pytest.fixture(scope="session")
def model():
    data = sentikit.load(["good fun", "bad dull", "good", "bad"] * 3, ["pos", "neg"] * 6)
    return sentikit.train(data, "logistic")


@pytest.fixture
def notes(monkeypatch, capsys):
    """Return what has been noted since the last call."""
    monkeypatch.setattr(progress, "_on", False)  # This puts it back afterwards.
    progress.switch_on()
    return lambda: capsys.readouterr().err


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
