"""Write a page of blocks as report.md and report.html, with its figures and tables as files."""

import re
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from latex2mathml.converter import convert
from markupsafe import Markup

from sentikit._support.display import TextTable, visible
from sentikit._support.report_folder import write_folder
from sentikit.output.text_rows import csv_file
from sentikit.pages import markdown
from sentikit.pages.blocks import Block, Blocks, Figure, Table, numbered
from sentikit.pages.panels import house_style

_NUMBER = r"[-+−]?(?:\d[\d,]*(?:\.\d+)?(?:e[-+]\d+)?|∞)"
_NUMBER_OR_RANGE = re.compile(rf"({_NUMBER})%?(?:–({_NUMBER}))?%?")
_NO_VALUE = ("", "–", "undefined")
_PLAIN = str.maketrans({",": "", "−": "-", "∞": "inf"})
_IN_LATEX = str.maketrans({
    **{mark: f"\\{mark}" for mark in "#$%&_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*`"},  # After \\, a [ or a * would belong to it.
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}",
    "χ": r"$\chi$", "α": r"$\alpha$", "β": r"$\beta$", "²": "$^2$", "≤": r"$\le$", "≥": r"$\ge$",
    "±": r"$\pm$", "×": r"$\times$", "·": r"$\cdot$", "−": "$-$", "–": "--", "…": r"\dots{}",
})  # fmt: skip
_LONG_CELL = 45  # A column with a longer cell wraps.


def write_page(
    folder: Path,
    title: str,
    blocks: Blocks,
    *,
    author: str = "",
    files: Mapping[str, bytes],
    compact: bool = False,
) -> Path:
    """Write the page, and any other `files`, to `folder`. Return the path of report.md.

    `blocks` is a generator, so that its figures are drawn here, in our style. A `compact` page
    prints in smaller type. report.html needs no other file, no script and no network.
    """
    written = dict(files)
    with house_style():
        page = list(blocks)
        for block in page:
            if isinstance(block, Figure):
                for kind, content in block.panels.files().items():
                    written[f"figures/{block.name}.{kind}"] = content
            elif isinstance(block, Table):
                written[f"tables/{block.name}.csv"] = _table_csv(block.cells)
                written[f"tables/{block.name}.tex"] = _table_latex(block.cells)
    written["report.md"] = markdown.page(title, author, page).encode()
    written["report.html"] = _html(title, author, page, written, compact).encode()
    write_folder(folder, written)
    return folder / "report.md"


def _html(
    title: str, author: str, blocks: Sequence[Block], files: Mapping[str, bytes], compact: bool
) -> str:
    environment = Environment(
        loader=PackageLoader("sentikit.pages", "."),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: value if isinstance(value, Markup) else visible(str(value)),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template("page.html").render(
        title=title,
        author=author,
        compact=compact,
        blocks=[(type(block).__name__, block, number) for block, number in numbered(blocks)],
        image=lambda name: Markup(b64encode(files[f"figures/{name}.png"]).decode()),
        mathml=lambda latex: Markup(convert(latex)),
        rendered=lambda source: Markup(markdown.PARSER.render(source)),
    )


def _table_csv(table: TextTable) -> bytes:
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


def _latex(text: str) -> str:
    r"""Keep `text` as text.

    >>> print(_latex(r"\input 5% χ²"))
    \textbackslash{}input 5\% $\chi$$^2$
    """
    return visible(text).replace("--", "-\0-").translate(_IN_LATEX).replace("\0", "{}")


def _table_latex(table: TextTable) -> bytes:
    r"""Write `table` as a tabular that needs no package, for \input."""
    long = [
        max(map(len, cells)) > _LONG_CELL for cells in zip(table.header, *table.rows, strict=True)
    ]
    wrapped = rf"p{{{0.5 / max(sum(long), 1):.2f}\linewidth}}"
    columns = "".join(
        wrapped if wraps else side for wraps, side in zip(long, table.align, strict=True)
    )

    def line(cells: Sequence[str]) -> str:
        return " & ".join(map(_latex, cells)) + r" \\"

    body = [r"\hline", line(table.header), r"\hline", *map(line, table.rows), r"\hline"]
    return "\n".join([rf"\begin{{tabular}}{{{columns}}}", *body, r"\end{tabular}", ""]).encode()
