"""A figure of equal panels with a legend below them.

Margins are fixed, in inches, because a layout engine would draw everything twice.
"""

from contextlib import AbstractContextManager
from io import BytesIO
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sentikit._support.display import visible
from sentikit._support.types import Floats
from sentikit.pages.lettering import Lettering, fonts, width, wrapped

WIDTH = 6.5  # A page's text.
LETTER = 0.068  # The width of an ordinary letter.
_LINE, _TALLEST = 0.17, 1.7
_POINTS = 250  # Along a curve.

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
}  # fmt: skip


def house_style() -> AbstractContextManager[None]:
    """Draw in our own style, whatever the user's matplotlibrc says."""
    defaults = {
        name: value for name, value in matplotlib.rcParamsDefault.items() if name != "backend"
    }
    style: Any = {**defaults, **_STYLE, "font.family": fonts()}
    return matplotlib.rc_context(style)


def stroke(number: int) -> dict[str, Any]:
    """Return the look of the `number`-th line of a panel."""
    return {"color": COLOURS[number % len(COLOURS)], "linestyle": _DASHES[number % len(_DASHES)]}


def thinned(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Keep both ends of a curve, and points evenly spaced along its length."""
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
    """Keep a name as text on a user's axes, where $ starts a formula and _ hides a label."""
    text = visible(name)
    text = text.replace("$", r"\$") if matplotlib.rcParams["text.parse_math"] else text
    return f" {text}" if text.startswith("_") else text


class Panels:
    """`count` panels, at most `across` in a row, each with its own margins.

    `shape` is a panel's height over its `side`.
    """

    def __init__(
        self, count: int, across: int = 3, *, shape: float | None = None, left: float = 0.55,
        below: float = 0.45, widest: float = WIDTH / 2,
    ) -> None:  # fmt: skip
        self.lettering = Lettering()
        self._rows = -(-count // across)
        self._across = -(-count // self._rows)  # Four panels stand two and two, not three and one.
        self._left, self._below = left, below
        self._cell = min(WIDTH / self._across, widest)
        self.side = self._cell - left - 0.12
        self._height = self.side * shape if shape else min(self.side * 0.85, _TALLEST)
        self._figure = Figure()
        self._panels: list[Axes] = []

    def panel(self, title: str, x: str = "", y: str = "") -> Axes:
        """Add the next panel. A long title is wrapped."""
        room = int(min(self._cell, self.side + 0.24) / LETTER)
        lines = wrapped(title, room)
        fits = len(lines) <= 4 and all(width(line) <= room + 2 for line in lines)
        axes = self._figure.add_axes((0, 0, 1, 1))
        axes.set_title("\n".join(self.lettering.fit_all(lines if fits else [title], room + 2)))
        axes.set_xlabel(self.lettering.fit(x, room + 6))
        axes.set_ylabel(self.lettering.fit(y, int(self._height / LETTER) + 8))
        self._panels.append(axes)
        return axes

    def unit_panel(self, title: str, x: str, y: str, *, across: bool = True) -> Axes:
        """Add a panel that runs from 0 to 1 upwards, and `across` too."""
        axes, ticks = self.panel(title, x, y), [0, 0.25, 0.5, 0.75, 1]
        for axis in (axes.yaxis, axes.xaxis)[: 1 + across]:
            axis.set_ticks(ticks, [f"{tick:g}" for tick in ticks])
        axes.set(ylim=(-0.02, 1.02), **({"xlim": (-0.02, 1.02)} if across else {}))
        return axes

    def named(self, name: str) -> str:
        """Fit `name` into the legend. The space stops matplotlib from hiding a `_name`."""
        return " " + self.lettering.fit(name, 90)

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
            label: handle
            for axes in self._panels
            for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
        }
        if not entries:
            return 0.0
        fitting = int(WIDTH / (0.55 + 0.9 * LETTER * max(map(width, entries))))
        rows = -(-len(entries) // max(fitting, 1))
        self._figure.legend(
            entries.values(), entries, loc="lower center", ncols=-(-len(entries) // rows),
            borderaxespad=0.1,
        )  # fmt: skip
        return rows * _LINE + 0.08

    def _lay_out(self, legend: float) -> None:
        above = 0.25 + 0.135 * max(axes.get_title().count("\n") for axes in self._panels)
        row = above + self._height + self._below
        height, indent = self._rows * row + legend, (WIDTH - self._across * self._cell) / 2
        self._figure.set_size_inches(WIDTH, height)
        for number, axes in enumerate(self._panels):
            down, along = divmod(number, self._across)
            x, y = indent + along * self._cell + self._left, height - (down + 1) * row + self._below
            axes.set_position((x / WIDTH, y / height, self.side / WIDTH, self._height / height))
            # Placing the labels ourselves spares matplotlib measuring every tick.
            axes.xaxis.set_label_coords(0.5, (0.2 - self._below) / self._height)
            axes.yaxis.set_label_coords((0.17 - self._left) / self.side, 0.5)
