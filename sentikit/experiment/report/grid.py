"""The experiments of --vary: a table, and for a numeric setting a curve."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import log10
from typing import Any, TypeAlias

import numpy as np
from matplotlib.axes import Axes

from sentikit.errors import InputError, some
from sentikit.experiment.candidates import unique
from sentikit.experiment.predictions import Predictions
from sentikit.experiment.report import model_names
from sentikit.experiment.report.context import Report
from sentikit.experiment.report.model_names import as_used, capitalised, describe
from sentikit.experiment.results import Results
from sentikit.learners.spec import plain
from sentikit.pages.blocks import Blocks, Figure, Table, Text, table, turned
from sentikit.pages.panels import MARKERS, Panels, draw_line, literal, users_axes

# For each model and choice of the other settings: its cell at each value of one setting.
Series: TypeAlias = dict[str, list[Predictions]]

_MOST_ACROSS = 8


def grids(report: Report) -> Blocks:
    by_setting: dict[str, list[Predictions]] = defaultdict(list)
    for cell in report.models:
        if cell.varied:
            by_setting[_main_setting(report, cell.varied)].append(cell)
    for setting, cells in by_setting.items():
        axis, series, best = (
            _axis(report, setting),
            _series(report, cells, setting),
            max(cells, key=report.merit),
        )
        yield Text(
            f"The {axis} was varied. The best is {report.phrase(best)}, with {report.score(best)}."
        )
        name = f"grid-{setting.lower().replace('_', '-')}"
        caption = f"{_measure(report)} against the {axis}."
        values = [_word(report, setting, value) for value in _values(report, setting)]
        rows = [
            [title, *(report.score(cell).removesuffix("%") for cell in own)]
            for title, own in series.items()
        ]
        scores = table(["Model", *values], rows)
        fits = len(values) <= max(_MOST_ACROSS, len(series))
        yield Table(name, caption, scores if fits else turned(scores, capitalised(axis)))
        if _is_numeric(report.plan.vary[setting]) and not report.brief:
            alt = f"Line chart of {report.metric} against the {axis}."
            yield Figure(name, caption, alt, _panels(report, setting, series))


def plot(result: Results, setting: str | None, ax: Axes | None) -> Axes:
    """Draw every model's score against `setting`, on a user's axes."""
    report = Report(result)
    vary = report.plan.vary
    setting = setting or _main_setting(report, vary)
    if setting not in vary:
        raise InputError(
            f"The setting {setting!r} was not varied." if setting else "No setting was varied.",
            fix=f"Choose from {some(vary)}." if vary else "Give vary= to evaluate.",
        )
    series = _series(report, [cell for cell in report.models if setting in cell.varied], setting)
    axes = users_axes(ax)
    _draw(report, axes, setting, series, most_ticks=8)
    axes.set(xlabel=_axis(report, setting), ylabel=_measure(report))
    axes.legend()
    return axes


def _main_setting(report: Report, settings: Iterable[str]) -> str:
    """Choose the setting for the x axis: a numeric one, and then the one with most values."""
    vary = report.plan.vary
    return max(settings, key=lambda name: (_is_numeric(vary[name]), len(vary[name])), default="")


def _is_numeric(values: Sequence[Any]) -> bool:
    given = plain([value for value in values if value is not None])
    return all(type(value) in (int, float) for value in given) and len(set(given)) > 1


def _series(report: Report, cells: Iterable[Predictions], setting: str) -> Series:
    """Group the cells that differ only in `setting`."""
    groups: dict[tuple[str, str], list[Predictions]] = defaultdict(list)
    for cell in cells:
        groups[cell.name, _others(report, cell, setting)].append(cell)
    size = len(report.plan.vary[setting])  # A model that was given twice fills a group twice.
    rows = [group[i : i + size] for group in groups.values() for i in range(0, len(group), size)]
    return dict(zip(unique([_title(report, row[0], [setting]) for row in rows]), rows, strict=True))


def _others(report: Report, cell: Predictions, setting: str) -> str:
    return describe({k: v for k, v in cell.varied.items() if k != setting}, report.noun)


def _title(report: Report, cell: Predictions, without: Iterable[str]) -> str:
    name = model_names.model_name(report.result, cell, report.noun, [*without])
    return model_names.as_title(cell, name)


def _axis(report: Report, setting: str) -> str:
    counts = {"keep": f"number of {report.noun}s kept", "labelled": "number of training labels"}
    return counts.get(setting, model_names.setting_name(setting))


def _measure(report: Report) -> str:
    return capitalised(report.metric) + (" (%)" if report.plan.ranked_by == "accuracy" else "")


def _values(report: Report, setting: str) -> list[Any]:
    return [as_used(report.result, setting, value) for value in plain(report.plan.vary[setting])]


def _word(report: Report, setting: str, value: Any) -> str:
    if value is None and setting in ("keep", "labelled"):
        return "all"
    is_number = type(value) in (int, float)
    return f"{value:,.10g}" if is_number else describe({setting: value}, report.noun)


def _panels(report: Report, setting: str, series: Series) -> Panels:
    """Draw a line for each model; if other settings vary too, a panel for each, to one scale."""
    by_model: dict[str, Series] = defaultdict(dict)
    if any(len(cells[0].varied) > 1 for cells in series.values()):
        for title, cells in series.items():
            line = capitalised(_others(report, cells[0], setting)) or title
            by_model[_title(report, cells[0], cells[0].varied)][line] = cells
    panels, first = Panels(len(by_model) or 1, shape=0.55, widest=4.5), None
    for title, own in (by_model or {"": series}).items():
        axes = panels.panel(title, capitalised(_axis(report, setting)), _measure(report))
        axes.sharey(first := first or axes)
        _draw(report, axes, setting, own, most_ticks=6 if panels.across < 3 else 4)
    return panels


def _draw(report: Report, axes: Axes, setting: str, series: Series, most_ticks: int) -> None:
    values = _values(report, setting)
    places = np.array(_places(values))
    order, scale = np.argsort(places), 100 if report.plan.ranked_by == "accuracy" else 1
    for number, (title, cells) in enumerate(series.items()):
        y = scale * np.abs([report.merit(cell) for cell in cells])
        draw_line(
            axes, places[order], y[order], title, number, marker=MARKERS[number % len(MARKERS)]
        )
    ticks: dict[float, str] = {}
    for i in reversed(order):  # Label as many of the values as have room.
        if all(other - places[i] >= 0.99 * np.ptp(places) / most_ticks for other in ticks):
            ticks[places[i]] = literal(_word(report, setting, values[i]))
    axes.set_xticks(list(ticks), list(ticks.values()))
    axes.grid(axis="y", color="0.9", linewidth=0.5)


def _places(values: list[Any]) -> list[float]:
    """Place the values on a linear or a log scale. None, or no limit, stands past the last.

    >>> _places([10, 1000, 100, None]), _places([0, 0.1, 1, 10]), _places(["a", "b"])
    ([1.0, 3.0, 2.0, 4.0], [-2.0, -1.0, 0.0, 1.0], [0.0, 1.0])
    """
    if not _is_numeric(values):
        return [float(place) for place in range(len(values))]
    numbers = sorted({value for value in values if value is not None})
    above_0 = [number for number in numbers if number]
    places = {number: float(number) for number in numbers}
    if above_0[0] > 0 and above_0[-1] >= 20 * above_0[0]:  # 0 has no log, so it stands first.
        places = {number: log10(number or above_0[0] / 10) for number in numbers}
    low, high = places[numbers[0]], places[numbers[-1]]
    return [places.get(value, high + (high - low) / min(len(numbers) - 1, 4)) for value in values]
