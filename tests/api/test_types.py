"""A type checker catches mistakes in calls to the public functions."""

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


def test_mypy_finds_each_mistake_and_no_other(monkeypatch):
    monkeypatch.chdir(Path(sentikit.__file__).parents[1])

    report = api.run(["--follow-imports=silent", "--no-strict-equality", "-c", PROGRAM])[0]

    lines = {line.split(":")[1] for line in report.splitlines() if ": error:" in line}
    assert lines == {"5", "6", "7", "8"}
