"""A small table of text, for the terminal and for notebooks."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from sentikit._io.escape import visible


@dataclass(frozen=True)
class TextTable:
    """Cells that are already worded. `align` has an l or an r for each column."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    align: str

    def text(self) -> str:
        """Lay the table out for the terminal's width, with no control codes."""
        from io import StringIO
        from shutil import get_terminal_size

        from rich import box, console, table, text

        grid = table.Table(
            box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1)
        )
        for title, side in zip(self.header, self.align, strict=True):
            justify: console.JustifyMethod = "right" if side == "r" else "left"
            grid.add_column(text.Text(visible(title)), justify=justify, overflow="fold")
        for row in self.rows:
            grid.add_row(*(text.Text(visible(cell)) for cell in row))
        page = StringIO()
        width = max(get_terminal_size().columns, 40)
        plain = console.Console(
            file=page, width=width, color_system=None, force_terminal=False, force_jupyter=False
        )
        plain.print(grid)
        return "\n".join(line.rstrip() for line in page.getvalue().splitlines())

    def html(self) -> str:
        """Write the table for a notebook. MathJax is told to leave a $ alone."""
        lines = [
            "<tr>" + "".join(f"<{tag}>{escape(visible(cell))}</{tag}>" for cell in row) + "</tr>"
            for tag, rows in (("th", [self.header]), ("td", self.rows))
            for row in rows
        ]
        return f'<table class="tex2jax_ignore mathjax_ignore">{"".join(lines)}</table>'


class ShownAsTable:
    """A result that prints as its `_table`, in a terminal and in a notebook."""

    def _table(self) -> TextTable:
        raise NotImplementedError

    def __repr__(self) -> str:
        return self._table().text()

    def _repr_html_(self) -> str:
        return self._table().html()


def percent(share: float | None) -> str:
    """Word a share.

    >>> percent(0.8665), percent(None)
    ('86.7%', 'undefined')
    """
    return "undefined" if share is None else f"{share:.1%}"


def figure(value: float | None) -> str:
    """Word a score between 0 and 1."""
    return "undefined" if value is None else f"{value:.3f}"


def shorten(text: str, length: int) -> str:
    """Return the start of `text`, on one line."""
    line = " ".join(text[: length * 4].split())
    return line if len(line) <= length and len(text) <= length * 4 else line[: length - 1] + "…"


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """Format a number with its noun. Give `plural` only for an irregular noun.

    >>> counted(1, "instance"), counted(2000, "instance"), counted(2, "class"), counted(0, "copy")
    ('1 instance', '2,000 instances', '2 classes', '0 copies')
    """
    if number == 1:
        return f"1 {noun}"
    if noun.endswith(("s", "x", "ch", "sh")):
        regular = noun + "es"
    elif noun.endswith("y") and not noun.endswith(("ay", "ey", "oy")):
        regular = noun[:-1] + "ies"
    else:
        regular = noun + "s"
    return f"{number:,} {plural or regular}"


def p_value(p: float, name: str = "p") -> str:
    """Format a p-value, which is never shown as 0. For a table's cell, leave `name` empty.

    >>> p_value(0.0312), p_value(0.0), p_value(0.5, name=""), p_value(1e-9, name="")
    ('p = 0.031', 'p < 0.001', '0.500', '< 0.001')
    """
    if p < 0.001:
        return f"{name} < 0.001".lstrip()
    return f"{name} = {p:.3f}" if name else f"{p:.3f}"
