"""What `evaluate` returns: the results, and the ways to show them.

The report is imported only when it is asked for, since matplotlib is slow to load.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from sentikit._support import display
from sentikit._support.display import TextTable, counted, figure, listed, p_value, rounded, wrapped
from sentikit.experiment.predictions import Predictions
from sentikit.experiment.results import Results, accuracy_cells
from sentikit.experiment.significance import LEVEL, TESTS
from sentikit.learners.metrics import METRIC_NAMES
from sentikit.learners.spec import worded

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_WEIGHTS = {"presence": "presence", "count": "counts", "tfidf": "tf-idf"}
_MOST_PAIRS = 10
_MOST_CLASSES = 12  # In a confusion matrix that fits a terminal.


class Evaluation(Results, display.ShownAsParagraphs):
    """How some models did on the same instances. It reads like a dict of scores, by model."""

    def summary(self) -> str:
        """Return what `sentikit evaluate` prints."""
        tables = [_scores_table(self)]
        models = [id for id, own in self.models.items() if not own.traits.is_baseline]
        if len(models) == 1:
            tables += _by_class(self, models[0])
        warnings = [f"Warning: {check.message}" for check in self.checks if check.status == "warn"]
        lines = [wrapped(line, "  ") for line in (*_pair_tests(self), *_choices(self), *warnings)]
        ending = "\n".join([wrapped(_verdict(self)), *lines])
        return "\n\n".join([wrapped(_opening(self)), *(table.text() for table in tables), ending])

    def write_report(
        self,
        folder: str | PathLike[str],
        *,
        excerpts: bool = True,
        title: str | None = None,
        author: str | None = None,
        command: str | None = None,
        brief: bool = False,
    ) -> Path:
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

    def _paragraphs(self) -> Iterator[display.Paragraph]:
        yield _scores_table(self)
        warnings = sum(check.status == "warn" for check in self.checks)
        more = f" summary() gives {counted(warnings, 'warning')}." if warnings else ""
        yield [_verdict(self) + more]


def _opening(result: Results) -> str:
    """Name the data, the features and the split."""
    data, fitted = result.data, [own for own in result.models.values() if own.traits.learns]
    size = counted(data.n_train, "training instance" if data.n_test else "instance")
    labelled = {own.settings.get("labelled") for own in fitted}
    split = result.split.describe(labelled.pop() if len(labelled) == 1 else None)
    if data.n_test and data.test_name not in ("", data.name):
        split += f" from {data.test_name}"
    features = list(dict.fromkeys(map(_features, fitted))) if data.has_text else []
    parts = [f"{size}, {counted(len(result.labels), 'class')}", listed(features, 4), split]
    return f"{data.name}: {'; '.join(filter(None, parts))}."


def _features(model: Predictions) -> str:
    """Say in two or three words what a model sees of a text."""
    settings = model.settings
    if model.traits.chooses_features or "features" in settings:
        return "chosen features" if model.traits.chooses_features else "your own features"
    if settings.get("encoder"):
        return "encoder features"
    unit = "word" if model.learner.features.ngrams == (1, 1) else "n-gram"
    unit = "character" if model.learner.features.tokens == "characters" else unit
    weight = "presence" if model.traits.reads == "presence" else settings.get("weight")
    return f"{unit} {_WEIGHTS.get(str(weight), 'features')}"


def _verdict(result: Results) -> str:
    """Say who won, if the test supports it."""
    standings, metric = result.standings, METRIC_NAMES[result.plan.ranked_by]
    if len(result) == 1:
        return "Only the baseline was run."
    leader, *others = standings.ranked
    test = f"{TESTS[result.plan.test][0]}, Holm-adjusted"
    best = f"{'lowest' if result.plan.ranked_by == 'mae' else 'highest'} {metric}"
    if tied := [id for id in others if standings.merits[id] == standings.merits[leader]]:
        said = f"No clear winner: {listed([leader, *tied], 4)} tie for the {best}."
    elif result.winner:
        rest = "every other model" if others[1:] else others[0]
        said = f"{leader} beats {rest} on {metric} ({test} p < {LEVEL})."
    else:
        said = (
            f"No clear winner: {leader} has the {best}, but is not shown to beat "
            f"{listed(standings.contenders, 4, 'or')} ({test} p ≥ {LEVEL})."
        )
    if any(own.varied.keys() - {"labelled"} for own in result.models.values()):
        said += " The best cell of a grid is optimistic: --tune gives an honest figure."
    return said


def _choices(result: Results) -> list[str]:
    """Say what tuning or auto chose, and in how many folds."""
    lines = []
    for id, own in result.models.items():
        chosen = Counter(worded(fit.chosen) for fit in own.diagnostics if fit.chosen)
        folds = len(own.diagnostics)
        times = [f"{choice} (in {n} of {folds})" for choice, n in chosen.most_common(3)]
        if len(chosen) == folds > 3:  # As the weights of a blend are.
            times = [f"{next(iter(chosen))} in the first fold; --json gives the others"]
        elif len(chosen) > 3:
            times.append(counted(len(chosen) - 3, "other"))
        if chosen:
            lines.append(f"{id} chose {'; '.join(times if folds > 1 else chosen)}.")
    return lines


def _scores_table(result: Results) -> TextTable:
    """Return the headline scores."""
    several, beta, rows = result.data.multilabel, result.plan.f_beta, []
    for id, own in result.models.items():
        scores = result[id]
        mark = " (baseline)" if own.traits.is_baseline else ""
        if own.converged is False:
            mark += " (diverged)" if own.diverged else " (not converged)"
        row = {"Model": id + mark}
        row |= accuracy_cells(result, id, "Train")
        if scores["fold_sd"] is not None:
            row["Fold SD"] = rounded(100 * scores["fold_sd"], 1)
        row["Macro-F1"] = figure(scores["macro"]["f1"])
        if several:
            row["Micro-F1"] = figure(scores["micro"]["f1"])
        elif result._is_ordinal:
            row |= {"MAE": figure(scores["mae"]), "Quadratic κ": figure(scores["quadratic_kappa"])}
        else:
            row["ROC AUC"] = figure(scores["roc_auc"])
        if beta:
            rates = scores["per_class"][result.positive] if result.positive else scores["macro"]
            row[f"F{beta:g}"] = figure(rates["f_beta"])
        rows.append(row)
    header = list(rows[0])
    return TextTable(header, [list(row.values()) for row in rows], "l".ljust(len(header), "r"))


def _pair_tests(result: Results) -> list[str]:
    """Give the test between the two best. If the sign test was asked for, give more pairs."""
    standings, lines = result.standings, []
    ranked = [id for id in standings.ranked if id != standings.baseline]
    if result.plan.test != "sign" or len(ranked) < 2:
        ranked = standings.ranked[:2]
    for better, worse in combinations(ranked, 2):
        if (pair := standings.between(better, worse)) is None:
            continue
        counts = [counted(pair.wins, "win"), counted(pair.losses, "loss")]
        counts.append(counted(pair.ties, "tie"))
        if not result.plan.tests_wins:
            a, b = (figure(abs(standings.merits[id])) for id in (better, worse))
            counts = [f"{METRIC_NAMES[result.plan.ranked_by]} {a} against {b}"]
        tests = f"{p_value(pair.p)}, adjusted {p_value(pair.p_adjusted)}"
        lines.append(f"{better} against {worse}: {listed(counts)}; {tests}.")
    return lines[:_MOST_PAIRS] + ["--json gives the other pairs."] * (len(lines) > _MOST_PAIRS)


def _by_class(result: Results, id: str) -> list[TextTable]:
    """Return one model's confusion matrix, and its scores for each class."""
    scores, tables = result[id], []
    if scores["confusion"] is not None and len(result.labels) <= _MOST_CLASSES:
        pairs = zip(result.labels, scores["confusion"], strict=True)
        rows = [[label, *(f"{n:,}" for n in counts)] for label, counts in pairs]
        header = ["True \\ predicted", *result.labels]
        tables.append(TextTable(header, rows, "l".ljust(len(header), "r")))
    rows = [
        [label, *(figure(own[k]) for k in ("precision", "recall", "f1")), f"{own['support']:,}"]
        for label, own in list(scores["per_class"].items())[:30]
    ]
    return [*tables, TextTable(["Class", "Precision", "Recall", "F1", "Instances"], rows, "lrrrr")]
