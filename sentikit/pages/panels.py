"""A figure of equal panels with a legend below them, and room for users' names in any script.

Margins are fixed, in inches, because a layout engine would draw everything twice.
"""

import re
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from math import ceil
from textwrap import wrap
from typing import Any

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sentikit._support.display import visible
from sentikit._support.types import Floats

WIDTH = 6.5  # A page's text.
LETTER = 0.068  # The width of an ordinary letter.
GAP = 0.12  # To the right of a panel.
_LINE, _TALLEST = 0.17, 1.7
_FEW_POINTS, _POINTS = 30, 250  # Along a curve: few enough to mark, and the most to draw.
_MOST_LINES = 5  # Of a name.
_OWN_FONT = "DejaVu Sans"  # It comes with matplotlib.
_WIDER_FONTS = (
    "Noto Sans CJK JP", "Noto Sans CJK SC", "Microsoft YaHei", "Malgun Gothic", "Arial Unicode MS",
    "WenQuanYi Zen Hei", "Droid Sans Fallback",
)  # fmt: skip

# Neighbours differ in darkness, dashes and marker as well as in hue, so that they read in grey.
COLOURS = (
    "#003f7d", "#e69f00", "#00805c", "#d982b5", "#7a1f00",
    "#56b4e9", "#5d3a9b", "#9bb833", "#c4302b", "#8c8c8c",
)  # fmt: skip
MARKERS = "os^DvPX<>*"
_DASHES = ("-", (0, (5, 1.5)), (0, (1, 1)), (0, (5, 1.5, 1, 1.5)), (0, (2.5, 2.5)), (0, (9, 2)))
_STYLE = {
    "font.size": 8, "axes.titlesize": 8, "xtick.labelsize": 7, "ytick.labelsize": 7,
    "axes.titley": 1.0, "axes.titlepad": 4, "axes.linewidth": 0.6, "lines.linewidth": 1.2,
    "lines.markersize": 3.5, "axes.spines.top": False, "axes.spines.right": False,
    "legend.frameon": False, "legend.handlelength": 3.2, "legend.columnspacing": 1.2,
    "legend.markerscale": 1.3, "text.parse_math": False, "savefig.dpi": 150,
    "legend.loc": "lower center", "legend.borderaxespad": 0.1, "axes.formatter.useoffset": False,
}  # fmt: skip


def house_style() -> AbstractContextManager[None]:
    """Draw in our own style, whatever the user's matplotlibrc says."""
    defaults = {
        name: value for name, value in matplotlib.rcParamsDefault.items() if name != "backend"
    }
    style: Any = {**defaults, **_STYLE, "font.family": _fonts()}
    return matplotlib.rc_context(style)


def draw_line(axes: Axes, x: Floats, y: Floats, name: str, number: int, **style: Any) -> None:
    """Draw the `number`-th line of a chart, with a `name` for the legend."""
    style.setdefault("marker", "." if len(x) < _FEW_POINTS else "")  # One point draws no line.
    colour, dashes = COLOURS[number % len(COLOURS)], _DASHES[number % len(_DASHES)]
    axes.plot(*thinned(x, y), label=literal(name), color=colour, linestyle=dashes, **style)


def thinned(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Keep both ends of a curve, and points evenly spaced along its length."""
    if len(x) <= _POINTS:
        return x, y
    steps = abs(np.diff(x)) / (np.ptp(x) or 1) + abs(np.diff(y)) / (np.ptp(y) or 1)
    along = np.append(0, np.cumsum(steps))
    marks = np.searchsorted(along, np.linspace(0, along[-1], _POINTS))
    kept = np.unique(np.concatenate([marks, np.maximum(marks - 1, 0), [len(x) - 1]]))
    return x[kept], y[kept]


def users_axes(ax: Axes | None) -> Axes:
    """Return `ax`, or else the axes of a new figure that a notebook will show."""
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.figure(layout="constrained").add_subplot()


def literal(name: str) -> str:
    """Keep a name as text. In matplotlib, $ may start a formula, and _ hides a legend's entry."""
    text = visible(name)
    text = text.replace("$", r"\$") if matplotlib.rcParams["text.parse_math"] else text
    return f" {text}" if text.startswith("_") else text


@dataclass(eq=False)
class Panels:
    """`count` panels, at most `across` in a row. The lengths are in inches."""

    count: int
    across: int = 3
    shape: float | None = None  # A panel's height over its width.
    left: float = 0.55  # Each panel's margins.
    below: float = 0.45
    widest: float = WIDTH / 2  # The most for one panel, with its margins.

    def __post_init__(self) -> None:
        self.lettering, self._figure = Lettering(), Figure()
        self._rows = ceil(self.count / self.across)
        self.across = ceil(self.count / self._rows)  # Four stand two and two, not three and one.
        self._cell = min(WIDTH / self.across, self.widest)
        self.side = self._cell - self.left - GAP
        self._height = self.side * self.shape if self.shape else min(self.side * 0.85, _TALLEST)

    def panel(self, title: str, x: str = "", y: str = "") -> Axes:
        """Add the next panel. A long title is wrapped."""
        room = int((self.side + 2 * GAP) / LETTER)
        axes = self._figure.add_axes((0, 0, 1, 1))
        axes.set_title(self.lettering.wrap(title, room))
        axes.set_xlabel(self.lettering.fit(x, room + 6))
        axes.set_ylabel(self.lettering.fit(y, int(self._height / LETTER) + 8))
        axes.locator_params("x", nbins=4, steps=[1, 2, 5, 10])
        axes.locator_params("y", nbins=5, steps=[1, 2, 5, 10])
        return axes

    def files(self) -> dict[str, bytes]:
        """Lay the figure out, and return it as PNG and PDF, with no date in either."""
        self._lay_out(self._add_legend())
        png, pdf = BytesIO(), BytesIO()
        self._figure.savefig(png, format="png", metadata={"Software": None})
        self._figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
        return {"png": png.getvalue(), "pdf": pdf.getvalue()}

    def _add_legend(self) -> float:
        """List each labelled line once; return the height that the list needs."""
        entries = {
            self.lettering.fit(label, 90): handle
            for axes in self._figure.axes
            for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
        }
        if not entries:
            return 0.0
        fitting = int(WIDTH / (0.55 + 0.9 * LETTER * max(map(width, entries))))
        rows = ceil(len(entries) / max(fitting, 1))
        self._figure.legend(entries.values(), entries, ncols=ceil(len(entries) / rows))
        return rows * _LINE + 0.08

    def _lay_out(self, legend: float) -> None:
        above = 0.25 + 0.135 * max(axes.get_title().count("\n") for axes in self._figure.axes)
        row = above + self._height + self.below
        height, indent = self._rows * row + legend, (WIDTH - self.across * self._cell) / 2
        self._figure.set_size_inches(WIDTH, height)
        for number, axes in enumerate(self._figure.axes):
            down, along = divmod(number, self.across)
            x, y = indent + along * self._cell + self.left, height - (down + 1) * row + self.below
            axes.set_position((x / WIDTH, y / height, self.side / WIDTH, self._height / height))
            # Placing the labels ourselves spares matplotlib measuring every tick.
            axes.xaxis.set_label_coords(0.5, (0.2 - self.below) / self._height)
            axes.yaxis.set_label_coords((0.17 - self.left) / self.side, 0.5)


@cache
def _fonts() -> list[str]:
    """Name the fonts to draw with, of those on this machine."""
    regular = {font.name for font in font_manager.fontManager.ttflist if font.weight == 400}
    return [_OWN_FONT, *(name for name in _WIDER_FONTS if name in regular)]


class Lettering:
    """Gives a name that cannot be drawn whole a numbered stand-in, for the caption to explain."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def fit(self, name: str, length: int) -> str:
        """Return `name`, or a stand-in no wider than `length` letters."""
        text = visible(name)
        if not all(map(_drawable, text)):
            return self._number(name)
        if width(text) <= length:
            return text
        number = self._number(name)
        text = text[:length]
        while text and width(f"{text}… {number}") > length:
            text = text[:-1]
        return f"{text}… {number}"

    def wrap(self, name: str, length: int) -> str:
        """Return `name` whole, on a few lines; or if even they are too few, a stand-in."""
        own = lines(visible(name), length)
        whole = len(own) <= _MOST_LINES and all(map(_drawable, visible(name)))
        return "\n".join(own) if whole else self.fit(name, length)

    def key(self) -> str:
        """Return the sentence that explains the stand-ins, if there are any."""
        meanings = [f"({number}) {name}" for name, number in self._numbers.items()]
        return f" Names in full: {'; '.join(meanings)}." if meanings else ""

    def _number(self, name: str) -> str:
        return f"({self._numbers.setdefault(name, len(self._numbers) + 1)})"


def width(text: str) -> int:
    """Measure the longest line of `text` in letters. A CJK character is as wide as two."""
    return max(sum(2 if letter >= "\u2e80" else 1 for letter in line) for line in text.split("\n"))


def lines(name: str, length: int) -> list[str]:
    """Break a name into lines of `length` letters: before any brackets, then between words.

    >>> lines("Perceptron (RBF kernel, one-vs-one)", 20)
    ['Perceptron', '(RBF kernel,', 'one-vs-one)']
    """
    if width(name) <= length:
        return [name]
    characters = max(length * len(name) // width(name), 1)
    parts = re.split(r" (?=\(\D)", name, maxsplit=1)
    return [own for part in parts for own in wrap(part, characters, break_on_hyphens=False)]


@cache
def _drawable(character: str) -> bool:
    files = (font_manager.findfont(font_manager.FontProperties(family=[name])) for name in _fonts())
    return any(font_manager.get_font(file).get_char_index(ord(character)) for file in files)
