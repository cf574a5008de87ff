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
from sentikit.experiment.scores import counts_by_threshold, one_hot
from sentikit.pages.blocks import Blocks, Figure
from sentikit.pages.panels import Panels, literal, stroke, thinned, users_axes

Curve: TypeAlias = tuple[Floats, Floats]  # x rises from 0 to 1.
Curves: TypeAlias = Mapping[Predictions, Curve]

_GRID = np.linspace(0, 1, 401)
_MOST_CLASSES = 12
_ZOOMS = (0.1, 0.2, 0.5, 1.0)  # How much of each axis may be shown.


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


def overall(report: Report) -> Blocks:
    """Draw all the models on shared axes: for the positive class, or averaged over the classes."""
    if not _drawable(report):
        return
    if report.positive is None:
        yield _averaged(report, PRECISION_RECALL, "precision-recall")
        return
    panels = Panels(2)
    for kind in (PRECISION_RECALL, ROC):
        axes = panels.unit_panel(kind.title, kind.x, kind.y)
        _draw(report, axes, kind, _of_class(report, kind, report.positive), panels.named)
        _draw_chance(report, axes, kind, panels.named)
    model = report.best if report.best in report.scored else next(iter(report.scored))
    caption = (
        f"Precision-recall and ROC curves for the class {report.evaluation.positive}, as each "
        f"model's threshold moves; higher is better. The area under the ROC curve is "
        f"{figure(report.evaluation[model.id]['roc_auc'])} for "
        f"{report.phrase(model)}."
    )
    alt = "Two line charts, precision-recall and ROC, with a curve for each model."
    yield Figure("precision-recall-roc", caption, alt, panels)


def by_class(report: Report) -> Blocks:
    """Give each class its own panel, so that ten of them can be read."""
    if report.positive is not None or not _drawable(report):
        return
    labels, classes = report.evaluation.labels, _classes(report)
    scores = report.evaluation[report.best.id]["per_class"]
    shown = sorted(sorted(classes, key=lambda c: scores[labels[c]]["f1"])[:_MOST_CLASSES])
    which = f"the {len(shown)} hardest classes" if len(shown) < len(classes) else "each class"
    for kind, name in ((PRECISION_RECALL, "precision-recall-by-class"), (ROC, "roc-by-class")):
        curves = {f"Class {labels[c]}": _of_class(report, kind, c) for c in shown}
        panels, zoomed = _panels(report, kind, curves, across=4)
        caption = f"{kind.title} curves for {which} against the rest.{zoomed}"
        alt = f"A {kind.title} chart for {which}, with a curve for each model."
        yield Figure(name, caption, alt, panels)
    yield _averaged(report, ROC, "roc")


def plot(report: Report, kind: CurveKind, id: str | None, ax: Axes | None) -> Axes:
    """Draw the curve of the model `id`, or of each featured model, on a user's axes."""
    models = report.scored if id is None else [report.evaluation._model(id)]
    scored = {model: model.scores for model in models if model.scores is not None}
    if not scored or not _classes(report):
        raise InputError(
            "There is no curve to draw.", fix="It needs a model's scores, and two tested classes."
        )
    axes = users_axes(ax)
    if report.positive is None:
        _draw(report, axes, kind, _macro(report, kind, scored), literal)
        title = "Macro average"
    else:
        _draw(report, axes, kind, _of_class(report, kind, report.positive, scored), literal)
        title = f"Class {report.evaluation.positive}"
    axes.set(title=literal(title), xlabel=kind.x, ylabel=kind.y)
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    axes.legend()
    return axes


def _averaged(report: Report, kind: CurveKind, name: str) -> Figure:
    actual = _actual(report).ravel()
    micro = {model: kind.points(actual, scores.ravel()) for model, scores in report.scored.items()}
    curves = {"Macro average": _macro(report, kind, report.scored), "Micro average": micro}
    panels, zoomed = _panels(report, kind, curves, across=2)
    caption = (
        f"{kind.title} curves, as the threshold on each model's score moves; higher is better. The "
        "macro average is the mean height of the classes' curves, and the micro average pools "
        f"their decisions.{zoomed}"
    )
    alt = f"Two {kind.title} charts, macro- and micro-averaged, with a curve for each model."
    return Figure(name, caption, alt, panels)


def _panels(
    report: Report, kind: CurveKind, by_title: Mapping[str, Curves], across: int
) -> tuple[Panels, str]:
    """Draw panels with the same limits, around the ideal corner if every curve is near it."""
    corner = 1 if kind is PRECISION_RECALL else 0
    gaps = [
        np.maximum(abs(x - corner), 1 - y).min()
        for curves in by_title.values()
        for x, y in curves.values()
    ]
    span = next(zoom for zoom in _ZOOMS if zoom >= min(1.25 * max(gaps), 1))
    left, margin = corner * (1 - span), span / 50
    panels = Panels(len(by_title), across, left=0.5)
    for title, curves in by_title.items():
        axes = panels.panel(title, kind.x, kind.y)
        for axis, low in ((axes.xaxis, left), (axes.yaxis, 1 - span)):
            ticks = np.linspace(low, low + span, 3)
            axis.set_ticks(ticks, [f"{tick:.3g}" for tick in ticks])
        axes.set(xlim=(left - margin, left + span + margin), ylim=(1 - span - margin, 1 + margin))
        _draw(report, axes, kind, curves, panels.named)
    return panels, " The axes show only the corner where the curves differ." * (span < 1)


def _draw(
    report: Report, axes: Axes, kind: CurveKind, curves: Curves, named: Callable[[str], str]
) -> None:
    drawstyle = "steps-pre" if kind is PRECISION_RECALL else "default"
    for model, curve in curves.items():
        look = stroke(report.everything.index(model))
        axes.plot(*thinned(*curve), drawstyle=drawstyle, label=named(report.title(model)), **look)


def _draw_chance(report: Report, axes: Axes, kind: CurveKind, named: Callable[[str], str]) -> None:
    share = (report.evaluation.truth == report.positive).mean()
    heights = [share, share] if kind is PRECISION_RECALL else [0, 1]
    axes.plot([0, 1], heights, color="0.6", linewidth=0.6, label=named("Chance"))


def _of_class(
    report: Report, kind: CurveKind, c: int, scored: Mapping[Predictions, Floats] | None = None
) -> Curves:
    actual = _actual(report)[:, c]
    return {m: kind.points(actual, scores[:, c]) for m, scores in (scored or report.scored).items()}


def _macro(report: Report, kind: CurveKind, scored: Mapping[Predictions, Floats]) -> Curves:
    """Precision is taken where a recall is first reached: a straight line would flatter it."""

    def heights(x: Floats, y: Floats) -> Floats:
        return y[np.searchsorted(x, _GRID)] if kind is PRECISION_RECALL else np.interp(_GRID, x, y)

    each = [_of_class(report, kind, c, scored) for c in _classes(report)]
    return {m: (_GRID, np.mean([heights(*own[m]) for own in each], axis=0)) for m in scored}


def _actual(report: Report) -> Bools:
    return one_hot(report.evaluation.truth, len(report.evaluation.labels))


def _classes(report: Report) -> list[int]:
    """Return the classes that some tested instances have, and some do not."""
    actual = _actual(report)
    return list(np.flatnonzero(actual.any(axis=0) & ~actual.all(axis=0)).tolist())


def _drawable(report: Report) -> bool:
    return bool(report.scored and _classes(report))
