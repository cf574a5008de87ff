"""Precision-recall and ROC curves. Both come from scores, since probabilities saturate."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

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
from sentikit.pages.panels import Panels, literal, stroke, thinned, users_axes

Curve: TypeAlias = tuple[Floats, Floats]  # x rises from 0 to 1.
Curves: TypeAlias = Mapping[Predictions, Curve]

_GRID = np.linspace(0, 1, 401)
_MOST_CLASSES = 12
_ZOOMS = (0.02, 0.04, 0.1, 0.2, 0.4, 1.0)  # How much of each axis may be shown.


@dataclass(frozen=True)
class CurveKind:
    title: str
    x: str
    y: str
    points: Callable[[Bools, Floats], Curve]


def _precision_recall(actual: Bools, scores: Floats) -> Curve:
    _, TP, FP = counts_by_threshold(actual, scores)
    precision = TP / (TP + FP)
    return np.append(0, TP / TP[-1]), np.append(precision[0], precision)


def _roc(actual: Bools, scores: Floats) -> Curve:
    _, TP, FP = counts_by_threshold(actual, scores)
    return np.append(0, FP / FP[-1]), np.append(0, TP / TP[-1])


PRECISION_RECALL = CurveKind("Precision-recall", "Recall", "Precision", _precision_recall)
ROC = CurveKind("ROC", "False-positive rate", "True-positive rate", _roc)
_KINDS = PRECISION_RECALL, ROC


def overall(report: Report) -> Blocks:
    """Draw all the models on shared axes: for the positive class, or averaged over the classes."""
    if not (report.scored and _classes(report)):
        return
    model = report.best if report.best in report.scored else next(iter(report.scored))
    area = "The classes' mean area" if report.positive is None else "The area"
    yield Text(
        f"Moving the threshold on a model's score trades precision against recall. {area} under "
        f"the ROC curve is {figure(report.evaluation[model.id]['roc_auc'])} for "
        f"{report.phrase(model)}, where chance gives 0.5."
    )
    whose = f"for the class {report.evaluation.positive}"
    if report.positive is None:
        whose = "averaged over the classes (macro)"
    charts = [(kind.title, kind, _headline(report, kind, report.scored)) for kind in _KINDS]
    yield _figure(
        report, "precision-recall-roc", f"Precision-recall and ROC curves {whose}.", charts
    )


def by_class(report: Report) -> Blocks:
    """Give each class its own panel, so that ten of them can be read."""
    labels, classes = report.evaluation.labels, _classes(report)
    if report.positive is not None or not (report.scored and classes):
        return
    yield Text("Each class has its own curves, against all the other classes together.")
    scores = report.evaluation[report.best.id]["per_class"]
    shown = sorted(sorted(classes, key=lambda c: scores[labels[c]]["f1"])[:_MOST_CLASSES])
    which = f"the {len(shown)} hardest classes" if len(shown) < len(classes) else "each class"
    for kind in _KINDS:
        charts = [
            (f"Class {labels[c]}", kind, _of_class(report, kind, c, report.scored)) for c in shown
        ]
        name = f"{kind.title.lower()}-by-class"
        yield _figure(report, name, f"{kind.title} curves for {which}.", charts)
    actual = _actual(report).ravel()
    charts = [
        (
            kind.title,
            kind,
            {m: kind.points(actual, own.ravel()) for m, own in report.scored.items()},
        )
        for kind in _KINDS
    ]
    yield _figure(report, "micro-average", "The curves of all the classes pooled (micro).", charts)


def plot(results: Results, kind: CurveKind, id: str | None, ax: Axes | None) -> Axes:
    """Draw the curve of the model `id`, or of each featured model, on a user's axes."""
    report = Report(results)
    models = report.scored if id is None else [results._model(id)]
    scored = {model: model.scores for model in models if model.scores is not None}
    if not scored or not _classes(report):
        raise InputError(
            "There is no curve to draw.", fix="It needs a model's scores, and two tested classes."
        )
    axes = users_axes(ax)
    _draw(report, axes, kind, _headline(report, kind, scored), literal)
    title = "Macro average" if results.positive is None else f"Class {results.positive}"
    axes.set(title=literal(title), xlabel=kind.x, ylabel=kind.y)
    axes.legend()
    return axes


def _figure(
    report: Report, name: str, caption: str, charts: list[tuple[str, CurveKind, Curves]]
) -> Figure:
    """Draw a panel for each chart. If all its curves pass near the ideal corner, show only that."""
    panels, zoomed = Panels(len(charts), across=4, left=0.56), False
    for title, kind, curves in charts:
        axes, corner = panels.panel(title, kind.x, kind.y), int(kind is PRECISION_RECALL)
        _draw(report, axes, kind, curves, panels.named)
        gap = max(np.maximum(abs(x - corner), 1 - y).min() for x, y in curves.values())
        span = next(zoom for zoom in _ZOOMS if zoom >= min(2.5 * gap, 1))
        left, zoomed = corner * (1 - span), zoomed or span < 1
        lowest = min(y[(x >= left) & (x <= left + span)].min(initial=1) for x, y in curves.values())
        height = min(span, np.ceil(10 * (1 - lowest)) / 10 or span)
        for axis, low, length in ((axes.xaxis, left, span), (axes.yaxis, 1 - height, height)):
            ticks = np.linspace(low, low + length, 3)
            axis.set_ticks(ticks, [f"{round(tick, 3):g}" for tick in ticks])
        axes.set_xlim(left - span / 30, left + span * 31 / 30)
        axes.set_ylim(1 - height * 31 / 30, 1 + height / 30)
    caption += " Higher is better."
    if zoomed:
        caption += " Axes that do not run from 0 to 1 are enlarged around a perfect score."
    alt = "Line charts of precision-recall or ROC curves, with a curve for each model."
    return Figure(name, caption, alt, panels)


def _draw(
    report: Report, axes: Axes, kind: CurveKind, curves: Curves, named: Callable[[str], str]
) -> None:
    drawstyle = "steps-pre" if kind is PRECISION_RECALL else "default"
    for model, curve in curves.items():
        look = stroke(report.everything.index(model))
        axes.plot(*thinned(*curve), drawstyle=drawstyle, label=named(report.title(model)), **look)


def _headline(report: Report, kind: CurveKind, scored: Mapping[Predictions, Floats]) -> Curves:
    """Return the positive class's curves, or else the mean height of all the classes' curves."""
    if report.positive is not None:
        return _of_class(report, kind, report.positive, scored)

    def heights(x: Floats, y: Floats) -> Floats:  # A straight line would flatter precision.
        return y[np.searchsorted(x, _GRID)] if kind is PRECISION_RECALL else np.interp(_GRID, x, y)

    each = [_of_class(report, kind, c, scored) for c in _classes(report)]
    return {m: (_GRID, np.mean([heights(*own[m]) for own in each], axis=0)) for m in scored}


def _of_class(
    report: Report, kind: CurveKind, c: int, scored: Mapping[Predictions, Floats]
) -> Curves:
    actual = _actual(report)[:, c]
    return {model: kind.points(actual, scores[:, c]) for model, scores in scored.items()}


def _actual(report: Report) -> Bools:
    return one_hot(report.evaluation.truth, len(report.evaluation.labels))


def _classes(report: Report) -> list[int]:
    """Return the classes that some tested instances have, and some do not."""
    actual = _actual(report)
    return list(np.flatnonzero(actual.any(axis=0) & ~actual.all(axis=0)).tolist())
