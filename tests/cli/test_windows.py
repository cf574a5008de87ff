"""What differs on Windows, simulated."""

import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest


def run_after(set_up, *arguments, cwd):
    code = f"import os, sys, sentikit.cli.commands, sentikit.cli as cli\n{set_up}\ncli.main()"
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True)


def test_quoted_arguments_arrive_as_they_were_typed(tmp_path):
    only_typer_sees_windows = """
class Windows:
    name = "nt"
    def __getattr__(self, name): return getattr(os, name)
for name in ("typer.core", "click.core"):
    if name in sys.modules: sys.modules[name].os = Windows()
"""
    (tmp_path / "good.txt").touch()
    texts = ["a waste of $$$ and $HOME", "good*"]
    arguments = ["predict", "-t", texts[0], "-t", texts[1], "-o", "out.jsonl"]
    run_after(only_typer_sees_windows, *arguments, cwd=tmp_path)

    lines = (tmp_path / "out.jsonl").read_text().splitlines()
    assert [json.loads(line)["text"] for line in lines] == texts


@pytest.mark.parametrize("method", ["write", "flush"])
def test_a_closed_pipe_is_not_called_a_bug(tmp_path, method):
    closed = f"""
import io
class Closed(io.StringIO):
    def {method}(self, *_):
        sys.platform = "win32"
        raise OSError({errno.EINVAL}, "Invalid argument")
sys.stdout = Closed()
"""
    done = run_after(closed, "corpora", "--json", cwd=tmp_path)

    assert (done.returncode, done.stderr) == (0, "")


def test_a_drive_without_inodes_still_tells_inputs_from_outputs(run, monkeypatch):
    stat = os.stat

    def without_inode(*arguments, **keywords):
        found = stat(*arguments, **keywords)
        return os.stat_result((found.st_mode, 0, *found[2:]), {"st_mtime": found.st_mtime})

    monkeypatch.setattr(os, "stat", without_inode)
    for _ in range(2):
        run("predict films.csv -m films.sentikit -o out.csv")

    assert len(Path("out.csv").read_text().splitlines()) == 21
    assert "an input" in run("predict films.csv -o ./films.csv", status=2).stderr
