"""Where the errors fall: by true and predicted class, and by length, negation and confidence."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from matplotlib.axes import Axes
from scipy.stats import fisher_exact

from sentikit._support.display import counted, listed, p_value, percent
from sentikit._support.types import Array, Bools, Ints
from sentikit.errors import InputError
from sentikit.experiment.predictions import Predictions
from sentikit.experiment.report.confidence import confidence_of
from sentikit.experiment.report.context import Report
from sentikit.experiment.report.model_names import capitalised
from sentikit.experiment.results import Results
from sentikit.experiment.significance import LEVEL, holm
from sentikit.pages.blocks import Blocks, Figure, Table, Text, table
from sentikit.pages.panels import GAP, LETTER, WIDTH, Panels, lines, literal, users_axes, width
from sentikit.text.negation import Scope
from sentikit.text.tokeniser import Tokeniser

Groups: TypeAlias = dict[str, Bools]  # Instances, by a phrase that can follow an error rate.

_FEW, _SOME, _MOST = 4, 12, 30  # Classes: to show every model's counts, their errors, and at all.
_SHORT_NAME, _LINE = 12, 36  # Letters: of a column's name, and in a line of a row's name.
_FEWEST = 10  # In a group whose error rate is worth giving.


def confusion(report: Report) -> Blocks:
    best, labels = report.best, report.labels
    wrong, tested = (~best.correct(report.truth)).sum(), counted(len(report.truth), report.instance)
    text = f"{report.subject(best)} gets {f'{wrong:,}' if wrong else 'none'} of the {tested} wrong."
    if wrong and len(labels) > 2 and not report.data.multilabel:
        errors = _errors(report, best)
        kinds = [f"{labels[a]} for {labels[b]}" for a, b in np.argwhere(errors == errors.max())]
        times = counted(int(errors.max()), "time") + (" each" if kinds[1:] else "")
        text += f" Most often it mistakes the class {listed(kinds, 3)} ({times})."
    yield Text(text)
    if not report.data.multilabel:
        models = report.featured if len(labels) <= (2 if report.brief else _FEW) else [best]
        caption = "Confusion matrices." if models[1:] else "Confusion matrix."
        yield _figure(report, "confusion", caption, {m: _counts(report, m) for m in models})


def errors_alone(report: Report) -> Blocks:
    size = len(report.labels)
    if size > _FEW and (size > _SOME or report.featured[1:]) and not report.data.multilabel:
        models = report.featured if size <= _SOME else [report.best]
        yield Text("Leaving out the right answers shows which classes each model confuses.")
        yield _figure(
            report, "errors", "The errors alone.", {m: _errors(report, m) for m in models}
        )


def plot(result: Results, id: str | None, ax: Axes | None) -> Axes:
    """Draw the matrix of the model `id`, or of the best model, on a user's axes."""
    report = Report(result)
    model = report.best if id is None else result._model(id)
    if report.data.multilabel:
        raise InputError(
            "Data with several labels for an instance has no confusion matrix.",
            fix="Evaluate one label against the rest, with positive=.",
        )
    axes, names = users_axes(ax), [literal(label) for label in report.labels]
    side = axes.get_window_extent().width / axes.figure.dpi
    _heat_map(axes, _counts(report, model), side, largest=11)
    upright = LETTER * 1.3 * len(names) * max(map(width, names)) > side
    axes.set_xticklabels(names, rotation=90 if upright else 0)
    axes.set(yticklabels=names, title=literal(report.title(model)), aspect="equal")
    return axes


def _counts(report: Report, model: Predictions) -> Ints:
    return np.array(report.result[model.id]["confusion"])


def _errors(report: Report, model: Predictions) -> Ints:
    counts = _counts(report, model)
    np.fill_diagonal(counts, 0)
    return counts


def _figure(report: Report, name: str, caption: str, matrices: dict[Predictions, Ints]) -> Figure:
    """Draw a heat map for each model. Long names stand whole beside the rows, with numbers."""
    errors = _errors(report, report.best)
    kept = np.sort(np.argsort(-errors.sum(axis=0) - errors.sum(axis=1), kind="stable")[:_MOST])
    rows = columns = [report.labels[c] for c in kept]
    caption += " Rows are true classes, and columns predicted ones."
    if max(map(width, rows)) > _SHORT_NAME:
        columns = [f"#{number}" for number in range(1, len(kept) + 1)]
        rows = [f"{number}: {label}" for number, label in zip(columns, rows, strict=True)]
    if len(matrices) > 1:
        caption += " Each map has its own colour scale."
    if len(report.labels) > _MOST:
        caption += f" These are the {_MOST} classes with most errors."

    panels, upright = _panels(len(matrices), rows, columns)
    for model, counts in matrices.items():
        axes = panels.panel(report.title(model))
        _heat_map(axes, counts[np.ix_(kept, kept)], panels.side)
        axes.set_yticklabels([panels.lettering.wrap(row, _LINE) for row in rows])
        names = [panels.lettering.fit(column, _SHORT_NAME) for column in columns]
        axes.set_xticklabels(names, rotation=90 if upright else 0)
    return Figure(name, caption, "Heat maps of counts by true and predicted class.", panels)


def _panels(count: int, rows: list[str], columns: list[str]) -> tuple[Panels, bool]:
    """Leave room for the names. Also say whether the columns' names must stand upright."""
    size, letter, wrapped = len(rows), 0.85 * LETTER, [lines(row, _LINE) for row in rows]
    left = 0.36 + letter * max(3, *(width(line) for own in wrapped for line in own))
    least, most = max(0.9, 0.145 * size), max(1.3, 0.24 * size, 0.4 * min(size, _FEW))
    across = min(count, max(1, int(WIDTH / (left + least + GAP))))
    side, longest = min(most, WIDTH / across - left - GAP), letter * max(map(width, columns))
    upright = size * (longest + letter / 2) > side
    height = max(side, 0.125 * size * max(map(len, wrapped)))
    below = 0.36 + longest if upright else 0.45
    return Panels(count, across, height / side, left, below, left + side + GAP), upright


def _heat_map(axes: Axes, counts: Ints, side: float, largest: float = 8) -> None:
    """`side` is the map's width in inches, and `largest` the greatest size of a count in points."""
    size, darkest = len(counts), max(1, counts.max())
    axes.pcolormesh(counts, cmap="Blues", vmin=0, vmax=darkest)
    middles = np.arange(size) + 0.5
    axes.set(xticks=middles, yticks=middles, ylim=(size, 0), xlabel="Predicted", ylabel="True")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(True)
    points = min(largest, 72 * side / size / (0.7 * len(str(darkest)) + 0.2))
    for row, column in np.argwhere((counts > 0) | (size <= _FEW)):
        count, x, y = counts[row, column], middles[column], middles[row]
        ink = "white" if count > 0.62 * darkest else "black"
        axes.text(x, y, str(count), ha="center", va="center_baseline", size=points, color=ink)


def by_factor(report: Report) -> Blocks:
    """Give the best model's error rate in each group, and test a factor's first and last groups."""
    wrong = ~report.best.correct(report.truth)[report.split.first_tests]
    factors = {k: own for k, own in _factors(report) if min(map(np.sum, own.values())) >= _FEWEST}
    if not factors or wrong.all() or not wrong.any():
        return
    adjusted = holm(np.array([_fisher(wrong, *groups.values()) for groups in factors.values()]))
    findings, level, rows = [], [], []
    for (name, groups), p in zip(factors.items(), adjusted, strict=True):
        first, *_, last = (f"{percent(wrong[g].mean())} {phrase}" for phrase, g in groups.items())
        if p < LEVEL:
            rates = f"{first}, against {last} ({p_value(p, 'adjusted p')})"
            findings.append(f"The error rate varies with {name}: {rates}.")
        else:
            level.append(name)
        for number, (phrase, group) in enumerate(groups.items()):
            counts = f"{group.sum():,}", f"{wrong[group].sum():,}", percent(wrong[group].mean())
            tested = "" if number else p_value(p, "")
            rows.append([capitalised(name), phrase.removeprefix("for "), *counts, tested])
    if level:
        findings.append(f"Differences in error rate by {listed(level)} are not significant.")
    yield Text(" ".join(findings))
    if not report.brief:
        caption = (
            f"Errors of {report.phrase(report.best)}, by one factor at a time. Fisher's exact test "
            "compares each factor's first and last groups, with Holm's adjustment."
        )
        if len(wrong) < len(report.truth):
            caption += " Copies and repeats count once."
        header = ["Factor", "Group", "Size", "Errors", "Error rate", "Adjusted p"]
        yield Table("error-rates", caption, table(header, rows, 2))


def _factors(report: Report) -> Iterator[tuple[str, Groups]]:
    best, corpus, once = report.best, report.result.corpus, report.split.first_tests
    if report.instance == "text" and corpus is not None:
        words, negations, buts = _count([corpus.samples[i] for i in report.split.tested[once]])
        low, high = np.quantile(words, [1 / 3, 2 / 3], method="lower").astype(int)
        middle = f"{low + 1:,} to {high:,}" if high > low + 1 else f"{high:,}"
        names = f"up to {low:,}", middle, f"over {high:,}"
        yield "length", _thirds(words, "for texts of {} words", names)
        for name, counts in (("negation", negations), ("“but”", buts)):
            yield name, {f"without {name}": counts == 0, f"with {name}": counts > 0}
            if np.median(counts) >= 2:  # Nearly every long text has some, so compare their rates.
                rates, names = counts / np.maximum(words, 1), ("lowest", "middle", "highest")
                yield f"rate of {name}", _thirds(rates, "for the third with the {} rate", names)
    if best in report.scored and not report.data.multilabel:
        sureness = confidence_of(best, report.scored[best])[once]
        names = "least confident", "middle", "most confident"
        yield "confidence", _thirds(sureness, "for the {} third", names)


def _count(texts: list[str]) -> list[Array]:
    """Count each text's words, its negators such as "not" and "never", and its "but"s."""
    tokeniser = Tokeniser()
    tokens = tokeniser.tokenise(texts, sort=False)
    words, ids = np.array(tokens.words, object), tokens.ids
    scope, ends = Scope.of(tokens.words, tokeniser.version), np.flatnonzero(ids == 0)
    is_word = (scope.markable | (words == "but")) & (words != "n't") & (words != "")
    starts = np.append(0, ends[:-1] + 1)
    kinds = is_word, scope.opens, words == "but"
    return [np.add.reduceat(kind[ids], starts, dtype=np.int32) for kind in kinds]


def _thirds(values: Array, phrase: str, names: tuple[str, ...]) -> Groups:
    third = np.searchsorted(np.quantile(values, [1 / 3, 2 / 3], method="lower"), values)
    return {phrase.format(name): third == number for number, name in enumerate(names)}


def _fisher(wrong: Bools, *groups: Bools) -> float:
    counts = [[wrong[group].sum(), (~wrong)[group].sum()] for group in (groups[0], groups[-1])]
    return float(fisher_exact(counts).pvalue)
