"""Messages are bounded, and tables keep their words whole."""

import pickle
import re

import pytest

from sentikit._support.display import TextTable
from sentikit.errors import InputError, require_choice, some, suggest

HUGE = "word " * 100_000


def test_a_message_that_quotes_a_huge_input_keeps_its_start_and_end():
    error = InputError(f"The label {HUGE!r} is unknown.", fix=f"Rename {HUGE} first.")

    assert len(str(error)) < 1300
    assert error.problem.startswith("The label 'word") and error.problem.endswith("is unknown.")
    assert str(pickle.loads(pickle.dumps(error))) == str(error)


def test_lists_and_suggestions_are_bounded_and_count_what_they_leave_out():
    listed = some([HUGE] * 50)

    assert len(listed) < 450 and listed.endswith(f" and {50 - listed.count('…')} more")
    assert len(suggest(HUGE, ["a" * 10_000, "b"])) < 200
    with pytest.raises(InputError, match="Choose from 'poly2', or leave it out") as caught:
        require_choice("map", HUGE, ("poly2", None))
    assert len(str(caught.value)) < 200


def lines_of(rows, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    header = ["Model", "Accuracy", "95% interval", "Macro F1", "ROC AUC", "Remark"]
    lines = TextTable(header, rows, "lrrrrl").text().splitlines()
    assert max(map(len, lines)) <= 80
    return lines


def test_cells_wrap_at_spaces_before_a_long_name_is_broken(monkeypatch):
    name = "logistic[keep=10000,select=chi2]"
    row = [name, "86.7%", "85.1% to 88.2%", "0.867", "0.939", "no better than the baseline is"]

    assert set(" ".join(row).split()) <= set(" ".join(lines_of([row], monkeypatch)).split())


def test_a_name_that_cannot_fit_is_broken_after_punctuation(monkeypatch):
    name = "multinomial-nb[keep=10000,select=chi2,ngrams=1-2,weight=presence,stem=english]"
    lines = lines_of([[name, "86.7%", "85.1% to 88.2%", "0.867", "0.939", "best"]], monkeypatch)
    pieces = [line.split()[0] for line in lines[-3:] if re.match(" ?[a-z]", line)]

    assert "".join(pieces) == name
    assert all(piece[-1] in ",]" for piece in pieces)
