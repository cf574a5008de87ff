"""What the models learned, and how: their heaviest terms, their choices, and curves by epoch."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from sentikit._support.display import listed
from sentikit.experiment.predictions import Predictions
from sentikit.experiment.report.context import Report, is_unsmoothed
from sentikit.experiment.report.model_names import describe
from sentikit.features.corpus import Rows
from sentikit.pages.blocks import Blocks, Figure, Table, Text, in_turn, table
from sentikit.pages.panels import Panels
from sentikit.pages.paths import without_folders

_FEW_CLASSES, _ROWS = 3, 20


def heaviest(report: Report) -> Blocks:
    """Give each model a row; or with many classes, give each class a row for one model."""
    models, labels, noun = list(report.weights), report.labels, report.noun
    if not models or report.instance == "image":
        return
    if len(labels) <= _FEW_CLASSES:
        whose, header = "each linear model", ["Model", *(f"Towards {c}" for c in labels)]
        rows = [[report.title(m), *(_terms(report, m, c) for c in labels)] for m in models]
    else:
        models = [max(models, key=report.merit)]
        whose, header = report.phrase(models[0]), ["Towards", f"Heaviest {noun}s"]
        rows = [[label, _terms(report, models[0], label)] for label in labels]
    if report.split.n_folds > 1 and any(model.traits.learns for model in models):
        whose += ", refitted on all the data"
    caption = f"The heaviest {noun}s of {whose}."
    if noun != "term":
        caption += " A higher value of each favours the class."
    elif any(model.traits.weighs_by_ratio for model in models):
        caption += " Naive Bayes weighs by ratios of counts, which favours rare terms."
    if any(map(is_unsmoothed, models)):
        caption += " Without smoothing, any term that a class never has weighs infinitely."
    yield Text(f"The weights show which {noun}s a linear model relies on.")
    yield Table(f"heaviest-{noun}s", caption, table(header, rows, len(header)), 10)


def _terms(report: Report, model: Predictions, label: str) -> str:
    top = report.heaviest(model, label, 4 if report.noun == "term" else 3)
    return " · ".join(term for term, _ in top) or "–"


def weights(report: Report) -> Blocks:
    """Give a row to each weight, beginning with the best model's."""
    rows = []
    for model in sorted(report.weights, key=report.merit, reverse=True):
        own = [
            [report.title(model), label, term, f"{weight:+#.3g}"]
            for label in report.labels
            for term, weight in report.heaviest(model, label)
            if not is_unsmoothed(model)
        ]
        rows += in_turn(own, lambda row: row[1]) if own[_ROWS:] else own
    if rows and report.instance != "image":
        yield Text(
            f"A {report.noun}'s weight towards a class is its weight for that class, less its mean "
            "weight for the others."
        )
        cells = table(["Model", "Towards", report.noun.title(), "Weight"], rows, 3)
        yield Table("weights", f"The heaviest {report.noun}s.", cells, _ROWS)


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
        yield Table("choices", caption, table(["Model", "Fold", "Choice"], rows, 3), _ROWS)


def epochs(report: Report) -> Blocks:
    """Draw the first fold's training: a panel for loss, one for mistakes, and one for accuracy."""
    curves: dict[str, dict[Predictions, Sequence[float]]] = defaultdict(dict)
    held_out, rows = {}, []
    for model in report.featured:
        histories = [fit.history for fit in model.diagnostics if fit.history]
        if (first := model.diagnostics and model.diagnostics[0].history) and first.by_epoch:
            curves[f"Training {first.measure}"][model] = first.by_epoch
            if accuracies := _held_out_accuracy(report, model):
                held_out[model] = [100 * accuracy for accuracy in accuracies]
            lengths = [len(history.by_epoch) for history in histories]
            counts = min(lengths), max(lengths), len(lengths), sum(h.converged for h in histories)
            rows.append([report.title(model), *(f"{count:,}" for count in counts)])
    if not curves:
        return
    text = "An epoch is one step of a solver, or one pass over the training part."
    if held_out:
        curves["Held-out accuracy (%)"] = dict(held_out)
        text += " Held-out accuracy is that of the test part, and did not decide when to stop."
    yield Text(text)
    panels = Panels(len(curves), shape=0.8 if len(curves) > 2 else 0.6, left=0.5)
    for title, by_model in curves.items():
        _draw_epochs(report, panels.panel(title, "Epoch"), by_model)
    where = " of the first fold" if report.split.n_folds > 1 else ""
    caption = f"{listed(list(curves)).capitalize()} in each epoch{where}."
    if len(report.labels) > 2:
        caption += " A model made of binary classifiers shows the sum of their training curves."
    alt = "Line charts of training against the epoch, with a line for each model."
    yield Figure("epochs", caption, alt, panels)
    cells = table(["Model", "Fewest epochs", "Most epochs", "Fits", "Converged"], rows)
    yield Table("convergence", "The number of epochs, and how many fits converged.", cells)


def _held_out_accuracy(report: Report, model: Predictions) -> Sequence[float]:
    if (corpus := report.result.corpus) is None:
        return ()
    split, chosen = report.split, model.diagnostics[0].chosen
    train, tested = corpus.training(split.trained[0]), Rows(corpus, split.tested[split.fold == 0])
    return model.learner.accuracy_by_epoch(train, tested, **chosen)


def _draw_epochs(report: Report, axes: Axes, curves: dict[Predictions, Sequence[float]]) -> None:
    """Use a log scale where a linear one would squash some of the curves."""
    for model, y in curves.items():
        report.draw(axes, model, np.arange(1.0, len(y) + 1), np.array(y))
    axes.locator_params("x", integer=True, min_n_ticks=1)
    if max(map(len, curves.values())) > 5 * min(map(len, curves.values())):
        axes.set(xscale="log", xlabel="Epoch (log scale)")
        axes.xaxis.set_major_formatter("{x:,g}")
        axes.minorticks_off()
    if max(map(max, curves.values())) > 1000 * min(map(min, curves.values())) > 0:
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter("{x:.0e}")
