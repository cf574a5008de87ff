"""What `evaluate` returns: the results, and the ways to show them.

The report is imported only when it is asked for, since matplotlib is slow to load.
"""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from sentikit._support.display import Paragraph, ShownAsParagraphs, counted
from sentikit.experiment import terminal
from sentikit.experiment.results import Results

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Evaluation(Results, ShownAsParagraphs):
    """How some models did on the same instances. It reads like a dict of scores, by model."""

    def summary(self) -> str:
        """Return what `sentikit evaluate` prints."""
        return terminal.summary(self)

    def write_report(
        self, folder: str | PathLike[str], *, excerpts: bool = True, title: str | None = None,
        author: str | None = None, command: str | None = None, brief: bool = False,
    ) -> Path:  # fmt: skip
        """Write the report into `folder`. Return the path of report.md; report.html is beside it.

        What you write in the folder's my-text.md is set into it. Without `excerpts`, it quotes no
        text. `command` is shown as the way to reproduce it. A `brief` one has two printed pages.
        """
        from sentikit.experiment.report.context import Report
        from sentikit.experiment.report.paper import write_report

        report = Report(self, excerpts, command, brief)
        return write_report(report, Path(folder), title, author or "")

    def plot_confusion(self, id: str | None = None, ax: "Axes | None" = None) -> "Axes":
        """Draw a model's confusion matrix on `ax`, or in a new figure. By default, the best's."""
        from sentikit.experiment.report import error_counts

        return error_counts.plot(self, id, ax)

    def plot_precision_recall(self, id: str | None = None, ax: "Axes | None" = None) -> "Axes":
        """Draw each model's curve, or one's: for the positive class, or else macro-averaged."""
        from sentikit.experiment.report import curves

        return curves.plot(self, curves.PRECISION_RECALL, id, ax)

    def plot_roc(self, id: str | None = None, ax: "Axes | None" = None) -> "Axes":
        """Draw each model's curve, or one's: for the positive class, or else macro-averaged."""
        from sentikit.experiment.report import curves

        return curves.plot(self, curves.ROC, id, ax)

    def plot_setting(self, setting: str | None = None, ax: "Axes | None" = None) -> "Axes":
        """Draw each model's accuracy, or the chosen metric, against a setting that was varied."""
        from sentikit.experiment.report import grid

        return grid.plot(self, setting, ax)

    def _paragraphs(self) -> Iterator[Paragraph]:
        yield terminal.scores_table(self)
        warnings = sum(check.status == "warn" for check in self.checks)
        more = f" summary() gives {counted(warnings, 'warning')}." if warnings else ""
        yield [terminal.verdict(self) + more]
