"""The charts of a summary. Negative is orange and positive blue, for colour-blind readers."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from sentikit.insight.findings import Findings
from sentikit.insight.shares import Breakdown, Group, Share
from sentikit.insight.tables import class_name, span_name
from sentikit.pages.panels import COLOURS, GAP, LETTER, WIDTH, Panels, lines, literal, width

FEWEST_DRAWN = 20  # Reviews in a period. With fewer, its share is mostly noise.
_SIDE_COLOURS = {-1: "#c8501e", 0: "#c3c8ce", 1: "#1f5f9f"}
_BAR, _LINE = 0.25, 0.14  # Inches for a bar, and for each further line of its name.
_NAME_WIDTH = {1: 40, 2: 24}  # Letters, by the number of panels.
_MOST_MARKED, _COMPLAINTS_DRAWN = 40, 6


def share_bars(found: Findings, bars: Sequence[tuple[str, Mapping[str, Share]]]) -> Panels:
    """Draw a bar for each name, divided among the classes."""
    names = [name for name, _ in bars]
    panels = _bar_panels(1, names, len(bars) + 0.4)
    axes = panels.panel("")
    left = np.zeros(len(bars))
    for label, colour in _colours(found).items():
        shares = np.array([own[label].share for _, own in bars])
        name = literal(class_name(found, label))
        drawn = axes.barh(range(len(bars)), shares, 0.78, left, color=colour, label=name)
        texts = [f"{share:.0%}" if share > 0.05 else "" for share in shares]
        ink = "white" if sum(colour) < 1.7 else "black"
        axes.bar_label(drawn, texts, label_type="center", color=ink)
        left += shares
    axes.set_xlim(0, 1)
    _name_bars(panels, axes, names, len(bars))
    return panels


def topic_bars(found: Findings) -> Panels:
    """Draw the complaints beside the praise. Each has its own scale."""
    lists = [("Complaints", found.complaints, -1), ("Praise", found.praise, 1)]
    lists = [each for each in lists if each[1]]
    rows = max(len(topics) for _, topics, _ in lists)
    panels = _bar_panels(len(lists), [t.name for _, topics, _ in lists for t in topics], rows)
    for title, topics, side in lists:
        axes = panels.panel("")
        axes.set_title(title, loc="left", fontweight="bold", color=_SIDE_COLOURS[side])
        counts = [topic.mentions for topic in topics]
        drawn = axes.barh(range(len(topics)), counts, 0.72, color=_SIDE_COLOURS[side])
        axes.bar_label(drawn, [f"{count:,}" for count in counts], padding=3)
        axes.set_xlim(0, max(counts) * 1.45)
        _name_bars(panels, axes, [t.name for t in topics], rows)
    return panels


def drawn_periods(dates: Breakdown) -> dict[str, Group]:
    """Return the periods with enough reviews to draw; or all, if hardly any have."""
    dated = {name: group for group in dates.groups if (name := group.by[dates.column])}
    large = {name: group for name, group in dated.items() if group.instances >= FEWEST_DRAWN}
    return large if len(large) > 2 else dated


def trend(found: Findings, dates: Breakdown) -> Panels:
    """Draw the negative share over time."""
    panels = Panels(1, shape=0.26, widest=WIDTH, left=0.5, below=0.3)
    axes = panels.panel("")
    shares = {name: group.shares[found.watched] for name, group in drawn_periods(dates).items()}
    if found.basis != "model":
        low, high = np.array([(share.low, share.high) for share in shares.values()]).T
        places = np.flatnonzero([name in shares for name in dates.values])
        axes.vlines(places, low, high, color=_SIDE_COLOURS[-1], alpha=0.2, linewidth=5)
    _line(axes, dates, {name: share.share for name, share in shares.items()}, most_ticks=8)
    return panels


def complaint_trends(found: Findings, dates: Breakdown) -> Panels:
    """Draw a small chart for each main complaint."""
    complaints = found.lists["complaints"][:_COMPLAINTS_DRAWN]
    panels = Panels(len(complaints), shape=0.55, left=0.5, below=0.3)
    for topic in complaints:
        _line(panels.panel(topic.name), dates, topic.by_period, most_ticks=2)
    return panels


def _line(axes: Axes, dates: Breakdown, rates: Mapping[str, float], most_ticks: int) -> None:
    """Draw a rate for each period. One with too few reviews is a gap."""
    drawn = drawn_periods(dates)
    first, last = np.flatnonzero([name in drawn for name in dates.values])[[0, -1]]
    heights = np.array([rates.get(name) if name in drawn else None for name in dates.values], float)
    steps = last + 1 - first
    size = 3.5 if steps <= _MOST_MARKED else 1.5
    axes.plot(heights, "o-", color=_SIDE_COLOURS[-1], markersize=size)
    ticks = range(last, first - 1, -steps // most_ticks)
    axes.set_xticks(ticks, [span_name(dates, [dates.values[tick]]) for tick in ticks])
    margin = 0.4 * steps / most_ticks
    axes.set(xlim=(first - margin, last + margin), ylim=(0, max(1.05 * axes.get_ylim()[1], 0.01)))
    axes.locator_params("y", nbins=4)
    axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
    axes.grid(axis="y", color="#e6e6e6", linewidth=0.6)
    axes.set_axisbelow(True)


def _colours(found: Findings) -> dict[str, tuple[float, float, float]]:
    """Give each class a colour, from negative to positive. Milder classes of a side are paler."""
    if not found.sides:
        return {c: to_rgb(COLOURS[n % len(COLOURS)]) for n, c in enumerate(found.shares)}
    colours = {}
    for side, colour in _SIDE_COLOURS.items():
        labels = [label for label in found.shares if found.sides[label] == side]
        for place, label in enumerate(labels):
            paler = (len(labels) - 1 - place if side > 0 else place) / len(labels)
            red, green, blue = (part + (1 - part) * paler for part in to_rgb(colour))
            colours[label] = red, green, blue
    return colours


def _bar_panels(count: int, names: Iterable[str], rows: float) -> Panels:
    """Leave room for every name in full, on as many lines as the longest needs."""
    wrapped = [lines(name, _NAME_WIDTH[count]) for name in names]
    left = 0.2 + 1.05 * LETTER * max(width(line) for own in wrapped for line in own)
    bar = max(_BAR, 0.04 + _LINE * max(map(len, wrapped)))
    side = WIDTH / count - left - GAP
    return Panels(count, shape=bar * rows / side, left=left, below=0.08, widest=WIDTH)


def _name_bars(panels: Panels, axes: Axes, names: Sequence[str], rows: int) -> None:
    labels = [panels.lettering.wrap(name, _NAME_WIDTH[panels.count]) for name in names]
    axes.set_yticks(range(len(names)), labels, fontsize=8)
    axes.set(xticks=[], ylim=(rows - 0.5, -0.5))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
