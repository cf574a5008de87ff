"""Precision against recall, and ROC. Both come from scores, since probabilities saturate."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from sklearn.metrics import precision_recall_curve, roc_curve

from sentikit._types import Bools, Floats
from sentikit.evaluation.scores import one_hot
from sentikit.report.blocks import Blocks, Figure
from sentikit.report.panels import COLOURS, Panels, stroke, thinned
from sentikit.report.subject import Subject

_GRID = np.linspace(0, 1, 201)


def _precision_recall(actual: Bools, scores: Floats) -> tuple[Floats, Floats]:
    precision, recall, _ = precision_recall_curve(actual, scores)
    return np.append(0, recall[-2::-1]), np.append(precision[-2], precision[-2::-1])


def _roc(actual: Bools, scores: Floats) -> tuple[Floats, Floats]:
    false_rate, true_rate, _ = roc_curve(actual, scores)
    return false_rate, true_rate


@dataclass(frozen=True)
class _Kind:
    title: str
    x: str
    y: str
    points: Callable[[Bools, Floats], tuple[Floats, Floats]]  # With x rising from 0 to 1.
    drawstyle: str


_PR = _Kind("Precision and recall", "Recall", "Precision", _precision_recall, "steps-pre")
_ROC = _Kind("ROC", "False-positive rate", "True-positive rate", _roc, "default")


def section(subject: Subject) -> Blocks:
    if subject.positive is None:
        yield from _by_class(subject, _PR, "precision-recall")
        return
    actual = subject.results.truth == subject.positive
    if not subject.scored or actual.all() or not actual.any():
        return
    sheet = Panels(2)
    for kind, chance in ((_PR, [actual.mean()] * 2), (_ROC, [0, 1])):
        axes = sheet.unit_panel(kind.title, kind.x, kind.y)
        for number, (outcome, scores) in enumerate(subject.scored):
            x, y = thinned(*kind.points(actual, scores[:, subject.positive]))
            label = sheet.named(outcome.id)
            axes.plot(x, y, drawstyle=kind.drawstyle, label=label, **stroke(number))
        axes.plot([0, 1], chance, color="0.6", linewidth=0.6, label=sheet.named("baseline"))
    caption = (
        f"Precision against recall, and ROC, for the class {subject.results.positive}, as the "
        "threshold on each model's score (log-odds or margin) moves."
    )
    yield Figure("precision-recall-roc", caption, caption, sheet)


def roc_by_class(subject: Subject) -> Blocks:
    if subject.positive is None:
        yield from _by_class(subject, _ROC, "roc")


def _by_class(subject: Subject, kind: _Kind, name: str) -> Blocks:
    labels = subject.results.labels
    actual = one_hot(subject.results.truth, len(labels))
    classes = np.flatnonzero(actual.any(axis=0) & ~actual.all(axis=0))
    if not subject.scored or not len(classes):
        return
    sheet = Panels(len(subject.scored))
    for outcome, scores in subject.scored:
        axes = sheet.unit_panel(outcome.id, kind.x, kind.y)
        curves = {labels[c]: kind.points(actual[:, c], scores[:, c]) for c in classes}
        _draw_classes(sheet, axes, curves, kind)
        macro = np.mean([_on_grid(*curve, kind) for curve in curves.values()], axis=0)
        micro = thinned(*kind.points(actual.ravel(), scores.ravel()))
        axes.plot(_GRID, macro, "k-", linewidth=1.6, label=sheet.named("macro average"))
        axes.plot(*micro, "k:", linewidth=1.8, label=sheet.named("micro average"))
    caption = (
        f"{kind.title} for each class against the rest, from scores. The macro average is the mean "
        "height of the classes' curves; the micro average pools their decisions."
    )
    yield Figure(name, caption, caption, sheet)


def _draw_classes(
    sheet: Panels, axes: Axes, curves: dict[str, tuple[Floats, Floats]], kind: _Kind
) -> None:
    """Name each class if there are few. Many are one pale line, lifted between the classes."""
    if len(curves) <= len(COLOURS):
        for number, (label, curve) in enumerate(curves.items()):
            look = {"linewidth": 0.9, "drawstyle": kind.drawstyle, **stroke(number)}
            axes.plot(*thinned(*curve), label=sheet.named(label), **look)
        return
    x = np.tile(np.append(_GRID, np.nan), len(curves))
    y = np.concatenate([np.append(_on_grid(*curve, kind), np.nan) for curve in curves.values()])
    axes.plot(x, y, color="0.7", linewidth=0.4, label=sheet.named(f"each of {len(curves)} classes"))


def _on_grid(x: Floats, y: Floats, kind: _Kind) -> Floats:
    """Precision is taken where a recall is first reached: a straight line would flatter it."""
    return y[np.searchsorted(x, _GRID)] if kind is _PR else np.interp(_GRID, x, y)
