"""The experiments of --vary: a table, and for a numeric setting a curve."""

from collections import defaultdict
from collections.abc import Sequence
from math import log10
from typing import Any, TypeAlias

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from sentikit._io.tables import percent
from sentikit._settings import parse_value
from sentikit.evaluation.predictions import Predictions
from sentikit.report.blocks import Blocks, Figure, Table, Text, table
from sentikit.report.panels import MARKERS, Panels, stroke
from sentikit.report.subject import Subject
from sentikit.training.spec import worded

# For each model and choice of the other settings: its score at each value of one setting.
Series: TypeAlias = dict[tuple[str, str], dict[str, float]]

_AXES = {"keep": "features kept, k", "labelled": "labelled training instances"}
_MOST_ACROSS = 8


def section(subject: Subject) -> Blocks:
    results = subject.results
    cells = [outcome for outcome in results.models.values() if outcome.varied]
    if not cells:
        return
    measure = "Micro-F1" if results.data.multilabel else "Accuracy"
    grids: dict[str, Series] = defaultdict(lambda: defaultdict(dict))
    for cell in cells:
        name = max(cell.varied, key=lambda name: _as_axis(results.plan.vary[name]))
        others = worded({k: v for k, v in cell.varied.items() if k != name})
        grids[name][cell.name, others][_word(name, cell.varied[name])] = _score(subject, cell)
    baseline = percent(_score(subject, results.models[results.standings.baseline]))
    for name, series in grids.items():
        slug = f"grid-{name.lower().replace('_', '-')}"
        against = f"{measure} (%) against {_AXES.get(name, name)}. The baseline has {baseline}."
        yield _pivot(slug, against, name, series)
        if _as_axis(results.plan.vary[name])[0]:
            yield Figure(slug, against, against, _curves(name, series, measure))
    best = max(cells, key=lambda cell: _score(subject, cell))
    yield Text(
        f"The best of the {len(cells):,} cells is {best.id}, with "
        f"{percent(_score(subject, best))}. That figure is optimistic, since the cell was picked "
        "on the instances that test it."
    )


def _score(subject: Subject, outcome: Predictions) -> float:
    own = subject.results[outcome.id]
    return float((own["micro"]["f1"] or 0) if subject.results.data.multilabel else own["accuracy"])


def _as_axis(values: Sequence[Any]) -> tuple[bool, int]:
    """Rank a setting's claim to the x axis: first whether it is numeric, then by its length."""
    words = {_word("", value) for value in values if value is not None}
    return len(words) > 1 and all(map(_is_number, words)), len(values)


def _is_number(word: str) -> bool:
    return type(parse_value(word)) in (int, float)


def _word(name: str, value: Any) -> str:
    return "all" if value is None and name in _AXES else worded({name: value}).partition("=")[2]


def _pivot(slug: str, caption: str, name: str, series: Series) -> Table:
    values = list(next(iter(series.values())))
    lines = [
        [f"{model} {others}".strip(), *(f"{100 * own[value]:.1f}" for value in values)]
        for (model, others), own in series.items()
    ]
    if len(values) <= max(_MOST_ACROSS, len(series)):
        return Table(slug, caption, table(["Model", *(f"{name}={v}" for v in values)], lines))
    header, *rows = zip([name, *values], *lines, strict=True)
    return Table(slug, caption, table(header, rows))


def _curves(name: str, series: Series, measure: str) -> Panels:
    """Draw a line for each model; if other settings vary too, a panel for each model."""
    models, others = (list(dict.fromkeys(names)) for names in zip(*series, strict=True))
    alone = others == [""]
    titles = [""] if alone else models
    sheet = Panels(len(titles), shape=0.62, widest=4.5)
    panels = {
        title: sheet.panel(title, _AXES.get(name, name), f"{measure} (%)") for title in titles
    }
    places = _places(list(next(iter(series.values()))))
    for (model, other), own in series.items():
        number = models.index(model) if alone else others.index(other)
        panels["" if alone else model].plot(
            list(places.values()), [100 * own[value] for value in places], **stroke(number),
            marker=MARKERS[number % len(MARKERS)], label=sheet.named(other or model),
        )  # fmt: skip
    low, high = (100 * end(end(own.values()) for own in series.values()) for end in (min, max))
    for axes in panels.values():
        axes.set_ylim(low - 0.1 - (high - low) / 15, high + 0.1 + (high - low) / 15)
        _mark(axes, places, 6 if len(titles) in (1, 2, 4) else 4)
    return sheet


def _places(values: list[str]) -> dict[str, float]:
    """Place the values from left to right. No limit at all stands one step past the last."""
    numbers = sorted(filter(_is_number, values), key=float)
    places = [float(number) for number in numbers]
    if places[0] > 0 and places[-1] >= 20 * places[0]:
        places = list(map(log10, places))
    beyond = places[-1] + (places[-1] - places[0]) / min(len(places) - 1, 4)
    return dict(zip(numbers, places, strict=True)) | {v: beyond for v in values if v not in numbers}


def _mark(axes: Axes, places: dict[str, float], most: int) -> None:
    """Label as many of the values as have room."""
    ticks: dict[str, float] = {}
    gap = (max(places.values()) - min(places.values())) / most
    for value, place in reversed(places.items()):
        if all(other - place >= gap * 0.99 for other in ticks.values()):
            ticks[value] = place
    axes.set_xticks(list(ticks.values()), list(ticks))
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.grid(axis="y", color="0.9", linewidth=0.5)
