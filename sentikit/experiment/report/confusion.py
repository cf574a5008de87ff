"""Confusion matrices, as heat maps and as tables."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from sentikit._support.display import counted, listed
from sentikit._support.types import Ints
from sentikit.errors import InputError
from sentikit.experiment.predictions import Predictions
from sentikit.experiment.report.context import Report
from sentikit.experiment.results import Results
from sentikit.pages.blocks import Blocks, Figure, Table, Text, table
from sentikit.pages.lettering import width, wrapped
from sentikit.pages.panels import LETTER, WIDTH, Panels, literal, users_axes

_FEW, _SOME, _MOST = 4, 12, 30  # Classes: for three panels in a row, for two, and for one.
_NAME = 40  # Letters. A longer name is given in the caption.
_READING = "Rows are true classes, and columns predicted ones."


def matrices(report: Report) -> Blocks:
    evaluation, best = report.evaluation, report.best
    yield Text(_errors_in_words(report))
    if evaluation.data.multilabel:
        return
    if len(evaluation.labels) <= (2 if report.brief else _FEW):
        counts = {report.title(model): _counts(report, model) for model in report.featured}
        caption = f"Confusion {'matrices' if len(counts) > 1 else 'matrix'}. {_READING}"
    else:
        counts = {"": _counts(report, best)}
        caption = f"Confusion matrix of {report.phrase(best)}. {_READING}"
    alt = "Heat maps of counts by true and predicted class."
    yield _figure("confusion", caption, alt, counts, evaluation.labels)


def in_full(report: Report) -> Blocks:
    evaluation, size = report.evaluation, len(report.evaluation.labels)
    if evaluation.data.multilabel:
        return
    if size > _FEW and (size > _SOME or len(report.featured) > 1):
        shown = report.featured if size <= _SOME else [report.best]
        errors = {report.title(model): _errors(report, model) for model in shown}
        yield Text("Leaving out the right answers shows which classes each model confuses.")
        alt = "A heat map for each model, of its errors by true and predicted class."
        yield _figure("errors", f"The errors alone. {_READING}", alt, errors, evaluation.labels)
    if size <= _SOME:
        rows = [
            [report.title(model), label, *map(str, counts)]
            for model in dict.fromkeys([report.best, *report.everything])
            for label, counts in zip(evaluation.labels, _counts(report, model), strict=True)
        ]
        length = size * (len(report.tabled) if size <= _FEW else 1)
        yield Text("The counts of right and wrong answers give every precision and recall.")
        caption = "Instances by true class (rows) and predicted class (columns)."
        header = ["Model", "True class", *evaluation.labels]
        yield Table("confusion", caption, table(header, rows, 2), length)


def plot(results: Results, id: str | None, ax: Axes | None) -> Axes:
    """Draw the matrix of the model `id`, or of the best model, on a user's axes."""
    report = Report(results)
    model = report.best if id is None else report.evaluation._model(id)
    if report.evaluation.data.multilabel:
        raise InputError(
            "Data with several labels for an instance has no confusion matrix.",
            fix="Evaluate one label against the rest, with positive=.",
        )
    axes, names = users_axes(ax), [literal(label) for label in report.evaluation.labels]
    side = axes.get_window_extent().width / axes.figure.dpi
    upright = LETTER * 1.3 * len(names) * max(map(width, names)) > side
    _heat_map(axes, _counts(report, model), names, side, upright, largest=11)
    axes.set(title=literal(report.title(model)), xlabel="Predicted", ylabel="True", aspect="equal")
    return axes


def _errors_in_words(report: Report) -> str:
    evaluation, best = report.evaluation, report.best
    wrong = int((~best.correct(evaluation.truth)).sum())
    name, tested = report.subject(best), counted(len(evaluation.ids), report.instance)
    if not wrong:
        return f"{name} makes no error on the {tested}."
    text = f"{name} gets {wrong:,} of the {tested} wrong"
    right = np.any([model.correct(evaluation.truth) for model in report.models], axis=0)
    shared = (~right).sum() if report.models[1:] else 0
    text += f", including {shared:,} that every classifier gets wrong." if shared else "."
    if not evaluation.data.multilabel and len(evaluation.labels) > 2:
        errors, labels = _errors(report, best), evaluation.labels
        kinds = [f"{labels[a]} for {labels[b]}" for a, b in np.argwhere(errors == errors.max())]
        times = counted(int(errors.max()), "time") + (" each" if kinds[1:] else "")
        text += f" Most often it mistakes the class {listed(kinds, 3)} ({times})."
    return text


def _counts(report: Report, model: Predictions) -> Ints:
    return np.array(report.evaluation[model.id]["confusion"])


def _errors(report: Report, model: Predictions) -> Ints:
    counts = _counts(report, model)
    np.fill_diagonal(counts, 0)
    return counts


def _figure(
    name: str, caption: str, alt: str, by_title: dict[str, Ints], labels: Sequence[str]
) -> Figure:
    first = next(iter(by_title.values()))
    involved = first.sum(axis=0) + first.sum(axis=1) - 2 * first.diagonal()
    kept = np.sort(np.argsort(-involved, kind="stable")[:_MOST])
    if len(by_title) > 1:
        caption += " Each map has its own colour scale."
    if len(labels) > _MOST:
        caption += f" These are the {_MOST} classes with most errors."

    size = len(kept)
    lines = [wrapped(labels[c], 12) for c in kept]
    if size > _FEW or max(map(len, lines)) > 3:  # There is no room for a name on several lines.
        lines = [[labels[c]] for c in kept]
    longest = min(max(width(line) for own in lines for line in own), _NAME)
    across = 1 if size > _SOME or longest > 22 else 2 if size > _FEW or longest > 10 else 3
    if longest <= 5 and (size, len(by_title)) == (2, 4):
        across = 4
    elif longest <= 3 and size <= _SOME and len(by_title) > 2:
        across = 3
    margin = 0.35 + LETTER * 0.9 * max(longest, 3)
    widest = max(1.3, 0.24 * size, 0.4 * min(size, _FEW)) + margin + 0.12
    upright = (
        size * (longest + 1) * LETTER * 0.9
        > min(widest, WIDTH / min(across, len(by_title))) - margin
    )
    below = margin if upright else 0.45
    panels = Panels(len(by_title), across, shape=1, left=margin, below=below, widest=widest)
    names = ["\n".join(panels.lettering.fit_all(own, _NAME)) for own in lines]
    for title, counts in by_title.items():
        axes = panels.panel(title, "Predicted", "True")
        _heat_map(axes, counts[np.ix_(kept, kept)], names, panels.side, upright)
    return Figure(name, caption, alt, panels)


def _heat_map(
    axes: Axes, counts: Ints, names: list[str], side: float, upright: bool, largest: float = 8
) -> None:
    """`side` is the map's width in inches, and `largest` the greatest size of a count in points."""
    size, darkest = len(names), max(1, counts.max())
    axes.pcolormesh(counts, cmap="Blues", vmin=0, vmax=darkest)
    axes.set_xticks(np.arange(size) + 0.5, names, rotation=90 * upright)
    axes.set_yticks(np.arange(size) + 0.5, names)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(True)
    axes.set_ylim(size, 0)
    points = min(largest, 72 * side / size / (0.7 * len(str(counts.max())) + 0.2))
    for row, column in np.argwhere((counts > 0) | (size <= _FEW)):
        count = counts[row, column]
        axes.text(
            column + 0.5, row + 0.5, str(count), ha="center", va="center_baseline",
            size=points, color="white" if count > 0.62 * darkest else "black",
        )  # fmt: skip
