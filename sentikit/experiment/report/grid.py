"""The experiments of --vary: a table, and for a numeric setting a curve."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from math import log10
from typing import Any, TypeAlias

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from sentikit.errors import InputError, some
from sentikit.experiment.candidates import unique
from sentikit.experiment.predictions import Predictions
from sentikit.experiment.report.context import Report
from sentikit.experiment.report.model_names import (
    as_used,
    capitalised,
    describe,
    model_name,
    setting_name,
)
from sentikit.experiment.results import Results
from sentikit.learners.spec import plain
from sentikit.pages.blocks import Blocks, Figure, Table, Text, table
from sentikit.pages.panels import MARKERS, Panels, literal, stroke, users_axes

# For each model and choice of the other settings: its cell at each value of one setting.
Series: TypeAlias = dict[str, list[Predictions]]

_MOST_ACROSS = 8


def grids(report: Report) -> Blocks:
    vary = report.evaluation.plan.vary
    by_setting: dict[str, list[Predictions]] = defaultdict(list)
    for cell in report.models:
        if cell.varied:
            by_setting[max(cell.varied, key=lambda name: _axis_rank(vary[name]))].append(cell)
    for setting, cells in by_setting.items():
        series, slug = _series(report, cells, setting), f"grid-{setting.lower().replace('_', '-')}"
        against = f"{_measure(report)} against the {_axis(report, setting)}"
        best = max(cells, key=lambda cell: report.evaluation.standings.merits[cell.id])
        yield Text(
            f"The {_axis(report, setting)} was varied. The best is {report.phrase(best)}, with "
            f"{report.score(best)}; the baseline scores {report.score(report.baseline)}."
        )
        yield _table(report, slug, f"{against}.", setting, series)
        if _axis_rank(vary[setting])[0] and not report.brief:
            alt = f"Line chart of {report.metric} against the {_axis(report, setting)}."
            yield Figure(slug, f"{against}.", alt, _panels(report, setting, series))


def plot(results: Results, setting: str | None, ax: Axes | None) -> Axes:
    """Draw every model's score against `setting`, on a user's axes."""
    report, vary = Report(results), results.plan.vary
    setting = setting or max(vary, key=lambda name: _axis_rank(vary[name]), default="")
    if setting not in vary:
        raise InputError(
            f"The setting {setting!r} was not varied." if setting else "No setting was varied.",
            fix=f"Choose from {some(vary)}." if vary else "Give vary= to evaluate.",
        )
    series = _series(report, [cell for cell in report.models if setting in cell.varied], setting)
    axes = users_axes(ax)
    _draw(report, axes, setting, series, literal, most_ticks=8)
    axes.set(xlabel=_axis(report, setting), ylabel=_measure(report))
    axes.legend()
    return axes


def _series(report: Report, cells: Iterable[Predictions], setting: str) -> Series:
    """Group the cells that differ only in `setting`."""
    groups: dict[tuple[str, str], list[Predictions]] = defaultdict(list)
    for cell in cells:
        others = {name: value for name, value in cell.varied.items() if name != setting}
        groups[cell.name, repr(others)].append(cell)
    size = len(report.evaluation.plan.vary[setting])
    rows = [group[i : i + size] for group in groups.values() for i in range(0, len(group), size)]
    titles = unique([model_name(report.evaluation, row[0], [setting]).title for row in rows])
    return dict(zip(titles, rows, strict=True))


def _axis_rank(values: Sequence[Any]) -> tuple[bool, int]:
    """Rank a setting for the x axis: first by whether it is numeric, then by its length."""
    given = plain([value for value in values if value is not None])
    return all(map(_is_number, given)) and len(set(given)) > 1, len(values)


def _is_number(value: Any) -> bool:
    return type(value) in (int, float)


def _axis(report: Report, setting: str) -> str:
    counts = {"keep": f"number of {report.noun}s kept", "labelled": "number of training labels"}
    return counts.get(setting, setting_name(setting))


def _measure(report: Report) -> str:
    return capitalised(report.metric) + (" (%)" if report.metric.endswith("accuracy") else "")


def _score(report: Report, cell: Predictions) -> float:
    merit = abs(report.evaluation.standings.merits[cell.id])
    return merit * 100 if report.evaluation.plan.ranked_by == "accuracy" else merit


def _values(report: Report, setting: str, cells: list[Predictions]) -> list[Any]:
    return [as_used(report.evaluation, setting, cell.varied[setting]) for cell in cells]


def _word(report: Report, setting: str, value: Any) -> str:
    if value is None and setting in ("keep", "labelled"):
        return "all"
    return f"{value:,}" if _is_number(value) else describe({setting: value}, report.noun)


def _table(report: Report, slug: str, caption: str, setting: str, series: Series) -> Table:
    first = next(iter(series.values()))
    values = [_word(report, setting, value) for value in _values(report, setting, first)]
    rows = [
        [title, *(report.score(cell).removesuffix("%") for cell in cells)]
        for title, cells in series.items()
    ]
    if len(values) <= max(_MOST_ACROSS, len(series)):
        return Table(slug, caption, table(["Model", *values], rows))
    header, *down = zip([capitalised(_axis(report, setting)), *values], *rows, strict=True)
    return Table(slug, caption, table(header, down))


def _panels(report: Report, setting: str, series: Series) -> Panels:
    """Draw a line for each model; if other settings vary too, a panel for each, to one scale."""
    by_model: dict[str, Series] = defaultdict(dict)
    for title, cells in series.items():
        varied = cells[0].varied
        others = describe({k: v for k, v in varied.items() if k != setting}, report.noun)
        if any(len(own[0].varied) > 1 for own in series.values()):
            model = model_name(report.evaluation, cells[0], varied).title
            by_model[model][capitalised(others) or title] = cells
        else:
            by_model[""][title] = cells
    panels = Panels(len(by_model), shape=0.55, widest=4.5)
    scores = [_score(report, cell) for cells in series.values() for cell in cells]
    margin = (max(scores) - min(scores)) / 15 or 0.1
    for title, own in by_model.items():
        axes = panels.panel(title, capitalised(_axis(report, setting)), _measure(report))
        _draw(report, axes, setting, own, panels.named, 6 if len(by_model) in (1, 2, 4) else 4)
        axes.set_ylim(min(scores) - margin, max(scores) + margin)
    return panels


def _draw(
    report: Report, axes: Axes, setting: str, series: Series, named: Callable[[str], str],
    most_ticks: int,
) -> None:  # fmt: skip
    values = _values(report, setting, next(iter(series.values())))
    places = _places(values)
    order = sorted(range(len(values)), key=places.__getitem__)
    for number, (title, cells) in enumerate(series.items()):
        x, y = [places[i] for i in order], [_score(report, cells[i]) for i in order]
        axes.plot(x, y, marker=MARKERS[number % len(MARKERS)], label=named(title), **stroke(number))
    ticks: dict[float, str] = {}
    gap = (max(places) - min(places)) / most_ticks
    for i in reversed(order):  # Label as many of the values as have room.
        if all(other - places[i] >= gap * 0.99 for other in ticks):
            ticks[places[i]] = literal(_word(report, setting, values[i]))
    axes.set_xticks(list(ticks), list(ticks.values()))
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.grid(axis="y", color="0.9", linewidth=0.5)


def _places(values: list[Any]) -> list[float]:
    """Place the values on a linear or a log scale. None, or no limit, stands past the last.

    >>> _places([10, 1000, 100, None]), _places(["a", "b"])
    ([1.0, 3.0, 2.0, 4.0], [0.0, 1.0])
    """
    if not _axis_rank(values)[0]:
        return [float(place) for place in range(len(values))]
    numbers = sorted(value for value in values if value is not None)
    scale = log10 if numbers[0] > 0 and numbers[-1] >= 20 * numbers[0] else float
    low, high = scale(numbers[0]), scale(numbers[-1])
    beyond = high + (high - low) / min(len(numbers) - 1, 4)
    return [beyond if value is None else scale(value) for value in values]
