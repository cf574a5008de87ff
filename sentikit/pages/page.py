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
from sentikit.pages import latex, markdown
from sentikit.pages.blocks import Block, Blocks, Figure, Table, numbered
from sentikit.pages.panels import house_style

_NUMBER = r"[-+−]?(?:\d[\d,]*(?:\.\d+)?(?:e[-+]\d+)?|∞)"
_NUMBER_OR_RANGE = re.compile(rf"({_NUMBER})%?(?:–({_NUMBER}))?%?")
_NO_VALUE = ("", "–", "undefined")
_PLAIN = str.maketrans({",": "", "−": "-", "∞": "inf"})


def write_page(
    folder: Path, title: str, blocks: Blocks, *, author: str = "",
    files: Mapping[str, bytes] | None = None, compact: bool = False,
) -> Path:  # fmt: skip
    """Write the page, and any other `files`, to `folder`. Return the path of report.md.

    `blocks` is a generator, so that its figures are drawn here, in our style. A `compact` page
    prints in smaller type. report.html needs no other file, no script and no network.
    """
    written = dict(files or {})
    with house_style():
        page = list(blocks)
        for block in page:
            if isinstance(block, Figure):
                for kind, content in block.panels.files().items():
                    written[f"figures/{block.name}.{kind}"] = content
            elif isinstance(block, Table):
                written[f"tables/{block.name}.csv"] = _table_csv(block.cells)
                written[f"tables/{block.name}.tex"] = latex.tabular(block.cells).encode()
    written["report.md"] = markdown.page(title, author, page).encode()
    written["report.html"] = _html(title, author, page, written, compact).encode()
    write_folder(folder, written)
    return folder / "report.md"


def _html(
    title: str, author: str, blocks: Sequence[Block], files: Mapping[str, bytes], compact: bool
) -> str:
    environment = Environment(
        loader=PackageLoader("sentikit.pages", "."), autoescape=True, undefined=StrictUndefined,
        finalize=lambda value: value if isinstance(value, Markup) else visible(str(value)),
        trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True,
    )  # fmt: skip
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
