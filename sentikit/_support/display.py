"""Show results in a terminal or a notebook: tables, paragraphs and formatted numbers."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from io import StringIO
from shutil import get_terminal_size
from typing import TypeAlias

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_COLUMN_GAP = 2
_NAME_BREAK = re.compile(r"(?<=[,:/_\[-])(?=[^\W\d])")  # After punctuation, before a letter.


@dataclass(frozen=True)
class TextTable:
    """Cells that are already formatted. `align` has an l or an r for each column."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    align: str

    def text(self) -> str:
        """Lay the table out for the terminal's width, with no control codes."""
        from rich import box, console, table, text

        grid = table.Table(
            box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1)
        )
        width = max(get_terminal_size().columns, 40)
        rows = [[visible(cell) for cell in row] for row in (self.header, *self.rows)]
        widths = _column_widths(rows, width - _COLUMN_GAP * (len(self.header) - 1))
        header, *body = (map(text.Text, map(_break_names, row, widths)) for row in rows)
        for title, side in zip(header, self.align, strict=True):
            justify: console.JustifyMethod = "right" if side == "r" else "left"
            grid.add_column(title, justify=justify, overflow="fold")
        for column, allowed in zip(grid.columns, widths, strict=True):
            column.max_width = allowed
        for row in body:
            grid.add_row(*row)
        page = StringIO()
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


def _column_widths(rows: list[list[str]], room: int) -> list[int]:
    """Narrow the widest columns to fit `room`: first at spaces, then at punctuation in names."""
    from rich.cells import cell_len

    def longest(pieces: Iterable[str]) -> int:
        return max([1, *map(cell_len, pieces)])

    columns = list(zip(*rows, strict=True))
    words = [" ".join(column).split() for column in columns]
    parts = [[part for word in column for part in _NAME_BREAK.split(word)] for column in words]
    widths = [min(longest(column), max(room, 1)) for column in columns]
    for least in (list(map(longest, words)), list(map(longest, parts)), [1] * len(columns)):
        while sum(widths) > room and (wide := [j for j, w in enumerate(widths) if w > least[j]]):
            widths[max(wide, key=widths.__getitem__)] -= 1
    return widths


def _break_names(cell: str, width: int) -> str:
    """Break each word that is longer than `width` after its punctuation.

    >>> _break_names("svm[kernel=rbf,keep=1,000]", 16).splitlines()
    ['svm[kernel=rbf,', 'keep=1,000]']
    """
    words = []
    for word in cell.split(" "):
        lines = [""]
        for part in _NAME_BREAK.split(word):
            if lines[-1] and len(lines[-1] + part) > width:
                lines.append("")
            lines[-1] += part
        words.append("\n".join(lines))
    return " ".join(words)


Paragraph: TypeAlias = list[str] | TextTable  # Lines of text, or a table.


class ShownAsParagraphs:
    """A result that prints as its `_paragraphs`, in a terminal and in a notebook."""

    def _paragraphs(self) -> Iterator[Paragraph]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n\n".join(_as_text(each) for each in self._paragraphs() if each)

    def _repr_html_(self) -> str:
        return "".join(_as_html(each) for each in self._paragraphs() if each)


class ShownAsTable(ShownAsParagraphs):
    """A result whose only paragraph is its `_table`."""

    def _table(self) -> TextTable:
        raise NotImplementedError

    def _paragraphs(self) -> Iterator[Paragraph]:
        yield self._table()


def _as_text(paragraph: Paragraph) -> str:
    if isinstance(paragraph, TextTable):
        return paragraph.text()
    return "\n".join(wrapped(line, "  ") for line in paragraph)


def _as_html(paragraph: Paragraph) -> str:
    if isinstance(paragraph, TextTable):
        return paragraph.html()
    lines = "<br>".join(escape(visible(line)) for line in paragraph)
    return f'<p class="tex2jax_ignore mathjax_ignore">{lines}</p>'


def visible(text: str) -> str:
    r"""Escape the characters that would move a cursor or reorder a line.

    >>> print(visible("red\x1b[31m\n"))
    red\x1b[31m\n
    """
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def rounded(value: float, places: int) -> str:
    """Round a half up, as by hand. The factor makes up for 85.05 being stored as 85.0499….

    >>> rounded(85.05, 1), rounded(82.15, 1), rounded(0.0625, 3)
    ('85.1', '82.2', '0.063')
    """
    return f"{value * (1 + 1e-12):.{places}f}"


def percent(share: float | None) -> str:
    """Format a share as a percentage.

    >>> percent(0.8665), percent(None)
    ('86.7%', 'undefined')
    """
    return "undefined" if share is None else f"{rounded(100 * share, 1)}%"


def figure(value: float | None) -> str:
    """Format a score between 0 and 1."""
    return "undefined" if value is None else rounded(value, 3)


def wrapped(text: str, indent: str = "") -> str:
    """Wrap a paragraph at the terminal's width."""
    width = max(get_terminal_size().columns, 40)
    return textwrap.fill(visible(text), width, subsequent_indent=indent, break_on_hyphens=False)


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


def listed(names: Sequence[str], most: int = 10, last: str = "and") -> str:
    """Join the first few `names` as a sentence does.

    >>> listed("abc"), listed("abcd", most=2)
    ('a, b and c', 'a, b and 2 more')
    """
    shown = [*names[:most], f"{len(names) - most:,} more"] if len(names) > most else names
    if len(shown) < 2:
        return "".join(shown)
    return f"{', '.join(shown[:-1])} {last} {shown[-1]}"


def p_value(p: float, name: str = "p") -> str:
    """Format a p-value, which is never shown as 0. For a table's cell, leave `name` empty.

    >>> p_value(0.0312), p_value(0.0), p_value(0.5, name=""), p_value(1e-9, name="")
    ('p = 0.031', 'p < 0.001', '0.500', '< 0.001')
    """
    if p < 0.001:
        return f"{name} < 0.001".lstrip()
    return f"{name} = {p:.3f}" if name else f"{p:.3f}"
