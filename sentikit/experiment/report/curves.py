"""Precision-recall and ROC curves. Both come from scores, since probabilities saturate."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from matplotlib.axes import Axes

from sentikit._support.display import figure
from sentikit._support.types import Bools, Floats
from sentikit.errors import InputError
from sentikit.experiment.predictions import Predictions
from sentikit.experiment.report.context import Report
from sentikit.experiment.results import Results
from sentikit.experiment.scores import counts_by_threshold, one_hot
from sentikit.pages.blocks import Blocks, Figure, Text
from sentikit.pages.panels import Panels, literal, users_axes

Curve: TypeAlias = tuple[Floats, Floats]  # x rises from 0 to 1.
Whose: TypeAlias = int | Literal["macro", "micro"]  # One class's curve, or an average of all.

_GRID = np.linspace(0, 1, 401)
_MOST_CLASSES = 12
_ZOOMS = (0.02, 0.04, 0.1, 0.2, 0.4, 1.0)  # How much of each axis may be shown.


@dataclass(frozen=True)
class Kind:
    title: str
    x: str
    y: str


PRECISION_RECALL = Kind("Precision-recall", "Recall", "Precision")
ROC = Kind("ROC", "False-positive rate", "True-positive rate")
_KINDS = PRECISION_RECALL, ROC


def overall(report: Report) -> Blocks:
    """Draw all the models on shared axes: for the positive class, or averaged over the classes."""
    if not (report.scored and _classes(report)):
        return
    model = max(report.scored, key=report.merit)
    area, whose = "The area", f"for the class {report.result.positive}"
    if report.positive is None:
        area, whose = "The classes' mean area", "averaged over the classes (macro)"
    yield Text(
        f"Moving the threshold on a model's score trades precision against recall. {area} under "
        f"the ROC curve is {figure(report.result[model.id]['roc_auc'])} for "
        f"{report.phrase(model)}, where chance gives 0.5."
    )
    charts = [(kind.title, kind, _headline(report)) for kind in _KINDS]
    caption = f"Precision-recall and ROC curves {whose}."
    yield _figure(report, "precision-recall-roc", caption, charts)


def by_class(report: Report) -> Blocks:
    """Give each class its own panel, so that ten of them can be read."""
    labels, classes = report.labels, _classes(report)
    if report.positive is not None or not (report.scored and classes):
        return
    yield Text("Each class has its own curves, against all the other classes together.")
    scores = report.result[report.best.id]["per_class"]
    shown = sorted(sorted(classes, key=lambda c: scores[labels[c]]["f1"])[:_MOST_CLASSES])
    which = f"the {len(shown)} hardest classes" if len(shown) < len(classes) else "each class"
    for kind in _KINDS:
        name, caption = f"{kind.title.lower()}-by-class", f"{kind.title} curves for {which}."
        yield _figure(report, name, caption, [(f"Class {labels[c]}", kind, c) for c in shown])
    caption = "The curves of all the classes pooled (micro)."
    yield _figure(report, "micro-average", caption, [(k.title, k, "micro") for k in _KINDS])


def plot(result: Results, kind: Kind, id: str | None, ax: Axes | None) -> Axes:
    """Draw the curve of the model `id`, or of each featured model, on a user's axes."""
    report = Report(result)
    models = list(report.scored) if id is None else [result._model(id)]
    if all(model.scores is None for model in models) or not _classes(report):
        raise InputError(
            "There is no curve to draw.", fix="It needs a model's scores, and two tested classes."
        )
    axes = users_axes(ax)
    _draw(report, axes, kind, _headline(report), models)
    title = "Macro average" if report.positive is None else f"Class {report.result.positive}"
    axes.set(title=literal(title), xlabel=kind.x, ylabel=kind.y)
    axes.legend()
    return axes


def _figure(
    report: Report, name: str, caption: str, charts: list[tuple[str, Kind, Whose]]
) -> Figure:
    """Draw a panel for each chart. If all its curves pass near the ideal corner, show only that."""
    panels, zoomed = Panels(len(charts), across=4), False
    for title, kind, whose in charts:
        axes, corner = panels.panel(title, kind.x, kind.y), int(kind is PRECISION_RECALL)
        curves = _draw(report, axes, kind, whose, report.scored)
        gap = max(np.maximum(abs(x - corner), 1 - y).min() for x, y in curves)
        span = next(zoom for zoom in _ZOOMS if zoom >= min(2.5 * gap, 1))
        lowest = min(y[abs(x - corner) <= span].min(initial=1) for x, y in curves)
        left, height = corner * (1 - span), min(span, max(1 - lowest, 0.1))
        axes.set_xlim(left - span / 30, left + span * 31 / 30)
        axes.set_ylim(1 - height * 31 / 30, 1 + height / 30)
        axes.locator_params(nbins=3)
        zoomed = zoomed or span < 1
    caption += " Higher is better."
    if zoomed:
        caption += " Axes that do not run from 0 to 1 are enlarged around a perfect score."
    alt = "Line charts of precision-recall or ROC curves, with a curve for each model."
    return Figure(name, caption, alt, panels)


def _draw(
    report: Report, axes: Axes, kind: Kind, whose: Whose, models: Iterable[Predictions]
) -> list[Curve]:
    actual, curves = one_hot(report.truth, len(report.labels)), []
    for model in models:
        scores = model.scores
        assert scores is not None
        if whose == "micro":
            curve = _curve(kind, actual.ravel(), scores.ravel())
        elif whose == "macro":
            curve = _mean(
                kind, (_curve(kind, actual[:, c], scores[:, c]) for c in _classes(report))
            )
        else:
            curve = _curve(kind, actual[:, whose], scores[:, whose])
        report.draw(axes, model, *curve, drawstyle="default" if kind is ROC else "steps-pre")
        curves.append(curve)
    return curves


def _curve(kind: Kind, actual: Bools, scores: Floats) -> Curve:
    _, TP, FP = counts_by_threshold(actual, scores)
    recall, precision = np.append(0, TP / TP[-1]), TP / (TP + FP)
    if kind is ROC:
        return np.append(0, FP / FP[-1]), recall
    return recall, np.append(precision[0], precision)


def _mean(kind: Kind, curves: Iterable[Curve]) -> Curve:
    """Average the curves' heights. Precision moves in steps: a straight line would flatter it."""
    heights = [
        np.interp(_GRID, x, y) if kind is ROC else y[x.searchsorted(_GRID)] for x, y in curves
    ]
    return _GRID, np.mean(heights, axis=0)


def _headline(report: Report) -> Whose:
    return "macro" if report.positive is None else report.positive


def _classes(report: Report) -> list[int]:
    """Return the classes that some tested instances have, and some do not."""
    actual = one_hot(report.truth, len(report.labels))
    return list(np.flatnonzero(actual.any(axis=0) & ~actual.all(axis=0)).tolist())
