"""How training went: what tuning chose in each fold, and the loss or mistakes in each epoch."""

import numpy as np
from matplotlib.ticker import MaxNLocator

from sentikit.experiment.report.context import Report
from sentikit.experiment.report.model_names import describe
from sentikit.pages.blocks import Blocks, Figure, Table, listed, table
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
        caption = "What was chosen in each fold, from its training part alone."
        yield Table("choices", caption, table(["Model", "Fold", "Choice"], rows, 3), 20)


def epochs(report: Report) -> Blocks:
    """Draw the models that count mistakes on one pair of axes, and those with a loss on another."""
    histories = {
        model: own
        for model in report.everything
        if (own := [f.history for f in model.diagnostics if f.history and f.history.by_epoch])
    }
    shown = {model: own[0] for model, own in histories.items() if model in report.featured}
    if not shown:
        return
    measures = list(dict.fromkeys(history.measure for history in shown.values()))
    panels = Panels(len(measures), shape=0.6, left=0.62)
    axes = {measure: panels.panel("", "Epoch", measure.capitalize()) for measure in measures}
    for model, history in shown.items():
        y = np.array(history.by_epoch)
        look = stroke(report.featured.index(model))
        line = thinned(np.arange(1.0, len(y) + 1), y)
        axes[history.measure].plot(
            *line, marker="." * (len(y) < 30), label=panels.named(report.title(model)), **look
        )
    for each in axes.values():
        each.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
        each.yaxis.set_major_locator(MaxNLocator(4))
    first = " of the first fold" * (report.evaluation.split.n_folds > 1)
    caption = f"Training {listed(measures)} in each epoch{first}."
    if len(report.evaluation.labels) > 2:
        caption += " Where a model is several binary classifiers, theirs are added."
    alt = (
        f"Line chart of training {listed(measures)} against the epoch, with a line for each model."
    )
    yield Figure("epochs", caption, alt, panels)

    rows = []
    for model, own in histories.items():
        lengths = sorted(len(history.by_epoch) for history in own)
        span = "–".join(map(str, dict.fromkeys((lengths[0], lengths[-1]))))
        rows.append([report.title(model), span, f"{sum(h.converged for h in own)} of {len(own)}"])
    header = ["Model", "Epochs", "Fits that converged"]
    caption = "The number of epochs, and whether training converged."
    yield Table("convergence", caption, table(header, rows), len(shown))
