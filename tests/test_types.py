"""A type checker catches mistakes in calls to the public functions."""

import re
from pathlib import Path

from mypy import api

import sentikit

PROGRAM = """
import sentikit
sentikit.evaluate("sample", ["svm", sentikit.NBSVM()], ngrams="1-2", text_column="text")
why: sentikit.Explanation = sentikit.train(["a", "b"], [0, 1]).explain("a")
sentikit.evaluate("sample", ngarms="1-2")
sentikit.train("sample", keep="ten")
sentikit.rank(3.5)
sentikit.trian
"""


def test_mypy_finds_each_mistake_and_no_other(monkeypatch, tmp_path):
    monkeypatch.chdir(Path(sentikit.__file__).parents[1])
    (program := tmp_path / "program.py").write_text(PROGRAM, encoding="utf-8")

    report = api.run(["--follow-imports=silent", str(program)])[0]

    lines = set(re.findall(r":(\d+): error:", report))
    assert lines == {"5", "6", "7", "8"}
