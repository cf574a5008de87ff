"""A table's own files: CSV with plain numbers, and a LaTeX tabular that needs no package."""

import re
from collections.abc import Iterator, Sequence

from sentikit._support.display import TextTable, visible
from sentikit.output.text_rows import csv_file

_NUMBER = r"[-+−]?(?:\d[\d,]*(?:\.\d+)?(?:e[-+]\d+)?|∞)"
_NUMBER_OR_RANGE = re.compile(rf"({_NUMBER})%?(?:–({_NUMBER}))?%?")
_NO_VALUE = ("", "–", "undefined")
_PLAIN = str.maketrans({",": "", "−": "-", "∞": "inf"})
_SPELLINGS = str.maketrans({
    **{mark: f"\\{mark}" for mark in "#$%&_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*`"},  # After \\, a [ or a * would belong to it.
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}",
    "χ": r"$\chi$", "α": r"$\alpha$", "β": r"$\beta$", "²": "$^2$", "≤": r"$\le$", "≥": r"$\ge$",
    "±": r"$\pm$", "×": r"$\times$", "·": r"$\cdot$", "−": "$-$", "–": "--", "…": r"\dots{}",
})  # fmt: skip
_LONG_CELL = 45  # A column with a longer cell wraps.


def as_csv(table: TextTable) -> bytes:
    """Write the header as a row, since two columns may share a name."""
    columns: list[list[str]] = []
    for side, name, *cells in zip(table.align, table.header, *table.rows, strict=True):
        columns += _plain_numbers(name, cells) if side == "r" else [[name, *cells]]
    block = {str(j): list(map(visible, cells)) for j, cells in enumerate(columns)}
    return csv_file([block], header=False)


def _plain_numbers(name: str, cells: list[str]) -> Iterator[list[str]]:
    """Turn a column of formatted numbers into one of plain numbers, or for ranges into two.

    >>> list(_plain_numbers("Share", ["1,200.5%", "–"])), list(_plain_numbers("CI", ["1.5–2"]))
    ([['Share (%)', '1200.5', '']], [['CI low', '1.5'], ['CI high', '2']])
    """
    found = [_NUMBER_OR_RANGE.fullmatch(cell.removeprefix("< ")) for cell in cells]
    if not all(match or cell in _NO_VALUE for match, cell in zip(found, cells, strict=True)):
        yield [name, *cells]
        return
    unit = " (%)" if any(cell.endswith("%") for cell in cells) else ""
    ends = (" low", " high") if any(match and match[2] for match in found) else ("",)
    for group, end in enumerate(ends, 1):
        numbers = (match[group] or match[1] if match else "" for match in found)
        yield [name + end + unit, *(n.translate(_PLAIN).removeprefix("+") for n in numbers)]


def _escape(text: str) -> str:
    r"""Keep `text` as text.

    >>> print(_escape(r"\input 5% χ²"))
    \textbackslash{}input 5\% $\chi$$^2$
    """
    return visible(text).replace("--", "-\0-").translate(_SPELLINGS).replace("\0", "{}")


def as_latex(table: TextTable) -> bytes:
    r"""Write `table`, to be taken into a document by \input."""
    long = [
        max(map(len, cells)) > _LONG_CELL for cells in zip(table.header, *table.rows, strict=True)
    ]
    wrapped = rf"p{{{0.5 / max(sum(long), 1):.2f}\linewidth}}"
    columns = "".join(
        wrapped if wraps else side for wraps, side in zip(long, table.align, strict=True)
    )

    def line(cells: Sequence[str]) -> str:
        return " & ".join(map(_escape, cells)) + r" \\"

    body = [r"\hline", line(table.header), r"\hline", *map(line, table.rows), r"\hline"]
    return "\n".join([rf"\begin{{tabular}}{{{columns}}}", *body, r"\end{tabular}", ""]).encode()
