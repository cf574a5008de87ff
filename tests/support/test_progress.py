"""Notes appear once, and the progress line suits its terminal."""

import sys

import pytest

from sentikit._support import progress


@pytest.fixture(autouse=True)
def switched_on(monkeypatch):
    monkeypatch.setattr(progress, "_on", False)
    progress.switch_on()


def test_a_note_appears_once_in_each_command(capsys):
    progress.tell(["a", "b", "a"])
    progress.switch_on()
    progress.tell(["a"])

    assert capsys.readouterr().err == "Note: a\nNote: b\nNote: a\n"


@pytest.mark.skipif(sys.platform == "win32", reason="Rich may use the console's own calls")
def test_on_a_terminal_the_line_is_erased_before_a_note_and_at_the_end(capsys, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "_REDRAW_SECONDS", 0)

    progress.note("before")
    for item in progress.track("ab", "Reading [b]", 2):
        if item == "b":
            progress.note("during")

    drawn = ["before\n", "Reading [b]: 1 of 2", "during\n", "Reading [b]: 2 of 2", ""]
    assert capsys.readouterr().err.split("\r\x1b[2K") == drawn
