"""How training went: what tuning chose in each fold, and the curves by epoch."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.ticker import MaxNLocator

from sentikit._support.display import listed
from sentikit.experiment.predictions import Predictions
from sentikit.experiment.report.context import Report
from sentikit.experiment.report.model_names import describe
from sentikit.features.corpus import Rows
from sentikit.learners.classifier import ClassifierLearner
from sentikit.learners.tuning import Tuned
from sentikit.pages.blocks import Blocks, Figure, Table, Text, table
from sentikit.pages.panels import Panels, stroke, thinned
from sentikit.pages.paths import without_folders


def choices(report: Report) -> Blocks:
    rows = []
    for model in report.everything:
        for fold, fit in enumerate(model.diagnostics, 1):
            typed = fit.chosen.get("blend") or fit.chosen.get("model")  # The choice of auto.
            if fit.chosen:
                choice = without_folders(typed) if typed else describe(fit.chosen, report.noun)
                rows.append([report.title(model), str(fold), choice])
    if rows:
        yield Text("Some models choose their own settings, without seeing the test part.")
        caption = "What was chosen in each fold."
        yield Table("choices", caption, table(["Model", "Fold", "Choice"], rows, 3), 20)


def epochs(report: Report) -> Blocks:
    """Draw the first fold's training: a panel for loss, one for mistakes, and one for accuracy."""
    histories = {
        model: own
        for model in report.everything
        if (own := [f.history for f in model.diagnostics if f.history and f.history.by_epoch])
    }
    shown = [model for model in histories if model in report.featured]
    curves: dict[str, dict[Predictions, Sequence[float]]] = defaultdict(dict)
    for model in shown:
        if (first := model.diagnostics[0].history) and first.by_epoch:
            curves[f"Training {first.measure}"][model] = first.by_epoch
    for model in shown:
        if accuracies := _held_out_accuracy(report, model):
            curves["Held-out accuracy (%)"][model] = [100 * accuracy for accuracy in accuracies]
    if not curves:
        return
    text = "An epoch is one step of a solver, or one pass over the training part."
    if "Held-out accuracy (%)" in curves:
        text += " Held-out accuracy is that of the test part, and did not decide when to stop."
    yield Text(text)
    where = " of the first fold" if report.evaluation.split.n_folds > 1 else ""
    caption = f"{listed(list(map(str.lower, curves))).capitalize()} in each epoch{where}."
    if len(report.evaluation.labels) > 2:
        caption += " A model made of binary classifiers shows the sum of their training curves."
    alt = "Line charts of training against the epoch, with a line for each model."
    yield Figure("epochs", caption, alt, _panels(report, curves))

    rows = []
    for model, own in histories.items():
        lengths = [len(history.by_epoch) for history in own]
        counts = min(lengths), max(lengths), len(own), sum(history.converged for history in own)
        rows.append([report.title(model), *(f"{count:,}" for count in counts)])
    header = ["Model", "Fewest epochs", "Most epochs", "Fits", "Converged"]
    caption = "The number of epochs, and how many fits converged."
    yield Table("convergence", caption, table(header, rows), len(shown))


def _held_out_accuracy(report: Report, model: Predictions) -> Sequence[float]:
    corpus, split, learner = report.evaluation.corpus, report.evaluation.split, model.learner
    if isinstance(learner, Tuned):
        learner = learner.inner.where(**model.diagnostics[0].chosen)
    if corpus is None or not isinstance(learner, ClassifierLearner):
        return ()
    tested = Rows(corpus, split.tested[split.fold == 0])
    return learner.accuracy_by_epoch(corpus.training(split.trained[0]), tested)


def _panels(report: Report, curves: Mapping[str, Mapping[Predictions, Sequence[float]]]) -> Panels:
    panels = Panels(len(curves), shape=0.8 if len(curves) > 2 else 0.6, left=0.5)
    for title, by_model in curves.items():
        axes = panels.panel(title, "Epoch")
        for model, y in by_model.items():
            line = thinned(np.arange(1.0, len(y) + 1), np.array(y))
            label, look = panels.named(report.title(model)), stroke(report.featured.index(model))
            axes.plot(*line, marker="." if len(y) < 30 else "", label=label, **look)
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=True, min_n_ticks=1))
        if max(lengths := [*map(len, by_model.values())]) > 5 * min(lengths):
            axes.set(xscale="log", xlabel="Epoch (log scale)")
            axes.xaxis.set_major_formatter("{x:,g}")
            axes.minorticks_off()
        axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        if max(map(max, by_model.values())) > 1000 * min(map(min, by_model.values())) > 0:
            axes.set_yscale("log")
            axes.yaxis.set_major_formatter("{x:.0e}")
    return panels
