"""The charts of a summary. Negative is orange and positive blue, for colour-blind readers."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.ticker import MaxNLocator, PercentFormatter

from sentikit.insight import wording
from sentikit.insight.breakdown import Breakdown
from sentikit.insight.shares import Shares
from sentikit.insight.summary import Summary
from sentikit.pages.lettering import width
from sentikit.pages.panels import COLOURS, LETTER, MARKERS, WIDTH, Panels

_SIDE_COLOURS = {-1: "#c8501e", 0: "#c3c8ce", 1: "#1f5f9f"}
_BAR = 0.25  # Inches for each bar.
_LONGEST_NAME, _MOST_TICKS, _MOST_MARKED = 26, 8, 40


def share_bars(summary: Summary, bars: Sequence[tuple[str, Shares]]) -> Panels:
    """Draw a bar for each name, divided among the classes."""
    names = [name for name, _ in bars]
    panels = _bar_panels(1, names, len(bars) + 0.4, below=0.08)
    axes = panels.panel("")
    left = np.zeros(len(bars))
    for label, colour in _colours(summary).items():
        shares = np.array([own[label].share if label in own else 0 for _, own in bars])
        name = panels.named(wording.class_name(summary, label))
        drawn = axes.barh(range(len(bars)), shares, 0.78, left, color=colour, label=name)
        texts = [f"{share:.0%}" * bool(share > 0.05) for share in shares]
        ink = "white" if sum(colour) < 1.7 else "black"
        axes.bar_label(drawn, texts, label_type="center", color=ink)
        left += shares
    axes.set_xlim(0, 1)
    _name_bars(axes, panels.lettering.fit_all(names, _LONGEST_NAME), len(bars))
    return panels


def topic_bars(summary: Summary) -> Panels:
    """Draw the complaints beside the praise, on one scale."""
    lists = [("Complaints", summary.complaints, -1), ("Praise", summary.praise, 1)]
    lists = [each for each in lists if each[1]]
    rows = max(len(topics) for _, topics, _ in lists)
    names = [topic.name for _, topics, _ in lists for topic in topics]
    panels = _bar_panels(len(lists), names, 0.8 * rows, below=0.05)
    most = max(wording.on_side(summary, topics[0].shares, side) for _, topics, side in lists)
    for title, topics, side in lists:
        axes = panels.panel("")
        axes.set_title(title, loc="left", fontweight="bold", color=_SIDE_COLOURS[side])
        counts = [wording.on_side(summary, topic.shares, side) for topic in topics]
        drawn = axes.barh(range(len(topics)), counts, 0.72, color=_SIDE_COLOURS[side])
        axes.bar_label(drawn, [f"{count:,}" for count in counts], padding=3)
        axes.set_xlim(0, most * 1.25)
        _name_bars(axes, panels.lettering.fit_all([t.name for t in topics], _LONGEST_NAME), rows)
    return panels


def trend(summary: Summary, breakdown: Breakdown) -> Panels:
    """Draw each class's share over time. A period with no reviews is a gap."""
    panels = Panels(1, shape=0.3, widest=WIDTH, left=0.5, below=0.3)
    axes, steps = panels.panel(""), breakdown.steps
    shares = {group.by[breakdown.column]: group.shares for group in breakdown.groups}
    for number, (label, colour) in enumerate(_colours(summary).items()):
        found = [shares[step][label] if step in shares else None for step in steps]
        points = [(s.share, s.low, s.high) if s else [np.nan] * 3 for s in found]
        share, low, high = np.array(points, float).T
        name = panels.named(wording.class_name(summary, label))
        marker, size = MARKERS[number % len(MARKERS)], 4 if len(steps) <= _MOST_MARKED else 1.5
        axes.plot(share, color=colour, label=name, marker=marker, markersize=size)
        if summary.checked and label == wording.watched_label(summary):
            axes.fill_between(range(len(steps)), low, high, color=colour, alpha=0.15, linewidth=0)
            gap = np.pad(np.isnan(share), 1, constant_values=True)
            alone = np.flatnonzero(gap[:-2] & ~gap[1:-1] & gap[2:])  # A band needs two periods.
            axes.vlines(alone, low[alone], high[alone], color=colour, alpha=0.15, linewidth=8)
    ticks = range(0, len(steps), -(-len(steps) // _MOST_TICKS))
    axes.set_xticks(ticks, [wording.group_name(breakdown, steps[tick]) for tick in ticks])
    margin = 0.06 * len(steps)
    axes.set(ylim=(0, 1.02), xlim=(-margin, len(steps) - 1 + margin))
    axes.yaxis.set_major_locator(MaxNLocator(5))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y", color="#e6e6e6", linewidth=0.6)
    axes.set_axisbelow(True)
    return panels


def _colours(summary: Summary) -> dict[str, tuple[float, float, float]]:
    """Give each class a colour, from negative to positive. Milder classes of a side are paler."""
    if not summary._sides:
        return {c: to_rgb(COLOURS[n % len(COLOURS)]) for n, c in enumerate(summary.shares)}
    colours = {}
    for side, colour in _SIDE_COLOURS.items():
        labels = [label for label, own in summary._sides.items() if own == side]
        for place, label in enumerate(labels):
            paler = (len(labels) - 1 - place if side > 0 else place) / len(labels)
            red, green, blue = (part + (1 - part) * paler for part in to_rgb(colour))
            colours[label] = red, green, blue
    return colours


def _bar_panels(count: int, names: Sequence[str], rows: float, below: float) -> Panels:
    left = 0.2 + 1.05 * LETTER * min(max(map(width, names)), _LONGEST_NAME)
    side = WIDTH / count - left - 0.12
    return Panels(count, shape=_BAR * rows / side, left=left, below=below, widest=WIDTH)


def _name_bars(axes: Axes, names: Sequence[str], rows: int) -> None:
    axes.set_yticks(range(len(names)), names, fontsize=8)
    axes.set(xticks=[], ylim=(rows - 0.5, -0.5))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
