"""A table as a LaTeX tabular that needs no package."""

from collections.abc import Sequence

from sentikit._support.display import TextTable, visible

_SPELLINGS = str.maketrans({
    **{mark: f"\\{mark}" for mark in "#$%&_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*`"},  # After \\, a [ or a * would belong to it.
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}",
    "χ": r"$\chi$", "α": r"$\alpha$", "β": r"$\beta$", "²": "$^2$", "≤": r"$\le$", "≥": r"$\ge$",
    "±": r"$\pm$", "×": r"$\times$", "·": r"$\cdot$", "−": "$-$", "–": "--", "…": r"\dots{}",
})  # fmt: skip
_LONG_CELL = 45  # A column with a longer cell wraps.


def escape(text: str) -> str:
    r"""Keep `text` as text.

    >>> print(escape(r"\input 5% χ²"))
    \textbackslash{}input 5\% $\chi$$^2$
    """
    return visible(text).replace("--", "-\0-").translate(_SPELLINGS).replace("\0", "{}")


def tabular(table: TextTable) -> str:
    r"""Write `table`, to be taken into a document by \input."""
    long = [
        max(map(len, cells)) > _LONG_CELL for cells in zip(table.header, *table.rows, strict=True)
    ]
    wrapped = rf"p{{{0.5 / max(sum(long), 1):.2f}\linewidth}}"
    columns = "".join(
        wrapped if wraps else side for wraps, side in zip(long, table.align, strict=True)
    )

    def line(cells: Sequence[str]) -> str:
        return " & ".join(map(escape, cells)) + r" \\"

    body = [r"\hline", line(table.header), r"\hline", *map(line, table.rows), r"\hline"]
    return "\n".join([rf"\begin{{tabular}}{{{columns}}}", *body, r"\end{tabular}", ""])
