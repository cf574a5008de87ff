"""Confusion matrices as heat maps, whole and with the errors alone."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from sentikit._types import Ints
from sentikit.evaluation.predictions import Predictions
from sentikit.report.blocks import Blocks, Figure, Table, table
from sentikit.report.lettering import width
from sentikit.report.panels import LETTER, WIDTH, Panels
from sentikit.report.subject import Subject

_FEW, _SOME, _MOST = 4, 12, 30  # Classes: for three panels in a row, for two, and for one.
_NAME = 14
_READING = "Rows are true classes and columns predicted ones; darker is more"


def section(subject: Subject) -> Blocks:
    results, best = subject.results, subject.best
    if results.data.multilabel:
        return
    if len(results.labels) <= _FEW:
        panels = [(outcome.id, _counts(subject, outcome)) for outcome in subject.featured]
        caption = f"Confusion matrices. {_READING}."
    else:
        panels = [(best.id, _counts(subject, best))]
        if len(results.labels) <= _SOME:
            panels.append(("Its errors alone", _errors(subject, best)))
        caption = f"Confusion matrix of {best.id}. {_READING}."
    yield _chart("confusion", caption, panels, results.labels)


def in_full(subject: Subject) -> Blocks:
    results, size = subject.results, len(subject.results.labels)
    if results.data.multilabel:
        return
    shown = subject.featured if size <= _SOME else [subject.best]
    if size > 2:
        panels = [(outcome.id, _errors(subject, outcome)) for outcome in shown]
        caption = f"The errors alone. {_READING}."
        yield _chart("errors", caption, panels, results.labels)
    if size <= _SOME:
        rows = [
            [outcome.id, label, *map(str, counts)]
            for outcome in dict.fromkeys([subject.best, *subject.featured_first])
            for label, counts in zip(results.labels, _counts(subject, outcome), strict=True)
        ]
        length = size * (len(subject.compared) if size <= _FEW else 1)
        caption = "Instances by true class (rows) and predicted class (columns)."
        header = ["Model", "True class", *results.labels]
        yield Table("confusion", caption, table(header, rows, 2), length)


def _counts(subject: Subject, outcome: Predictions) -> Ints:
    return np.array(subject.results[outcome.id]["confusion"])


def _errors(subject: Subject, outcome: Predictions) -> Ints:
    counts = _counts(subject, outcome)
    np.fill_diagonal(counts, 0)
    return counts


def _chart(
    name: str, caption: str, panels: list[tuple[str, Ints]], labels: Sequence[str]
) -> Figure:
    first = panels[0][1]
    involved = first.sum(axis=0) + first.sum(axis=1) - 2 * first.diagonal()
    kept = np.sort(np.argsort(-involved, kind="stable")[:_MOST])
    caption += f" These are the {_MOST} classes with most errors." * (len(labels) > _MOST)

    size, longest = len(kept), min(max(width(labels[c]) for c in kept), _NAME)
    across = 1 if size > _SOME else 2 if size > _FEW else 3
    if longest <= 5 and (size, len(panels)) == (2, 4):
        across = 4
    elif longest <= 3 and len(panels) > 4:
        across = 3
    margin = 0.35 + LETTER * 0.9 * max(longest, 3)
    widest = WIDTH / across if size > _FEW else 1.3 + margin
    upright = size * (longest + 1) * LETTER * 0.9 > min(widest, WIDTH / across) - margin
    below = margin if upright else 0.45
    sheet = Panels(len(panels), across, shape=1, left=margin, below=below, widest=widest)
    names = sheet.lettering.fit_all([labels[c] for c in kept], _NAME)
    for title, whole in panels:
        counts = whole[np.ix_(kept, kept)]
        _heat_map(sheet.panel(title, "Predicted", "True"), counts, names, sheet.side, upright)
    return Figure(name, caption, caption, sheet)


def _heat_map(axes: Axes, counts: Ints, names: list[str], side: float, upright: bool) -> None:
    size, darkest = len(names), max(1, counts.max())
    axes.pcolormesh(counts, cmap="Blues", vmin=0, vmax=darkest)
    axes.set_xticks(np.arange(size) + 0.5, names, rotation=90 * upright)
    axes.set_yticks(np.arange(size) + 0.5, names)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(True)
    axes.invert_yaxis()
    points = min(8, 72 * side / size / (0.7 * len(str(counts.max())) + 0.2))
    for row, column in np.argwhere((counts > 0) | (size <= _FEW)):
        count = counts[row, column]
        axes.text(
            column + 0.5, row + 0.5, str(count), ha="center", va="center_baseline",
            size=points, color="white" if count > 0.55 * darkest else "black",
        )  # fmt: skip
